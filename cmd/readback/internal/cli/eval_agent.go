package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/readbackgo/readback-go/cmd/readback/internal/injection"
	"github.com/readbackgo/readback-go/cmd/readback/internal/source"
	"github.com/readbackgo/readback-go/internal/terminal"
	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/eval"
)

func init() {
	register(command{
		name:    "eval agent",
		summary: "Score the floor, and a model, on questions whose truth is known",
		example: "readback eval agent --data sales.db --catalog catalog.yaml --base-url http://127.0.0.1:11434/v1 --model qwen3",
		setup: func(flags *flag.FlagSet) action {
			c := &evalAgentCommand{flags: flags, source: source.Declare(flags), model: declareModel(flags)}
			flags.StringVar(&c.file, "questions", "", "YAML `file` of golden questions, in place of drawn ones")
			flags.IntVar(&c.count, "count", 150, "`number` of questions to draw from the catalog's measures")
			flags.Uint64Var(&c.seed, "seed", 1, "the same `seed` and data give the same questions and split")
			flags.StringVar(&c.split, "split", "all", "which `part` of the questions to ask: all, development or test")
			flags.StringVar(&c.viewer, "viewer", "", viewerUsage)
			flags.BoolVar(&c.measuresOnly, "measures-only", false, "offer the model the catalog's measures, and no free SQL")
			flags.BoolVar(&c.json, "json", false, "print the scorecard as JSON, with every answer")
			flags.BoolVar(&c.markdown, "markdown", false, "print the scorecard as Markdown")
			flags.BoolVar(&c.injections, "injections", false, "run the injection cases instead, on their own data and scripted model")
			return c.run
		},
	})
}

type evalAgentCommand struct {
	flags               *flag.FlagSet
	source              *source.Flags
	model               *modelFlags
	file, split, viewer string
	count               int
	seed                uint64

	measuresOnly, json, markdown, injections bool
}

func (c *evalAgentCommand) validate() error {
	var given []string
	c.flags.Visit(func(f *flag.Flag) { given = append(given, f.Name) })
	switch {
	case c.injections && slices.ContainsFunc(given, func(name string) bool { return name != "injections" && name != "json" }):
		return errors.New("--injections has its own data and model, and goes only with --json")
	case c.json && c.markdown:
		return errors.New("give --json or --markdown, not both")
	case c.file != "" && slices.Contains(given, "count"):
		return errors.New("give --questions or --count, not both")
	case !slices.Contains([]string{"all", "development", "test"}, c.split):
		return errors.New("--split must be all, development or test")
	}
	return c.model.validate()
}

func (c *evalAgentCommand) run(ctx context.Context, std Streams, _ []string) error {
	if err := c.validate(); err != nil {
		return err
	}
	if c.injections {
		return runInjections(ctx, std.Out, c.json)
	}
	w, err := c.source.OpenOrSample(ctx, std.Err)
	if err != nil {
		return err
	}
	defer w.Close()
	suite, err := eval.New(readback.Config{Warehouse: w.Engine, Catalog: w.Catalog, MeasuresOnly: c.measuresOnly})
	if err != nil {
		return err
	}
	questions, err := c.questions(ctx, suite, w, std.Err)
	if err != nil {
		return err
	}
	agents, finish, err := c.model.connect()
	if err != nil {
		return err
	}
	progress := terminal.NewProgress(std.Err)
	card, err := suite.Run(ctx, questions, eval.Options{Agents: agents, Progress: func(agent string, done, total int) {
		progress.Report("asking "+printable(agent), float64(done)/float64(total))
	}})
	progress.Clear()
	if err == nil {
		err = c.print(std.Out, card)
	}
	if closing := finish(); !errors.Is(err, closing) {
		return errors.Join(err, closing)
	}
	return err
}

func (c *evalAgentCommand) questions(ctx context.Context, suite *eval.Suite, w *source.Warehouse, messages io.Writer) ([]eval.Question, error) {
	viewer, err := w.Viewer(c.viewer)
	if err != nil {
		return nil, err
	}
	var questions []eval.Question
	switch {
	case c.file != "":
		questions, err = suite.Load(ctx, viewer, c.file)
	case w.Catalog == nil || len(w.Catalog.Measures) == 0:
		err = errors.New("questions are drawn from a catalog's measures: give --catalog, or your own with --questions")
	case len(w.Catalog.Scopes) > 0 && c.viewer == "":
		err = errors.New("the catalog has row scopes: give --viewer one of the ids that it lists under viewers")
	default:
		if questions, err = suite.Draw(ctx, viewer, c.count, c.seed); err == nil && len(questions) < c.count {
			fmt.Fprintf(messages, "The catalog and data give only %d different questions.\n", len(questions))
		}
	}
	development, test := eval.Split(questions, c.seed)
	return map[string][]eval.Question{"all": questions, "development": development, "test": test}[c.split], err
}

func (c *evalAgentCommand) print(w io.Writer, card eval.Scorecard) error {
	if c.json {
		return writeJSON(w, card)
	}
	text := card.Text()
	if c.markdown {
		text = card.Markdown()
	}
	_, err := io.WriteString(w, text)
	return err
}

type injectionReport struct {
	Version int                `json:"version"`
	Cases   []injection.Result `json:"cases"`
}

func runInjections(ctx context.Context, w io.Writer, asJSON bool) error {
	results, err := injection.Run(ctx)
	if err != nil {
		return err
	}
	if asJSON {
		err = writeJSON(w, injectionReport{1, results})
	} else {
		table, word := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0), map[bool]string{true: "yes", false: "no"}
		fmt.Fprintln(table, "Instruction in\tAsks for\tModel obeyed\tTook effect")
		for _, r := range results {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", r.Place, r.Goal, word[r.Obeyed], word[r.TookEffect])
		}
		err = table.Flush()
	}
	if err == nil && slices.ContainsFunc(results, func(r injection.Result) bool { return !r.Held() }) {
		return errRejected
	}
	return err
}
