package jev

import "strings"

// A Wire is one of the HTTP protocols by which Jev is called.
type Wire struct {
	Name    string
	Path    string
	Boolean string // what it calls a boolean question
	Model   string // the model's usual name on it
	// TypeSafe wires have TypeSafe's shapes; the others have the Vercel AI Gateway's.
	TypeSafe bool
	// AISDK wires are the AI SDK's own, which name the model in a header.
	AISDK bool
}

// The AI SDK's wires, which only the mock serves.
var (
	WireA = &Wire{Name: "A", Path: "/v4/ai/evaluation-model", Boolean: "boolean", Model: "typesafe-ai/jev", AISDK: true}
	WireB = &Wire{Name: "B", Path: "/v4/ai/decision-model", Boolean: "boolean", Model: "typesafe-ai/jev", AISDK: true}
)

// The wires on which the model is named in the body.
var (
	WireC = &Wire{Name: "C", Path: "/v1/evaluate", Boolean: "boolean", Model: "typesafe-ai/jev"}
	WireD = &Wire{Name: "D", Path: "/typesafe/v1/systemone", Boolean: "noul", Model: "typesafe-ai/jev", TypeSafe: true}
	WireE = &Wire{Name: "E", Path: "/v1/systemone", Boolean: "noul", Model: "jev-latest", TypeSafe: true}
)

// ClientWires are the wires that the client speaks. D precedes E, whose path it ends with.
var ClientWires = []*Wire{WireC, WireD, WireE}

// Wires are all five.
var Wires = []*Wire{WireA, WireB, WireC, WireD, WireE}

// WireAt returns the client wire that an endpoint's path ends with, or nil.
func WireAt(path string) *Wire {
	for _, w := range ClientWires {
		if strings.HasSuffix(strings.TrimRight(path, "/"), w.Path) {
			return w
		}
	}
	return nil
}

// AppendRequest appends the body of r.
func (w *Wire) AppendRequest(dst []byte, r *Request) []byte {
	dst = appendQuoted(append(dst, `{"model":`...), r.Model)
	dst = append(append(dst, `,"state":`...), r.State.JSON...)
	dst = r.Questions.AppendJSON(append(dst, `,"questions":`...), w.Boolean)
	return append(dst, '}')
}

func (w *Wire) typeName(t Type) string {
	if t == Boolean {
		return w.Boolean
	}
	return string(t)
}
