package testservers

import "time"

const ms = time.Millisecond

// Servers with one mechanism each.
var (
	Workers       = Server{Workers: 4, Base: 200 * ms, Jitter: 0.05}
	WorkersBySize = Server{Workers: 4, Base: 100 * ms, PerQuestion: 15 * ms, PerThousandTokens: 20 * ms, Jitter: 0.1}
	PerQuestion   = Server{Base: 100 * ms, PerQuestion: 50 * ms, Jitter: 0.1}
	Outages       = Server{Base: 150 * ms, Jitter: 0.2, OutageEvery: 10 * time.Second, OutageLasts: 2 * time.Second}
	SlidingWindow = Server{Base: 150 * ms, Jitter: 0.2, Limit: Limit{Count: 100, Per: 10 * time.Second}}
	FixedWindow   = Server{Base: 150 * ms, Jitter: 0.2, Limit: Limit{Count: 600, Per: time.Minute, Fixed: true}}
	TokenBucket   = Server{
		Base: 150 * ms, Tail: 0.3, Limit: Limit{Count: 12, Per: time.Second, Burst: 30, RetryAfter: 1},
	}
	ScaleToZero = Server{Base: 150 * ms, Jitter: 0.2, ColdStart: 2 * time.Second, KeepWarm: 5 * time.Second}
	Serverless  = Server{Base: 150 * ms, Jitter: 0.2, ColdStart: 1000 * ms, KeepWarm: 5000 * ms, Serverless: true}
	LongTail    = Server{Base: 150 * ms, Jitter: 0.2, SlowShare: 0.08, SlowTimes: 6, HangShare: 0.01}
)

// Mixes of them.
var (
	FarWorkers = Server{Network: 80 * ms, Workers: 6, Room: 20, Base: 200 * ms, PerQuestion: 10 * ms, Tail: 0.4}
	Troubled   = Server{
		Workers: 8, Base: 150 * ms, PerQuestion: 20 * ms, Jitter: 0.2, FailShare: 0.02,
		Limit: Limit{Count: 100, Per: 5 * time.Second}, OutageEvery: 15 * time.Second, OutageLasts: 1500 * ms,
	}
)
