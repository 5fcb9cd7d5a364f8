# A shop's inbox: 20 workers take messages from a queue and put each in a tray.
# A message that the model is unsure about goes to a person.
#
#   probe --scenario examples/sorter.yaml
name: sorter
description: Twenty workers sort a queue of messages into five trays.
cases: sorter.csv # 30 invented, model-labelled messages, which the run cycles through
retry: ai-sdk
profile: vercel
load:
  concurrency: 20
  iterations: 303
require:
  - calls.success>=95%

root:
  kind: decision
  id: sort
  questions:
    tray:
      type: choice
      instructions: Which tray does this message belong in?
      criteria:
        order: wants to buy something
        delivery: asks where, when or how goods will arrive
        return: wants to send goods back or swap them
        invoice: asks about a bill or a payment
        spam: is not from a customer
  when:
    - {question: tray, label: spam, enter: 0.9, outcome: bin}
    - {question: tray, label: order, enter: 0.7, outcome: sales}
    - {question: tray, label: delivery, enter: 0.7, outcome: warehouse}
    - {question: tray, label: return, enter: 0.7, outcome: returns}
    - {question: tray, label: invoice, enter: 0.7, outcome: accounts}
  else: person
