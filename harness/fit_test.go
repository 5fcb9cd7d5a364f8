package harness_test

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/internal/testservers"
	"github.com/jevprobe/probe/reports"
)

// surveys holds each survey that a test has asked for, since several ask for the same.
var surveys sync.Map

// surveyed surveys a server on the virtual clock, and returns the profile's file too. Do not change the result.
func surveyed(tb testing.TB, s testservers.Server, maxRate float64) (*harness.FitResult, string) {
	tb.Helper()
	survey, _ := surveys.LoadOrStore([2]any{s, maxRate}, sync.OnceValues(func() (*harness.FitResult, error) {
		plan, err := harness.PrepareSurvey(harness.Config{Seed: 1, Load: harness.Load{Rate: maxRate}}.Against(s.Virtual), nil)
		if err != nil {
			return nil, err
		}
		return plan.Run(context.Background())
	}))
	result, err := survey.(func() (*harness.FitResult, error))()
	if err != nil {
		tb.Fatal(err)
	}
	return result, profileFile(tb, result)
}

func profileFile(tb testing.TB, r *harness.FitResult) string {
	path := filepath.Join(tb.TempDir(), "profile.yaml")
	text, err := r.YAML()
	if err == nil {
		err = os.WriteFile(path, text, 0o600)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return path
}

// actual is a run on the server itself, with other luck than its survey had.
func actual(tb testing.TB, c harness.Config, s testservers.Server) *reports.Summary {
	tb.Helper()
	c.Simulate, s.Seed = true, s.Seed+1
	plan, err := harness.Prepare(c)
	if err != nil {
		tb.Fatal(err)
	}
	result, err := plan.Against(s.Virtual).Run(tb.Context())
	return resultOf(tb, result, err).Summary
}

func predicted(tb testing.TB, c harness.Config, profile string) *reports.Summary {
	tb.Helper()
	c.Simulate, c.Mock.Profile = true, profile
	result, err := harness.Run(tb.Context(), c)
	return resultOf(tb, result, err).Summary
}

func capacityOn(tb testing.TB, c harness.Config, profile string) *harness.CapacityResult {
	tb.Helper()
	c.Simulate, c.Mock.Profile = true, profile
	result, err := harness.Capacity(tb.Context(), harness.CapacityConfig{Config: c, MaxRate: 60})
	if result == nil {
		tb.Fatal(err)
	}
	return result
}
