name: vercel-burst
about: the Vercel AI Gateway under a burst, slow and shedding a third of the attempts
measured:
  - p50 467 ms alone (Jevals/jevals-data)
  - of 50 even-or-odd calls at once, the median took 1,230 ms and 2 failed three attempts with 503
assumed:
  - attempts fail independently, so the rate is the cube root of 2/50, at any load
  - a 503 takes 270 ms, sigma is 0.10, and the median is linear in the load up to 50
  - the gateway publishes no limit, so only the provider's holds, at direct's 100,000 tokens a second (autumn 2026)
  - the question is so easy that 1 answer in 1,000 is wrong, and answers are calibrated
latency:
  median: 467ms
  sigma: 0.10
  load:
    - {in_flight: 50, median: 1230ms}
  settle: 250ms
  error: 270ms
answers:
  accuracy: 0.999
faults:
  - errors: {status: 503, rate: 34%}
  - rate_limit: {tokens: 100000, per: 1s}
