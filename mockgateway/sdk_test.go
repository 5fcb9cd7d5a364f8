package mockgateway

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	json "github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"

	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/internal/need"
	"github.com/jevprobe/probe/jev"
)

const sdks = "testdata/sdks"

func needSDKs(t *testing.T) {
	need.SDKs(t, sdks)
	t.Parallel()
}

// node runs with no key or proxy in its environment.
func node(t *testing.T, s *Server, stdin []byte, args ...string) []byte {
	cmd := exec.CommandContext(t.Context(), "node", args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = sdks, bytes.NewReader(stdin), t.Output()
	cmd.Env = []string{"MOCK_URL=" + s.URL(), "PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME")}
	out, err := cmd.Output()
	if err != nil {
		t.Errorf("node %v: %v", args, err)
	}
	return out
}

var sdkWires = map[string]string{
	"ai-7.0.107": "ai-sdk-evaluation", "ai-7.1.21": "ai-sdk-decision", "provider-3.0.38": "typesafe",
	"typesafe-0.6.0-gateway": "vercel-typesafe", "typesafe-0.6.0": "typesafe", "typesafe-0.7.0": "typesafe",
	"openrouter-1.3.19": "openrouter", "openrouter-1.3.19-systemone": "openrouter-typesafe",
}

type sdkResult struct {
	Refund, Urgency float64
	Team, Error     string
	Tokens          int
}

// eachSDK has every SDK ask a mock of its own. They run at once, since they mostly wait.
func eachSDK(t *testing.T, p *Profile, check func(client string, got sdkResult, counts Counts)) {
	needSDKs(t)
	var clients sync.WaitGroup
	for client := range sdkWires {
		clients.Go(func() {
			s := must.Get(Listen("127.0.0.1:0", p, 1, func(jev.State, *jev.Question) int { return 1 }))
			defer s.Close()
			var got sdkResult
			if err := json.Unmarshal(node(t, s, nil, "ask.mjs", s.URL(), client), &got); err != nil {
				t.Errorf("%s: %v", client, err)
			}
			check(client, got, s.Counts())
		})
	}
	clients.Wait()
}

func TestSDKsRetryA503AndGetAllThreeTypes(t *testing.T) {
	// The span starts at the first attempt, and is over before the shortest back-off, 375 ms.
	eachSDK(t, parsed("answers: {accuracy: 0.99}\nfaults: [outage: {for: 350ms}]"), func(client string, got sdkResult, counts Counts) {
		if got.Refund < 0.5 || got.Team != "technical" || got.Urgency < 0.5 || got.Urgency > 1.5 || int64(got.Tokens) != counts.InputTokens {
			t.Errorf("%s: %+v", client, got)
		}
		if !cmp.Equal(counts.ByOutcome, map[string]int64{"503": 1, "200": 1}) || counts.ByWire[sdkWires[client]] != 2 {
			t.Errorf("%s: %+v", client, counts)
		}
	})
}

func TestSDKsAcceptUnsureAnswers(t *testing.T) {
	eachSDK(t, parsed("answers: {accuracy: 0.5, temperature: 0.7, repeat_noise: 0.02}"), func(client string, got sdkResult, _ Counts) {
		if got.Error != "" || got.Refund == 0 || got.Refund == 1 {
			t.Errorf("%s: %+v", client, got)
		}
	})
}

func TestSDKsGiveUpWithTheServicesMessage(t *testing.T) {
	eachSDK(t, parsed("faults: [outage: {}]"), func(client string, got sdkResult, counts Counts) {
		want := "Service temporarily unavailable. Please try again shortly."
		if strings.HasPrefix(client, "ai-") {
			want = "Failed after 3 attempts. Last error: GatewayInternalServerError: " + want
		}
		if !strings.Contains(got.Error, want) || counts.Attempts != 3 {
			t.Errorf("%s: %d attempts, then %q", client, counts.Attempts, got.Error)
		}
	})
}

func TestBurstScriptRunsUnchanged(t *testing.T) {
	var script []byte
	notes, _ := filepath.Glob("../../shared/seeds/*.txt")
	for _, note := range notes {
		if found := regexp.MustCompile(`(?s)// Fire N parallel.*?\n\n`).Find(must.Get(os.ReadFile(note))); found != nil {
			script = found
		}
	}
	if script == nil {
		t.Skip("the script is not here")
	}
	needSDKs(t)
	s := serve(t, builtInProfile("vercel-burst"))
	out := node(t, s, script, "--import", "./preload.mjs", "--input-type=module", "-", "50")
	t.Logf("%s", out)
	counts := s.Counts()
	if want := fmt.Sprintf("%d/50 ok", counts.ByOutcome["200"]); !bytes.HasPrefix(out, []byte(want)) || counts.ByOutcome["200"] < 40 || counts.ByOutcome["503"] == 0 {
		t.Errorf("it printed %s, and the mock served %+v", out, counts)
	}
}
