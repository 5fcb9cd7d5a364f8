// Package textfile reads a user's file as text, under a limit on its size.
// It guesses no encoding: a file is UTF-8 unless a byte order mark says UTF-16.
package textfile

import (
	"bytes"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns the file's text as valid UTF-8, without a byte order mark and with lines that end in LF.
// A file of more than limit bytes is refused, unread if its size is known.
func Read(path string, limit Size) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, Wrap(path, err)
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, Wrap(path, err)
	}
	if info.IsDir() {
		return nil, Errorf(path, 0, "is a directory, not a file")
	}
	var raw bytes.Buffer
	if info.Size() <= int64(limit) {
		raw.Grow(int(info.Size()) + bytes.MinRead)
		if _, err := raw.ReadFrom(io.LimitReader(f, int64(limit)+1)); err != nil {
			return nil, Wrap(path, err)
		}
	}
	if max(info.Size(), int64(raw.Len())) > int64(limit) {
		return nil, Errorf(path, 0, "the file is larger than the limit of %v", limit)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw.Bytes())
	if err != nil {
		return nil, Wrap(path, err)
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	number := 0
	for line := range bytes.Lines(text) {
		number++
		switch {
		case !utf8.Valid(line):
			return nil, Errorf(path, number, "this is not UTF-8 text; save the file as UTF-8")
		case bytes.IndexByte(line, 0) >= 0:
			return nil, Errorf(path, number, "the line has a NUL character; remove it, or save the file as UTF-8")
		}
	}
	return text, nil
}
