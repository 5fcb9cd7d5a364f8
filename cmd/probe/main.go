// Probe load-tests and benchmarks Jev. Run "probe --help" for its use.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second Ctrl-C ends the program at once.
	context.AfterFunc(ctx, stop)
	err := rootCommand().ExecuteContext(ctx)
	if err != nil && err.Error() != "" {
		fmt.Fprintln(os.Stderr, "probe:", err)
	}
	os.Exit(exitCode(err))
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{Use: "probe", SilenceErrors: true, SilenceUsage: true}
	for _, command := range []func() *cobra.Command{
		// One line for each subcommand.
		scenariosCommand,
		mockCommand,
		profilesCommand,
		exportCommand,
	} {
		root.AddCommand(command())
	}
	return root
}
