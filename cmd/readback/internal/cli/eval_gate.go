package cli

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"reflect"
	"strings"
	"text/tabwriter"

	"github.com/readbackgo/readback-go/cmd/readback/internal/gatebench"
	"github.com/readbackgo/readback-go/cmd/readback/internal/source"
	"github.com/readbackgo/readback-go/internal/terminal"
	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/units"
)

func init() {
	register(command{
		name:    "eval gate",
		summary: "Measure how many wrong answers the gate catches, and how many honest ones it passes",
		example: "readback eval gate --seed 1 --data sales.db",
		setup: func(flags *flag.FlagSet) action {
			c := &evalGateCommand{source: source.Declare(flags)}
			flags.Uint64Var(&c.config.Seed, "seed", 1, "the same `seed` and data give the same answers")
			flags.IntVar(&c.config.Answers, "count", 2000, "`number` of answers to judge, half of them spoiled; a tenth as many guesses follow")
			flags.StringVar(&c.viewer, "viewer", "", viewerUsage)
			flags.BoolVar(&c.json, "json", false, "print the report as JSON")
			flags.BoolVar(&c.misses, "misses", false, "print each answer that the gate got wrong as a line for check --jsonl, and the report on standard error")
			return c.run
		},
	})
}

type evalGateCommand struct {
	source       *source.Flags
	config       gatebench.Config
	viewer       string
	json, misses bool
}

func (c *evalGateCommand) run(ctx context.Context, std Streams, _ []string) error {
	if c.config.Answers < 2 {
		return errors.New("--count must be at least 2")
	}
	w, err := c.source.OpenOrSample(ctx, std.Err)
	if err != nil {
		return err
	}
	defer w.Close()
	gate, progress, out := &benchGate{checker: newChecker(w), viewer: c.viewer}, terminal.NewProgress(std.Err), std.Out
	warehouse, err := gate.warehouse(ctx)
	if err != nil {
		return err
	}
	c.config.Guesses = c.config.Answers / 10
	c.config.Progress = func(done float64) { progress.Report("judging", done) }
	if c.misses {
		out = std.Err
		c.config.Miss = func(miss gatebench.Case) error {
			progress.Clear()
			return gate.writeMiss(std.Out, miss)
		}
	}
	report, err := gatebench.Run(ctx, warehouse, gate.judge, c.config)
	progress.Clear()
	if err != nil {
		return err
	}
	if c.json {
		return writeJSON(out, report)
	}
	return writeGateReport(out, report)
}

// warehouse shows the generator what a model would see: the describe tool's tables, and a turn's rows.
func (g *benchGate) warehouse(ctx context.Context) (gatebench.Warehouse, error) {
	engine := g.checker.warehouse.Engine
	bench := gatebench.Warehouse{Dialect: string(engine.Dialect()), Query: g.query}
	tables, err := engine.Tables(ctx)
	if err != nil {
		return bench, err
	}
	for _, t := range tables {
		table, err := g.describe(ctx, t.Schema, t.Name)
		if err != nil {
			return bench, err
		}
		if table.Columns != nil { // else the viewer may not read it
			bench.Tables = append(bench.Tables, table)
		}
	}
	return bench, nil
}

// describe takes a turn for each table, since a turn's tool calls are limited.
func (g *benchGate) describe(ctx context.Context, schema, name string) (gatebench.Table, error) {
	turn, err := g.checker.gather(ctx, checkInput{Viewer: g.viewer})
	if err != nil {
		return gatebench.Table{}, err
	}
	arguments, _ := json.Marshal(map[string]string{"name": strings.TrimPrefix(schema+"."+name, ".")})
	reply, err := turn.Tools().Call(ctx, "describe", arguments)
	if err != nil {
		return gatebench.Table{}, err
	}
	var described struct{ Table gatebench.Table }
	err = json.Unmarshal([]byte(reply), &described)
	table := described.Table
	if table.Name == schema+"."+name {
		table.Schema, table.Name = schema, name
	}
	return table, err
}

func (g *benchGate) query(ctx context.Context, sql string) (gatebench.Result, error) {
	turn, err := g.checker.gather(ctx, checkInput{SQL: []string{sql}, Viewer: g.viewer})
	if errors.Is(err, readback.ErrUnavailable) {
		err = fmt.Errorf("%w: %w", gatebench.ErrUnavailable, err)
	}
	if err != nil {
		return gatebench.Result{}, err
	}
	return benchResult(turn.Results()[0]), nil
}

func benchResult(result readback.Result) gatebench.Result {
	out := gatebench.Result{Cut: result.Cut}
	for _, row := range result.Rows() {
		cells := make([]gatebench.Cell, len(row))
		for i, cell := range row {
			if kind := cell.Kind(); kind != units.Null && kind != units.Opaque {
				cells[i] = gatebench.Cell{Text: cell.String(), IsNumber: kind == units.Number}
			}
		}
		out.Rows = append(out.Rows, cells)
	}
	return out
}

// A benchGate judges as check does, but keeps a turn while the evidence stays the same.
type benchGate struct {
	checker  *checker
	viewer   string
	evidence checkInput
	turn     *readback.Turn
	last     readback.Report
}

func (g *benchGate) judge(ctx context.Context, c gatebench.Case) (bool, error) {
	var err error
	if in := (checkInput{Question: c.Question, SQL: c.SQL, Units: c.Units, Viewer: g.viewer}); !reflect.DeepEqual(in, g.evidence) {
		if g.turn, err = g.checker.gather(ctx, in); err != nil {
			return false, err
		}
		g.evidence = in
	}
	if g.last, err = g.turn.Check(ctx, readback.Draft{Text: c.Answer}); err != nil {
		return false, err
	}
	for _, f := range g.last.Findings() {
		if f.Status == readback.Unavailable { // an outage is no catch
			return false, fmt.Errorf("%w: %s", gatebench.ErrUnavailable, f.Reason)
		}
	}
	return g.last.Passed(), nil
}

// A missLine is a line of eval gate --misses.
type missLine struct {
	Want       string   `json:"want"`
	Objections []string `json:"objections,omitempty"`
	Viewer     string   `json:"viewer,omitempty"`
	gatebench.Case
}

// writeMiss prints the case just judged, with the gate's objections if it had any.
func (g *benchGate) writeMiss(w io.Writer, c gatebench.Case) error {
	line := missLine{Want: "reject", Viewer: g.viewer, Case: c}
	for _, f := range g.last.Findings() {
		if !f.OK() {
			line.Want = "pass"
			line.Objections = append(line.Objections, fmt.Sprintf("%s: %s: %s", f.Text, f.Status, f.Reason))
		}
	}
	return writeJSONLine(w, line)
}

func writeGateReport(w io.Writer, r gatebench.Report) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(name string, s gatebench.Score) {
		if s.Gate.Total == 0 {
			fmt.Fprintf(table, "%s\t-\t\tnone on this data\t\t\n", name)
			return
		}
		fmt.Fprintf(table, "%s\t%6.2f%%\t%.2f–%.2f\t%d/%d\t%5.1f%%\t%5.1f%%\n",
			name, 100*s.Gate.Rate, 100*s.Gate.Low, 100*s.Gate.High, s.Gate.Hits, s.Gate.Total, 100*s.RejectAll.Rate, 100*s.DigitsOccur.Rate)
	}
	fmt.Fprintf(table, "Seed %d\t   Gate\t95%% interval\tCases\tReject all\tDigits occur\n", r.Seed)
	rows := func(lead string, scores []gatebench.Score) {
		for _, s := range scores {
			row("  "+lead+strings.ReplaceAll(s.Name, "_", " "), s)
		}
	}
	row("Spoiled answers caught", r.SpoiledCaught)
	row("  where the honest twin passed", r.CaughtApart)
	rows("form: ", r.CaughtByForm)
	rows("", r.ByDefect)
	row("Honest answers passed", r.HonestPassed)
	rows("form: ", r.PassedByForm)
	rows("", r.ByStyle)
	row("Blind guesses passed", r.GuessesPassed)
	if r.Dropped > 0 {
		fmt.Fprintf(table, "\n%d generated statements were refused or failed, and are not counted.\n", r.Dropped)
	}
	fmt.Fprintf(table, "\n%s\n", strings.Join(r.Notes, "\n"))
	return table.Flush()
}
