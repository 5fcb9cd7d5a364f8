package textfile

import (
	"errors"
	"fmt"
	"io/fs"
)

// An Error is a fault in a file. It prints as file:line: cause.
type Error struct {
	File string
	Line int // from 1; 0 when the fault is the whole file's
	Err  error
}

// Errorf returns an *Error with a formatted cause.
func Errorf(file string, line int, format string, args ...any) error {
	return &Error{File: file, Line: line, Err: fmt.Errorf(format, args...)}
}

// Wrap makes an error of package os the whole file's, less its operation and its copy of the path. Nil stays nil.
func Wrap(file string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &Error{File: file, Err: err}
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }
