package main

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/jevprobe/probe/record"
)

func shardFlags(fs *pflag.FlagSet, s *record.Shard) {
	fs.Var(&value{set: func(text string) error {
		index, count, _ := strings.Cut(text, "/")
		var indexErr, countErr error
		s.Index, indexErr = strconv.Atoi(index)
		s.Count, countErr = strconv.Atoi(count)
		if s.Count < 1 {
			countErr = strconv.ErrRange
		}
		return want(errors.Join(indexErr, countErr), "I/N, such as 0/4 for the first of four")
	}}, "shard", "run only share `I/N` of the iterations, I from 0")
	startAtFlag(fs, s, "wait until this `time` (RFC 3339), so that shards start together")
}

func startAtFlag(fs *pflag.FlagSet, s *record.Shard, usage string) {
	fs.Var(&value{set: func(text string) error {
		at, err := time.Parse(time.RFC3339, text)
		s.StartAt = at.UTC()
		return want(err, "a time such as 2027-03-01T12:00:00Z")
	}}, "start-at", usage)
}
