//go:build unix

package main

import (
	"bytes"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"

	"github.com/jevprobe/probe/internal/need"
)

// A testCluster is etcd, kube-apiserver and kube-controller-manager, with no node.
// The test stands in for the kubelet, and reads no kubeconfig but its own.
// Its one namespace admits only pods that meet the restricted security standard.
type testCluster struct {
	// Claims holds a folder for each volume claim that a pod has used.
	Claims string

	t        *testing.T
	bin, dir string
}

// startCluster starts the programs in bin, until the test ends.
func startCluster(t *testing.T, bin string) *testCluster {
	if testing.Short() {
		t.Skip("starts a control plane")
	}
	bin, err := filepath.Abs(bin)
	mustSucceed(t, err)
	need.File(t, filepath.Join(bin, "kube-apiserver"), ".ci/kubernetes")
	c := &testCluster{t: t, bin: bin, dir: t.TempDir(), Claims: t.TempDir()}
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	mustSucceed(t, err)
	ports, token := freePorts(t, 3), rand.Text()
	etcd, peers := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1]
	c.write(filepath.Join(c.dir, "accounts.key"), pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))
	c.write(filepath.Join(c.dir, "tokens.csv"), []byte(token+",test,test,system:masters\n"))
	c.write(filepath.Join(c.dir, "kubeconfig"), fmt.Appendf(nil, `apiVersion: v1
kind: Config
clusters: [{name: test, cluster: {server: "https://127.0.0.1:%s", certificate-authority: certs/apiserver.crt}}]
users: [{name: test, user: {token: %q}}]
contexts: [{name: test, context: {cluster: test, user: test, namespace: load}}]
current-context: test
`, ports[2], token))

	c.serve("etcd", "--data-dir=etcd", "--listen-client-urls="+etcd, "--advertise-client-urls="+etcd,
		"--listen-peer-urls="+peers, "--initial-advertise-peer-urls="+peers, "--initial-cluster=default="+peers)
	c.serve("kube-apiserver", "--etcd-servers="+etcd, "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port="+ports[2],
		"--endpoint-reconciler-type=none", "--cert-dir=certs", "--token-auth-file=tokens.csv", "--authorization-mode=RBAC",
		"--service-cluster-ip-range=10.0.0.0/24", "--service-account-issuer=test",
		"--service-account-key-file=accounts.key", "--service-account-signing-key-file=accounts.key")
	c.awaitSuccess("get", "--raw=/readyz")
	c.serve("kube-controller-manager", "--kubeconfig=kubeconfig", "--controllers=job,serviceaccount", "--secure-port=0", "--leader-elect=false")
	c.Kubectl("", "create", "namespace", "load")
	c.Kubectl("", "label", "namespace", "load", "pod-security.kubernetes.io/enforce=restricted")
	c.awaitSuccess("get", "serviceaccount", "default")
	return c
}

func freePorts(t *testing.T, n int) (ports []string) {
	for range n {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		mustSucceed(t, err)
		defer l.Close()
		ports = append(ports, fmt.Sprint(l.Addr().(*net.TCPAddr).Port))
	}
	return ports
}

// command has an environment of its own, so that it can find no other cluster and no proxy.
func (c *testCluster) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(c.t.Context(), filepath.Join(c.bin, program), args...)
	cmd.Dir, cmd.Env = c.dir, []string{"HOME=" + c.dir}
	return cmd
}

func (c *testCluster) serve(program string, args ...string) {
	var log bytes.Buffer
	cmd := c.command(program, args...)
	cmd.Stdout, cmd.Stderr = &log, &log
	mustSucceed(c.t, cmd.Start())
	c.t.Cleanup(func() {
		_ = cmd.Wait()
		if c.t.Failed() { // the test's context has killed it
			c.t.Logf("the end of %s's log:\n%s", program, log.Bytes()[max(0, log.Len()-1500):])
		}
	})
}

func (c *testCluster) kubectl(stdin string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := c.command("kubectl", append([]string{"--kubeconfig=kubeconfig", "--warnings-as-errors"}, args...)...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("kubectl %s: %w: %s", strings.Join(args, " "), err, &stderr)
	}
	return out, nil
}

// Kubectl returns what kubectl prints. An error or a warning fails the test.
func (c *testCluster) Kubectl(stdin string, args ...string) string {
	c.t.Helper()
	out, err := c.kubectl(stdin, args...)
	mustSucceed(c.t, err)
	return string(out)
}

func (c *testCluster) get(into any, args ...string) {
	c.t.Helper()
	mustSucceed(c.t, json.Unmarshal([]byte(c.Kubectl("", append([]string{"get", "-o=json"}, args...)...)), into))
}

func (c *testCluster) await(try func() error) {
	c.t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); ; time.Sleep(200 * time.Millisecond) {
		if err := try(); err == nil || time.Now().After(deadline) {
			mustSucceed(c.t, err)
			return
		}
	}
}

func (c *testCluster) awaitSuccess(args ...string) {
	c.t.Helper()
	c.await(func() error {
		_, err := c.kubectl("", args...)
		return err
	})
}

func (c *testCluster) write(path string, content []byte) {
	mustSucceed(c.t, os.MkdirAll(filepath.Dir(path), 0o700))
	mustSucceed(c.t, os.WriteFile(path, content, 0o600))
}

func mustSucceed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
