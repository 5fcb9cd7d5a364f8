name: openrouter
about: OpenRouter, where more questions cost almost no time
measured:
  - p50 426 to 441 ms for 4 to 124 questions (blowxian/jev-fanout-bench)
  - 985 ms for 800 questions (priorbench/jev)
assumed:
  - sigma is 0.15, and nothing fails within the context limits
  - the accuracy is that of direct, and answers are calibrated
latency:
  median: 430ms
  sigma: 0.15
  per_question:
    - {each: 0.1ms}
    - {above: 124, each: 0.8ms}
answers:
  accuracy: 0.9
