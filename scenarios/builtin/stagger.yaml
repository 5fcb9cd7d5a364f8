name: stagger
description: Several calls about one state, at random times. The batch window's length decides how many merge.
generate: parity # {"n": 0}, {"n": 1} and so on
retry: jevchain

root:
  kind: parallel
  copies: 8 # --asks
  each:
    kind: chain
    steps:
      - kind: wait
        id: wait
        spread: 40ms # --spread
      - kind: ask
        id: ask
        questions:
          even:
            type: boolean
            instructions: Is the number even?
