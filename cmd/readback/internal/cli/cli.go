// Package cli implements the readback command. Each subcommand is one file
// that registers itself.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"syscall"
)

// Exit statuses.
const (
	exitPassed   = 0
	exitRejected = 1
	exitUsage    = 2
)

// errRejected ends a subcommand that has already printed why its input did not pass.
var errRejected = errors.New("rejected")

// Streams are the standard streams of one run.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// An action runs a subcommand on the arguments that are not flags.
type action func(ctx context.Context, std Streams, args []string) error

type command struct {
	name    string // one word, or two: "catalog init"
	args    string // what follows the flags, for the usage line; empty if nothing may
	summary string
	example string
	// setup declares the flags and returns the action that reads them.
	setup func(*flag.FlagSet) action
}

var commands = map[string]command{}

func register(c command) { commands[c.name] = c }

// Run runs the command line and returns its exit status.
func Run(ctx context.Context, args []string, std Streams) int {
	if len(args) == 1 && (args[0] == "--version" || args[0] == "-version") {
		args = []string{"version"}
	}
	if len(args) > 1 && args[0] == "help" {
		args = append(slices.Clone(args[1:]), "--help")
	}
	cmd, rest, ok := find(args)
	if !ok {
		return overview(args, std)
	}
	flags := flag.NewFlagSet(cmd.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	run := cmd.setup(flags)
	operands, err := parse(flags, rest)
	if errors.Is(err, flag.ErrHelp) {
		cmd.help(std.Out, flags)
		return exitPassed
	}
	if err == nil && cmd.args == "" && len(operands) > 0 {
		err = errors.New("it takes no arguments")
	}
	if err != nil {
		fmt.Fprintf(std.Err, "readback %s: %s\nSee 'readback %s --help'.\n", cmd.name, printable(err.Error()), cmd.name)
		return exitUsage
	}
	switch err := run(ctx, std, operands); {
	case err == nil:
		return exitPassed
	case errors.Is(err, errRejected):
		return exitRejected
	case errors.Is(err, syscall.EPIPE): // the reader has seen enough
		return exitUsage
	case ctx.Err() != nil:
		fmt.Fprintf(std.Err, "readback %s: interrupted\n", cmd.name)
		return exitUsage
	default:
		fmt.Fprintf(std.Err, "readback %s: %s\n", cmd.name, printable(err.Error()))
		return exitUsage
	}
}

// find returns the command with the longest name that args start with.
func find(args []string) (cmd command, rest []string, ok bool) {
	for words := min(2, len(args)); words > 0; words-- {
		if cmd, ok := commands[strings.Join(args[:words], " ")]; ok {
			return cmd, args[words:], true
		}
	}
	return command{}, nil, false
}
