// Package k8s writes the manifest that spreads a run over a Kubernetes cluster:
// an Indexed Job with one pod for each shard. It talks to no cluster.
package k8s

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"unicode/utf8"

	"github.com/jevprobe/probe/record"
)

// Where a pod has its volumes.
const (
	filesMount   = "/files"
	resultsMount = "/results"
)

// A Job is a run for a cluster. Set its fields, give it the run's flags and files, and Write it.
type Job struct {
	Name   string // of the Job, its ConfigMap, and its folder on the volume
	Image  string
	Shards int
	Claim  string // the PersistentVolumeClaim for the records
	Secret string
	Needs  []SecretKey // what the Secret must have, as Need has listed it

	args       []string // in Kubernetes' syntax, where $ is special
	files      []file
	size, sent int // of the files, as they are and as JSON
}

// A SecretKey is an entry that the Secret must have. Pods get it as the variable of that name.
type SecretKey struct{ Name, Holds string }

var (
	// A pod's host name is its Job's name and its index, in 63 characters.
	jobName    = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]{0,57}[a-z0-9])?$`)
	objectName = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`)
	imageName  = regexp.MustCompile(`^[A-Za-z0-9][-\w.:/@]*$`)
)

// Check refuses fields that Kubernetes would refuse.
func (j *Job) Check() error {
	switch {
	case j.Shards < 1 || j.Shards > record.MaxShards:
		return fmt.Errorf("--shards must say how many pods share the run, from 1 to %d", record.MaxShards)
	case !imageName.MatchString(j.Image):
		return errors.New("--image must name an image that you built from probe's Dockerfile, " +
			"such as registry.example/probe:1")
	case !jobName.MatchString(j.Name):
		return fmt.Errorf("--name %.80q: want at most 59 lower-case letters, digits and inner dashes", j.Name)
	}
	for _, object := range [][2]string{{"--claim", j.Claim}, {"--secret", j.Secret}} {
		name := object[1]
		if len(name) > 253 || !objectName.MatchString(name) {
			return fmt.Errorf("%s %.80q: want at most 253 lower-case letters, digits, and inner dashes and dots",
				object[0], name)
		}
	}
	return nil
}

// Flag gives every pod the flag, with exactly this text.
func (j *Job) Flag(name, text string) { j.args = append(j.args, "--"+name+"="+literal(text)) }

// CheckFlags refuses text that a manifest cannot hold.
func (j *Job) CheckFlags() error {
	for _, arg := range j.args {
		if !utf8.ValidString(arg) {
			flag, _, _ := strings.Cut(arg, "=")
			return fmt.Errorf("%s is not UTF-8 text, and a manifest holds nothing else", flag)
		}
	}
	return nil
}

// SecretFlag gives every pod a flag whose text is the prefix and then an entry of the Secret.
func (j *Job) SecretFlag(name, prefix string, key SecretKey) {
	j.args = append(j.args, "--"+name+"="+literal(prefix)+"$("+j.Need(key)+")")
}

// literal keeps Kubernetes from expanding $(NAME) in an argument.
func literal(text string) string { return strings.ReplaceAll(text, "$", "$$") }

// Need gives every pod an entry of the Secret. It returns its name, numbered if that was taken.
func (j *Job) Need(key SecretKey) string {
	taken := func(k SecretKey) bool { return k.Name == key.Name }
	for n, wanted := 2, key.Name; slices.ContainsFunc(j.Needs, taken); n++ {
		key.Name = fmt.Sprintf("%s_%d", wanted, n)
	}
	j.Needs = append(j.Needs, key)
	return key.Name
}

//go:embed manifest.tmpl
var manifestText string

// Every escape in a Go string means the same in YAML, and a quoted string is text to every version of YAML.
var manifest = template.Must(template.New("manifest").Funcs(template.FuncMap{"quote": strconv.Quote}).Parse(manifestText))

// Write writes the manifest as YAML.
func (j *Job) Write(w io.Writer) error {
	const index = "$(JOB_COMPLETION_INDEX)" // which the Job's controller sets
	args := slices.Concat([]string{"run"}, j.args, []string{
		fmt.Sprintf("--shard=%s/%d", index, j.Shards),
		"--out=" + path.Join(resultsMount, j.Name, record.ShardPrefix+index),
	})
	return manifest.Execute(w, struct {
		*Job
		Args                     []string
		Files                    []file
		FilesMount, ResultsMount string
	}{j, args, j.files, filesMount, resultsMount})
}
