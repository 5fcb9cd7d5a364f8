package setting

// The load.
const (
	Iterations  Name = "n"
	Concurrency Name = "c"
	Arrivals    Name = "arrivals"
	Deadline    Name = "deadline"
	Duration    Name = "duration"
	Rate        Name = "rate"
	Scale       Name = "scale"
	Skip        Name = "skip"
	Stages      Name = "stages"
	Traffic     Name = "traffic"
	Warmup      Name = "warmup"
	WorstOver   Name = "worst-over"
	Shard       Name = "shard"
	StartAt     Name = "start-at"
)

// The scenario and its cases.
const (
	Asks        Name = "asks"
	Cases       Name = "cases"
	Label       Name = "label"
	OneBased    Name = "one-based"
	Questions   Name = "questions"
	Scenario    Name = "scenario"
	Speculative Name = "speculative"
	Spread      Name = "spread"
	State       Name = "state"
	States      Name = "states"
	ZeroBased   Name = "zero-based"
)

// The client.
const (
	BatchWindow     Name = "batch-window"
	MaxInFlight     Name = "max-in-flight"
	MaxQuestions    Name = "max-questions"
	Retry           Name = "retry"
	RetryAttempts   Name = "retry-attempts"
	RetryBackoff    Name = "retry-backoff"
	RetryJitter     Name = "retry-jitter"
	RetryMaxBackoff Name = "retry-max-backoff"
	Timeout         Name = "timeout"
	Hedge           Name = "hedge"
	Together        Name = "together"
)

// The target.
const (
	Bind       Name = "bind"
	CA         Name = "ca"
	EnvFile    Name = "env-file"
	Header     Name = "header"
	HTTP2      Name = "http2"
	KeyEnv     Name = "key-env"
	MaxCost    Name = "max-cost"
	Model      Name = "model"
	Preconnect Name = "preconnect"
	Price      Name = "price"
	Target     Name = "target"
	Wire       Name = "wire"
	Yes        Name = "yes"
	DryRun     Name = "dry-run"
)

// The mock.
const (
	Accuracy     Name = "accuracy"
	FailRate     Name = "fail-rate"
	Fault        Name = "fault"
	Latency      Name = "latency"
	Profile      Name = "profile"
	RepeatNoise  Name = "repeat-noise"
	RequestLimit Name = "request-limit"
	Simulate     Name = "simulate"
	Temperature  Name = "temperature"
	TokenLimit   Name = "token-limit"
)

// Results and outputs.
const (
	Format     Name = "format"
	Journal    Name = "journal"
	MaxError   Name = "max-error"
	ShowStates Name = "show-states"
	Metrics    Name = "metrics"
	OTLP       Name = "otlp"
	Out        Name = "out"
	Require    Name = "require"
	Trace      Name = "trace"
	From       Name = "from"
	To         Name = "to"
)

// Captures.
const (
	GroupBy Name = "group-by"
	Listen  Name = "listen"
)

// Studies.
const (
	By      Name = "by"
	FailOn  Name = "fail-on"
	MaxRate Name = "max-rate"
	Rounds  Name = "rounds"
	Vary    Name = "vary"
)

// Replays.
const (
	Enter    Name = "enter"
	Exit     Name = "exit"
	Labels   Name = "labels"
	Node     Name = "node"
	Option   Name = "option"
	Outcome  Name = "outcome"
	Question Name = "question"
)
