//go:build unix

package harness_test

import (
	"net/http"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/transport"
)

// The test runs again as a process of its own, which the server stops while it has the first attempt.
func TestAPauseOfTheProcessIsLate(t *testing.T) {
	t.Parallel()
	const variable = "PAUSED_RUN_TARGET"
	if target := os.Getenv(variable); target != "" {
		s := run(t, harness.Config{
			Target: transport.Options{Target: target}, Load: harness.Load{Iterations: 2, Deadline: 2 * patience},
			Client: client.Options{Timeout: 2 * patience, MaxInFlight: new(1)},
		})
		wantOwnLateness(t, s, "probe itself was paused for")
		return
	}
	started := make(chan *os.Process, 1)
	server := newParityServer(t, func(_ http.ResponseWriter, _ *http.Request, n int) bool {
		if n == 0 {
			process := <-started
			_ = process.Signal(syscall.SIGSTOP)
			_, _ = syscall.Wait4(process.Pid, nil, syscall.WUNTRACED, nil)
			time.AfterFunc(2*holdUp, func() { _ = process.Signal(syscall.SIGCONT) })
		}
		return false
	})
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env, child.Stdout = append(os.Environ(), variable+"="+server.Target), t.Output()
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	started <- child.Process
	if err := child.Wait(); err != nil {
		t.Error(err)
	}
}
