package record

import (
	"strings"
	"time"

	"github.com/goccy/go-json/jsontext"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/jev"
)

// Format is the version of the record that this program writes.
const Format = 1

// Run is a record's first line: the whole resolved configuration.
type Run struct {
	Format    int               `json:"format"`
	Program   string            `json:"program"` // probe's version
	Started   time.Time         `json:"started"`
	Seed      uint64            `json:"seed"`
	Simulated bool              `json:"simulated"`
	Target    Target            `json:"target"`
	Scenario  Scenario          `json:"scenario"`
	Load      Load              `json:"load"`
	Client    dispatch.Settings `json:"client"`
	MaxCost   float64           `json:"max_cost_usd,omitempty"`
	Price     *gateway.Price    `json:"price_usd,omitempty"` // the user's, for a million input tokens
	MaxError  float64           `json:"max_error,omitempty"` // allowed among the answers that are acted on
	Require   []string          `json:"require,omitempty"`
	Shard     Shard             `json:"shard,omitzero"`
	Capture   *Capture          `json:"capture,omitempty"` // set when the calls were an application's own

	// From and To are in no record. They narrow a report to the iterations due between them; a To of 0 is the end.
	From, To time.Duration `json:"-"`
}

// MaxShards is the most shards that a run can have.
const MaxShards = 1000

// ShardPrefix and an index name a shard's folder, where one folder holds all of a run's.
const ShardPrefix = "shard-"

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

// Exists reports whether a run can have such a shard.
func (s Shard) Exists() bool {
	return min(s.Index, s.Count) >= 0 && s.Index < s.Processes() && s.Count <= MaxShards
}

// Target is where attempts went.
type Target struct {
	Name  string `json:"name"` // mock, a named target, or a URL with its secrets left out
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
	// StateList is equal for runs on the same states in the same order, whatever they were asked. Only cases have it.
	StateList string `json:"state_list,omitempty"`
	Cases     int    `json:"cases,omitempty"`  // how many there are; 0 when inputs are generated without end
	States    int    `json:"states,omitempty"` // distinct inputs; 0 when each iteration has its own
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
	// Wording is the start of its instructions and criteria. It is empty where each case words it differently.
	Wording string `json:"wording,omitempty"`
}

// Capture describes a run that watched an application, and made no load of its own.
// Its Load has only a Shape, its Client is empty, and its nodes are the sets of questions that were asked.
type Capture struct {
	GroupBy string   `json:"group_by"`         // the header that ties the calls of an iteration together
	Faults  []string `json:"faults,omitempty"` // put in front of a target other than the mock
}
