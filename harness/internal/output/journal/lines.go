package journal

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	json "github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/textfile"
)

const maxLine = 16 * textfile.MiB

// readLines gives each line's object to use, without holding the file in memory. A
// last line that was cut off, as a writer that is killed leaves one, is only a warning.
func readLines[T any](path string, use func(line int, v *T) error) (warnings []string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, textfile.Wrap(path, err)
	}
	defer file.Close()
	lines := newScanner(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	number := 1
	for ; lines.Scan(); number++ {
		text := trim(lines.Bytes())
		if len(text) == 0 {
			continue
		}
		var v T
		err := decodeLine(text, &v)
		if err != nil && isCutOff(lines.Bytes()) && lines.Err() == nil {
			return []string{fmt.Sprintf("%s:%d: the last line is cut off, and was skipped", path, number)}, nil
		}
		if err == nil {
			err = use(number, &v)
		}
		if err != nil {
			return nil, &textfile.Error{File: path, Line: number, Err: err}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return nil, textfile.Errorf(path, number, "the line is longer than the limit of %v", maxLine)
	}
	return nil, textfile.Wrap(path, lines.Err())
}

func decodeLine(text []byte, v any) error {
	const want = "want a whole JSON object on each line"
	switch {
	case text[0] == '[':
		return errors.New(want + ", not a list; jq -c '.[]' converts one")
	case document.JSONMistake(text, 0) != "":
		return fmt.Errorf("%s: %s", want, document.JSONMistake(text, 0))
	case text[0] != '{':
		return fmt.Errorf("%s, not %.40q", want, text)
	case !jsontext.Value(text).IsValid():
		err := new(jsontext.Value(bytes.Clone(text))).Format()
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			cause := cmp.Or(document.JSONMistake(text, int(syntax.ByteOffset)), syntax.Err.Error())
			if errors.Is(err, io.ErrUnexpectedEOF) {
				return errors.New(want + ": it goes on past the end of this one; jq -c . joins it up")
			}
			err = fmt.Errorf("at byte %d, %s", syntax.ByteOffset+1, cause)
		}
		return fmt.Errorf("%s: %w", want, err)
	}
	err := json.Unmarshal(text, v)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%q cannot be a %s", mistyped.Field, mistyped.Value)
	}
	return err
}

// newScanner yields lines with their ends: LF, CRLF or CR.
func newScanner(r io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, 64<<10), int(maxLine))
	searched := 0 // so that a long line is not searched again after each read
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		i := bytes.IndexAny(data[searched:], "\r\n")
		end := searched + i + 1
		switch {
		case i >= 0 && bytes.HasPrefix(data[end-1:], []byte("\r\n")):
			end++
		case i >= 0 && (end < len(data) || data[end-1] == '\n'):
		case atEOF && len(data) > 0:
			end = len(data)
		default:
			searched = max(len(data)-1, 0) // a CR may yet get its LF
			return 0, nil, nil
		}
		searched = 0
		return end, data[:end], nil
	})
	return lines
}

// trim also drops a byte order mark, which files that were joined have in the middle.
func trim(line []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))) }

// isCutOff reports whether a line that is not blank is the start of an object, with no line break after it.
func isCutOff(line []byte) bool {
	text := trim(line)
	return !bytes.ContainsAny(line, "\r\n") && text[0] == '{' && !jsontext.Value(text).IsValid()
}
