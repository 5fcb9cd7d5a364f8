package jev

import "math"

// How many characters make a token, as others have measured on the service. A Chinese character is a token.
const (
	prosePerToken = 4.9
	densePerToken = 2.35 // JSON, numbers, hexadecimal and whatever else is no English word
)

// textTokens counts compact JSON: a string without its quotes, and null as nothing.
// Every attempt asks, so a long text is judged by samples from all through it.
func textTokens[T ~string | ~[]byte](value T) int {
	if len(value) == 0 || value[0] == 'n' {
		return 0
	}
	if value[0] == '"' {
		value = value[1 : len(value)-1]
	}
	const samples, sampleSize = 12, 170
	if len(value) <= samples*sampleSize {
		return max(int(math.Round(countTokens(value))), min(len(value), 1))
	}
	var tokens float64
	for i := range samples {
		start := (len(value) - sampleSize) / (samples - 1) * i
		tokens += countTokens(value[start : start+sampleSize])
	}
	return int(math.Round(tokens * float64(len(value)) / (samples * sampleSize)))
}

// countTokens takes text a word at a time, up to each space.
func countTokens[T ~string | ~[]byte](text T) float64 {
	const longestWord = 24
	var prose, dense, whole int
	for i := 0; i < len(text); {
		length, plain := 0, true
		for ended := false; !ended && i < len(text); i++ {
			c := text[i]
			ended = c == ' '
			switch {
			case c >= 0xe0: // it starts a character of three or four bytes
				whole++
			case c&0xc0 != 0x80:
				length++
				plain = plain && inProse[c]
			}
		}
		if plain && length <= longestWord {
			prose += length
		} else {
			dense += length
		}
	}
	return float64(prose)/prosePerToken + float64(dense)/densePerToken + float64(whole)
}

var inProse = func() (set [256]bool) {
	for _, c := range " abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ',.?!:;-" {
		set[c] = true
	}
	return set
}()
