package label_test

import (
	"strings"
	"testing"

	"github.com/jevprobe/probe/internal/label"
	"github.com/jevprobe/probe/jev"
)

func TestOption(t *testing.T) {
	q, err := jev.NewQuestion(jev.Score, "How angry?", "calm", "annoyed", "furious")
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]int{"calm": 0, "furious": 2, "1": 1} {
		if got, err := label.Option(q, name); got != want || err != nil {
			t.Errorf("%s: got %d, %v, want %d", name, got, err, want)
		}
	}
	if _, err := label.Option(q, "anoyed"); err == nil || !strings.HasSuffix(err.Error(), `did you mean "annoyed"?`) {
		t.Errorf("got %v", err)
	}
}
