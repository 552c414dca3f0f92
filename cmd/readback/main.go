// Command readback checks the numbers in an answer against a database.
// Run it with no arguments for the list of subcommands.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	_ "time/tzdata" // --time-zone works on a machine with no zone files

	"github.com/readbackgo/readback-go/cmd/readback/internal/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process even if it is blocked on its input.
	context.AfterFunc(ctx, stop)
	// A closed pipe becomes an error, so that the temporary copy of the data is deleted.
	signal.Ignore(syscall.SIGPIPE)
	os.Exit(cli.Run(ctx, os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
