package main

import (
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/pflag"

	"github.com/jevprobe/probe/mockgateway"
)

func mockFlags(fs *pflag.FlagSet, o *mockgateway.Options) {
	fs.StringVar(&o.Profile, "profile", o.Profile, "how the mock behaves: a `name` from \"probe profiles\", or a file")
	fs.Var(mockNumber(&o.FailRate), "fail-rate", "make this `share` of attempts a 503, in place of the profile's faults")
	fs.Var(mockSetting[time.Duration]{&o.Latency, time.ParseDuration}, "latency", "fix the mock's `time` to answer")
	fs.StringArrayVar(&o.Faults, "fault", o.Faults, "add a `fault`, such as 'hang: {rate: 1%}' (repeatable)")
	fs.Var(mockNumber(&o.Accuracy), "accuracy", "the `share` of the mock's answers that are right")
	fs.Var(mockNumber(&o.Temperature), "temperature", "above 1 the mock is overconfident, below 1 underconfident")
	fs.Var(mockNumber(&o.RepeatNoise), "repeat-noise", "how far the mock's probabilities move on a repeat, such as 0.005")
}

// A mockSetting is a flag whose field stays nil until it is given, so that the profile's value stands.
type mockSetting[T any] struct {
	field **T
	parse func(string) (T, error)
}

func mockNumber(field **float64) mockSetting[float64] {
	return mockSetting[float64]{field, func(text string) (float64, error) { return strconv.ParseFloat(text, 64) }}
}

func (s mockSetting[T]) Set(text string) error {
	value, err := s.parse(text)
	*s.field = &value
	return err
}

func (s mockSetting[T]) String() string {
	if *s.field == nil {
		return ""
	}
	return fmt.Sprint(**s.field)
}

func (mockSetting[T]) Type() string { return "number" }
