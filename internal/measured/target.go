package measured

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/setting"
)

// The mock's settings that a survey takes, and those that only a run does. A profile can put no others in a command.
var (
	ofSurvey = []setting.Name{setting.Profile, setting.Fault, setting.Simulate}
	ofRun    = []setting.Name{setting.FailRate, setting.Latency, setting.RequestLimit, setting.TokenLimit}
)

// MockSettings is a Range's Mock, from the name or file of a run's profile and the changes to it.
func MockSettings(name string, changes []string, simulated bool) []string {
	if name == "" {
		return nil
	}
	if filepath.Ext(name) == "" && !slices.Contains(profile.Names(), name) {
		name += ".yaml" // only a survey records the path
	}
	settings := append([]string{string(setting.Profile) + " " + name}, changes...)
	if simulated {
		settings = append(settings, string(setting.Simulate))
	}
	return settings
}

// TargetFlags spells, for a shell, the target that a range was measured on. It reports whether a survey takes them.
func TargetFlags(r *profile.Range) (flags string, surveyable bool) {
	flags, surveyable = connectionFlags(r), true
	for _, line := range r.Mock {
		word, value, _ := strings.Cut(present.Plain(line), " ")
		name := setting.Name(word)
		switch {
		case slices.Contains(ofRun, name):
			value, _, _ = strings.Cut(value, " ") // a remark may follow
			surveyable = false
		case !slices.Contains(ofSurvey, name):
			continue
		}
		flags += fmt.Sprintf(" %s", name)
		if name != setting.Simulate {
			flags += " " + Quote(value)
		}
	}
	return flags, surveyable
}

// connectionFlags names the target and how to reach it. What may be secret is not stored, so a variable stands for it.
func connectionFlags(r *profile.Range) string {
	target, rest := Quote(r.Target), ""
	for _, line := range r.Connection {
		word, value, _ := strings.Cut(present.Plain(line), " ")
		name := setting.Name(word)
		switch name {
		case "url": // the Target is only a part of it
			target = `"${TARGET_URL:?}"`
		case setting.Header:
			for _, header := range headerName.FindAllString(value, -1) {
				variable := strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace(header))
				rest += fmt.Sprintf(` %s "%s: ${HEADER_%s:?}"`, name, header, variable)
			}
		case setting.HTTP2, setting.Preconnect:
			rest += fmt.Sprintf(" %s", name)
		case setting.KeyEnv:
			if !plainWord.MatchString(value) { // it looked like a key, and was hidden
				value = `"${KEY_VARIABLE:?}"`
			}
			rest += fmt.Sprintf(" %s %s", name, value)
		case setting.Wire, setting.Model, setting.Price, setting.EnvFile, setting.CA:
			rest += fmt.Sprintf(" %s %s", name, Quote(value))
		}
	}
	return fmt.Sprintf("%s %s%s", setting.Target, target, rest)
}

var headerName = regexp.MustCompile(`[\w.-]+`)

var plainWord = regexp.MustCompile(`^[\w:/.,=@%+-]+$`)

// Quote makes text one word for a shell.
func Quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
