# A simulated town: something happens, and all 50 people react at once.
# The run's wall time is how long the game waits for its slowest person.
#
#   probe --scenario examples/town.yaml
name: town
description: Fifty people react to one event at once.
cases: town.csv # invented, with no labels: there is no right way to react
retry: ai-sdk
profile: vercel-burst
load:
  iterations: 50
require:
  - calls.success>=80%

root:
  kind: ask
  state:
    event: The river has burst its banks and the lower bridge is under water.
    job: "{{input.job}}"
    age: "{{input.age}}"
    temper: "{{input.temper}}"
    home: "{{input.home}}"
    doing: "{{input.doing}}"
    household: "{{input.household}}"
  questions:
    action:
      type: choice
      instructions: What does this person do next?
      criteria:
        help: goes to help those in danger
        flee: makes for somewhere safe
        warn: spreads the news
        watch: goes to have a look
        ignore: carries on as before
    fear:
      type: score
      instructions: How afraid is this person?
      criteria: [untroubled, uneasy, worried, frightened, terrified]
