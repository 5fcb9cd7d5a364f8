name: outage
about: TypeSafe's own API, down for the first two minutes
measured:
  - p50 186 ms and p95 266 ms (brandonrc/jev-bench)
  - most outages last 2 to 8 minutes (alp82/goodwatch-monorepo#112)
assumed:
  - every attempt of the outage gets a 503, and it lasts 120 s
  - the request limit, the token limit (both of autumn 2026) and the accuracy are those of direct, and answers are calibrated
latency:
  median: 186ms
  sigma: 0.22
answers:
  accuracy: 0.9
faults:
  - outage: {status: 503, from: 0s, for: 120s}
  - rate_limit: {requests: 80, tokens: 100000, per: 1s}
