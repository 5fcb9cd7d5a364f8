package export

import (
	"bufio"
	"iter"
	"strconv"
	"time"

	"github.com/jevprobe/probe/internal/stats"
)

func writeCalls(w *bufio.Writer, calls iter.Seq[*call]) ([]string, error) {
	add := newTable(w, callRow(&call{}))
	for c := range calls {
		add(callRow(c))
	}
	return nil, nil
}

func callRow(c *call) []cell {
	took := func(d time.Duration) string { return unless(c.Outcome == unfinished, number(stats.Millis(d))) }
	return []cell{
		{"call", whole(c.ID)},
		{"iteration", whole(c.Iteration)},
		{"node", text(c.Node)},
		{"case", text(c.Case)},
		{"outcome", string(c.Outcome)},
		{"due_ms", number(stats.Millis(c.Due))},
		{"latency_ms", took(c.latency())},
		{"late_ms", took(c.Late)},
		{"batch_wait_ms", took(c.BatchWait)},
		{"limit_wait_ms", took(c.LimitWait)},
		{"connect_ms", took(c.Connect)},
		{"wire_ms", took(c.Wire)},
		{"backoff_ms", took(c.Backoff)},
		{"request", unless(c.Request == 0, whole(c.Request))},
		{"batch", unless(c.Request == 0 || c.Outcome == unfinished, whole(max(c.Batch, 1)))},
		{"attempts", whole(c.Attempts)},
		{"status", unless(c.status == 0, whole(c.status))},
		{"model", text(c.model)},
		{"input_tokens", number(c.InputTokens)},
		{"warmup", strconv.FormatBool(c.warmup)},
		{"cause", text(c.Cause)},
		{"message", text(c.Message)},
	}
}
