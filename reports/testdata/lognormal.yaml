latency: {median: 100ms, sigma: 0.3}
