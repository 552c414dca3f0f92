package cli

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/readbackgo/readback-go/claims"
)

func init() {
	register(command{
		name:    "numbers",
		args:    "[TEXT]",
		summary: "List the numbers that a reader would see in a text",
		example: `readback numbers 'Sales rose by about a third, to $2.05M.'`,
		setup: func(flags *flag.FlagSet) action {
			var c numbersCommand
			c.text = declareText(flags, "text", `{"id", "text", "locale"}`)
			flags.StringVar(&c.locale, "locale", "", localeUsage)
			flags.BoolVar(&c.json, "json", false, "print the numbers as JSON")
			return c.run
		},
	})
}

type numbersCommand struct {
	text   *textInput
	locale string
	json   bool
}

type numbersRequest struct {
	Text   *string `json:"text"`
	Locale string  `json:"locale"`
}

type numbersReply struct {
	Numbers []seenNumber `json:"numbers"`
}

// A seenNumber has an empty value and precision if it cannot be read.
type seenNumber struct {
	Text      string           `json:"text"`
	Start     int              `json:"start"`
	End       int              `json:"end"`
	Value     string           `json:"value"`
	Unit      string           `json:"unit"`
	Precision string           `json:"precision"`
	Qualifier claims.Qualifier `json:"qualifier"`
}

func (c *numbersCommand) run(ctx context.Context, std Streams, args []string) error {
	if _, err := claims.ParseLocale(c.locale); err != nil {
		return err
	}
	text, err := c.text.read(ctx, std.In, args)
	if err != nil {
		return err
	}
	if c.text.jsonl {
		return serveLines(ctx, std, c.list)
	}
	reply, err := c.list(numbersRequest{Text: &text})
	if err != nil {
		return err
	}
	if c.json {
		return writeJSON(std.Out, reply)
	}
	return reply.print(std.Out)
}

func (c *numbersCommand) list(req numbersRequest) (numbersReply, error) {
	if req.Text == nil {
		return numbersReply{}, errors.New(`the line has no "text"`)
	}
	locale, err := claims.ParseLocale(cmp.Or(req.Locale, c.locale))
	if err != nil {
		return numbersReply{}, err
	}
	numbers, err := claims.Numbers(*req.Text, locale)
	reply := numbersReply{Numbers: make([]seenNumber, len(numbers))}
	for i, n := range numbers {
		seen := seenNumber{Text: n.Text, Start: n.Start, End: n.End, Qualifier: n.Qualifier()}
		if v, ok := n.Value(); ok {
			seen.Value, seen.Precision = v.String(), n.Precision().String()
		}
		if n.Unit().Known() {
			seen.Unit = n.Unit().String()
		}
		reply.Numbers[i] = seen
	}
	return reply, err
}

func (r numbersReply) print(out io.Writer) error {
	if len(r.Numbers) == 0 {
		_, err := fmt.Fprintln(out, "No numbers.")
		return err
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "BYTES\tTEXT\tVALUE\tUNIT\tQUALIFIER")
	for _, n := range r.Numbers {
		fmt.Fprintf(w, "%d-%d\t%.60q\t%s\t%s\t%s\n", n.Start, n.End, n.Text, cmp.Or(n.Value, "unreadable"), cmp.Or(n.Unit, "-"), n.Qualifier)
	}
	return w.Flush()
}
