package record

import (
	"testing"
	"time"
)

func TestClass(t *testing.T) {
	for _, c := range []struct {
		attempt Attempt
		want    Class
	}{
		{Attempt{Number: 1, Status: 200}, Class{First: true, Answered: true, Judged: true}},
		{Attempt{Number: 2, Status: 429}, Class{Retry: true, Refused: true, Judged: true}},
		{Attempt{Number: 1, Status: 200, Fault: "bad response"}, Class{First: true, Judged: true}},
		{Attempt{Number: 1, Fault: "stale"}, Class{Stale: true, Local: true}},
		{Attempt{Number: 1, Fault: "generator"}, Class{First: true, Local: true}},
		{Attempt{Number: 1, Fault: "tls"}, Class{First: true, Unconnected: true, Judged: true}},
		{Attempt{Number: 1, Fault: "timeout"}, Class{First: true, GivenUp: true, Judged: true}},
		{Attempt{Number: 3, Fault: "abandoned", Connect: time.Second}, Class{Retry: true, GivenUp: true, Unconnected: true}},
	} {
		if got := c.attempt.Class(); got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.attempt.Cause(), got, c.want)
		}
	}
}
