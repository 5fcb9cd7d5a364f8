package textfile

import (
	"bufio"
	"bytes"
	"io"
)

// Lines streams a file that was written as a run went, and so may end in part of a line.
type Lines struct {
	*bufio.Scanner
	File    string
	Partial bool // the last line that was read has no newline after it
	number  int
}

// NewLines takes lines of up to so many bytes.
func NewLines(in io.Reader, file string, longest int) *Lines {
	l := &Lines{Scanner: bufio.NewScanner(in), File: file}
	l.Buffer(make([]byte, 256<<10), longest)
	l.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		n, line, err := bufio.ScanLines(data, atEOF)
		l.Partial = n > 0 && data[n-1] != '\n'
		return n, line, err
	})
	return l
}

// Next gives the next line that is not blank, which is good until the next call, or io.EOF.
func (l *Lines) Next() ([]byte, error) {
	for l.number++; l.Scan(); l.number++ {
		line := bytes.TrimSpace(l.Bytes())
		if len(line) > 0 {
			return line, nil
		}
	}
	if err := l.Err(); err != nil {
		return nil, l.Errorf("%w", err)
	}
	return nil, io.EOF
}

// Errorf is an error on the last line that was read.
func (l *Lines) Errorf(format string, args ...any) error {
	return Errorf(l.File, l.number, format, args...)
}
