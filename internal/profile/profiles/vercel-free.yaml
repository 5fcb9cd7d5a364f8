name: vercel-free
about: the Vercel AI Gateway on its free tier
measured:
  - p50 467 ms and p95 693 ms (Jevals/jevals-data)
  - the free tier allows a few calls a minute (scienthoon/jev-ood-calibration)
assumed:
  - a few is 5
  - half of the 429s carry Retry-After
  - the accuracy is that of direct, and answers are calibrated
latency:
  median: 467ms
  sigma: 0.24
answers:
  accuracy: 0.9
faults:
  - rate_limit: {requests: 5, per: 1m, no_retry_after: 50%}
