# The application in mockgateway/testdata/sdks/app.mjs, written by hand as a scenario.
name: support-desk
retry: ai-sdk
examples:
  - {number: 1, text: I was charged twice for my order.}
root:
  kind: chain
  steps:
    - kind: parallel
      branches:
        refund:
          kind: ask
          questions:
            refund: {type: boolean, instructions: "Is a refund requested?"}
        team:
          kind: chain
          steps:
            - {kind: wait, for: 6ms}
            - kind: ask
              questions:
                team: {type: choice, instructions: "Which team should take this?", criteria: [billing, technical]}
        urgency:
          kind: chain
          steps:
            - {kind: wait, for: 12ms}
            - kind: ask
              questions:
                urgency: {type: score, instructions: "How urgent is it?", criteria: [can wait, this week, today]}
    - kind: ask
      state: "Ticket {{run.number}}"
      questions:
        escalate: {type: boolean, instructions: "Should a person see this first?"}
