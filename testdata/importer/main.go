// Importer uses probe from a module of its own.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/mockgateway"
)

func main() {
	profile, err := mockgateway.Options{FailRate: new(0.0)}.Resolve("direct")
	if err != nil {
		log.Fatal(err)
	}
	server, err := mockgateway.Listen("127.0.0.1:0", profile, 1, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()
	var config harness.Config
	config.Target.Target = server.URL() + "/v1/evaluate"
	result, err := harness.Run(context.Background(), config)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d calls ok, %d attempts served\n", result.Summary.Calls.OK, server.Counts().Attempts)
}
