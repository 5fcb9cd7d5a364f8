package trace

import "github.com/goccy/go-json/jsontext"

// A line is one iteration in version 1 of jevchain's format. Instants are milliseconds after StartedAt.
type line struct {
	Version   int            `json:"version"`
	RunID     string         `json:"runId"`
	ChainID   string         `json:"chainId"`
	Status    string         `json:"status"`
	StartedAt string         `json:"startedAt"`
	Duration  float64        `json:"durationMs"`
	Input     jsontext.Value `json:"input"`
	Output    jsontext.Value `json:"output,omitempty"`
	Spans     []span         `json:"spans"`
	Usage     usage          `json:"usage"`
	Models    []string       `json:"models"`
	Error     *Error         `json:"error,omitempty"`
	Halted    *halt          `json:"halted,omitempty"`
	Probe     origin         `json:"probe"`
}

// origin is probe's one addition to the format.
type origin struct {
	Iteration int64  `json:"iteration"`
	Case      string `json:"case,omitempty"`
	Target    string `json:"target"`
	Simulated bool   `json:"simulated"`
}

type usage struct {
	Calls        int     `json:"calls"`
	Requests     int     `json:"requests"`
	InputTokens  float64 `json:"inputTokens"`
	OutputTokens float64 `json:"outputTokens"`
	Cost         float64 `json:"costUsd"`
}

type halt struct {
	Path    string `json:"path"`
	NodeID  string `json:"nodeId"`
	Summary string `json:"summary"`
}

type span struct {
	Path       string         `json:"path"`
	ParentPath *string        `json:"parentPath"`
	Edge       *string        `json:"edge"`
	NodeID     string         `json:"nodeId"`
	Kind       string         `json:"kind"`
	Title      string         `json:"title,omitempty"`
	Status     string         `json:"status"`
	Start      float64        `json:"start"`
	End        float64        `json:"end"`
	Input      jsontext.Value `json:"input,omitempty"`
	Output     jsontext.Value `json:"output,omitempty"`
	Calls      []call         `json:"calls"`
	Decision   *decision      `json:"decision,omitempty"`
	Retries    []retry        `json:"retries"`
	Logs       []log          `json:"logs"`
	Error      *Error         `json:"error,omitempty"`
}

type call struct {
	ID           string         `json:"id"`
	Model        string         `json:"model"`
	State        jsontext.Value `json:"state"`
	Questions    jsontext.Value `json:"questions"`
	Answers      jsontext.Value `json:"answers"`
	InputTokens  float64        `json:"inputTokens"`
	OutputTokens float64        `json:"outputTokens"`
	Cost         float64        `json:"costUsd"`
	Start        float64        `json:"start"`
	End          float64        `json:"end"`
	Latency      float64        `json:"latencyMs"`
	Attempts     int            `json:"attempts"`
	Batch        *batch         `json:"batch,omitempty"`
	Tier         string         `json:"tier,omitempty"`
}

type batch struct {
	ID        string `json:"id"`
	Size      int    `json:"size"`
	Questions int    `json:"questions"`
}

type retry struct {
	At      float64 `json:"at"`
	Attempt int     `json:"attempt"`
	Delay   float64 `json:"delayMs"`
	Error   *Error  `json:"error"`
	Source  string  `json:"source"`
}

type log struct {
	At      float64 `json:"at"`
	Message string  `json:"message"`
}
