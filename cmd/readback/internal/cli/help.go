package cli

import (
	"flag"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

var helpWords = []string{"help", "-h", "-help", "--help"}

// overview answers a command line that names no subcommand, with those that it might have meant.
func overview(args []string, std Streams) int {
	words := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return slices.Contains(helpWords, arg) })
	names, known := slices.Sorted(maps.Keys(commands)), 0
	if len(words) > 0 {
		group := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.HasPrefix(name, words[0]+" ") })
		if len(group) > 0 {
			names, known = group, 1
		}
	}
	w, status := std.Err, exitUsage
	switch {
	case len(words) > known:
		fmt.Fprintf(w, "readback: unknown command %q\n\n", strings.Join(words[:known+1], " "))
	case len(words) < len(args):
		w, status = std.Out, exitPassed
	}
	fmt.Fprint(w, "Readback checks the numbers in an answer against a database.\n\nUsage: readback COMMAND [flags]\n\n")
	for _, name := range names {
		fmt.Fprintf(w, "  %-14s %s\n", name, commands[name].summary)
	}
	fmt.Fprint(w, "\nEach command has --help. Start with: readback demo\n")
	return status
}

// help lists the flags with two dashes, as the examples and the manual write them.
func (c command) help(w io.Writer, flags *flag.FlagSet) {
	var list strings.Builder
	flags.SetOutput(&list)
	flags.PrintDefaults()
	usage, options := "readback "+c.name, ""
	if list.Len() > 0 {
		usage, options = usage+" [flags]", strings.ReplaceAll("\n"+list.String(), "\n  -", "\n  --")
	}
	fmt.Fprintf(w, "%s\n\nUsage: %s\n%s\nExample:\n  %s\n", c.summary, strings.TrimSpace(usage+" "+c.args), options, c.example)
}
