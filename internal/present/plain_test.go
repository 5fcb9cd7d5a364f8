package present

import "testing"

func TestReadable(t *testing.T) {
	for json, want := range map[string]string{
		`"caf\u00e9\nau lait"`:                         "café\nau lait",
		`{"b": "x", "a": {"c": 1}, "z": null, "n": 2}`: "b: x\na: {\"c\": 1}\nn: 2",
		`["low", 2]`: "- low\n- 2",
		`7`:          "7",
		``:           "",
		`{"cut": "o`: `{"cut": "o`,
	} {
		if got := Readable([]byte(json)); got != want {
			t.Errorf("%s: got %q, want %q", json, got, want)
		}
	}
}
