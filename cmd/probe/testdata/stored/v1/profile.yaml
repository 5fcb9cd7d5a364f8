latency: {median: 100ms, sigma: 0.3}
faults:
  - errors: {rate: 35%}
  - missing_answer: {rate: 10%}
answers: {accuracy: 80%}
