//go:build unix

package main

import (
	"bytes"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	json "github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/mockgateway/mocktest"
)

func TestKubernetes(t *testing.T) {
	cluster := startCluster(t, "../../.ci/tools/kubernetes/bin")
	podsMergeToTheLocalRun(t, cluster)
	podsSendOneLoadWithTheSecret(t, cluster)
	lostPodsAreNotReplaced(t, cluster)
	largestFilesAreAccepted(t, cluster)
}

const (
	jobComplete = `.status.conditions[?(@.type=="Complete")].status`
	jobFailed   = `.status.conditions[?(@.type=="Failed")].reason`
)

func stdoutOf(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd.Args, err, &stderr)
	}
	return string(out)
}

func createJob(t *testing.T, cluster *testCluster, name string, shards int, flags ...string) []testPod {
	t.Helper()
	manifest := stdoutOf(t, probe(t, append([]string{"k8s", "--image=probe:test", "--name=" + name, "--shards=" + strconv.Itoa(shards)}, flags...)...))
	cluster.Kubectl(manifest, "create", "--validate=strict", "-f", "-")
	return cluster.Pods(name, shards)
}

func writeFiles(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func podsMergeToTheLocalRun(t *testing.T, cluster *testCluster) {
	const awkward = "no\n---\nkind: Pod\n\t\"$(JOB_COMPLETION_INDEX)\" $$ \\n {{.}} # \x7f\u0085\u2028\ufeff\U0001F600 "
	files := map[string]string{
		"plan/on.yaml":              "cases: ../data/$(JOB_COMPLETION_INDEX) é.csv\nquestions: q.yaml\nprofile: slow.yaml\nroot: {kind: ask}\n",
		"plan/q.yaml":               "urgent: {type: boolean, instructions: 'Is it urgent?'}\n",
		"plan/slow.yaml":            "latency: {median: 70ms, sigma: 0.3}\nfaults: [{errors: {rate: 20%}}]\n",
		"data/states/a: b.txt":      awkward,
		"data/states/deep/two.json": `{"note": "two"}`,

		"data/$(JOB_COMPLETION_INDEX) é.csv": "\ufeffstate_file,urgent\r\nstates/a: b.txt,true\r\nstates\\deep\\two.json,false\r\n",
	}
	dir := writeFiles(t, files)
	flags := []string{
		"--scenario", filepath.Join(dir, "plan/on.yaml"), "--model", "jev $(JOB_COMPLETION_INDEX) $$ \"x\": #",
		"--simulate", "--seed=5", "--rate=20", "--duration=20s", "--fault=reset: {rate: 5%}", "--fault=not_json: {rate: 5%}",
	}
	local := probe(t, append(flags, "--json", "--out=run")...)
	want := stdoutOf(t, local)
	pods := createJob(t, cluster, "123", 3, flags...)
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	if stored := cluster.Kubectl("", "get", "configmap", "123", "-o=jsonpath={.data.*}"); !strings.Contains(stored, awkward) {
		t.Errorf("the ConfigMap changed a state: %q", stored)
	}
	for _, pod := range pods {
		stdoutOf(t, cluster.Command(pod, "probe"))
		cluster.SetPhase(pod, "Succeeded")
	}
	cluster.AwaitJob("123", jobComplete, "True")
	records := filepath.Join(cluster.Claims, "probe-results", "123")
	if diff := cmp.Diff(want, stdoutOf(t, probe(t, "report", "--json", records))); diff != "" {
		t.Errorf("summary (-local +pods):\n%s", diff)
	}
	if diff := cmp.Diff(settingsOf(t, filepath.Join(local.Dir, "run")), settingsOf(t, filepath.Join(records, "shard-1"))); diff != "" {
		t.Errorf("settings (-local +pod):\n%s", diff)
	}
}

// settingsOf is a record's first line, without what tells one process from another.
func settingsOf(t *testing.T, dir string) map[string]any {
	text, err := os.ReadFile(filepath.Join(dir, "record.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	var first struct{ Run map[string]any }
	line, _, _ := bytes.Cut(text, []byte("\n"))
	if err := json.Unmarshal(line, &first); err != nil {
		t.Fatal(err)
	}
	delete(first.Run, "started")
	delete(first.Run, "shard")
	return first.Run
}

func podsSendOneLoadWithTheSecret(t *testing.T, cluster *testCluster) {
	mock := mocktest.Start(t, mockgateway.Options{Latency: new(time.Millisecond), FailRate: new(0.0)}, nil)
	address, _ := url.Parse(mock.URL())
	start := time.Now().Add(15 * time.Second).UTC().Truncate(time.Second)
	gateway := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer the-key" || r.Header.Get("X-Team") != "$(MY_KEY)" || r.URL.RawQuery != "team=7" || time.Now().Before(start) {
			t.Errorf("%v before the start: %v, with %v", time.Until(start), r.URL, r.Header)
		}
		httputil.NewSingleHostReverseProxy(address).ServeHTTP(w, r)
	}))
	defer gateway.Close()
	target := gateway.URL + "/v1/evaluate?team=7"
	dir := writeFiles(t, map[string]string{"ca.pem": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: gateway.Certificate().Raw}))})
	cluster.Kubectl("", "create", "secret", "generic", "probe", "--from-literal=MY_KEY=the-key\n", "--from-literal=HEADER_X_TEAM=$(MY_KEY)", "--from-literal=TARGET_URL="+target)
	pods := createJob(t, cluster, "live", 2, "--target", target, "--key-env=MY_KEY", "--header=X-Team: $(MY_KEY)", "--ca", filepath.Join(dir, "ca.pem"),
		"--rate=40", "--duration=1s", "--start-at", start.Format(time.RFC3339))
	var running sync.WaitGroup
	for _, pod := range pods {
		cmd := cluster.Command(pod, "probe")
		running.Go(func() {
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%s: %v\n%s", pod.Metadata.Name, err, out)
			}
		})
	}
	running.Wait()
	merged, err := harness.Report(harness.ReportOptions{}, filepath.Join(cluster.Claims, "probe-results", "live"))
	if err != nil {
		t.Fatal(err)
	}
	if s := merged.Summary; s.Calls.OK != 40 || mock.Counts().Attempts != 40 || !s.Run.Started.Equal(start) {
		t.Errorf("%d calls ok and %d attempts served, from %v", s.Calls.OK, mock.Counts().Attempts, s.Run.Started)
	}
}

func lostPodsAreNotReplaced(t *testing.T, cluster *testCluster) {
	pods := createJob(t, cluster, "lossy", 3, "--simulate")
	for _, pod := range pods {
		if pod.Spec.RestartPolicy != "Never" {
			t.Errorf("the kubelet would restart %s", pod.Metadata.Name)
		}
		cluster.SetPhase(pod, "Running")
	}
	cluster.SetPhase(pods[0], "Failed")
	cluster.Kubectl("", "delete", "pod", pods[1].Metadata.Name, "--wait=false")
	cluster.SetPhase(pods[1], "Failed") // as its kubelet would
	cluster.AwaitJob("lossy", ".status.failedIndexes", "0,1")
	cluster.AwaitJob("lossy", ".status.active", "1")

	stdoutOf(t, cluster.Command(pods[2], "probe"))
	cluster.SetPhase(pods[2], "Succeeded")
	cluster.AwaitJob("lossy", jobFailed, "FailedIndexes")
	cluster.AwaitJob("lossy", ".status.completedIndexes", "2")
	if left := cluster.Pods("lossy", 0); len(left) > 3 || cluster.Kubectl("", "get", "job", "lossy", "-o=jsonpath={.status.failed}") != "2" {
		t.Errorf("a pod was replaced: %+v", left)
	}
	// Kubernetes does not promise to start a pod only once.
	if out, err := cluster.Command(pods[2], "probe").CombinedOutput(); err == nil || !bytes.Contains(out, []byte("never overwritten")) {
		t.Errorf("a second start: %v\n%s", err, out)
	}
	out, err := probe(t, "report", filepath.Join(cluster.Claims, "probe-results", "lossy")).CombinedOutput()
	if err == nil || !bytes.Contains(out, []byte("missing shard 0/3, 1/3")) {
		t.Errorf("the report: %v\n%s", err, out)
	}
}

func largestFilesAreAccepted(t *testing.T, cluster *testCluster) {
	files := map[string]string{"q.yaml": "urgent: {type: boolean, instructions: 'Is it urgent?'}\n", "cases.csv": "state_file\n"}
	for i := range 998 {
		name := strconv.Itoa(i) + ".txt"
		files[name] = strings.Repeat("<>&.....", 125) // near the limit as JSON too
		files["cases.csv"] += name + "\n"
	}
	size := 0
	for _, text := range files {
		size += len(text)
	}
	files["0.txt"] += strings.Repeat("x", 1<<20-size)
	dir := writeFiles(t, files)
	createJob(t, cluster, strings.Repeat("n", 59), 2, "--cases", filepath.Join(dir, "cases.csv"), "--questions", filepath.Join(dir, "q.yaml"))
}
