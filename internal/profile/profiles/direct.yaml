name: direct
about: TypeSafe's own API, from close by
measured:
  - p50 186 ms and p95 266 ms alone; p50 352 and 359 ms at 32 and 64 in flight (brandonrc/jev-bench)
  - 5 failures in 123,805 calls (willkelly/jev-evaluation)
  - 80 requests and 100,000 tokens a second are the last limits that TypeSafe published, in autumn 2026
  - accuracy 0.89 to 0.94 on booleans and choices (scienthoon/jev-ood-calibration)
assumed:
  - that request limit and that token limit still hold, though each organisation now has its own
  - the slower median starts just above 16 in flight
  - every failure is a 529
  - answers are calibrated
latency:
  median: 186ms
  sigma: 0.22
  load:
    - {in_flight: 16, median: 186ms}
    - {in_flight: 17, median: 355ms}
  settle: 50ms
answers:
  accuracy: 0.9
faults:
  - errors: {status: 529, rate: 0.004%}
  - rate_limit: {requests: 80, tokens: 100000, per: 1s}
