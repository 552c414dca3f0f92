package cli

import (
	"context"
	"flag"
	"fmt"
	"runtime"
	"runtime/debug"
)

func init() {
	register(command{
		name:    "version",
		summary: "Print the version",
		example: "readback version",
		setup:   func(*flag.FlagSet) action { return printVersion },
	})
}

func printVersion(_ context.Context, std Streams, _ []string) error {
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		version = info.Main.Version
	}
	_, err := fmt.Fprintln(std.Out, "readback", version, runtime.Version())
	return err
}
