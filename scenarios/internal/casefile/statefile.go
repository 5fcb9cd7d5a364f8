package casefile

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/textfile"
	"github.com/jevprobe/probe/jev"
)

// stateFiles reads the states that cases keep in files of their own. A state is
// sent to the target, and a case file may be a stranger's, so it can name only
// ordinary files in or below its own folder, and none that is hidden or holds keys.
type stateFiles struct {
	states     map[string]jev.State
	size, sent textfile.Size
}

func (s *stateFiles) read(dir, name string) (jev.State, error) {
	if state, ok := s.states[name]; ok {
		s.sent += textfile.Size(len(state.JSON))
		if s.sent > maxSent {
			return state, fmt.Errorf("the cases would send more than the limit of %v; split the file", maxSent)
		}
		return state, nil
	}
	path, err := confine(dir, filepath.FromSlash(strings.ReplaceAll(name, `\`, "/")))
	if err != nil {
		return jev.State{}, err
	}
	text, err := textfile.Read(path, maxState)
	if err != nil {
		return jev.State{}, err
	}
	s.size += textfile.Size(len(text))
	if s.size > maxFile {
		return jev.State{}, fmt.Errorf("the state files together are larger than the limit of %v", maxFile)
	}
	state, err := parseStateFile(path, text)
	if err != nil {
		return jev.State{}, err
	}
	s.states[name] = state
	return state, nil
}

func parseStateFile(path string, text []byte) (jev.State, error) {
	if !strings.EqualFold(filepath.Ext(path), ".json") {
		return jev.TextState(string(bytes.TrimRight(text, "\n"))), nil
	}
	root, err := document.Parse(path, text)
	if err != nil {
		return jev.State{}, err
	}
	return jev.ParseState(root.JSON())
}

// confine returns the path of name, with links followed, if a case file in dir may name it.
func confine(dir, name string) (string, error) {
	outside := errors.New("want a relative path that stays in the case file's folder")
	if !filepath.IsLocal(name) {
		return "", outside
	}
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return "", err
	}
	path, err := filepath.EvalSymlinks(filepath.Join(dir, name))
	if err != nil {
		return "", errors.New("there is no such file beside the case file")
	}
	inside, err := filepath.Rel(dir, path)
	if err != nil || !filepath.IsLocal(inside) {
		return "", outside
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", errors.New("it is not an ordinary file")
	}
	for part := range strings.SplitSeq(inside, string(filepath.Separator)) {
		if part[0] == '.' || isOneOf(filepath.Ext(part), ".env", ".pem", ".key") {
			return "", errors.New("hidden files and .env, .pem and .key files are never sent as states")
		}
	}
	return path, nil
}
