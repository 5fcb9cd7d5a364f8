package export

import (
	"bufio"
	"cmp"
	"iter"
	"net/http"

	vegeta "github.com/tsenart/vegeta/v12/lib"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/record"
)

// writeVegeta writes vegeta's JSON encoding: unlike its binary one, it survives any shell's redirection.
func writeVegeta(w *bufio.Writer, calls iter.Seq[*call]) ([]string, error) {
	encode, r := vegeta.NewJSONEncoder(w), vegeta.Result{Method: http.MethodPost}
	for c := range calls {
		if c.warmup {
			continue
		}
		r.Attack, r.URL = present.Plain(c.run.Scenario.Name), present.Plain(c.run.Target.Name)
		r.Timestamp, r.Latency = c.run.Started.Add(c.Due), c.latency()
		r.Code, r.Error = http.StatusOK, ""
		if c.Outcome != record.OK {
			// Vegeta counts any code from 200 to 399 as a success, even beside an error.
			r.Code, r.Error = 0, present.Plain(cmp.Or(c.Cause, string(c.Outcome)))
			if c.Outcome == record.Failed && c.status >= http.StatusBadRequest {
				r.Code = uint16(c.status)
			}
		}
		_ = encode(&r)
		r.Seq++
	}
	return nil, nil
}
