// Package clients knows what each client library lets a caller set, and writes settings as its TypeScript.
// How the libraries behave is dispatch's business.
package clients

import (
	"fmt"
	"slices"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/setting"
)

// A Library is a client that an application uses.
type Library struct {
	Preset string
	Name   string
	sets   []setting.Name
	code   string // its template, if that is not named after the preset
}

// libraries is the one table. It has only options whose names are known, from the package or from its source.
var libraries = []Library{
	{"ai-sdk", "the AI SDK", []setting.Name{setting.RetryAttempts}, ""},
	{"typesafe-sdk", "the TypeSafe SDK", []setting.Name{
		setting.RetryAttempts, setting.RetryBackoff, setting.RetryMaxBackoff, setting.RetryJitter, setting.Timeout,
	}, ""},
	{"jevchain", "jevchain", []setting.Name{setting.BatchWindow, setting.MaxQuestions, setting.MaxInFlight}, ""},
	{"huncho", "huncho", nil, ""},
	{"none", "plain fetch", nil, "fetch"},
}

// Of is the library behind a retry preset. The presets that are no library's are ways to use the AI SDK.
func Of(preset string) Library {
	return libraries[max(slices.IndexFunc(libraries, func(l Library) bool { return l.Preset == preset }), 0)]
}

// Unknown is a client that retries as the library does, and of which nothing else is known.
func (l Library) Unknown() Library {
	return Library{Preset: l.Preset, Name: "your client", code: "fetch"}
}

// Assumed says that the library stands in for a captured client that is not known.
func (l Library) Assumed() string {
	return fmt.Sprintf("The capture shows no known client library, so the retries of %s are assumed. "+
		"Give your own: %s none if you never retry, or else %s, %s and %s.",
		l.Name, setting.Retry, setting.RetryAttempts, setting.RetryBackoff, setting.Timeout)
}

// Sets reports whether the library has an option for a setting.
func (l Library) Sets(name setting.Name) bool { return slices.Contains(l.sets, name) }

// Defaults are the library as it comes.
func (l Library) Defaults() dispatch.Settings {
	s := dispatch.Preset(l.Preset)
	s.Batching = l.Sets(setting.BatchWindow)
	return s
}

// Own is as much of s as the library's options can give.
func (l Library) Own(s dispatch.Settings) dispatch.Settings {
	own := l.Defaults()
	s = dispatch.AsPreset(s, l.Preset)
	for _, d := range dispatch.Declarations {
		if l.Sets(d.Name) {
			d.In(&own).Set(d.In(s))
		}
	}
	own.Batching = own.Batching && s.Batching
	return own
}

// Lacks names the settings that differ between two clients, and that the library cannot give the second.
func (l Library) Lacks(from, to dispatch.Settings) (names []setting.Name) {
	before, after, own := dispatch.Typed(from), dispatch.Typed(to), dispatch.Typed(l.Own(to))
	for _, d := range dispatch.Declarations {
		changed := before[d.Name] != after[d.Name] && from.Retry == to.Retry
		if changed && after[d.Name] != own[d.Name] && d.Name != setting.Retry {
			names = append(names, d.Name)
		}
	}
	return names
}
