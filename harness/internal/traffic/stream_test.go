package traffic

import (
	"bufio"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/jevprobe/probe/internal/must"
)

func logOf(t *testing.T, seconds []float64) *Traffic {
	var text strings.Builder
	for _, s := range seconds {
		fmt.Fprintf(&text, "%.6f\n", 1.7e9+0.25+s)
	}
	path := filepath.Join(t.TempDir(), "log.csv")
	if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return must.Get(Open(path))
}

// dues gives one lap.
func dues(t *testing.T, source *Traffic, scale float64) (all []time.Duration) {
	s := source.Stream(scale, 1, func(err error) { t.Fatal(err) })
	defer s.Close()
	for s.Due(int64(len(all))) < source.Lap() {
		all = append(all, s.Due(int64(len(all))))
	}
	if !slices.IsSorted(all) {
		t.Error("the times are out of order")
	}
	return all
}

func countsBy(step time.Duration, times []time.Duration) []float64 {
	counts := make([]float64, times[len(times)-1]/step+1)
	for _, at := range times {
		counts[at/step]++
	}
	return counts
}

func TestARealLogLoadsAsSavedAndEachMinuteKeepsItsShare(t *testing.T) {
	const path = "../../../../shared/data/azure-code.trace.csv"
	f, err := os.Open(path)
	if err != nil {
		t.Skip("the trace is not here")
	}
	defer f.Close()
	var want []time.Duration
	var first time.Time
	for lines := bufio.NewScanner(f); lines.Scan(); {
		text, _, _ := strings.Cut(lines.Text(), ",")
		at, err := time.Parse(time.DateTime, text)
		if err == nil && want == nil {
			first = at
		}
		if err == nil {
			want = append(want, at.Sub(first))
		}
	}
	source := must.Get(Open(path))
	length := source.Length.Round(time.Second)
	if len(want) != 8819 || length != 3436*time.Second || !slices.Equal(dues(t, source, 1), want) {
		t.Fatalf("%d iterations over %v", source.Iterations, source.Length)
	}
	for _, scale := range []float64{10, 2.5, 0.3} {
		got := dues(t, source, scale)
		if len(got) != int(math.Round(8819*scale)) || got[len(got)-1] > source.Length {
			t.Errorf("at %v: %d iterations, the last at %v", scale, len(got), got[len(got)-1])
		}
		minutes := countsBy(time.Minute, got)
		for i, n := range countsBy(time.Minute, want) {
			if math.Abs(minutes[i]-scale*n) >= 1 {
				t.Errorf("at %v, minute %d has %v of the original's %v", scale, i, minutes[i], n)
			}
		}
	}
	seconds, scaled := countsBy(time.Second, want), countsBy(time.Second, dues(t, source, 10))
	if r := stat.Correlation(seconds, scaled, nil); r < 0.9 {
		t.Errorf("the seconds of ten times the traffic correlate with the original's by %.2f", r)
	}
}

func TestScalingKeepsABurstAndMakesNoneOfChance(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var seconds []float64
	for at := 0.0; at < 600; at += random.ExpFloat64() {
		seconds = append(seconds, at)
	}
	// Independent arrivals have a variance equal to their mean. Copies in lockstep would make it ten times that.
	got := dues(t, logOf(t, seconds), 10)
	mean, variance := stat.MeanVariance(countsBy(time.Second, got), nil)
	if variance > 2*mean || len(slices.Compact(slices.Clone(got))) != len(got) {
		t.Errorf("a second has %.1f with a variance of %.1f", mean, variance)
	}
	for range 40 {
		seconds = append(seconds, 90+random.Float64())
	}
	counts := countsBy(time.Second, dues(t, logOf(t, seconds), 10))
	if burst := counts[89] + counts[90] + counts[91]; burst < 380 || counts[90] < 250 {
		t.Errorf("the burst of 400 has become %v", counts[87:94])
	}
}

func TestAStreamSaysWhenItsFileHasChanged(t *testing.T) {
	path, text := filepath.Join(t.TempDir(), FileName), must.Get(os.ReadFile(stored))
	_ = os.WriteFile(path, text, 0o600)
	source := must.Get(Open(path))
	_ = os.WriteFile(path, text[:len(text)-50], 0o600)
	var failure error
	s := source.Stream(1, 1, func(err error) { failure = err })
	defer s.Close()
	if s.Due(0) != math.MaxInt64 || failure == nil {
		t.Errorf("due at %v, with %v", s.Due(0), failure)
	}
}
