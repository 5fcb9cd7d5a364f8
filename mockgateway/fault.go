package mockgateway

import (
	"errors"
	"reflect"
	"time"

	"github.com/jevprobe/probe/internal/luck"
)

// A Fault is one way in which the mock misbehaves. Exactly one field is set.
type Fault struct {
	Errors        *Errors        `json:"errors,omitempty"`
	Outage        *Outage        `json:"outage,omitempty"`
	RateLimit     *RateLimit     `json:"rate_limit,omitempty"`
	Capacity      *Capacity      `json:"capacity,omitempty"`
	Hang          *Hang          `json:"hang,omitempty"`
	Reset         *Reset         `json:"reset,omitempty"`
	CutOff        *CutOff        `json:"cut_off,omitempty"`
	NotJSON       *NotJSON       `json:"not_json,omitempty"`
	MissingAnswer *MissingAnswer `json:"missing_answer,omitempty"`
	OutOfRange    *OutOfRange    `json:"out_of_range,omitempty"`
	SlowConnect   *SlowConnect   `json:"slow_connect,omitempty"`
	Cache         *Cache         `json:"cache,omitempty"`
	Crosstalk     *Crosstalk     `json:"crosstalk,omitempty"`
}

// A Span is when a fault is on. It counts from the start of a simulation, or
// from a server's first attempt. The zero Span is always.
type Span struct {
	From Duration `json:"from,omitempty"`
	For  Duration `json:"for,omitempty" range:"positive"`
}

func (s Span) span() Span { return s }

func (s Span) covers(t time.Duration) bool {
	return t >= time.Duration(s.From) && (s.For == 0 || t < time.Duration(s.From+s.For))
}

// A kind is the type of a field of Fault.
type kind interface {
	span() Span
	// arm returns the fault as one model runs it. Any state lives in the
	// strike, so that models can share a profile. The key is the same for every attempt.
	arm(key luck.Key) strike
}

// A strike shapes an attempt as it arrives. The key is the attempt's own, for this fault.
type strike func(x *exchange, k luck.Key)

type armedFault struct {
	span   Span
	strike strike
}

func arm(faults []Fault, key luck.Key) []armedFault {
	var armed []armedFault
	for i := range faults {
		for _, k := range faults[i].kinds() {
			armed = append(armed, armedFault{k.span(), k.arm(key.With(uint64(i)))})
		}
	}
	return armed
}

func (f *Fault) kinds() []kind {
	var set []kind
	for _, field := range reflect.ValueOf(f).Elem().Fields() {
		if !field.IsNil() {
			set = append(set, field.Interface().(kind))
		}
	}
	return set
}

func (f *Fault) check() error {
	if len(f.kinds()) != 1 {
		return errors.New("each entry of faults names one fault, with its settings under it, as in hang: {rate: 0.01}")
	}
	return nil
}

// sometimes returns the strike that applies effect to this share of attempts.
func sometimes(rate Share, effect strike) strike {
	return func(x *exchange, k luck.Key) {
		if k.Uniform() < float64(rate) {
			effect(x, k.With(1))
		}
	}
}
