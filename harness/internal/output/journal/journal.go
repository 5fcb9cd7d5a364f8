// Package journal writes and reads huncho's journal, a JSON line for each
// decision, and reads the labels that go with one.
package journal

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"

	"github.com/goccy/go-json/jsontext"

	"github.com/jevprobe/probe/jev"
)

// A Record is one decision. Those of huncho before 0.4 have no ID, ParentID or Via.
type Record struct {
	Time          string         `json:"t"`
	ID            string         `json:"id"`
	ParentID      string         `json:"parentId,omitempty"`
	Node          string         `json:"huncho"`
	Key           string         `json:"key"`
	Provider      string         `json:"provider"`
	Model         string         `json:"model"`
	StateHash     string         `json:"stateHash"`
	QuestionsHash string         `json:"questionsHash"`
	Answers       jsontext.Value `json:"answers"`
	Outcome       string         `json:"outcome"` // its own, not the deepest
	Via           string         `json:"via"`
	Previous      string         `json:"previous,omitempty"`
	Path          []string       `json:"path"` // from this decision down
	Usage         Usage          `json:"usage"`
	Millis        float64        `json:"ms"`
	// RunID is in probe's records only. It is that of the iteration's trace.
	RunID string `json:"runId,omitempty"`
}

// Usage is the tokens of a decision's own request.
type Usage struct {
	InputTokens  float64 `json:"inputTokens"`
	OutputTokens float64 `json:"outputTokens"`
}

// Hash is the SHA-256 of a JSON value in the canonical form of RFC 8785, which is JavaScript's spelling.
func Hash(value string) (string, error) {
	canonical := jsontext.Value(value)
	if err := canonical.Canonicalize(); err != nil {
		return "", err
	}
	sum := sha256.Sum256(canonical)
	return hex.EncodeToString(sum[:]), nil
}

// HashQuestions is the Hash of a decision's own questions.
func HashQuestions(questions jev.Questions) (string, error) {
	return Hash(string(questions.AppendJSON(nil, "noul")))
}

// Read gives use each record of a journal, in order. Its errors, and those of use, name the file and line.
func Read(path string, use func(line int, r *Record) error) (warnings []string, err error) {
	return readLines(path, func(line int, r *Record) error {
		if err := r.check(); err != nil {
			return err
		}
		return use(line, r)
	})
}

func (r *Record) check() error {
	if r.Node == "" || r.Outcome == "" || r.Answers.Kind() != '{' {
		return errors.New(`this is not a journal's record, which has "huncho", "answers" and "outcome"`)
	}
	return nil
}
