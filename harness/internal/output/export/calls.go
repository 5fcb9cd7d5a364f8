package export

import (
	"bufio"
	"strconv"
	"time"

	"github.com/jevprobe/probe/record"
)

var callColumns = []column[*call]{
	{"call", func(c *call) string { return whole(c.ID) }},
	{"iteration", func(c *call) string { return whole(c.Iteration) }},
	{"node", func(c *call) string { return text(c.Node) }},
	{"case", func(c *call) string { return text(c.Case) }},
	{"outcome", func(c *call) string { return string(c.Outcome) }},
	{"due_ms", func(c *call) string { return milliseconds(c.Due) }},
	{"latency_ms", ended((*call).latency)},
	{"late_ms", ended(func(c *call) time.Duration { return c.Late })},
	{"batch_wait_ms", ended(func(c *call) time.Duration { return c.BatchWait })},
	{"limit_wait_ms", ended(func(c *call) time.Duration { return c.LimitWait })},
	{"connect_ms", ended(func(c *call) time.Duration { return c.Connect })},
	{"wire_ms", ended(func(c *call) time.Duration { return c.Wire })},
	{"backoff_ms", ended(func(c *call) time.Duration { return c.Backoff })},
	{"request", func(c *call) string { return nonZero(c.Request) }},
	{"batch", func(c *call) string {
		if c.Request == 0 || c.Outcome == unfinished {
			return ""
		}
		return whole(max(c.Batch, 1))
	}},
	{"attempts", func(c *call) string { return whole(c.Attempts) }},
	{"status", func(c *call) string { return nonZero(c.status) }},
	{"model", func(c *call) string { return text(c.model) }},
	{"input_tokens", func(c *call) string { return number(c.InputTokens) }},
	{"warmup", func(c *call) string { return strconv.FormatBool(c.warmup) }},
	{"cause", func(c *call) string { return text(c.Cause) }},
	{"message", func(c *call) string { return text(c.Message) }},
}

// ended is a column of times that an unfinished call does not have.
func ended(time func(*call) time.Duration) func(*call) string {
	return func(c *call) string {
		if c.Outcome == unfinished {
			return ""
		}
		return milliseconds(time(c))
	}
}

func newCallsWriter(w *bufio.Writer, _ *record.Run) writer { return newTable(w, callColumns) }
