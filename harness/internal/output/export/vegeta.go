package export

import (
	"bufio"
	"cmp"
	"net/http"

	vegeta "github.com/tsenart/vegeta/v12/lib"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/record"
)

type vegetaWriter struct {
	run    *record.Run
	encode vegeta.Encoder
	result vegeta.Result
}

// newVegetaWriter writes vegeta's JSON encoding: unlike its binary one, it survives any shell's redirection.
func newVegetaWriter(w *bufio.Writer, run *record.Run) writer {
	return &vegetaWriter{
		run: run, encode: vegeta.NewJSONEncoder(w),
		result: vegeta.Result{Attack: present.Plain(run.Scenario.Name), Method: http.MethodPost,
			URL: present.Plain(run.Target.Name)},
	}
}

func (w *vegetaWriter) add(c *call) {
	if c.warmup {
		return
	}
	r := &w.result
	r.Timestamp, r.Latency = w.run.Started.Add(c.Due), c.latency()
	r.Code, r.Error = http.StatusOK, ""
	if c.Outcome != record.OK {
		// Vegeta counts any code from 200 to 399 as a success, even beside an error.
		r.Code, r.Error = 0, present.Plain(cmp.Or(c.Cause, string(c.Outcome)))
		if c.Outcome == record.Failed && c.status >= http.StatusBadRequest {
			r.Code = uint16(c.status)
		}
	}
	_ = w.encode(r)
	r.Seq++
}

func (w *vegetaWriter) finish() ([]string, error) { return nil, nil }
