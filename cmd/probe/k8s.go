package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/cmd/probe/internal/k8s"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/record"
)

// podsLead is the time that pods have to be scheduled and pull their image, unless --start-at says.
const podsLead = 2 * time.Minute

func k8sCommand() *cobra.Command {
	f := newRunFlags()
	given := recordFlags(f.set)
	job := k8s.Job{Claim: "probe-results", Secret: "probe"}
	cmd := &cobra.Command{
		Use:   "k8s",
		Short: "Print a Kubernetes Job that spreads a run over pods",
		Example: `  probe k8s --shards 4 --image registry.example/probe:1 --rate 2000 --duration 10m > job.yaml
  kubectl create -f job.yaml`,
		Args: noArguments,
		RunE: func(*cobra.Command, []string) error {
			config, err := f.complete("run")
			if err != nil {
				return err
			}
			job.Name = cmp.Or(job.Name, "probe-"+filepath.Base(newFolder("job")))
			plan, err := planJob(&job, &config, *given)
			if err != nil {
				return err
			}
			if err := carry(&job, config, plan, *given); err != nil {
				return err
			}
			printFirstCase(os.Stderr, plan.Sources().FirstCase)
			describeJob(os.Stderr, &job, plan)
			return failed(job.Write(os.Stdout))
		},
	}
	fs := cmd.Flags()
	group(fs, "Kubernetes", func() {
		fs.Var(positive(&job.Shards, parseWhole), "shards", "split the run between `N` pods (required)")
		fs.StringVar(&job.Image, "image", "", "probe's `image`, built from its Dockerfile (required)")
		fs.StringVar(&job.Name, "name", "", "the `name` of the Job and of its folder on the volume (a new one)")
		fs.Var(notEmpty(&job.Claim), "claim", "the `name` of the volume claim for the records ("+job.Claim+")")
		fs.Var(notEmpty(&job.Secret), "secret", "the `name` of the Secret that holds the key ("+job.Secret+")")
		fs.Var(parsed(&f.config.Shard.StartAt, parseTime), "start-at",
			"start all the pods at this `time`, in RFC 3339 (in two minutes)")
	})
	fs.AddFlagSet(f.set)
	for name := range notForPods {
		fs.Lookup(name).Hidden = true
	}
	return cmd
}

// planJob makes every check that a pod will make, but for the presence of its key.
func planJob(job *k8s.Job, c *harness.Config, given []givenFlag) (*harness.Plan, error) {
	if err := job.Check(); err != nil {
		return nil, err
	}
	for _, g := range given {
		if err := g.check(); err != nil {
			return nil, err
		}
	}
	at := c.Shard.StartAt
	switch {
	case c.Simulate:
	case at.IsZero():
		c.Shard.StartAt = time.Now().UTC().Add(podsLead).Truncate(time.Second)
	case time.Until(at) <= 0:
		return nil, errors.New("--start-at has passed; give the pods time to start")
	}
	c.Shard, c.Out, c.Target.KeyOptional = record.Shard{Count: job.Shards, StartAt: c.Shard.StartAt}, "", true
	plan, err := harness.Prepare(*c)
	if err != nil {
		return nil, err
	}
	return plan, plan.Allowed()
}

func describeJob(w io.Writer, job *k8s.Job, plan *harness.Plan) {
	run := plan.Info()
	fmt.Fprintf(w, "Job:      %s, at %s, on seed %d\n", job.Name, present.Plain(run.Target.Name), run.Seed)
	at := run.Shard.StartAt
	if !at.IsZero() && !run.Simulated {
		fmt.Fprintf(w, "Start:    %s, in %v; a pod that is not running by then sends nothing\n",
			at.Format(time.RFC3339), time.Until(at).Round(time.Second))
	}
	if run.MaxCost > 0 {
		fmt.Fprintf(w, "Cost:     at most $%g, split evenly between the pods\n", run.MaxCost)
	}
	for _, key := range job.Needs {
		fmt.Fprintf(w, "Secret:   %s must have %s, with %s\n", job.Secret, key.Name, key.Holds)
	}
	fmt.Fprintf(w, "Records:  in %s on the claim %s; give that folder to \"probe report\"\n", job.Name, job.Claim)
}
