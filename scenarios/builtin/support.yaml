name: support
description: A decision with another under it. One call for each level, or one for the tree with --speculative.
generate: support # tickets: {"n": 0, "ticket": "Checkout is down ..."}
retry: huncho

root:
  kind: decision
  id: support.route
  speculative: false # --speculative
  questions:
    urgent:
      type: boolean
      instructions: Must this ticket be dealt with at once?
  when:
    - {question: urgent, enter: 0.8, exit: 0.6, outcome: escalate}
  else: wait
  branch:
    wait: null
    escalate:
      kind: decision
      id: support.escalate
      questions:
        human:
          type: boolean
          instructions: Does the writer ask for a person?
      when:
        - {question: human, enter: 0.8, exit: 0.6, outcome: page}
      else: queue
