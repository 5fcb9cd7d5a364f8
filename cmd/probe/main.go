// Probe load-tests and benchmarks Jev. Run "probe --help" for its use.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/sent"
	"github.com/jevprobe/probe/internal/setting"
)

func main() {
	addBallast()
	log.SetOutput(io.Discard) // package http logs stray bytes from a server, which may echo a key
	ctx := context.Background()
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		// It stays caught, since a terminal that closes may send it twice.
		ctx, _ = signal.NotifyContext(ctx, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	// A second Ctrl-C ends the program at once.
	context.AfterFunc(ctx, stop)
	err := rootCommand().ExecuteContext(ctx)
	if err != nil {
		fmt.Fprintln(os.Stderr, "probe:", err)
	}
	os.Exit(exitCode(err, sent.Anything()))
}

// rootCommand is the run command under the program's own name, with the others below it.
func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := runCommand()
	root.Use, root.Version = "probe", harness.Version()
	root.Short = "Load-test Jev: latency, success, retries, cost and calibration from one run"
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetHelpFunc(printHelp)
	root.SetFlagErrorFunc(explainFlagError)
	root.PersistentPreRunE = oneFormat
	root.AddCommand(runCommand(), captureCommand(), compareCommand(), capacityCommand(), tuneCommand(),
		reportCommand(), replayCommand(), exportCommand(), fitCommand(), mockCommand(), k8sCommand(),
		scenariosCommand(), profilesCommand())
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		cmd.Flags().SortFlags = false
		completeNames(cmd)
	}
	addCompletion(root)
	return root
}

// The libraries name settings, and only the command knows that they are flags.
func init() {
	setting.Spell = func(n setting.Name) string {
		if len(n) == 1 {
			return "-" + string(n)
		}
		return "--" + string(n)
	}
}
