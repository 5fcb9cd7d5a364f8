package timelog

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func read(t *testing.T, name, text string) (*Log, error) {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func TestEveryFormGivesTheSameTimes(t *testing.T) {
	want := []time.Duration{0, 250 * time.Millisecond, 61500 * time.Millisecond}
	for name, text := range map[string]string{
		"iso.csv":       "time\n2027-03-01T12:00:00Z\n2027-03-01T13:00:00.25+01:00\n2027-03-01T12:01:01.5Z\n",
		"spaces.csv":    "n,TIMESTAMP\n1,2027-03-01 12:01:01.5000000\n2,2027-03-01 12:00:00\n3,2027/03/01 12:00:00.25\n",
		"seconds.csv":   "id,ts\n1900000001,1800000000\n1900000007,1800000000.25\n1900000002,1800000061.5\n",
		"comma.csv":     "Export\n\nid;ts\r\na;1800000000\r\nb;1800000000,25\r\n;\r\nc;1800000061,5\r\n",
		"ms.tsv":        "response_time\ttime_ms\n12\t1800000000000\n9\t1800000000250\n7\t1800000061500\n",
		"us.txt":        "1800000000000000\n1800000000250000\n1800000061500000\n",
		"ns.jsonl":      `{"t":1800000000000000001}` + "\n" + `{"t":1800000000250000001}` + "\n" + `{"t":"1800000061500000001"}`,
		"offsets.json":  `[{"at_ms": 100}, {"at_ms": 350}, {"at_ms": 61600}]`,
		"two.csv":       "end_time,startTime\n1800000900,1800000000\n1800000901,1800000000.25\n1800000902,1800000061.5\n",
		"calls.csv":     "at_ms,iteration\n10,a\n250,b\n0,a\n300,b\n61500,\n",
		"no-header.csv": "2027-03-01T12:00:00Z,200\n2027-03-01T12:00:00.25Z,200\n2027-03-01T12:01:01.5Z,503\n",
	} {
		log, err := read(t, name, text)
		if err != nil || !slices.Equal(log.Times, want) {
			t.Errorf("%s: %v, %v", name, log, err)
		}
	}
}

func TestWhatIsInDoubtIsRefusedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                            "holds no times",
		"time\n":                      "holds no times",
		"time\n01/02/2027 12:00:00\n": `:2: "time" is "01/02/2027 12:00:00"; want a time`,
		"time\n1.80000E+12\n":         ":2: \"time\" is \"1.80000E+12\"",
		"time\n12.5\n":                "may count from any origin",
		"id,size\n1900000001,5\n":     `none of "id", "size" holds a time`,
		"a,b\n2027-03-01 12:00:00,2027-03-01 12:00:01\n":      "all hold times",
		"time,n\n1800000001,1\n,2\n":                          ":3: the row has no",
		"time\n2027-03-01 12:00:00\n2027-03-01T12:00:01Z\n":   ":3: only one of the times",
		"time\n1800000001\n1900000001\n":                      ":3: the time is over a year",
		"time\n1800000000000\n1800000000000\n1800010000000\n": "rounded",
	} {
		_, err := read(t, "log.csv", text)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %s", text, err, want)
		}
	}
}

func TestRowsThatShareAWholeSecondAreSpreadOverIt(t *testing.T) {
	log, err := read(t, "log.csv", "time\n"+strings.Repeat("1800000001\n", 50)+"1800000003\n")
	if err != nil {
		t.Fatal(err)
	}
	times := slices.Compact(log.Times)
	if len(times) != 51 || times[49] >= time.Second || times[49] < time.Second/2 || times[50] != 2*time.Second {
		t.Errorf("the times are %v", times)
	}
}
