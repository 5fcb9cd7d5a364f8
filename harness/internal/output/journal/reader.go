package journal

import (
	"bytes"
	"errors"
	"io"
	"os"

	"github.com/goccy/go-json/jsontext"

	"github.com/jevprobe/probe/internal/textfile"
)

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

// checkAppend refuses a file that more records would damage. It reports whether
// the last line lacks its end. A file that does not exist yet is fine.
func checkAppend(path string) (unended bool, err error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return false, textfile.Wrap(path, err)
	}
	defer file.Close()
	for lines := newScanner(file); lines.Scan(); {
		text := trim(lines.Bytes())
		if len(text) > 0 {
			var r Record
			if decodeLine(text, &r) != nil || r.check() != nil {
				return false, textfile.Errorf(path, 0,
					"this is not a journal in UTF-8, so nothing is added to it; name another file")
			}
			break
		}
	}
	tail, err := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-int64(maxLine)), int64(maxLine)))
	if err != nil {
		return false, textfile.Wrap(path, err)
	}
	last := trim(tail[bytes.LastIndexAny(tail, "\r\n")+1:])
	if len(last) > 0 && !jsontext.Value(last).IsValid() {
		return false, textfile.Errorf(path, 0,
			"the last line is cut off, and would be damage with records after it; "+
				"delete that line or name another file")
	}
	return len(last) > 0, nil
}
