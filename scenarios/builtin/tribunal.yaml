name: tribunal
description: Three parallel asks about one state, then a join. Three calls can be one request.
generate: tribunal # library loans: {"daysLate": 3, "item": "a chess set", "n": 0}
retry: jevchain

root:
  kind: parallel
  branches:
    shelf:
      kind: ask
      questions:
        shelf:
          type: choice
          instructions: Which shelf does the item go back to?
          criteria:
            books: anything to read
            films: anything to watch
            games: anything to play
    overdue:
      kind: ask
      questions:
        overdue:
          type: boolean
          instructions: Did the item come back late?
    lateness:
      kind: ask
      questions:
        lateness:
          type: score
          instructions: How late did the item come back?
          criteria: [on time, 1 to 7 days late, 8 or more days late]
  join: >-
    {shelf: branches.shelf.shelf.choice,
     fine: branches.overdue.overdue.probability >= 0.5,
     reminder: branches.lateness.lateness.score >= 1.5}
