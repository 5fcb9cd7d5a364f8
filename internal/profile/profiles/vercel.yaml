name: vercel
about: the Vercel AI Gateway on paid credit, on an ordinary day
measured:
  - p50 467 ms and p95 693 ms over 1,500 calls (Jevals/jevals-data)
  - 1 call of 380 hung for 300 s (Shogo-nfrealmusic/jev-eval)
assumed:
  - the gateway publishes no limit, so only the provider's holds, at direct's 100,000 tokens a second (autumn 2026)
  - the accuracy is that of direct
  - answers are calibrated
latency:
  median: 467ms
  sigma: 0.24
answers:
  accuracy: 0.9
faults:
  - rate_limit: {tokens: 100000, per: 1s}
  - hang: {rate: 0.25%, time: 300s}
