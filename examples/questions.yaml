questions:
  refund:
    type: boolean
    instructions: Does the writer ask for money back?
  team:
    type: choice
    instructions: Which team should answer?
    criteria:
      billing: Charges, invoices and refunds.
      technical: Faults, errors and slowness.
      account: Signing in, members and permissions.
  mood:
    type: score
    instructions: How upset is the writer?
    criteria:
      - "calm: no sign of annoyance"
      - "annoyed: complains, or has had to ask again"
      - "angry: threatens, shouts or insults"
