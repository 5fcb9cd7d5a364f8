package survey

import (
	"math"
	"net/http"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/jevprobe/probe/harness/internal/fit"
)

// The shares of a survey at which its stages end, at the latest.
const (
	aloneEnds = 0.04
	sizesEnd  = 0.17
	burstsEnd = 0.27
	smallEnds = 0.65
	mixedEnds = 0.88
)

func (s *surveyor) stages() {
	s.alone = map[size][]time.Duration{}
	s.begin("alone", "one request at a time")
	light := s.oneByOne([]size{smallest}, aloneEnds, 40)
	if len(s.alone) == 0 {
		light = s.oneByOne([]size{smallest}, sizesEnd, 10) // it may be starting cold, or in an outage
	}
	if len(s.alone) == 0 {
		return
	}
	s.begin("sizes", "requests of several sizes")
	light = append(light, s.oneByOne(allSizes, sizesEnd, 8*len(allSizes))...)
	s.failures = min(float64(scattered(light))/float64(len(light)), 0.4)
	s.bursts()

	start := min(2, s.load.Rate, max(float64(answers(light))/s.loop.Now().Seconds()*2, 0.1))
	climb := max(1.3, math.Pow(s.load.Rate/start, 1.0/12))
	rate := s.ramp("ramp", []size{smallest}, start, climb, smallEnds)
	rate *= s.typical(smallest).Seconds() / s.meanTime(mixed)
	rate = s.ramp("mixed", mixed, min(max(rate, start/2), s.load.Rate), 1.2, mixedEnds)

	s.drain(s.length() / 50)
	s.begin(fit.HeldOut, "a stretch to predict")
	s.atRate(mixed, 0.7*rate, s.length())
}

// oneByOne sends the sizes in turn, each when the last has ended. A 429 slows it down.
func (s *surveyor) oneByOne(sizes []size, until float64, most int) (all []reply) {
	least := min(250*time.Millisecond, s.length()/200)
	gap := least
	for i := 0; i < most && (i == 0 || s.before(until)); i++ {
		sent := s.loop.Now()
		s.send(sizes[i%len(sizes)])
		s.drain(s.length() / 50) // one that hangs is left behind
		for _, r := range s.take() {
			all = append(all, r)
			if r.ok {
				s.alone[r.size], gap = append(s.alone[r.size], r.took), max(gap*9/10, least)
			} else if r.status == http.StatusTooManyRequests {
				gap = min(2*gap, s.length()/50)
			}
		}
		s.sleepUntil(sent + gap)
	}
	return all
}

// bursts grow for as long as the target clears them soon. Each follows a rest, which shows a cold start.
func (s *surveyor) bursts() {
	const largest = 1000
	rest, most := s.length()/50, min(s.perSecond(), largest)
	for n := min(8, most); s.before(burstsEnd); rest /= 2 {
		s.begin(fit.Burst, "a burst of %d", n)
		if n == most {
			rest = s.length() / 26 // so that a limit by ten seconds has its whole allowance
		}
		s.sleepUntil(max(s.loop.Now()+rest, s.room(n)))
		began := s.loop.Now()
		for range n {
			s.send(smallest)
		}
		s.drain(s.length() / 25)
		clears := float64(n) * float64(s.length()/28) / float64(s.loop.Now()-began+1)
		if s.inFlight > 0 && 10*s.inFlight < n { // a few hang, which is no queue
			clears = largest
		}
		next := int(min(float64(4*n), float64(most), clears))
		if next <= n {
			break
		}
		n = next
	}
	s.take()
}

// ramp raises the rate in steps until the first sign of overload. From then on it keeps near that edge,
// where a limit shows its period. It returns about the rate that the target kept up with.
func (s *surveyor) ramp(stage string, sizes []size, rate, climb, until float64) (kept float64) {
	step := max(s.length()/70, 500*time.Millisecond)
	var lately []float64 // answers a second in the last steps: about a minute's
	waits := 3           // steps in which a limit may still be used up by the stage before
	for s.before(until) {
		s.begin(stage, "%s, at %.3g a second", stage, rate)
		s.atRate(sizes, rate, s.loop.Now()+step)
		replies := s.take()
		answered := float64(answers(replies)) / step.Seconds()
		overloaded := s.overloaded(replies, rate*s.meanTime(sizes))
		if overloaded && lately == nil && waits > 0 {
			waits--
			continue
		}
		lately = append(lately[max(len(lately)-14, 0):], answered)
		kept = stat.Mean(lately, nil)
		if overloaded {
			// While a window is used up nothing is answered, but it takes the mean rate to use up the next.
			rate, climb = min(max(0.9*answered, 1.2*kept), 0.9*rate), 1.1
		} else {
			rate = min(rate*climb, s.load.Rate)
		}
		rate = max(rate, min(1/step.Seconds(), s.load.Rate))
	}
	return kept
}

// atRate sends independent arrivals.
func (s *surveyor) atRate(sizes []size, rate float64, until time.Duration) {
	for at := s.loop.Now(); s.before(1) && s.loop.Now() < until; {
		at += time.Duration(min(-math.Log(s.draw().Uniform())/rate*1e9, float64(s.length())))
		if max(at, s.room(1)) >= until {
			break
		}
		s.sleepUntil(at)
		s.send(sizes[s.draw().Below(len(sizes))])
	}
	s.sleepUntil(until)
}

// overloaded reads a step's replies for refusals and for a queue. With no queue, so many are expected in flight.
func (s *surveyor) overloaded(replies []reply, expected float64) bool {
	var limited, slow int
	for _, r := range replies {
		if r.status == http.StatusTooManyRequests {
			limited++
		} else if r.ok && r.took > s.typical(r.size)*5/2+10*time.Millisecond {
			slow++
		}
	}
	n, ok := float64(len(replies)), answers(replies)
	usual := s.failures * n
	refusing := float64(limited) > 0.03*n || float64(scattered(replies)) > usual+3*math.Sqrt(usual)+0.03*n+1
	queueing := slow > 2 && 2*slow > ok || float64(s.waiting()) > 4*expected+10
	return refusing || queueing || ok == 0 && n > 0
}

// scattered counts the failures outside the longest run of them, which may be an outage.
func scattered(replies []reply) int {
	var run, longest int
	for _, r := range replies {
		run++
		if r.ok {
			run = 0
		}
		longest = max(longest, run)
	}
	return len(replies) - answers(replies) - longest
}

func answers(replies []reply) (n int) {
	for _, r := range replies {
		if r.ok {
			n++
		}
	}
	return n
}

// typical is the median time of a size with no load. For a size that was never answered, it is the slowest of any.
func (s *surveyor) typical(z size) (median time.Duration) {
	times := s.alone[z]
	if len(times) > 0 {
		slices.Sort(times)
		return max(times[len(times)/2], time.Microsecond)
	}
	for other := range s.alone {
		median = max(median, s.typical(other))
	}
	return median
}

// meanTime is in seconds.
func (s *surveyor) meanTime(sizes []size) (mean float64) {
	for _, z := range sizes {
		mean += s.typical(z).Seconds() / float64(len(sizes))
	}
	return mean
}
