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

// stateFile reads a state that a case keeps in a file of its own. A state is sent to the
// target, and a case file may be a stranger's, so it can name only ordinary files in or
// below its own folder, and none that is hidden or holds keys.
func (l *loader) stateFile(name string) (jev.State, error) {
	if state, ok := l.files[name]; ok {
		l.sentBytes += textfile.Size(len(state.JSON))
		if l.sentBytes > maxSent {
			return state, fmt.Errorf("the cases would send more than the limit of %v; split the file", maxSent)
		}
		return state, nil
	}
	path, err := confine(filepath.Dir(l.Cases), filepath.FromSlash(strings.ReplaceAll(name, `\`, "/")))
	if err != nil {
		return jev.State{}, err
	}
	text, err := textfile.Read(path, maxState)
	l.fileBytes += textfile.Size(len(text))
	switch {
	case err != nil:
		return jev.State{}, err
	case l.fileBytes > maxFile:
		return jev.State{}, fmt.Errorf("the state files together are larger than the limit of %v", maxFile)
	case !strings.EqualFold(filepath.Ext(path), ".json"):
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
