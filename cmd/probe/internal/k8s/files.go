package k8s

import (
	"bytes"
	"encoding/pem"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	json "github.com/goccy/go-json"

	"github.com/jevprobe/probe/internal/textfile"
)

const (
	maxSize  = textfile.MiB        // Kubernetes' limit on a ConfigMap's values
	maxSent  = 2900 * textfile.KiB // of the 3 MiB that a request may have
	maxFiles = 1000                // keeps the list of them well within what etcd stores in one object
)

// A file is an entry of the ConfigMap, and its place in the volume.
type file struct{ Key, Path, Text string }

// File gives every pod the flag and a copy of the file that it names, with
// the files that this one names relative to its own folder.
func (j *Job) File(flag, name string, beside ...string) error {
	for _, relative := range append([]string{filepath.Base(name)}, beside...) {
		relative = path.Clean(strings.ReplaceAll(relative, `\`, "/"))
		if err := j.add(flag, relative, filepath.Join(filepath.Dir(name), filepath.FromSlash(relative))); err != nil {
			return fmt.Errorf("--%s: %w", flag, err)
		}
	}
	j.Flag(flag, path.Join(filesMount, flag, filepath.Base(name)))
	return nil
}

// CheckFile refuses a pipe or a device, whose text would be gone after the first reading.
func CheckFile(name string) error {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return textfile.Errorf(name, 0, "only an ordinary file can be copied to the pods; save it as one")
	}
	return nil
}

// add puts each flag's files in a folder. The kubelet makes the volume's top-level
// entries links into a hidden folder, and a case file may not name a hidden state.
func (j *Job) add(flag, relative, name string) error {
	f := file{Key: fmt.Sprintf("%s-%d", flag, len(j.files)), Path: path.Join(flag, relative)}
	if slices.ContainsFunc(j.files, func(other file) bool { return other.Path == f.Path }) {
		return nil
	}
	if !utf8.ValidString(relative) {
		return fmt.Errorf("the name %q is not UTF-8 text", name)
	}
	if len(j.files) == maxFiles {
		return textfile.Errorf(name, 0, "a manifest takes at most %d files; put the states in the case file itself",
			maxFiles)
	}
	text, err := textfile.Read(name, 512*textfile.MiB)
	if err != nil {
		return err
	}
	if flag == "ca" {
		text = certificates(text)
	}
	j.size += len(text)
	if j.size > int(maxSize) {
		return textfile.Errorf(name, 0, "with this file the run's files come to %d bytes, and a ConfigMap holds %v; "+
			"use fewer cases, or copy the files to your machines and run with --shard", j.size, maxSize)
	}
	f.Text = string(text)
	sent, _ := json.Marshal(f.Text) // as kubectl will; a string always marshals
	j.sent += len(sent)
	if j.sent > int(maxSent) {
		return textfile.Errorf(name, 0,
			"with this file the run's files pass %v in JSON, where each < > & and control character "+
				"takes six bytes, and Kubernetes takes no more; use fewer cases", maxSent)
	}
	j.files = append(j.files, f)
	return nil
}

// certificates leaves out the private key that a PEM file may hold too.
func certificates(text []byte) []byte {
	var kept bytes.Buffer
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "CERTIFICATE" {
			kept.Write(pem.EncodeToMemory(block))
		}
	}
	return kept.Bytes()
}
