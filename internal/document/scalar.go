package document

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// Text returns a string, or a number or a boolean as it is written.
func (n *Node) Text() (string, error) {
	switch {
	case n == nil:
		return "", nil
	case n.Kind == Null || n.Kind == List || n.Kind == Object:
		return "", n.Want("text")
	}
	return n.text, nil
}

// Bool returns true or false, which may be quoted or spelt yes, no, on or off, in any letter case.
func (n *Node) Bool() (bool, error) {
	if n == nil {
		return false, nil
	}
	switch strings.ToLower(strings.TrimSpace(n.text)) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, n.Want("true or false")
}

// Float returns a finite number, which may be quoted.
func (n *Node) Float() (float64, error) {
	if n == nil {
		return 0, nil
	}
	f, err := strconv.ParseFloat(strings.TrimSpace(n.text), 64)
	if err != nil || math.IsInf(f, 0) || math.IsNaN(f) {
		return 0, n.Want("a number")
	}
	return f, nil
}

// Int returns a whole number, which may be quoted or written as 3.0 or 1e3.
func (n *Node) Int() (int, error) {
	f, err := n.Float()
	if err != nil || f != math.Trunc(f) || math.Abs(f) > min(1<<53-1, math.MaxInt) {
		return 0, n.Want("a whole number")
	}
	return int(f), nil
}

// Duration returns a time of zero or more, such as 250ms or "1.5 s". Only 0 may lack a unit.
func (n *Node) Duration() (time.Duration, error) {
	if n == nil {
		return 0, nil
	}
	d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(n.text, " ", "")))
	if err != nil || d < 0 {
		return 0, n.Want("a time with its unit, such as 250ms or 2s")
	}
	return d, nil
}

// ParseShare reads a number, which may be written as a percentage. It does not check the range.
func ParseShare(text string) (float64, error) {
	number, percent := strings.CutSuffix(strings.TrimSpace(text), "%")
	number = strings.TrimSpace(number)
	if percent {
		number += "e-2" // dividing by 100 would round twice
	}
	return strconv.ParseFloat(number, 64)
}
