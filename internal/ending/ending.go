// Package ending names the ways in which a visit to a node ends, for the interpreter and those who write its traces.
package ending

// Causes of a failed iteration, beside those of a failed call.
const (
	BadCode     = "code"         // an expression, a template or a function failed
	BadState    = "bad state"    // the state came out as null, or as something that is not JSON
	MemoryLimit = "memory limit" // the unfinished iterations held too much
	NoOutcome   = "no outcome"   // no clause of a decision was active, and it has no else
	StepTimeout = "step timeout" // a step took longer than its timeout
	TreeLimit   = "tree limit"   // a walk went past its depth or size
)

// A Fork is which way a route, a gate or a cascade went, and why.
type Fork struct {
	Taken      string  // an edge, a tier's id or "halt"
	Metric     string  // what Value is: probability, noul, score or confidence
	Value      float64 // of the last answer
	Confidence float64 // of the last answer
	Edges      []Edge  // the ways that it could have gone
}

// An Edge is a way to go and the figure that spoke for it, or nil if none did.
type Edge struct {
	Name  string
	Value *float64
}
