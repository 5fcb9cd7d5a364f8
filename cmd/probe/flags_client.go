package main

import (
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/jevprobe/probe/client"
)

func clientFlags(fs *pflag.FlagSet, o *client.Options) {
	fs.Var(&value{set: func(text string) (err error) {
		if o.NoBatching, o.Window = strings.EqualFold(text, "off"), 0; !o.NoBatching {
			o.Window, err = time.ParseDuration(text)
		}
		return want(err, "off, 0, or a time with its unit, such as 5ms")
	}}, "batch-window", "merge calls on one state within this `time`: off, 0 (same tick), 5ms")
	fs.Var(positive(&o.MaxQuestions, parseWhole), "max-questions", "at most `N` questions in a merged request (64)")
	fs.StringVar(&o.Retry, "retry", "", "`preset`: "+strings.Join(client.Presets(), ", "))
	fs.Var(positive(&o.Attempts, parseWhole), "retry-attempts", "make up to `N` attempts, in place of the preset's")
	fs.Var(optional(&o.Backoff, parseDuration), "retry-backoff", "the `time` before the first retry, which then doubles")
	fs.Var(positive(&o.MaxBackoff, parseDuration), "retry-max-backoff", "the longest `time` between attempts")
	fs.Var(optional(&o.Jitter, parseShare), "retry-jitter", "the largest `share` that chance takes off a wait")
	fs.Var(optional(&o.MaxInFlight, parseWhole), "max-in-flight", "at most `N` attempts at once; 0 for no limit (the preset's)")
	fs.Var(positive(&o.Timeout, parseDuration), "timeout", "the `time` allowed for one attempt (the preset's, or 60s)")
}
