package harness

import (
	"context"

	"github.com/jevprobe/probe/harness/internal/fit"
)

// A FitResult is a mock profile, and how a simulation on it compares with the run that it was fitted to.
type FitResult = fit.Result

// Fit makes a mock profile from the run in a folder, or in the folders of all its shards.
func Fit(ctx context.Context, dirs ...string) (*FitResult, error) { return fit.Read(ctx, dirs...) }
