# The decisions that wrote huncho-journal.jsonl.
root:
  kind: decision
  id: rack.watch
  key: "{{input.rack}}"
  speculative: true
  questions:
    hot: {type: boolean, instructions: Is this rack about to overheat?}
    cause:
      type: choice
      instructions: What is the likeliest cause?
      criteria: {load: null, fan: A fan is slow or stopped}
  when:
    - {question: hot, enter: 0.8, exit: 0.6, outcome: alert}
  else: calm
  branch:
    alert:
      kind: decision
      id: rack.page
      questions:
        wake: {type: boolean, instructions: Should someone be woken for this?}
      when:
        - {question: wake, enter: 0.7, exit: 0.4, outcome: call}
      else: mail
