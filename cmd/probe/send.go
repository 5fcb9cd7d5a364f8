package main

import (
	"context"
	"fmt"
	"io"
	"os"

	json "github.com/goccy/go-json"
	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
)

// planOutput is the output of a command that sends load, and so can print its plan instead.
type planOutput struct {
	output
	dryRun bool
}

func (o *planOutput) flags(cmd *cobra.Command) {
	group(cmd.Flags(), resultFlags, func() {
		o.output.flags(cmd)
		cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "print the plan and its cost, and send nothing")
	})
}

// A loadPlan is a run or a study that has been checked.
type loadPlan[Estimate, Result any] interface {
	Allowed() error
	Estimate() Estimate
	Run(context.Context) (*Result, error)
}

// send checks a config, prints what it will take, and runs it. A dry run has no result.
func send[C, E, R any, P loadPlan[E, R]](
	ctx context.Context, o planOutput, prepare func(C) (P, error), config C, describe func(io.Writer, E, bool),
) (*R, error) {
	var plan P
	prepared := make(chan error, 1)
	go func() {
		var err error
		plan, err = prepare(config)
		prepared <- err
	}()
	select {
	case <-ctx.Done(): // a long case file, or a pipe, can take any time to read
		return nil, harness.ErrInterrupted
	case err := <-prepared:
		if err != nil {
			return nil, err
		}
	}
	refusal := plan.Allowed()
	if !o.dryRun {
		if refusal != nil {
			return nil, refusal
		}
		describe(os.Stderr, plan.Estimate(), false)
		defer bar.clear()
		return plan.Run(ctx)
	}
	if refusal != nil {
		fmt.Fprintln(os.Stderr, "Note:", refusal)
	}
	if o.json {
		return nil, json.NewEncoder(os.Stdout).Encode(plan.Estimate())
	}
	describe(os.Stdout, plan.Estimate(), true)
	fmt.Println("Dry run: nothing was sent.")
	return nil, nil
}
