package draw

import (
	"bytes"
	"encoding/xml"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/internal/threshold"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/reports/internal/chart"
	"github.com/jevprobe/probe/reports/internal/summary"
	"github.com/jevprobe/probe/reports/internal/testruns"
)

const ms = time.Millisecond

var burst = testruns.Run{Calls: 50, Latency: 900 * ms, Spread: 300 * ms, FailRate: 0.34, Questions: 1}

// labels parses an SVG as XML, and returns its lines of text.
func labels(t *testing.T, svg string) (all []string) {
	t.Helper()
	type group struct {
		Texts  []string `xml:"text"`
		Groups []group  `xml:"g"`
	}
	var root group
	if err := xml.Unmarshal([]byte(svg), &root); err != nil {
		t.Fatal(err)
	}
	for groups := []group{root}; len(groups) > 0; groups = append(groups[1:], groups[0].Groups...) {
		all = append(all, groups[0].Texts...)
	}
	return all
}

func TestHistogramCountsEveryCallOnce(t *testing.T) {
	for _, run := range []testruns.Run{burst, {Calls: 1, Latency: ms}, {Calls: 9}, {Calls: 2000, Latency: ms, Spread: time.Second, FailRate: 0.5}} {
		s := run.Summary()
		c := s.Calls
		var got []int64
		for _, l := range histogramLayers(s, chart.HistogramAxis(chart.Extent(c.Latency.Min, c.Latency.Max, c.FailedLatency.Min, c.FailedLatency.Max))) {
			var sum float64
			for _, v := range l.Values {
				sum += v
			}
			got = append(got, int64(sum))
		}
		first := int64(math.Round(float64(c.FirstTry.Value) * float64(c.Total)))
		if want := []int64{first, c.OK - first, c.Failed}; !slices.Equal(got, want) {
			t.Errorf("%+v: first, retried and failed are %v, want %v", run, got, want)
		}
	}
}

func TestPercentileCurvePassesThroughItsTicks(t *testing.T) {
	var h stats.Histogram
	for i := range 1000 {
		h.Add(time.Duration(i+1) * ms)
	}
	x := chart.PercentileAxis(1000)
	curve := percentileCurve(h.Distribution(), x)
	got := map[string]float64{}
	for _, tick := range x.Ticks {
		got[tick.Label] = curve[int(math.Round(tick.Value/x.Max*float64(len(curve)-1)))].Y
	}
	want := map[string]float64{"p50": 500, "p90": 900, "p99": 990, "p99.9": 999, "max": 1000}
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0.025, 0)); diff != "" {
		t.Error(diff)
	}

	curve = percentileCurve(h.Distribution().WithLost(111), x)
	if end := curve[len(curve)-1]; !math.IsInf(end.Y, 1) || math.Abs(end.X-1) > 0.03 {
		t.Errorf("with a tenth lost, the curve ends at %v, want infinity at p90", end)
	}
}

func TestTimelineNamesOnlyWhatItShows(t *testing.T) {
	retries := []string{"back-off", "failed attempt", "the call failed"}
	calm, rough := labels(t, timeline(testruns.Run{Calls: 5, Latency: ms}.Summary()).SVG(900, false)), labels(t, timeline(burst.Summary()).SVG(900, false))
	for _, name := range retries {
		if slices.Contains(calm, name) || !slices.Contains(rough, name) {
			t.Errorf("%q belongs in %q and not in %q", name, rough, calm)
		}
	}
}

func TestTheChosenThresholdIsNamed(t *testing.T) {
	cases := threshold.Cases{Options: []string{"only"}, Question: "q", Type: jev.Choice, Answered: 1}
	for i := range 1000 { // from 1 down to 0.51, and wrong under 0.83
		cases.Add(float64(100-i/20)/100, 0, i >= 360)
	}
	got := labels(t, coverage(&summary.Quality{Type: jev.Choice, Advice: cases.Advise(0.02)}, 0.02).SVG(900, false))
	for _, want := range []string{"≥0.83", "2% allowed"} {
		if !slices.Contains(got, want) {
			t.Errorf("%q is not among %q", want, got)
		}
	}
}

func TestOfManyQuestionsTheWorstAreDrawn(t *testing.T) {
	s := testruns.Run{Calls: 5, Questions: 64}.Summary()
	for _, q := range s.Quality {
		q.Accuracy, q.Calibrated = 0.9, stats.Yes
	}
	s.Quality["q40"].Accuracy, s.Quality["q63"].Calibrated = 0.5, stats.No
	got := Questions(s)
	if len(got) != 12 || got[0].Key != "q63" || got[1].Key != "q40" {
		t.Errorf("got %d questions, led by %s and %s", len(got), got[0].Key, got[1].Key)
	}
}

func TestSaveNamesFilesSafely(t *testing.T) {
	safe := regexp.MustCompile(`^[a-z0-9-]{1,64}\.svg$`)
	for _, name := range []string{"../../etc/", `C:\con<>|"?*`, "質問\x00\n", strings.Repeat("long ", 200)} {
		dir := filepath.Join(t.TempDir(), "new")
		s := testruns.Run{Calls: 5, Latency: ms, Questions: 2, Children: 2, Name: name}.Summary()
		paths, err := chart.Save(dir, OfRun(s), name, "svg")
		if err != nil {
			t.Fatal(err)
		}
		entries, _ := os.ReadDir(dir)
		if len(paths) != 10 || len(entries) != 10 {
			t.Errorf("%q: %d paths and %d files, want 6 for the run and 2 for each question", name, len(paths), len(entries))
		}
		for _, e := range entries {
			data, _ := os.ReadFile(filepath.Join(dir, e.Name()))
			if !safe.MatchString(e.Name()) || len(labels(t, string(data))) == 0 {
				t.Errorf("%q: %s is an unsafe name or an empty plot", name, e.Name())
			}
		}
	}
}

func TestSavePNG(t *testing.T) {
	paths, err := chart.Save(t.TempDir(), []*chart.Plot{histogram(burst.Summary())}, "source", "png")
	if err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(paths[0])
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if color.NRGBAModel.Convert(picture.At(x, y)) == chart.Blue {
				return
			}
		}
	}
	t.Error("the histogram has no bar")
}

func TestSaveRefusesOtherFormats(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	_, err := chart.Save(dir, OfRun(burst.Summary()), "source", "gif")
	if _, missing := os.Stat(dir); err == nil || !strings.Contains(err.Error(), `png or svg, not "gif"`) || missing == nil {
		t.Errorf("got %v, want a refusal and no directory", err)
	}
}

func TestTimelineDrawsEveryAttemptAndBackoff(t *testing.T) {
	s := burst.Summary()
	s.Timeline.Slowest, s.Timeline.Failed = nil, nil // which are drawn again
	var canvas recorder.Canvas
	timeline(s).Drawing.Draw(draw.NewCanvas(&canvas, 1080, 600))
	filled := map[color.Color]int{}
	var colour color.Color
	for _, action := range canvas.Actions {
		switch a := action.(type) {
		case *recorder.SetColor:
			colour = a.Color
		case *recorder.Fill:
			filled[colour] += len(a.Path) / 5 // a box is four corners and a close
		}
	}
	const keys = 1 // the legend has a box of each colour
	got := [3]int{filled[chart.Blue] - keys, filled[chart.Vermillion] - keys, filled[chart.Grey] - keys}
	want := [3]int{int(s.Attempts.ByStatus["200"]), int(s.Attempts.ByStatus["503"]), int(s.Attempts.Total - s.Calls.Total)}
	if got != want {
		t.Errorf("answers, failed attempts and back-offs: drew %v, want %v", got, want)
	}
}
