//go:build linux

package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// rawTarget lets reply write whatever it likes for one request on each connection, which then stays open.
func rawTarget(t *testing.T, reply func(conn net.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				if _, err := http.ReadRequest(bufio.NewReader(conn)); err == nil {
					reply(conn)
					_, _ = io.Copy(io.Discard, conn)
				}
			}()
		}
	}()
	return "http://" + listener.Addr().String() + "/v1/evaluate"
}

func TestNoReplyFillsMemoryOrOutlastsASignal(t *testing.T) {
	measuresMemory(t)
	const ok = "HTTP/1.1 200 OK\r\n"
	spaces := strings.Repeat(" ", 4_000_000)
	var bomb bytes.Buffer
	packer := gzip.NewWriter(&bomb)
	_, _ = io.WriteString(packer, spaces)
	packer.Close()
	nested := strings.Repeat(`{"error":`, 400_000)
	for name, c := range map[string]struct {
		n, megabytes  int
		start, repeat string
	}{
		"a length and one byte":    {1000, 200, ok + "Content-Length: 4000000\r\n\r\n{", ""},
		"a chunk's size, one byte": {1000, 200, ok + "Transfer-Encoding: chunked\r\n\r\n3d0900\r\n{", ""},
		"all but the last byte":    {400, 1200, ok + "Content-Length: 4000001\r\n\r\n" + spaces, ""},
		"compressed":               {1000, 300, fmt.Sprintf("%sContent-Encoding: gzip\r\nContent-Length: %d\r\n\r\n%s", ok, bomb.Len(), &bomb), ""},
		"nested":                   {20, 500, fmt.Sprintf("HTTP/1.1 500 X\r\nContent-Length: %d\r\n\r\n%s", len(nested), nested), ""},
		"endless chunks":           {100, 1200, ok + "Transfer-Encoding: chunked\r\n\r\n", "10000\r\n" + spaces[:1<<16] + "\r\n"},
		"endless headers":          {500, 500, ok, strings.Repeat("X: y\r\n", 2000)},
		"endless interim replies":  {100, 200, "", "HTTP/1.1 103 X\r\n\r\n"},
	} {
		t.Run(name, func(t *testing.T) {
			var replied sync.WaitGroup
			replied.Add(c.n)
			start, repeat := []byte(c.start), []byte(c.repeat)
			target := rawTarget(t, func(conn net.Conn) {
				defer replied.Done()
				for _, err := conn.Write(start); err == nil && len(repeat) > 0; {
					_, err = conn.Write(repeat)
				}
			})
			script := fmt.Sprintf("ulimit -d 4000000 && ulimit -t 20 && exec probe -n %d --retry none --target %s", c.n, target)
			cmd := exec.CommandContext(t.Context(), "sh", "-c", script)
			var out bytes.Buffer
			cmd.Dir, cmd.Stdout, cmd.Stderr = t.TempDir(), &out, &out
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			go func() { replied.Wait(); _ = cmd.Process.Signal(syscall.SIGTERM) }()
			_ = cmd.Wait()
			code, peak := cmd.ProcessState.ExitCode(), int(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss>>10)
			t.Logf("%d MB, %v of CPU", peak, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
			if code != exitInterrupted && code != exitRunFailed || peak > c.megabytes || !strings.Contains(out.String(), "report.html") {
				t.Errorf("%v at %d MB, with output:\n%.2000s", cmd.ProcessState, peak, &out)
			}
		})
	}
}

func TestLongWaitIsExplainedAndAHangUpStillReports(t *testing.T) {
	t.Parallel()
	// Under nohup the program would otherwise inherit an ignored hang-up.
	_, stop := signal.NotifyContext(t.Context(), syscall.SIGHUP)
	defer stop()
	cmd := probe(t, "-n", "1", "--out", "run", "--target", rawTarget(t, func(net.Conn) {}))
	stderr, err := cmd.StderrPipe()
	if err := errors.Join(err, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	const note = "Note: an attempt has had no reply for 10s. Each may take 5m0s; --timeout shortens that"
	for lines := bufio.NewScanner(stderr); !strings.HasPrefix(lines.Text(), note); {
		if !lines.Scan() {
			t.Fatal("the wait was never explained")
		}
	}
	for range 2 {
		_ = cmd.Process.Signal(syscall.SIGHUP)
	}
	_, _ = io.Copy(io.Discard, stderr)
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitInterrupted {
		t.Error(err)
	}
	for _, name := range []string{"summary.json", "report.html"} {
		if _, err := os.Stat(filepath.Join(cmd.Dir, "run", name)); err != nil {
			t.Error(err)
		}
	}
}

func TestEchoedKeyReachesNoOutput(t *testing.T) {
	const key = "vck_9fQ2/xLm4+Zt7Rb1Kd8Wn3Yh"
	spellings := []string{strings.ToUpper(key), base64.StdEncoding.EncodeToString([]byte("Bearer " + key)), url.QueryEscape(key)}
	echo := "Bad key " + strings.Join(spellings, " ")
	target := rawTarget(t, func(conn net.Conn) {
		fmt.Fprintf(conn, "HTTP/1.1 500 X\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s", len(echo), echo)
	})
	cmd := probe(t, "-n", "2", "--scenario", "support", "--retry-backoff", "1ms", "--target", target, "--key-env", "MY_KEY",
		"--out", "run", "--journal", "journal.jsonl", "--trace", "trace.jsonl")
	cmd.Env = append(os.Environ(), "MY_KEY="+key)
	all, _ := cmd.CombinedOutput()
	err := filepath.WalkDir(cmd.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := exec.Command("gzip", "-dcf", path).Output()
		all = append(all, text...)
		return err
	})
	if n := bytes.Count(all, []byte("Bad key [hidden]")); err != nil || n < 5 {
		t.Errorf("the message shows %d times; %v\n%.1000s", n, err, all)
	}
	for _, spelling := range spellings {
		if tail := spelling[len(spelling)-14 : len(spelling)-4]; bytes.Contains(all, []byte(tail)) {
			t.Errorf("%s shows", tail)
		}
	}
}

func TestErrorAfterSendingIsNeverBadInput(t *testing.T) {
	err := errors.New("unforeseen")
	if before, after := exitCode(err, false), exitCode(err, true); before != 2 || after != 3 {
		t.Errorf("exit %d before sending, and %d after", before, after)
	}
}
