package label

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jevprobe/probe/internal/setting"
)

// numbered matches a level that starts with a whole number, after at most one word.
// The last group rules out a range or a fraction.
var numbered = regexp.MustCompile(`^(\pL* ?[(\[]?)([+-]?\d+)\b([.,]\d|\s*(?:-|–|to)\s*\d)?`)

// indexNumber lets a level go by its number. A word before it counts only if all levels have it, as in "Grade 1".
func (r *Reader) indexNumber(level int) {
	match := numbered.FindStringSubmatch(r.Options[level])
	lacksWord := func(option string) bool { return !strings.HasPrefix(option, match[1]) }
	if match == nil || match[3] != "" || slices.ContainsFunc(r.Options, lacksWord) {
		return
	}
	if r.numbers == nil {
		r.numbers = map[int]int{}
	}
	number, _ := strconv.Atoi(match[2]) // one that is too long is no label either
	if _, taken := r.numbers[number]; taken {
		level = ambiguous
	}
	r.numbers[number] = level
}

// numbersClash reports whether a level's number could be taken for another level's index.
func (r *Reader) numbersClash(oneBased bool) bool {
	for number, level := range r.numbers {
		if oneBased {
			level++
		}
		if number >= 0 && number <= len(r.Options) && number != level {
			return true
		}
	}
	return false
}

func (r *Reader) level(number float64, oneBased bool) (int, error) {
	lowest, count := 0, len(r.Options)
	if oneBased {
		lowest = 1
	}
	level := number - float64(lowest)
	if level == math.Trunc(level) && level >= 0 && level < float64(count) {
		return int(level), nil
	}
	var advice string
	switch {
	case !oneBased && level == float64(count):
		advice = "; if your scores start at 1, give " + setting.OneBased.String()
	case oneBased && number == 0:
		advice = "; if your scores start at 0, give " + setting.ZeroBased.String()
	}
	return 0, fmt.Errorf("want a level's name or a whole number from %d to %d%s", lowest, lowest+count-1, advice)
}
