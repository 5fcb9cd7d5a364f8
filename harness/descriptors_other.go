//go:build !unix

package harness

import "math"

func descriptorLimit() int64 { return math.MaxInt32 }
