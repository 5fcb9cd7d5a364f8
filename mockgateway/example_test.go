package mockgateway_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"strings"

	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/mockgateway"
)

// A gateway that allows one request a minute, and knows that every ticket asks for a refund.
// Inside a test, mocktest.Start does the set-up and the clean-up.
func Example() {
	profile, err := mockgateway.Options{
		Accuracy: new(1.0),
		Faults:   []string{"rate_limit: {requests: 1, per: 1m}"},
	}.Resolve("direct")
	if err != nil {
		log.Fatal(err)
	}
	yes := func(jev.State, *jev.Question) int { return 1 }
	mock, err := mockgateway.Listen("127.0.0.1:0", profile, 1, yes)
	if err != nil {
		log.Fatal(err)
	}
	defer mock.Close()

	for range 2 {
		response, err := http.Post(mock.URL()+"/v1/systemone", "application/json", strings.NewReader(`{
			"model": "jev-latest",
			"state": "I was charged twice.",
			"questions": {"refund": {"type": "noul", "instructions": "Is a refund requested?"}}
		}`))
		if err != nil {
			fmt.Println(err)
			return
		}
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		fmt.Println(response.StatusCode, string(body))
	}
	fmt.Println(mock.Counts().ByOutcome)
	// Output:
	// 200 {"model":"jev-1.14.0","answers":{"refund":{"type":"noul","noul":1}},"usage":{"input_tokens":277,"output_tokens":20}}
	// 429 {"detail":{"error_type":"rate_limit_error","message":"Rate limit exceeded"}}
	// map[200:1 429:1]
}
