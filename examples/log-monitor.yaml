# A log monitor: five lines a second, each judged with the three before it.
# One call asks three questions, and a step turns the answers into an action.
#
#   probe --scenario examples/log-monitor.yaml
#   probe --scenario examples/log-monitor.yaml -c 10 -n 2020 --simulate   # a backlog, with 10 workers
name: log-monitor
description: Log lines arrive on a timer, and each may raise an alarm.
cases: log-monitor.jsonl # 20 invented, model-labelled lines, which the run cycles through
retry: ai-sdk
profile: vercel
load:
  rate: 5
  duration: 20s
  deadline: 10s # by then the line is old news
require:
  - iterations.p50<1s

root:
  kind: chain
  steps:
    - kind: ask
      id: judge
      questions:
        severity:
          type: score
          instructions: How serious is the line?
          criteria:
            - "routine: normal operation"
            - "warning: may become a fault"
            - "error: something failed"
            - "critical: the service is down or breached"
        wake:
          type: boolean
          instructions: Is the service down or breached, so that someone must be woken?
        area:
          type: choice
          instructions: Which part of the system is the line about?
          criteria: [application, database, network, security, storage]
    - kind: step
      id: act
      run: >-
        {area: input.area.choice,
         action: input.wake.probability >= 0.8 ? "alarm" : input.severity.score >= 1.5 ? "ticket" : "none"}
