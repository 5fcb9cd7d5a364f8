package traffic

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/jev"
)

const stored = "../../../cmd/probe/testdata/stored/traffic-v1/traffic.jsonl"

func asking(text string) jev.Questions {
	return jev.Questions{{ID: "q", Question: must.Get(jev.NewQuestion(jev.Boolean, text))}}
}

func readAll(text []byte) (r *Reader, calls []Call, err error) {
	r, err = NewReader(bytes.NewReader(text), FileName)
	for err == nil {
		var c Call
		if c, err = r.Next(); err == nil {
			calls = append(calls, c)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return r, calls, err
}

func TestTheStoredSampleOpensWhole(t *testing.T) {
	r, calls, err := readAll(must.Get(os.ReadFile(stored)))
	if err != nil || len(calls) != 5 || r.Client != (Client{"typesafe", "jev-latest", "typesafe-sdk"}) {
		t.Fatalf("%d calls, %+v, %v", len(calls), r, err)
	}
	merged, last := calls[1], calls[3]
	if !merged.Merged || merged.State.Hash != 9007199254740993001 || merged.Questions[0].Options[1] != "technical" {
		t.Errorf("the merged call is %+v", merged)
	}
	if !reflect.DeepEqual(last.After, []int64{0, 1}) || last.Think != 40*time.Millisecond || len(last.Questions) != 2 {
		t.Errorf("the dependent call is %+v", last)
	}
	if got := string(calls[2].State.Text); got != `{"text":"It broke"}` {
		t.Errorf("the kept state is %s", got)
	}
}

func TestAFileCutAnywhereGivesTheCallsBeforeTheCut(t *testing.T) {
	text := must.Get(os.ReadFile(stored))
	for cut := bytes.IndexByte(text, '\n'); cut < len(text); cut++ {
		want := 0
		for line := range bytes.Lines(text[:cut+1]) {
			if bytes.HasPrefix(line, []byte(`{"call"`)) && line[len(line)-1] == '\n' {
				want++
			}
		}
		if _, calls, err := readAll(text[:cut]); err != nil || len(calls) != want {
			t.Fatalf("cut at %d: %d calls, want %d; %v", cut, len(calls), want, err)
		}
	}
}

func TestDamageIsRefusedWithItsLine(t *testing.T) {
	for _, c := range [][3]string{
		{`"format":1`, `"format":2`, ":1: the traffic has format version 2"},
		{`"at":2100000000`, `"at":1`, ":7: the line is damaged: the call is not later"},
		{`"merged":true,"set":2`, `"set":3`, ":6: the line is damaged: the call has no questions"},
		{`"bytes":3000`, `"bytes":3000000000`, ":8: the line is damaged: a size"},
		{`"type":"score"`, `"type":"essay"`, ":5: the line is damaged: the type"},
	} {
		_, _, err := readAll(bytes.Replace(must.Get(os.ReadFile(stored)), []byte(c[0]), []byte(c[1]), 1))
		if err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: %v, want %s", c[1], err, c[2])
		}
	}
}

func TestAWriterKeepsHashesAndSizesButNoText(t *testing.T) {
	write := func(keepText bool) []byte {
		var out bytes.Buffer
		w := NewWriter(&out, time.Now(), keepText, func(err error) { t.Error(err) })
		for i, text := range []string{`{"a":"secret","b":1}`, `{"b":1.0,"a":"secret"}`, `{"a":"secret","b":2}`} {
			state := w.State(&jev.Request{State: must.Get(jev.ParseState([]byte(text)))})
			w.Add(Call{ID: int64(i), State: state, Questions: asking("Is it?")})
		}
		_ = w.Close()
		return out.Bytes()
	}
	plain, kept := write(false), write(true)
	_, a, _ := readAll(plain)
	_, b, _ := readAll(kept)
	if bytes.Contains(plain, []byte("secret")) || string(b[2].State.Text) != `{"a":"secret","b":2}` {
		t.Errorf("without text:\n%s\nwith:\n%s", plain, kept)
	}
	if a[0].State.Hash != a[1].State.Hash || a[0].State.Hash == a[2].State.Hash || a[0].State.Hash == b[0].State.Hash {
		t.Errorf("hashes must be equal for equal states, and only within a file:\n%s%s", plain, kept)
	}
	if a[0].State.Bytes != 20 || bytes.Count(plain, []byte("Is it?")) != 1 {
		t.Errorf("want 20 bytes, and the question once:\n%s", plain)
	}
}

func TestPastTheLimitOnSetsQuestionsKeepTheirSize(t *testing.T) {
	var out bytes.Buffer
	w := NewWriter(&out, time.Now(), false, func(err error) { t.Error(err) })
	var last jev.Questions
	for i := range maxSets + 1 {
		last = asking("Does the passage answer the question that was put, number " + strconv.Itoa(i) + "?")
		w.Add(Call{ID: int64(i), Questions: last})
	}
	_ = w.Close()
	r, calls, err := readAll(out.Bytes())
	if err != nil || len(r.sets) != maxSets {
		t.Fatal(len(r.sets), err)
	}
	if got, want := calls[maxSets].Questions[0].Tokens(), last[0].Tokens(); got < want-1 || got > want+1 {
		t.Errorf("the stand-in has %d tokens, want %d", got, want)
	}
}

func TestAMadeUpStateHasTheSizeAndTokensOfTheOriginal(t *testing.T) {
	for _, unit := range []string{
		"Please cancel my order, it is late. ", `{"id":18273,"tags":["a","b"]}`, "注文が届きません",
		"Order 1234-99 is late ", "Привет, где заказ ",
	} {
		for _, times := range []int{1, 3, 20, 100, 3000} {
			original := jev.TextState(strings.Repeat(unit, times))
			got := must.Get(jev.ParseState([]byte(madeUp(luck.Key(times), len(original.JSON), original.Tokens()))))
			off := math.Abs(float64(got.Tokens() - original.Tokens()))
			if len(got.JSON) != len(original.JSON) || off > max(2, 0.02*float64(original.Tokens())) {
				t.Errorf("%d of %q: %d bytes and %d tokens, want %d and %d",
					times, unit, len(got.JSON), got.Tokens(), len(original.JSON), original.Tokens())
			}
		}
	}
}
