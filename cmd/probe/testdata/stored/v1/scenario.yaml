name: stored
retry: jevchain
root:
  kind: chain
  steps:
    - kind: parallel
      branches:
        team: {kind: ask, questions: {team: {type: choice, instructions: Which team?, criteria: {billing: null, tech: null}}}}
        mood: {kind: ask, model: jev-1.13.0, questions: {mood: {type: score, instructions: How upset?, criteria: [calm, cross, furious]}}}
    - kind: decision
      id: refund
      shape: "{{run}}"
      questions: {refund: {type: boolean, instructions: Is a refund wanted?}}
      when: [{outcome: pay, question: refund, enter: 0.7, exit: 0.5}]
      else: keep
