package mocktest_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/mockgateway/mocktest"
)

func TestOutage(t *testing.T) {
	mock := mocktest.Start(t, mockgateway.Options{Faults: []string{"outage"}}, nil)

	response, err := http.Post(mock.URL()+"/v1/systemone", "application/json", strings.NewReader(
		`{"model": "jev-latest", "state": "Refund me.", "questions": {"angry": {"type": "noul", "instructions": "Angry?"}}}`))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()

	if counts := mock.Counts(); response.StatusCode != 503 || counts.ByOutcome["503"] != 1 {
		t.Errorf("status %d, counts %+v", response.StatusCode, counts)
	}
}
