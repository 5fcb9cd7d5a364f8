package cases

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jevprobe/probe/internal/setting"
)

// numbered matches a level that starts with a whole number, after at most one word. The last group rules out a range or a fraction.
var numbered = regexp.MustCompile(`^(\pL* ?[(\[]?)([+-]?\d+)\b([.,]\d|\s*(?:-|–|to)\s*\d)?`)

// indexNumber lets a level go by its number. A word before it counts only if all levels have it, as in "Grade 1".
func (q *question) indexNumber(level int) {
	match := numbered.FindStringSubmatch(q.Options[level])
	if match == nil || match[3] != "" || slices.ContainsFunc(q.Options, func(o string) bool { return !strings.HasPrefix(o, match[1]) }) {
		return
	}
	if q.numbers == nil {
		q.numbers = map[int]int{}
	}
	number, _ := strconv.Atoi(match[2]) // one that is too long is no label either
	if _, taken := q.numbers[number]; taken {
		level = ambiguous
	}
	q.numbers[number] = level
}

// numbersClash reports whether a level's number could be taken for another level's index.
func (q *question) numbersClash(oneBased bool) bool {
	for number, level := range q.numbers {
		if oneBased {
			level++
		}
		if number >= 0 && number <= len(q.Options) && number != level {
			return true
		}
	}
	return false
}

func (q *question) level(number float64, oneBased bool) (int, error) {
	lowest, count := 0, len(q.Options)
	if oneBased {
		lowest = 1
	}
	level := number - float64(lowest)
	if level == math.Trunc(level) && level >= 0 && level < float64(count) {
		q.indexes++
		q.lowest = q.lowest || level == 0
		return int(level), nil
	}
	var advice string
	switch {
	case !oneBased && level == float64(count):
		advice = "; if your scores start at 1, give " + setting.OneBased.String()
	case oneBased && number == 0:
		advice = "; if your scores start at 0, leave out " + setting.OneBased.String()
	}
	return 0, fmt.Errorf("want a level's name or a whole number from %d to %d%s", lowest, lowest+count-1, advice)
}
