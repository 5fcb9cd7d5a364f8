package stats

import (
	"slices"
	"time"
)

// sortDurations sorts values from 0 to most, with spare as room for as many. The result is in one of the two.
// It goes byte by byte, which for a thousand values takes a third of the time that comparing them would.
func sortDurations(values, spare []time.Duration, most time.Duration) []time.Duration {
	if len(values) < 128 {
		slices.Sort(values)
		return values
	}
	for shift := 0; most>>shift > 0; shift += 8 {
		var starts [256]int
		for _, v := range values {
			starts[byte(v>>shift)]++
		}
		before := 0
		for digit, count := range &starts {
			starts[digit], before = before, before+count
		}
		for _, v := range values {
			spare[starts[byte(v>>shift)]] = v
			starts[byte(v>>shift)]++
		}
		values, spare = spare[:len(values)], values
	}
	return values
}
