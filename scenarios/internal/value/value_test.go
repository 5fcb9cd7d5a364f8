package value_test

import (
	"reflect"
	"strings"
	"testing"

	json "github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	_ "github.com/jevprobe/probe/internal/seeded"
	"github.com/jevprobe/probe/scenarios/internal/value"
)

func anyJSON(t *rapid.T, depth int) any {
	switch rapid.IntRange(0, 4+2*min(depth, 1)).Draw(t, "kind") {
	case 0:
		return nil
	case 1:
		return rapid.Bool().Draw(t, "bool")
	case 2:
		return rapid.Int().Draw(t, "int")
	case 3:
		return float64(rapid.Int16().Draw(t, "float")) + 0.5
	case 4:
		// Long at times, and with what would end a value.
		return strings.Repeat(rapid.StringN(0, 8, -1).Draw(t, "text")+`"]}`, rapid.IntRange(0, 1500).Draw(t, "repeats"))
	case 5:
		items := []any{}
		for range rapid.IntRange(0, 4).Draw(t, "items") {
			items = append(items, anyJSON(t, depth-1))
		}
		return items
	}
	members := map[string]any{}
	for range rapid.IntRange(0, 4).Draw(t, "members") {
		members[rapid.StringN(0, 4, -1).Draw(t, "key")] = anyJSON(t, depth-1)
	}
	return members
}

func TestRawReadsWhatWasWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := []any{anyJSON(t, 3), anyJSON(t, 3)}
		theirs, _ := json.Marshal(want)
		ours, _ := value.AppendJSON(nil, want)
		for _, text := range [][]byte{theirs, ours} {
			got, _, err := value.Plain(&value.Raw{JSON: string(text)})
			if diff := cmp.Diff(want, got); diff != "" || err != nil {
				t.Fatalf("%v (-want +got):\n%s", err, diff)
			}
		}
	})
}

type meter int

func (m *meter) Hold(bytes int) error {
	*m += meter(bytes)
	return nil
}

func TestReadingIsMeteredAtEveryLevel(t *testing.T) {
	const items = 1000
	var held meter
	raw := &value.Raw{JSON: `{"a":[` + strings.Repeat("0,", items-1) + `0]}`, Meter: &held}
	value.At(raw, []string{"a", "0"})
	if least := items * reflect.TypeFor[value.Raw]().Size(); uintptr(held) < least {
		t.Errorf("%d bytes were counted, and its members alone take %d", held, least)
	}
}

func TestMembersAreCutAtTheirOwnBracketsOnly(t *testing.T) {
	spaced := json.RawMessage(`{"a,\"": "]\\", "": [ ], "b": [ {"c": ":}"}, [[]], -1.5e3 ], "d": { }}`)
	for path, want := range map[string]string{
		`a,"`: `"]\\"`, "": "[]", ".length": "0", "b.0.c": `":}"`, "b.1": "[[]]", "b.2": "-1.5e3", "b.length": "3", "d": "{}",
	} {
		got, err := value.AppendJSON(nil, value.At(spaced, strings.Split(path, ".")))
		if err != nil || string(got) != want {
			t.Errorf("%q is %s (%v), want %s", path, got, err, want)
		}
	}
}
