name: parity
description: One boolean question about a number. No two calls share a state, so batching cannot help.
generate: parity # {"n": 0}, {"n": 1} and so on
retry: ai-sdk
profile: vercel-burst

root:
  kind: ask
  questions:
    even:
      type: boolean
      instructions: Is the number even?
