package profile

import (
	"errors"
	"fmt"
	"reflect"
	"time"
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
	ColdStart     *ColdStart     `json:"cold_start,omitempty"`
	Cache         *Cache         `json:"cache,omitempty"`
	Crosstalk     *Crosstalk     `json:"crosstalk,omitempty"`
}

// A Schedule is when a fault is on. It counts from the start of a simulation, or
// from a server's first attempt. The zero Schedule is always.
type Schedule struct {
	From Duration `json:"from,omitempty"`
	For  Duration `json:"for,omitempty" range:"positive"`
}

// Covers reports whether the fault is on at t.
func (s Schedule) Covers(t time.Duration) bool {
	return t >= time.Duration(s.From) && (s.For == 0 || t < time.Duration(s.From+s.For))
}

// A Kind is the type of a field of Fault.
type Kind interface{ Covers(t time.Duration) bool }

// Kinds returns the fields that are set.
func (f *Fault) Kinds() (set []Kind) {
	for _, field := range reflect.ValueOf(f).Elem().Fields() {
		if !field.IsNil() {
			set = append(set, field.Interface().(Kind))
		}
	}
	return set
}

func (f *Fault) check() error {
	if len(f.Kinds()) != 1 {
		return errors.New("each entry of faults names one fault, with its settings under it, as in hang: {rate: 0.01}")
	}
	return nil
}

// Errors refuses a share of the attempts.
type Errors struct {
	Status Status `json:"status,omitempty"`
	Rate   Share  `json:"rate" unless:"per_in_flight per_thousand_tokens"`
	// PerInFlight is added to Rate for every other attempt in flight.
	PerInFlight Share `json:"per_in_flight,omitempty"`
	// PerThousandTokens is added to Rate for every thousand input tokens of the request.
	PerThousandTokens Share `json:"per_thousand_tokens,omitempty"`
	// Max caps the sum.
	Max Share `json:"max,omitempty" range:"positive"`
	// Streak cuts time into stretches this long, whose attempts fail or pass
	// together. Zero makes each attempt independent.
	Streak Duration `json:"streak,omitempty"`
	// RetryAfter, if set, is the wait that a refusal asks for.
	RetryAfter Duration `json:"retry_after,omitempty" range:"positive"`
	// Bunches, if set, are the only times at which it refuses any.
	Bunches *Bunches `json:"bunches,omitempty"`
	Schedule
}

// Bunches come again and again. Their lengths and the times between them are log-normal, with these means.
type Bunches struct {
	Lasts      Duration `json:"lasts"`
	LastsSigma float64  `json:"lasts_sigma,omitempty"`
	Apart      Duration `json:"apart"`
	ApartSigma float64  `json:"apart_sigma,omitempty"`
}

func (b *Bunches) check() error {
	if min(b.Lasts, b.Apart) < Duration(time.Millisecond) || max(b.LastsSigma, b.ApartSigma) > maxSigma {
		return errors.New("bunches need lasts and apart of 1ms or more, and sigmas of 3 or less")
	}
	return nil
}

// A Status is the HTTP status of a refusal. Zero means 503.
type Status int

func (s *Status) check() error {
	if *s < 400 || *s > 599 {
		return fmt.Errorf("the status is %d; want 400 to 599", *s)
	}
	return nil
}

// An Outage refuses every attempt while it is on.
type Outage struct {
	Status Status `json:"status,omitempty"`
	Schedule
}

// A RateLimit answers 429 beyond so many requests, or input tokens, in a
// period. One period's allowance may be spent at once.
type RateLimit struct {
	Requests float64   `json:"requests,omitempty" range:"positive"`
	Tokens   float64   `json:"tokens,omitempty" range:"positive"`
	Per      Duration  `json:"per,omitempty" range:"positive"` // zero means a second
	Kind     LimitKind `json:"kind,omitempty"`
	Status   Status    `json:"status,omitempty"` // in place of 429
	// RetryAfter, if set, is the wait that a refusal asks for, in place of the time until there is room.
	RetryAfter Duration `json:"retry_after,omitempty" range:"positive"`
	// NoRetryAfter is the share of the 429s that do not say how long to wait.
	NoRetryAfter Share `json:"no_retry_after,omitempty"`
	Schedule
}

func (f *RateLimit) check() error {
	if f.Requests == 0 && f.Tokens == 0 {
		return errors.New("a rate_limit needs requests, tokens or both")
	}
	return nil
}

// Capacity works on only so many attempts at once. Others wait their turn,
// and are refused when the queue is full.
type Capacity struct {
	Slots  int    `json:"slots" range:"positive"`
	Queue  int    `json:"queue"`
	Status Status `json:"status,omitempty"`
	// WorksOn makes an attempt keep its place, and take its time, even if its client has left.
	WorksOn bool `json:"works_on,omitempty"`
	// CountsAfter, if set, is how long an attempt goes uncounted, so that a burst gets past.
	// It then only refuses, and none waits for it.
	CountsAfter Duration `json:"counts_after,omitempty" range:"positive"`
	Schedule
}

// A Hang holds back the replies to a share of the attempts.
type Hang struct {
	Rate Share    `json:"rate"`
	Time Duration `json:"time,omitempty" range:"positive"` // zero means five minutes
	// Bunches, if set, are the only times at which any hang. UntilEnd holds them to the end of theirs, not for Time.
	Bunches  *Bunches `json:"bunches,omitempty"`
	UntilEnd bool     `json:"until_end,omitempty"`
	Schedule
}

func (f *Hang) check() error {
	if f.UntilEnd && (f.Bunches == nil || f.Time > 0) {
		return errors.New("until_end needs bunches, and cannot go with time")
	}
	return nil
}

// An occasional fault strikes a share of the attempts, and has no other setting.
type occasional struct {
	Rate Share `json:"rate"`
	Schedule
}

// Reset resets the connection.
type Reset occasional

// CutOff closes the connection halfway through the reply's body.
type CutOff occasional

// NotJSON answers with a 200 and a page of HTML, as a proxy in the way does.
type NotJSON occasional

// MissingAnswer leaves one answer out of the reply.
type MissingAnswer occasional

// OutOfRange puts a probability of 1.2 in one answer.
type OutOfRange occasional

// SlowConnect makes a new connection useless for a time. The kernel completes
// a server's handshakes, so over HTTP a client feels it as a slow first reply.
type SlowConnect struct {
	Time Duration `json:"time"`
	Schedule
}

// A Cache answers at once about a state that it has lately answered about.
type Cache struct {
	Time Duration `json:"time,omitempty" range:"positive"` // of a hit; zero means a millisecond
	Schedule
}

// Crosstalk makes the questions of one request disturb each other's answers.
// The same questions about the same state are always disturbed alike.
type Crosstalk struct {
	// Size is about how far a top probability moves.
	Size Share `json:"size"`
	Schedule
}
