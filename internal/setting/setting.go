// Package setting lets a library name a user's setting in an error or a
// sentence without knowing how the user typed it.
package setting

import "fmt"

// A Name is a setting's name, such as "max-cost". It prints as Spell has it.
type Name string

// Spell words a name for the user. A program that has flags replaces it before it does anything else.
var Spell = func(n Name) string { return string(n) }

func (n Name) String() string { return Spell(n) }

// An Error is a fault in a setting. Nothing has been sent because of it.
type Error struct {
	Setting Name
	Err     error // the whole message
}

func (e *Error) Error() string { return e.Err.Error() }

func (e *Error) Unwrap() error { return e.Err }

// Errorf is an Error whose message is the name, a space and the rest.
func (n Name) Errorf(format string, args ...any) error {
	return &Error{n, fmt.Errorf("%s %w", n, fmt.Errorf(format, args...))}
}

// Faultf is an Error whose message is just as given, for a sentence that does not begin with the name.
func (n Name) Faultf(format string, args ...any) error { return &Error{n, fmt.Errorf(format, args...)} }

// Wrap is an Error whose message is the name, a colon and err. It is nil if err is.
func (n Name) Wrap(err error) error {
	if err == nil {
		return nil
	}
	return &Error{n, fmt.Errorf("%s: %w", n, err)}
}
