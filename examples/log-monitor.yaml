# A log monitor: five lines a second, each judged with the three before it.
# The alarm goes on at 0.8 and stays on down to 0.4, so that it does not flap.
#
#   probe --scenario examples/log-monitor.yaml
#   probe --scenario examples/log-monitor.yaml -c 10 -n 2020 --simulate   # a backlog, with 10 workers
name: log-monitor
description: Log lines arrive on a timer, and one alarm follows them.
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
  kind: decision
  id: alarm
  key: the-log # one memory for all lines; the default is one for each case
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
      criteria: {application: null, database: null, network: null, security: null, storage: null}
  when:
    - {question: wake, enter: 0.8, exit: 0.4, outcome: alarm}
    - {question: severity, enter: 1.5, outcome: ticket}
  else: quiet
