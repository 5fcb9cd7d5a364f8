package k8s_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jevprobe/probe/cmd/probe/internal/k8s"
)

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFilesTogetherFitAConfigMap(t *testing.T) {
	dir := t.TempDir()
	var job k8s.Job
	if err := job.File("cases", write(t, dir, "cases.csv", strings.Repeat("x", 1<<20))); err != nil {
		t.Fatal(err)
	}
	err := job.File("questions", write(t, dir, "last.yaml", "x"))
	if err == nil || !strings.Contains(err.Error(), "last.yaml") || !strings.Contains(err.Error(), "1048577 bytes") {
		t.Errorf("one byte over the limit: %v", err)
	}
}

func TestMarkupThatOutgrowsARequestIsRefused(t *testing.T) {
	err := new(k8s.Job).File("cases", write(t, t.TempDir(), "cases.csv", strings.Repeat("<b>", 1<<18)))
	if err == nil || !strings.Contains(err.Error(), "cases.csv") || !strings.Contains(err.Error(), "in JSON") {
		t.Error(err)
	}
}

func TestTooManyStateFilesAreRefused(t *testing.T) {
	dir := t.TempDir()
	var states []string
	for i := range 1000 {
		states = append(states, filepath.Base(write(t, dir, fmt.Sprint(i), "x")))
	}
	err := new(k8s.Job).File("cases", write(t, dir, "cases.csv", "x"), states...)
	if err == nil || !strings.Contains(err.Error(), "at most 1000 files") {
		t.Error(err)
	}
}

func TestPrivateKeyBesideACertificateStaysHere(t *testing.T) {
	block := func(kind, body string) string {
		return "-----BEGIN " + kind + "-----\n" + body + "\n-----END " + kind + "-----\n"
	}
	var job k8s.Job
	var manifest strings.Builder
	if err := job.File("ca", write(t, t.TempDir(), "both.pem", block("PRIVATE KEY", "priv")+block("CERTIFICATE", "open"))); err != nil {
		t.Fatal(err)
	}
	if err := job.Write(&manifest); err != nil {
		t.Fatal(err)
	}
	if text := manifest.String(); strings.Contains(text, `\npriv\n`) || !strings.Contains(text, `\nopen\n`) {
		t.Error(text)
	}
}
