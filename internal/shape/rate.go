package shape

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

var secondsIn = map[string]float64{
	"s": 1, "sec": 1, "second": 1, "m": 60, "min": 60, "minute": 60, "h": 3600, "hour": 3600, "d": 86400, "day": 86400,
}

// ParseRate reads a rate such as 20, 6/m or 100/h, and gives it for a second. It does not check the range.
func ParseRate(text string) (float64, error) {
	number, unit, hasUnit := strings.Cut(strings.ToLower(text), "/")
	if !hasUnit {
		unit = "s"
	}
	rate, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	seconds := secondsIn[strings.TrimSpace(unit)]
	if err != nil || seconds == 0 {
		return 0, errors.New("want a number a second, or one with its unit, such as 6/m or 100/h")
	}
	return rate / seconds, nil
}

// A Stage is so long at such a rate, in iterations a second.
type Stage struct {
	Length time.Duration
	Rate   float64
}

// ParseStages reads a list such as 1m:10,30s:120, which may be in brackets. A rate of 0 is a pause.
func ParseStages(text string) ([]Stage, error) {
	var stages []Stage
	var total float64
	for part := range strings.SplitSeq(strings.Trim(text, "[] "), ",") {
		lengthText, rateText, _ := strings.Cut(part, ":")
		length, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(lengthText, " ", "")))
		rate, rateErr := ParseRate(rateText)
		usable := length > 0 && rate >= 0 && !math.IsInf(rate, 0)
		if err != nil || rateErr != nil || !usable {
			return nil, fmt.Errorf("stage %d is %.40q; want a time and a rate, such as 30s:120 or 5m:6/m",
				len(stages)+1, strings.TrimSpace(part))
		}
		stages, total = append(stages, Stage{length, rate}), total+rate
	}
	if total == 0 {
		return nil, errors.New("every stage has a rate of 0")
	}
	return stages, nil
}
