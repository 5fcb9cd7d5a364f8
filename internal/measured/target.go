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
	flags, surveyable = fmt.Sprintf("%s %s", setting.Target, Quote(r.Target)), true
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

var plainWord = regexp.MustCompile(`^[\w:/.,=@%+-]+$`)

// Quote makes text one word for a shell.
func Quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
