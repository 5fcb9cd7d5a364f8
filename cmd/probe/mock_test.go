package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["startmock"] = startMock
	scriptCommands["stopmock"] = stopMock
	scriptCommands["fetch"] = fetchFromMock
}

// mockStoppers holds, by script, the function that stops its mock.
var mockStoppers sync.Map

// startmock FLAG... starts "probe mock" on a free port, and sets $MOCK to its URL once it listens.
func startMock(ts *testscript.TestScript, _ bool, args []string) {
	cmd := exec.Command("probe", append([]string{"mock", "--listen", "127.0.0.1:0"}, args...)...)
	cmd.Dir, cmd.Stderr = ts.MkAbs("."), os.Stderr
	cmd.Env = append(os.Environ(), "GORACE="+ts.Getenv("GORACE"))
	pipe, err := cmd.StdoutPipe()
	ts.Check(err)
	ts.Check(cmd.Start())
	ts.Defer(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	out := bufio.NewReader(pipe)
	first, err := out.ReadString('\n')
	ts.Check(err)
	ts.Setenv("MOCK", regexp.MustCompile(`http://\S+`).FindString(first))
	mockStoppers.Store(ts, func() error {
		ts.Check(cmd.Process.Signal(os.Interrupt))
		_, err := io.Copy(ts.Stdout(), io.MultiReader(strings.NewReader(first), out))
		return errors.Join(err, cmd.Wait())
	})
}

// stopmock interrupts the last mock, wants exit code 0, and gives all that it printed as stdout.
func stopMock(ts *testscript.TestScript, _ bool, _ []string) {
	stop, _ := mockStoppers.LoadAndDelete(ts)
	ts.Check(stop.(func() error)())
}

// fetch PATH [BODY] gets from the mock, or posts to it, and prints the status and the body.
func fetchFromMock(ts *testscript.TestScript, _ bool, args []string) {
	method := http.MethodGet
	if len(args) > 1 {
		method = http.MethodPost
	}
	request, err := http.NewRequest(method, ts.Getenv("MOCK")+args[0], strings.NewReader(strings.Join(args[1:], "")))
	ts.Check(err)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	ts.Check(err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	ts.Check(err)
	fmt.Fprintln(ts.Stdout(), response.StatusCode, string(body))
}
