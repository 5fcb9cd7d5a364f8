package fit

import (
	"cmp"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/internal/stats"
)

// quantile sorts values, which must not be empty.
func quantile(values []float64, q float64) float64 {
	slices.Sort(values)
	return stat.Quantile(q, stat.Empirical, values, nil)
}

func where[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(x T) bool { return !keep(x) })
}

func countOf[T any](all []T, is func(T) bool) int { return len(where(all, is)) }

// sortBy is stable.
func sortBy[T any, K cmp.Ordered](all []T, key func(T) K) []T {
	slices.SortStableFunc(all, func(a, b T) int { return cmp.Compare(key(a), key(b)) })
	return all
}

func medianOf[T any](all []T, value func(T) float64) float64 {
	return quantile(slice.Map(all, value), 0.5)
}

// price is the log-likelihood that one more number must gain among n attempts.
// It is twice what BIC asks, since many are tried.
func price(n int) float64 { return math.Log(float64(max(n, 50))) }

// durationOf keeps four digits, as shareOf does: a profile is for people to read and edit.
func durationOf(nanoseconds float64) profile.Duration {
	return profile.Duration(math.Round(stats.Significant(nanoseconds, 4)))
}

func shareOf(hits, n int) profile.Share {
	return profile.Share(stats.Significant(float64(hits)/float64(n), 4))
}

func count(n int) string                { return present.FormatCount(int64(n)) }
func percent(share float64) string      { return present.Share.Format(figure.Figure(share)) }
func lasting(d profile.Duration) string { return present.FormatDuration(time.Duration(d)) }
