package dispatch

import (
	"cmp"
	"math"
	"reflect"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/setting"
)

// Settings are client.Options with nothing left open. A record holds them as they are, so it can be played again.
type Settings struct {
	Batching     bool          `json:"batching"`
	Window       time.Duration `json:"window"`
	MaxQuestions int           `json:"max_questions"`
	Retry        string        `json:"retry"`                   // the preset
	Attempts     int           `json:"attempts"`                // at most, for one request, stale ones apart
	Backoff      time.Duration `json:"backoff"`                 // the first wait, which then doubles
	MaxBackoff   time.Duration `json:"max_backoff,omitempty"`   // 0 for no cap
	Jitter       float64       `json:"jitter,omitempty"`        // the largest share that chance takes off a wait
	MaxInFlight  int           `json:"max_in_flight,omitempty"` // 0 for no limit
	Timeout      time.Duration `json:"timeout"`
	Hedge        time.Duration `json:"hedge,omitempty"` // 0 for none
}

// MostAttempts is the most that one request can make, hedges included.
func (s Settings) MostAttempts() int {
	if s.Hedge > 0 {
		return 2 * s.Attempts
	}
	return s.Attempts
}

// A Declaration gives a setting its flag, its check and its place in a report.
type Declaration struct {
	Name   setting.Name
	Field  string // of client.Options and of Settings
	limits limits // of a number
	Help   string // the word in backquotes stands for the value
}

type limits struct {
	least, most float64
	text        string
	off         bool // zero is typed as "off"
}

var (
	upToADay      = limits{most: float64(longestWait), text: "from 0 to 24h"}
	offOrUpToADay = limits{most: upToADay.most, text: upToADay.text, off: true}
)

func between(least, most float64, text string) limits {
	return limits{least: least, most: most, text: text}
}

// Declarations has a row for each setting.
var Declarations = []Declaration{
	{setting.BatchWindow, "Window", upToADay, "merge calls on one state within this `time`: off, 0 (same tick), 5ms"},
	{setting.MaxQuestions, "MaxQuestions", between(1, math.MaxInt, "at least 1"),
		"at most `N` questions in a merged request (64)"},
	{setting.Retry, "Retry", limits{}, "`preset`: " + strings.Join(Presets(), ", ")},
	{setting.RetryAttempts, "Attempts", between(1, 100, "from 1 to 100"),
		"make up to `N` attempts, in place of the preset's"},
	{setting.RetryBackoff, "Backoff", upToADay, "the `time` before the first retry, which then doubles"},
	{setting.RetryMaxBackoff, "MaxBackoff", upToADay, "the longest `time` between attempts"},
	{setting.RetryJitter, "Jitter", between(0, 1, "from 0 to 1"), "the largest `share` that chance takes off a wait"},
	{setting.MaxInFlight, "MaxInFlight", between(0, math.MaxInt, "at least 1, or 0 for no limit"),
		"at most `N` attempts at once; 0 for no limit (the preset's)"},
	{setting.Timeout, "Timeout", upToADay, "the `time` allowed for one attempt (the preset's: 10s or 5m)"},
	{setting.Hedge, "Hedge", offOrUpToADay, "send a second attempt when the first has taken this `time` (off)"},
}

// CanBeOff says that the setting's zero is typed as "off".
func (d Declaration) CanBeOff() bool { return d.limits.off }

// In is the setting's field in a client.Options or in Settings, or in one that holder points to.
func (d Declaration) In(holder any) reflect.Value {
	return reflect.Indirect(reflect.ValueOf(holder)).FieldByName(d.Field)
}

func (d Declaration) check(s Settings) error {
	if d.limits.text == "" {
		return nil
	}
	x := d.In(s).Convert(reflect.TypeFor[float64]()).Float()
	if x >= d.limits.least && x <= d.limits.most {
		return nil
	}
	return d.Name.Errorf("must be %s, not %v", d.limits.text, d.In(s))
}

// Resolve checks a client.Options and fills it in, from defaultPreset if it names no other.
func Resolve(options any, defaultPreset string) (Settings, error) {
	given := reflect.ValueOf(options)
	p, err := findPreset(cmp.Or(given.FieldByName("Retry").String(), defaultPreset, aiSDK.Retry))
	if err != nil {
		return Settings{}, err
	}
	s := p.Settings
	s.Attempts = p.inRound()
	for _, d := range Declarations {
		v := d.In(options)
		if !v.IsZero() {
			d.In(&s).Set(reflect.Indirect(v))
		}
		if err := d.check(s); err != nil {
			return s, err
		}
	}
	s.Retry, s.Batching = p.Retry, !given.FieldByName("NoBatching").Bool()
	if !s.Batching && s.Window != 0 {
		return s, setting.BatchWindow.Errorf("cannot both be off and have a length")
	}
	if s.MaxBackoff > 0 && given.FieldByName("MaxBackoff").IsZero() {
		s.MaxBackoff = max(s.MaxBackoff, s.Backoff)
	}
	if s.Attempts > 1 {
		s.Attempts *= 1 + len(p.rounds)
	}
	return s, nil
}

// Check refuses settings, such as a damaged record's, that Resolve cannot have made.
func Check(s Settings) error {
	p, err := policyOf(s)
	s.Attempts = p.inRound()
	for _, d := range Declarations {
		err = cmp.Or(err, d.check(s))
	}
	return err
}

// Changed lists the settings that differ from their preset's, if they pass Check.
func Changed(s Settings) (changed []Declaration) {
	p, _ := findPreset(s.Retry)
	valid := Check(s) == nil
	for _, d := range Declarations {
		if valid && !d.In(s).Equal(d.In(p.Settings)) {
			changed = append(changed, d)
		}
	}
	return changed
}
