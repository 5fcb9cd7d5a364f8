// Package document reads a JSON or YAML file as one ordered tree whose nodes
// know their file and line. It knows no format built on top of those two.
//
// A nil *Node is a member that is absent. Reading a value from it gives the
// zero value and no error, so an optional key needs no test of its own:
//
//	wait, err := n.Get("wait").Duration()
package document

import (
	"bytes"
	"path/filepath"
	"strings"

	"github.com/jevprobe/probe/internal/textfile"
)

// The limits on a document.
const (
	// maxSize bounds a file given to Read, any YAML text, and the text that YAML aliases expand to.
	maxSize = 4 * textfile.MiB
	// maxDepth bounds how deep objects and lists nest.
	maxDepth = 256
	// maxValues bounds the nodes of one tree.
	maxValues = 4_000_000
)

// Read reads the file at path and parses it.
func Read(path string) (*Node, error) {
	text, err := textfile.Read(path, maxSize)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Parse parses text as JSON if IsJSON says so, and otherwise as YAML. Errors call it file.
func Parse(file string, text []byte) (*Node, error) {
	if IsJSON(file, text) {
		return newJSONParser(file, text).whole()
	}
	return ParseYAML(file, text)
}

// IsJSON tells JSON from YAML by the file's extension or, failing that, by its first character.
func IsJSON(file string, text []byte) bool {
	switch strings.ToLower(filepath.Ext(file)) {
	case ".json", ".jsonl", ".ndjson":
		return true
	case ".yaml", ".yml":
		return false
	}
	text = bytes.TrimSpace(text)
	return len(text) > 0 && (text[0] == '{' || text[0] == '[')
}

func emptyError(file string) error { return textfile.Errorf(file, 0, "the file is empty") }

func depthError(file string, line int) error {
	return textfile.Errorf(file, line, "objects and lists nest deeper than the limit of %d", maxDepth)
}
