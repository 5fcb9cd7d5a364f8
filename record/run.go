package record

import (
	"strings"
	"time"

	"github.com/goccy/go-json/jsontext"

	"github.com/jevprobe/probe/jev"
)

// Format is the version of the record that this program writes.
const Format = 1

// Run is a record's first line: the whole resolved configuration.
type Run struct {
	Format    int       `json:"format"`
	Program   string    `json:"program"` // probe's version
	Started   time.Time `json:"started"`
	Seed      uint64    `json:"seed"`
	Simulated bool      `json:"simulated"`
	Target    Target    `json:"target"`
	Scenario  Scenario  `json:"scenario"`
	Load      Load      `json:"load"`
	Client    Client    `json:"client"`
	MaxCost   float64   `json:"max_cost_usd,omitempty"`
	Require   []string  `json:"require,omitempty"`
	Shard     Shard     `json:"shard,omitzero"`
}

// A Shard is one process's share of a run: the iterations whose number leaves
// Index when divided by Count. The zero Shard is the whole run.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
	// StartAt is the instant at which the shards were told to start, if they were.
	StartAt time.Time `json:"start_at,omitzero"`
}

// Processes is how many share the run: Count, or 1 for a whole run.
func (s Shard) Processes() int { return max(s.Count, 1) }

// Target is where attempts went.
type Target struct {
	Name  string `json:"name"` // mock, vercel, typesafe, or a URL with its secrets left out
	Wire  string `json:"wire,omitempty"`
	Model string `json:"model"`
	// Default is set when the user named no target, and so may not know that the answers are a mock's.
	Default bool `json:"default,omitempty"`
	// Profile and ProfileSpec are set when the target is the run's own mock.
	Profile     string         `json:"profile,omitempty"`
	ProfileSpec jsontext.Value `json:"profile_spec,omitempty"`
	// ProfileChanges are the settings that changed the profile, each with its value. ProfileSpec includes them.
	ProfileChanges []string `json:"profile_changes,omitempty"`
	// Options are the connection's settings that differ from the defaults, by flag.
	Options map[string]string `json:"options,omitempty"`
}

// ProfileLabel names the profile with every change to it, such as "vercel (with latency 2s)".
func (t Target) ProfileLabel() string {
	if len(t.ProfileChanges) == 0 {
		return t.Profile
	}
	return t.Profile + " (with " + strings.Join(t.ProfileChanges, "; ") + ")"
}

// Scenario is what each iteration did.
type Scenario struct {
	Name    string            `json:"name"`
	Options map[string]string `json:"options,omitempty"` // by flag
	// Inputs is equal for runs on the same cases.
	Inputs string `json:"inputs"`
	Cases  int    `json:"cases,omitempty"`  // how many there are; 0 when inputs are generated without end
	States int    `json:"states,omitempty"` // distinct inputs; 0 when each iteration has its own
	// OneCall is set when an iteration makes a single call, with its input as the state.
	OneCall   bool       `json:"one_call,omitempty"`
	Nodes     []NodeInfo `json:"nodes"` // parents before their children
	Questions []Question `json:"questions"`
	Notes     []string   `json:"notes,omitempty"` // what a reader of the results should know
}

// NodeInfo places a node in the scenario's tree.
type NodeInfo struct {
	Path   string `json:"path"` // "$" for the root; a child adds "/" and its edge
	Parent string `json:"parent,omitempty"`
	Edge   string `json:"edge,omitempty"`
	ID     string `json:"id"`
	Kind   string `json:"kind"`
}

// Question describes a question whose answers the record holds.
type Question struct {
	Key     string   `json:"key"` // its id, or <node>.<id> where the id is not unique
	Type    jev.Type `json:"type"`
	Options []string `json:"options"`
}

// A Shape is how iterations come due.
type Shape string

// The shapes of load.
const (
	Burst      Shape = "burst"  // all at once
	OpenLoop   Shape = "open"   // on a schedule, whatever the target does
	ClosedLoop Shape = "closed" // each when a slot frees
)

// Load is when iterations were due.
type Load struct {
	Shape       Shape         `json:"shape"`
	Iterations  int64         `json:"iterations,omitempty"` // 0 when only Duration ends the load
	Duration    time.Duration `json:"duration,omitempty"`
	Rate        float64       `json:"rate,omitempty"`     // a second; a ramp's last
	Arrivals    string        `json:"arrivals,omitempty"` // constant, poisson, ramp or replay
	Concurrency int           `json:"concurrency,omitempty"`
	Deadline    time.Duration `json:"deadline,omitempty"`
	// Warmup leaves the iterations due before it out of every figure but the cost.
	Warmup time.Duration `json:"warmup,omitempty"`
}

// IsWarmup reports whether an iteration was due during its own process's warm-up.
func (l Load) IsWarmup(it *IterationStart) bool { return l.Warmup > 0 && it.Due-it.Delay < l.Warmup }

// Client is how calls were batched, limited and retried.
type Client struct {
	Batching     bool          `json:"batching"`
	Window       time.Duration `json:"window"`
	MaxQuestions int           `json:"max_questions"`
	Retry        string        `json:"retry"`    // the preset
	Attempts     int           `json:"attempts"` // at most, for one request
	Backoff      time.Duration `json:"backoff"`  // the first wait
	MaxBackoff   time.Duration `json:"max_backoff,omitempty"`
	Jitter       float64       `json:"jitter,omitempty"`
	MaxInFlight  int           `json:"max_in_flight,omitempty"`
	Timeout      time.Duration `json:"timeout"`
}
