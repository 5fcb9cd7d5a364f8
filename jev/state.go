package jev

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/goccy/go-json/jsontext"
)

// A State is the JSON that questions are asked about.
type State struct {
	// JSON is what goes on the wire: compact, in the user's key order.
	JSON string
	// Canonical is equal for states that differ only in key order or in how
	// numbers and strings are spelt.
	Canonical string
}

// ParseState reads a state. Jev takes a string, an object or an array, so a
// number or a boolean becomes a string.
func ParseState(data []byte) (State, error) {
	value := jsontext.Value(bytes.Clone(data))
	if err := value.Compact(); err != nil {
		return State{}, fmt.Errorf("the state is not JSON: %w", err)
	}
	switch value.Kind() {
	case 'n':
		return State{}, errors.New("the state is null")
	case '0', 't', 'f':
		return TextState(string(value)), nil
	}
	state := State{JSON: string(value)}
	state.Canonical = state.JSON
	// Whole numbers keep their digits: two long ids must not round to one state.
	if err := value.Canonicalize(jsontext.CanonicalizeRawInts(false)); err != nil {
		return State{}, fmt.Errorf("the state is not JSON: %w", err)
	}
	if string(value) != state.JSON {
		state.Canonical = string(value)
	}
	return state, nil
}

// TextState returns the state that is the string text.
func TextState(text string) State {
	quoted := string(appendQuoted(nil, text))
	return State{JSON: quoted, Canonical: quoted}
}

// appendQuoted appends text as a JSON string. Invalid UTF-8 becomes U+FFFD.
func appendQuoted(dst []byte, text string) []byte {
	dst, _ = jsontext.AppendQuote(dst, text)
	return dst
}
