// Package traffic holds when an application's calls came, how large they were, and which belonged together.
// It writes, reads and replays traffic.jsonl as a stream. The file keeps no key or header, and a state's text only
// if told to.
//
// Each line is an object of one member. The first is "traffic", with the format's version. A "call" is written when
// it begins, so the calls are in order of time, and a file that was cut short lacks nothing before the cut.
// "questions" defines a set before the first call that asks it. The last "client" stands.
// A capture that is stopped in good order ends with "end".
// Instants count from the start of the capture. They and all durations are whole nanoseconds.
package traffic

import (
	"time"

	"github.com/goccy/go-json/jsontext"

	"github.com/jevprobe/probe/jev"
)

const (
	// FileName is the file's name in a capture's folder.
	FileName = "traffic.jsonl"
	// Format is the version that this program writes.
	Format = 1
)

// The limits that keep memory flat. A call that would take its iteration past one begins another.
const (
	MaxSpan  = 5 * time.Minute // from an iteration's first call to its last
	MaxCalls = 10_000          // in one iteration
)

// The limits on the sets of questions whose text a file keeps. Of the rest it keeps the size.
const (
	maxSets     = 10_000
	maxSetBytes = 32 << 20 // in all
)

// A Client is what the application seemed to use. An empty field is not known.
type Client struct {
	Wire  string `json:"wire,omitempty"`  // a wire's name
	Model string `json:"model,omitempty"` // as the requests named it
	Retry string `json:"retry,omitempty"` // the preset of its SDK
}

// A Call is one ask by the application. Its retries are part of it.
type Call struct {
	ID        int64         `json:"id"`        // above that of every earlier call
	Iteration int64         `json:"iteration"` // equal for calls that belonged together
	At        time.Duration `json:"at"`        // when its first attempt came
	// After lists the calls of its iteration that it waited for, and Think is the time from the last one's end to At.
	// A call that waited for none keeps its distance from the iteration's first.
	After []int64       `json:"after,omitempty"`
	Think time.Duration `json:"think,omitempty"`

	State     State         `json:"state"`
	Questions jev.Questions `json:"-"`
	Merged    bool          `json:"merged,omitempty"` // the application had made it of several calls
}

// A State is what is kept of a call's state.
type State struct {
	// Hash is equal for calls that one request could hold. Its key is stored nowhere, so it confirms no guess.
	Hash   uint64         `json:"hash,string"`
	Bytes  int            `json:"bytes"` // of its compact JSON
	Tokens int            `json:"tokens"`
	Text   jsontext.Value `json:"text,omitempty"`
}

// An End counts what the application sent and the file lacks.
type End struct {
	Unreadable int64 `json:"unreadable,omitempty"` // calls whose request could not be read
	Missed     int64 `json:"missed,omitempty"`     // attempts that came faster than they could be recorded
}

type line struct {
	Traffic   *header   `json:"traffic,omitempty"`
	Client    *Client   `json:"client,omitempty"`
	Questions *set      `json:"questions,omitempty"`
	Call      *callLine `json:"call,omitempty"`
	End       *End      `json:"end,omitempty"`
}

type header struct {
	Format  int       `json:"format"`
	Started time.Time `json:"started"`
}

// A set is the questions of some calls. Sets are numbered from 1, in order.
type set struct {
	Set  int        `json:"set"`
	List []question `json:"list"`
}

type question struct {
	ID           string         `json:"id"`
	Type         jev.Type       `json:"type"`
	Instructions jsontext.Value `json:"instructions,omitempty"`
	Criteria     jsontext.Value `json:"criteria,omitempty"`
}

// A callLine has its set's number or, past the limits on sets, the size of its questions.
type callLine struct {
	Call
	Set            int `json:"set,omitempty"`
	QuestionCount  int `json:"question_count,omitempty"`
	QuestionTokens int `json:"question_tokens,omitempty"`
}
