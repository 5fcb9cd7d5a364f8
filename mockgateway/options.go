package mockgateway

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"time"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/textfile"
)

// Options choose a profile and change parts of it. The zero value changes nothing.
type Options struct {
	Profile string // a built-in profile's name, or a file
	// FailRate makes each attempt a 503 with this chance, in place of the profile's faults and limits.
	FailRate *float64
	// Latency fixes the time to answer.
	Latency *time.Duration
	// Faults are added to the profile's. Each is written as in a file: "hang: {rate: 0.01}".
	Faults []string
	// These replace the fields of the profile's Answers.
	Accuracy, Temperature, RepeatNoise *float64
}

// IsZero reports whether no option is set.
func (o Options) IsZero() bool {
	if len(o.Faults) == 0 {
		o.Faults = nil
	}
	return reflect.ValueOf(o).IsZero()
}

// Resolve returns a new profile. If neither o nor defaultProfile names one, it starts from "direct".
func (o Options) Resolve(defaultProfile string) (*Profile, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	p, err := loadProfile(cmp.Or(o.Profile, defaultProfile, "direct"))
	if err != nil {
		return nil, fmt.Errorf("--profile: %w", err)
	}
	if o.FailRate != nil {
		p.Faults = []Fault{{Errors: &Errors{Rate: Share(*o.FailRate)}}}
	}
	if o.Latency != nil {
		p.Latency = Latency{Median: Duration(*o.Latency)}
	}
	override(&p.Answers.Accuracy, o.Accuracy)
	override(&p.Answers.Temperature, o.Temperature)
	override(&p.Answers.RepeatNoise, o.RepeatNoise)
	for _, text := range o.Faults {
		f, err := parseFault(text)
		if err != nil {
			return nil, fmt.Errorf("--fault %.80q: %w", text, err)
		}
		p.Faults = append(p.Faults, f)
	}
	return p, nil
}

func (o Options) check() error {
	switch {
	case o.FailRate != nil && !isShare(*o.FailRate):
		return fmt.Errorf("--fail-rate is %v; want a share from 0 to 1", *o.FailRate)
	case o.Latency != nil && (*o.Latency < 0 || *o.Latency > maxDuration):
		return fmt.Errorf("--latency is %v; want a time from 0 to 1000h", *o.Latency)
	case o.Accuracy != nil && (!isShare(*o.Accuracy) || *o.Accuracy == 0):
		return fmt.Errorf("--accuracy is %v; want a share above 0, up to 1", *o.Accuracy)
	case o.Temperature != nil && (!(*o.Temperature > 0) || math.IsInf(*o.Temperature, 0)):
		return fmt.Errorf("--temperature is %v; want a number above 0", *o.Temperature)
	case o.RepeatNoise != nil && !isShare(*o.RepeatNoise):
		return fmt.Errorf("--repeat-noise is %v; want a share from 0 to 1", *o.RepeatNoise)
	}
	return nil
}

func override[T ~float64](field *T, option *float64) {
	if option != nil {
		*field = T(*option)
	}
}

func parseFault(text string) (f Fault, err error) {
	// In braces, a bare name is a key with no value.
	n, err := document.Parse("fault.yaml", []byte("{"+text+"}"))
	if err == nil {
		err = decoder.Decode(n, &f)
	}
	if inFile, ok := errors.AsType[*textfile.Error](err); ok {
		err = inFile.Err
	}
	return f, err
}
