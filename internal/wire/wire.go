// Package wire reads and writes the HTTP bodies by which Jev is called, for a client and for a server.
// It does no I/O. Each service has a file with its wires, and All lists them.
package wire

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/jev"
)

// A Wire is one protocol: a path, and the codec of its bodies.
type Wire struct {
	Name     string // in records, and for the user to choose it by
	Path     string
	Model    string // the model's usual name on it
	Preset   string // the retry preset of the SDK that speaks it, if it has one of its own
	IDHeader string // the header that names a reply, if there is one

	*spelling
	models        *regexp.Regexp // the names that Jev has on it
	servedOnly    bool           // probe's own client does not speak it
	modelInHeader bool           // as the AI SDK has it
	stateParts    bool           // the state may come as a list of parts
	strict        bool           // a request with an unknown field is refused
	anonymous     bool           // a reply does not name its model
	version       string         // what a reply calls Model, where that is an alias

	// endReply appends what follows the tokens in a reply's usage.
	endReply replyWriter
	// AppendRefusal appends the body of r, and returns the status that goes with it on this wire.
	AppendRefusal func(dst []byte, r *Refusal) (body []byte, status int)
}

type replyWriter func(dst []byte, r *jev.Request, reply *gateway.Reply, stamp Stamp) []byte

// A spelling is how a family of wires writes questions, answers and usage.
type spelling struct {
	boolean     string   // the name of that type
	probability string   // the member that holds a boolean's answer
	snakeCase   bool     // of usage and metadata
	confidence  bool     // an answer holds its own
	legend      bool     // a score's answer repeats its levels
	rounding    rounding // of a reply that declares none
}

// All are the wires that the mock serves.
var All = []*Wire{Evaluation, Decision, Vercel, VercelTypeSafe, TypeSafe, OpenRouter, OpenRouterTypeSafe}

// LuckHeader carries gateway.Attempt.Luck, in hexadecimal, to the embedded mock and to no other target.
const LuckHeader = "X-Probe-Luck"

// LongContextHeader raises the service's limits on the tokens of a request, when it is "true".
const LongContextHeader = "TypeSafe-Danger-Zone-Long-Context"

// Spoken are the wires that probe's own client speaks.
func Spoken() []*Wire {
	return slices.DeleteFunc(slices.Clone(All), func(w *Wire) bool { return w.servedOnly })
}

// Names lists the spoken wires.
func Names() []string { return slice.Map(Spoken(), func(w *Wire) string { return w.Name }) }

// Named returns the spoken wire of that name, in any letter case.
func Named(name string) (*Wire, error) {
	i := slices.Index(Names(), strings.ToLower(strings.TrimSpace(name)))
	if i < 0 {
		return nil, fmt.Errorf("no wire is named %.40q; %s", name, present.Suggest(name, Names()))
	}
	return Spoken()[i], nil
}

// SpokenFor is the wire of that name if it is spoken, else the spoken one of its service, or nil if there is none.
func SpokenFor(name string) *Wire {
	switch name {
	case Evaluation.Name, Decision.Name:
		return Vercel
	case OpenRouterTypeSafe.Name:
		return OpenRouter
	}
	w, _ := Named(name)
	return w
}

// Serves reports whether the service takes model as a name of Jev on this wire.
func (w *Wire) Serves(model string) bool { return model == w.Model || w.models.MatchString(model) }

// At returns the wire whose path this is, or nil.
func At[T string | []byte](path T) *Wire {
	for _, w := range All {
		if string(path) == w.Path {
			return w
		}
	}
	return nil
}

// Ending returns the wire among these with the longest path that an endpoint's path ends with, or nil.
func Ending(path string, among []*Wire) (found *Wire) {
	for _, w := range among {
		if strings.HasSuffix(strings.TrimRight(path, "/"), w.Path) && (found == nil || len(w.Path) > len(found.Path)) {
			found = w
		}
	}
	return found
}

// Paths lists the wires' paths for a message.
func Paths(wires []*Wire) string {
	return strings.Join(slice.Map(wires, func(w *Wire) string { return w.Path }), ", ")
}

func (s *spelling) typeName(t jev.Type) string {
	if t == jev.Boolean {
		return s.boolean
	}
	return string(t)
}

// valueField is the member that holds a boolean's or a score's number.
func (s *spelling) valueField(t jev.Type) string {
	if t == jev.Score {
		return "score"
	}
	return s.probability
}
