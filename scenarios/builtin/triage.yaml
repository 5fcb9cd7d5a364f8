name: triage
description: Labelled support tickets with a boolean, a choice and a score. Many are close calls, for judging calibration.
generate: triage # {"boughtOn": "2026-03-04", "message": "...", "n": 0, "plan": "team", "seats": 40, "seatsAffected": 19, "writtenOn": "2026-04-02"}

root:
  kind: ask
  questions:
    refund:
      type: boolean
      instructions: >-
        Is a refund due? It is only if the message asks for money back and was written in time:
        at most 14 days after the purchase on the basic plan, or at most 30 days after it on any other.
    team:
      type: choice
      instructions: Which team should take the problem that is still open? Ignore one that has been solved.
      criteria:
        billing: charges, invoices and prices
        technical: errors, slowness and lost work
        account: signing in, members and permissions
        shipping: parcels and their delivery
    priority:
      type: score
      instructions: >-
        What is the priority? It is low if under 10% of the seats are affected, high if 50% or more are,
        and otherwise normal. On the enterprise plan it is one level above that.
      criteria: [low, normal, high, urgent]
