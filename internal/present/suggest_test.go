package present_test

import (
	"testing"

	"github.com/jevprobe/probe/internal/present"
)

func TestSuggest(t *testing.T) {
	const list = `want one of "parity", "support", "ab"`
	for word, want := range map[string]string{
		"Partiy":    `did you mean "parity"?`,
		"ｓｕｐｐｏｒｔ":   `did you mean "support"?`,
		"поддержка": list,
		"xy":        list,
		"":          list,
	} {
		if got := present.Suggest(word, []string{"parity", "support", "ab"}); got != want {
			t.Errorf("%s: got %s, want %s", word, got, want)
		}
	}
}
