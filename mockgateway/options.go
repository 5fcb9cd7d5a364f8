package mockgateway

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/setting"
)

// Options choose a profile and change parts of it. The zero value changes nothing.
type Options struct {
	Profile string // a built-in profile's name, or a file
	// FailRate makes each attempt a 503 with this chance, in place of the profile's faults and limits.
	FailRate *float64
	// Latency fixes the time to answer.
	Latency *time.Duration
	// These replace the profile's limits on requests and on input tokens, each for a second. A limit of 0 is none.
	RequestLimit, TokenLimit *float64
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
	p, err := profile.Load(cmp.Or(o.Profile, defaultProfile, "direct"))
	if err != nil {
		return nil, setting.Profile.Wrap(err)
	}
	if o.FailRate != nil {
		p.Faults = []profile.Fault{{Errors: &profile.Errors{Rate: profile.Share(*o.FailRate)}}}
	}
	if o.Latency != nil {
		p.Latency = profile.Latency{Median: profile.Duration(*o.Latency)}
	}
	setLimit(p, o.RequestLimit, func(f *profile.RateLimit) *float64 { return &f.Requests })
	setLimit(p, o.TokenLimit, func(f *profile.RateLimit) *float64 { return &f.Tokens })
	override(&p.Answers.Accuracy, o.Accuracy)
	override(&p.Answers.Temperature, o.Temperature)
	override(&p.Answers.RepeatNoise, o.RepeatNoise)
	for _, text := range o.Faults {
		f, err := profile.ParseFault(text)
		if err != nil {
			return nil, setting.Fault.Errorf("%.80q: %w", text, err)
		}
		p.Faults = append(p.Faults, f)
	}
	p.Changes = o.changes()
	return p, nil
}

// changes words each option but the profile's name. Records keep these, so they are not spelt as flags.
func (o Options) changes() []string {
	list := slices.Concat(change(setting.FailRate, o.FailRate), change(setting.Latency, o.Latency))
	if o.FailRate != nil {
		list[0] += " in place of its faults and limits"
	}
	list = slices.Concat(list, change(setting.RequestLimit, o.RequestLimit), change(setting.TokenLimit, o.TokenLimit))
	for _, fault := range o.Faults {
		list = append(list, change(setting.Fault, new(strings.Join(strings.Fields(fault), " ")))...)
	}
	return slices.Concat(list, change(setting.Accuracy, o.Accuracy), change(setting.Temperature, o.Temperature),
		change(setting.RepeatNoise, o.RepeatNoise))
}

func change[T any](name setting.Name, value *T) []string {
	if value == nil {
		return nil
	}
	if number, ok := any(*value).(float64); ok { // %v would write a million as 1e+06
		return []string{string(name) + " " + strconv.FormatFloat(number, 'f', -1, 64)}
	}
	return []string{fmt.Sprintf("%s %v", string(name), *value)}
}

func (o Options) check() error {
	switch {
	case !isLimit(o.RequestLimit):
		return setting.RequestLimit.Errorf("is %v; want so many a second, or 0 for no limit", *o.RequestLimit)
	case !isLimit(o.TokenLimit):
		return setting.TokenLimit.Errorf("is %v; want so many a second, or 0 for no limit", *o.TokenLimit)
	case o.FailRate != nil && !profile.Share(*o.FailRate).Valid():
		return setting.FailRate.Errorf("is %v; want a share from 0 to 1", *o.FailRate)
	case o.Latency != nil && (*o.Latency < 0 || *o.Latency > profile.MaxDuration):
		return setting.Latency.Errorf("is %v; want a time from 0 to 1000h", *o.Latency)
	case o.Accuracy != nil && (!profile.Share(*o.Accuracy).Valid() || *o.Accuracy == 0):
		return setting.Accuracy.Errorf("is %v; want a share above 0, up to 1", *o.Accuracy)
	case o.Temperature != nil && (!(*o.Temperature > 0) || math.IsInf(*o.Temperature, 0)):
		return setting.Temperature.Errorf("is %v; want a number above 0", *o.Temperature)
	case o.RepeatNoise != nil && !profile.Share(*o.RepeatNoise).Valid():
		return setting.RepeatNoise.Errorf("is %v; want a share from 0 to 1", *o.RepeatNoise)
	}
	return nil
}

func isLimit(limit *float64) bool { return limit == nil || *limit >= 0 && !math.IsInf(*limit, 0) }

// setLimit puts limit in place of that part of all the profile's rate limits. It joins the one by
// the second, if there is one, so that an attempt that either part refuses spends nothing of the other.
func setLimit(p *Profile, limit *float64, part func(*profile.RateLimit) *float64) {
	if limit == nil {
		return
	}
	bySecond := &profile.RateLimit{}
	p.Faults = append(p.Faults, profile.Fault{RateLimit: bySecond})
	for _, f := range slices.Backward(p.Faults) {
		if f.RateLimit == nil {
			continue
		}
		*part(f.RateLimit) = 0
		if f.RateLimit.Per.Or(time.Second) == time.Second && f.RateLimit.Schedule == (profile.Schedule{}) {
			bySecond = f.RateLimit
		}
	}
	*part(bySecond) = *limit
	p.Faults = slices.DeleteFunc(p.Faults, func(f profile.Fault) bool {
		return f.RateLimit != nil && f.RateLimit.Requests == 0 && f.RateLimit.Tokens == 0
	})
}

func override[T ~float64](field *T, option *float64) {
	if option != nil {
		*field = T(*option)
	}
}
