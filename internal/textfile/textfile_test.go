package textfile_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jevprobe/probe/internal/textfile"
)

func TestRead(t *testing.T) {
	t.Chdir(t.TempDir())
	for raw, want := range map[string]string{
		"é\nb":                        "é\nb",
		"\ufeffé\r\nb":                "é\nb",
		"é\rb":                        "é\nb",
		"\xff\xfe\xe9\x00\n\x00b\x00": "é\nb",
		"\xfe\xff\x00\xe9\x00\n\x00b": "é\nb",
		"":                            "",
		strings.Repeat("x", 1024):     strings.Repeat("x", 1024),
		strings.Repeat("x", 1025):     "f: the file is larger than the limit of 1 KiB",
		"a\n\xe9":                     "f:2: this is not UTF-8 text; save the file as UTF-8",
		"a\x00b\x00":                  "f:1: the line has a NUL character; remove it, or save the file as UTF-8",
	} {
		if err := os.WriteFile("f", []byte(raw), 0o644); err != nil {
			t.Fatal(err)
		}
		text, err := textfile.Read("f", textfile.KiB)
		if err != nil {
			text = []byte(err.Error())
		}
		if string(text) != want {
			t.Errorf("%.20q: got %q, want %q", raw, text, want)
		}
	}
}

func TestErrorsNameTheFileOnce(t *testing.T) {
	dir := t.TempDir()
	if _, err := textfile.Read(dir, textfile.KiB); err == nil || err.Error() != dir+": is a directory, not a file" {
		t.Errorf("got %v", err)
	}
	_, err := textfile.Read(filepath.Join(dir, "gone"), textfile.KiB)
	if !errors.Is(err, fs.ErrNotExist) || strings.Count(err.Error(), dir) != 1 {
		t.Errorf("got %v", err)
	}
}

func TestEndlessFileIsCutShort(t *testing.T) {
	if _, err := os.Stat("/dev/zero"); err != nil {
		t.Skip("no endless file here")
	}
	if _, err := textfile.Read("/dev/zero", textfile.MiB); err == nil || !strings.Contains(err.Error(), "limit of 1 MiB") {
		t.Errorf("got %v", err)
	}
}
