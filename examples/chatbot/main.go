// Chatbot is a terminal chat whose numbers are checked against data.
//
//	go run ./examples/chatbot                               # chat about the sample
//	go run ./examples/chatbot "open pipeline by segment"    # answer once
//	go run ./examples/chatbot --data sales.csv              # your own data
//
// It uses the model that --model names if OPENAI_API_KEY or ANTHROPIC_API_KEY is
// set, or a base URL is given. Without one, or when the model fails, the floor
// answers from the catalog's measures.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/provider"
	_ "github.com/readbackgo/readback-go/readback/provider/anthropic"
)

// Exit statuses.
const (
	exitRefused = 1
	exitFailed  = 2
)

var errRefused = errors.New("the answer was refused")

type options struct {
	data, catalog, viewer string
	model                 provider.Config
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	status := run(ctx, os.Args[1:], os.Getenv, os.Stdin, os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}

func run(ctx context.Context, args []string, getenv func(string) string, in io.Reader, out, messages io.Writer) int {
	o, question, err := parse(args, messages)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return 0
	case err != nil:
		return exitFailed
	}
	c := &chat{screen: screen{out, isTerminal(out) && getenv("NO_COLOR") == ""}, notes: screen{w: messages}}
	switch err := c.run(ctx, o, getenv, question, in); {
	case err == nil:
		return 0
	case errors.Is(err, errRefused):
		return exitRefused
	case ctx.Err() != nil:
		return exitFailed
	default:
		c.notes.line(plain, "chatbot: "+err.Error())
		return exitFailed
	}
}

// parse takes flags before or after the question.
func parse(args []string, messages io.Writer) (o options, question string, err error) {
	flags := flag.NewFlagSet("chatbot", flag.ContinueOnError)
	flags.SetOutput(messages)
	flags.StringVar(&o.data, "data", "", "`path` of a SQLite file, a CSV file or a folder of them (default: a fictional sales sample)")
	flags.StringVar(&o.catalog, "catalog", "", "catalog `file` that says what the tables mean")
	flags.StringVar(&o.viewer, "viewer", "", "`id` of the catalog's viewer whose rows answers may use")
	flags.StringVar(&o.model.Provider, "provider", "", "`name` of the API: "+provider.Names+" (default: the one whose key is set)")
	flags.StringVar(&o.model.BaseURL, "base-url", "", "`URL` of the API, such as http://localhost:11434/v1 for Ollama")
	flags.StringVar(&o.model.Model, "model", "", "`name` of the model (default: $OPENAI_MODEL or $ANTHROPIC_MODEL)")
	flags.Usage = func() {
		fmt.Fprint(messages, "usage: chatbot [flags] [QUESTION]\n\nKeys come from OPENAI_API_KEY or ANTHROPIC_API_KEY.\n\n")
		flags.PrintDefaults()
	}
	var words []string
	for err = flags.Parse(args); err == nil && flags.NArg() > 0; err = flags.Parse(flags.Args()[1:]) {
		words = append(words, flags.Arg(0))
	}
	return o, strings.TrimSpace(strings.Join(words, " ")), err
}

func (c *chat) run(ctx context.Context, o options, getenv func(string) string, question string, in io.Reader) (err error) {
	o.model.System, o.model.Getenv = "You answer in a terminal. Be brief.", getenv
	if c.model, err = provider.Open(o.model); err != nil {
		return err
	}
	data, err := openData(ctx, o, c.notes)
	if err != nil {
		return err
	}
	defer data.Close()
	if c.viewer, err = data.viewer(o.viewer); err != nil {
		return err
	}
	if c.gate, err = readback.New(readback.Config{Warehouse: data.engine, Catalog: data.spec}); err != nil {
		return err
	}
	c.hasFloor = len(data.spec.Measures)+len(data.spec.Published)+len(data.spec.Definitions) > 0
	if err := c.introduce(o); err != nil {
		return err
	}
	if question == "" {
		return c.converse(ctx, in)
	}
	if err := c.ask(ctx, question); err != nil || c.last.Outcome() != readback.Refused {
		return err
	}
	return errRefused
}

func (c *chat) introduce(o options) error {
	const howTo = "name it with --model, and set OPENAI_API_KEY or ANTHROPIC_API_KEY, or give --base-url"
	switch {
	case c.model.Agent != nil:
		c.notes.line(plain, "Model: "+c.model.Name+".")
	case c.hasFloor:
		c.notes.line(plain, "No model: the floor answers from the catalog's measures.\nTo use a model, "+howTo+".")
	default:
		return errors.New("with no model, answers need a --catalog that has measures; to use a model, " + howTo)
	}
	if o.data == "" {
		c.notes.line(plain, `Data: a fictional sales sample. Try "open pipeline by segment".`)
	}
	return nil
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
