name: self-hosted
about: one small server of your own, where every question costs time
measured:
  - p50 17, 48, 175 and 519 ms for 1, 4, 16 and 50 questions (blowxian/jev-fanout-bench)
  - with a cache, a repeated state takes 1 ms (brandonrc/jev-bench)
assumed:
  - it works on one request at a time, and queues up to 100,000
  - the cache is off
  - the accuracy is that of direct, and answers are calibrated
latency:
  median: 7ms
  sigma: 0.02
  per_question:
    - {each: 10.2ms}
answers:
  accuracy: 0.9
faults:
  # - cache: {time: 1ms}
  - capacity: {slots: 1, queue: 100000}
