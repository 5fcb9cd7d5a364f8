package main

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/jevprobe/probe/cmd/probe/internal/k8s"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

// fileFlags name files that pods get a copy of.
var fileFlags = []string{"scenario", "cases", "questions", "profile", "ca"}

// notForPods says what takes the place of a flag.
var notForPods = map[string]string{
	"env-file":    "pods read the key from a Secret: kubectl create secret generic probe --from-env-file=FILE",
	"out":         "records go to the folder --name on the volume --claim",
	"show-states": "give it to probe report, with --cases, when that merges the pods' records",
}

// check refuses a flag that names a place which pods cannot have.
func (g givenFlag) check() error {
	if slices.Contains(fileFlags, g.Name) {
		return k8s.CheckFile(g.text)
	}
	takes, _ := pflag.UnquoteUsage(g.Flag)
	if strings.EqualFold(takes, "file") || strings.EqualFold(takes, "folder") {
		return fmt.Errorf("--%s cannot go with k8s: %s",
			g.Name, cmp.Or(notForPods[g.Name], "pods do not share this machine's files"))
	}
	return nil
}

// carry gives the pods the run's flags: files as copies, all that may be secret from the Secret, and the rest as typed.
func carry(job *k8s.Job, c harness.Config, plan *harness.Plan, given []givenFlag) error {
	if err := errors.Join(carryTarget(job, c, plan.Info().Target), carryFiles(job, c, plan.Sources())); err != nil {
		return err
	}
	carried := append([]string{"target", "key-env", "header", "seed"}, fileFlags...)
	for _, g := range given {
		if !slices.Contains(carried, g.Name) {
			job.Flag(g.Name, g.text)
		}
	}
	if !c.Shard.StartAt.IsZero() {
		job.Flag("start-at", c.Shard.StartAt.Format(time.RFC3339Nano))
	}
	job.Flag("seed", strconv.FormatUint(c.Seed, 10))
	return job.CheckFlags()
}

var notInVariable = regexp.MustCompile(`[^A-Z0-9]`)

// carryTarget puts no more in the manifest than a record would hold.
func carryTarget(job *k8s.Job, c harness.Config, target record.Target) error {
	variable, err := harness.KeyVariable(c.Target)
	if err != nil {
		return err
	}
	if variable != "" {
		job.Flag("key-env", job.Need(k8s.SecretKey{Name: variable, Holds: "the key"}))
	}
	for _, header := range c.Target.Headers {
		name, _, _ := strings.Cut(header, ":")
		name = strings.TrimSpace(name)
		key := "HEADER_" + notInVariable.ReplaceAllString(strings.ToUpper(name), "_")
		job.SecretFlag("header", name+": ", k8s.SecretKey{Name: key, Holds: "the value of the header " + name})
	}
	typed := strings.TrimRight(strings.TrimSpace(c.Target.Target), "/")
	switch typed {
	case "":
	case target.Name:
		job.Flag("target", typed)
	default:
		key := k8s.SecretKey{Name: "TARGET_URL", Holds: "the whole URL, since a part of it may be a key"}
		job.SecretFlag("target", "", key)
	}
	return nil
}

// carryFiles names in flags the files that a scenario names too, so that its own paths do not matter.
func carryFiles(job *k8s.Job, c harness.Config, s scenarios.Sources) (err error) {
	names := map[string]string{"scenario": c.Scenario.Scenario, "cases": s.Cases, "questions": s.Questions,
		"ca": c.Target.CA}
	if c.Target.IsMock() {
		names["profile"] = cmp.Or(c.Mock.Profile, s.Profile)
	}
	for _, flag := range fileFlags {
		name := names[flag]
		switch {
		case name == "":
		case flag == "scenario" && s.Scenario == "",
			flag == "profile" && slices.Contains(profile.Names(), strings.ToLower(name)):
			job.Flag(flag, name)
		case flag == "cases":
			err = job.File(flag, name, s.StateFiles...)
		default:
			err = job.File(flag, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
