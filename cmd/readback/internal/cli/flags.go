package cli

import (
	"flag"
	"fmt"
	"regexp"
	"strings"
)

// Flags of one name mean the same in every subcommand.
const (
	localeUsage = "language `tag` for how numbers are written, such as de or en-IN (default en)"
	strictUsage = "infer no claims: each figure needs a stated one"
	viewerUsage = "`id` of the catalog's viewer, whose row scopes then apply"
)

// flagShape tells -json from an answer that starts "- West closed" or "-5%".
var flagShape = regexp.MustCompile(`^--?([A-Za-z][\w-]*)(=|$)`)

// parse is FlagSet.Parse with flags allowed among and after the operands.
// Everything after "--" is an operand.
func parse(flags *flag.FlagSet, args []string) (operands []string, err error) {
	var named []string
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			operands = append(operands, args[i+1:]...)
			break
		}
		m := flagShape.FindStringSubmatch(args[i])
		if m == nil {
			operands = append(operands, args[i])
			continue
		}
		f := flags.Lookup(m[1])
		if f == nil && m[1] != "help" && m[1] != "h" {
			return nil, fmt.Errorf("unknown flag --%s", m[1])
		}
		named = append(named, args[i])
		if m[2] == "" && takesValue(f) && i+1 < len(args) {
			i++
			named = append(named, args[i])
		}
	}
	return operands, flags.Parse(named)
}

func takesValue(f *flag.Flag) bool {
	if f == nil {
		return false
	}
	b, ok := f.Value.(interface{ IsBoolFlag() bool })
	return !ok || !b.IsBoolFlag()
}

// repeated is a flag that may be given many times.
type repeated []string

func (r *repeated) String() string { return strings.Join(*r, " ") }

func (r *repeated) Set(value string) error {
	*r = append(*r, value)
	return nil
}
