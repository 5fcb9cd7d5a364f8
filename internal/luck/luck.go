// Package luck draws random numbers by hashing what they are for.
//
// There is no shared stream, so a draw does not depend on the draws before
// it, and two runs with one seed meet the same luck whatever else differs.
package luck

import (
	"math"

	"github.com/cespare/xxhash/v2"
)

// A Key names one draw. Start from Key(seed) and narrow it with For and With.
type Key uint64

// With returns the key of the nth thing under k.
func (k Key) With(n uint64) Key {
	return Key(mix(mix(uint64(k)) ^ n))
}

// For returns the key of the named thing under k.
func (k Key) For(name string) Key {
	return k.With(xxhash.Sum64String(name))
}

// Uniform is k's draw from the open interval (0, 1).
func (k Key) Uniform() float64 {
	return (float64(mix(uint64(k))>>12) + 0.5) / (1 << 52)
}

// Normal is k's draw from the standard normal distribution.
func (k Key) Normal() float64 {
	return math.Sqrt2 * math.Erfinv(2*k.Uniform()-1)
}

// mix is one step of SplitMix64.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Below draws a whole number from 0 to n-1.
func (k Key) Below(n int) int { return int(k.Uniform() * float64(n)) }
