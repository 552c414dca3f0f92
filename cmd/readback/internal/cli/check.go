package cli

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/cmd/readback/internal/source"
	"github.com/readbackgo/readback-go/internal/terminal"
	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/units"
)

func init() {
	register(command{
		name:    "check",
		args:    "[ANSWER]",
		summary: "Check each number in an answer against the data",
		example: `readback check --data sales.db --unit amount=usd \
    --sql "SELECT region, sum(amount) AS won FROM deals GROUP BY region" \
    'West closed $1.2M.'`,
		setup: func(flags *flag.FlagSet) action { return declareCheck(flags).run },
	})
}

type checkCommand struct {
	source *source.Flags
	// given is what the flags say. With --jsonl it stands in for what a line leaves out.
	given         checkInput
	calendar      readback.Calendar
	text          *textInput
	evidenceFiles repeated
	json          bool
}

func declareCheck(flags *flag.FlagSet) *checkCommand {
	c := &checkCommand{source: source.Declare(flags), given: checkInput{Units: map[string]string{}}}
	flags.Var((*repeated)(&c.given.SQL), "sql", "`statement` whose rows are evidence, as r1, r2 and so on; may be repeated")
	flags.Var(&c.evidenceFiles, "evidence", "JSON `file` with a list of records, or with tables: {\"columns\": [], \"rows\": []}; may be repeated")
	flags.StringVar(&c.given.Question, "question", "", "`text` of the question that was asked")
	c.text = declareText(flags, "answer", `{"id", "answer"}`)
	flags.Func("unit", "a source column's unit, as `column=unit`: amount=usd_cents; may be repeated", func(s string) error {
		column, unit, err := splitPair(s, strings.LastIndex(s, "="), "column=unit")
		c.given.Units[column] = unit
		return err
	})
	flags.Func("claim", "where a number comes from, as `text=formula`: '$2M=r1[0].won'; may be repeated", func(s string) error {
		text, from, err := splitPair(s, strings.Index(s, "="), "text=formula")
		c.given.Claims = append(c.given.Claims, readback.Claim{Text: text, From: from})
		return err
	})
	flags.StringVar((*string)(&c.given.Format), "format", "", "`name` of the answer's format: markdown (the default) or json")
	flags.Var((*repeated)(&c.given.Skip), "skip", "JSON `pointer` to a value that is no figure, such as /confidence; may be repeated")
	flags.StringVar(&c.given.Locale, "locale", "", localeUsage)
	declareCalendar(flags, &c.calendar)
	flags.StringVar(&c.given.Viewer, "viewer", "", viewerUsage)
	flags.BoolVar(&c.given.Strict, "strict", false, strictUsage)
	flags.BoolVar(&c.json, "json", false, "print the report as JSON")
	return c
}

func splitPair(s string, at int, form string) (key, value string, err error) {
	if at <= 0 || at == len(s)-1 {
		return "", "", errors.New("want " + form)
	}
	return strings.TrimSpace(s[:at]), strings.TrimSpace(s[at+1:]), nil
}

func (c *checkCommand) run(ctx context.Context, std Streams, args []string) error {
	if err := c.readInput(ctx, std, args); err != nil {
		return err
	}
	checker, err := openChecker(ctx, c.source, c.calendar, std.Err)
	if err != nil {
		return err
	}
	defer checker.warehouse.Close()
	if err := c.checkUnitNames(ctx, checker); err != nil {
		return err
	}
	if c.text.jsonl {
		return serveLines(ctx, std, func(line checkInput) (readback.Report, error) {
			return checker.check(ctx, line.orElse(c.given))
		})
	}
	report, err := checker.check(ctx, c.given)
	if err != nil {
		return err
	}
	if c.json {
		err = writeJSON(std.Out, report)
	} else {
		_, err = io.WriteString(std.Out, reportView{terminal.PainterFor(std.Out), *c.given.Answer, report}.String())
	}
	if err == nil && !report.Passed() {
		return errRejected
	}
	return err
}

// orElse fills what a line leaves out from the flags.
func (in checkInput) orElse(flags checkInput) checkInput {
	in.Question, in.Locale = cmp.Or(in.Question, flags.Question), cmp.Or(in.Locale, flags.Locale)
	in.Viewer, in.Strict = cmp.Or(in.Viewer, flags.Viewer), in.Strict || flags.Strict
	if in.Format = cmp.Or(in.Format, flags.Format); in.Skip == nil && in.Format == flags.Format {
		in.Skip = flags.Skip
	}
	if in.SQL == nil {
		in.SQL = flags.SQL
	}
	if in.Evidence == nil {
		in.Evidence = flags.Evidence
	}
	if in.Claims == nil {
		in.Claims = flags.Claims
	}
	merged := maps.Clone(flags.Units)
	maps.Copy(merged, in.Units)
	in.Units = merged
	return in
}

func (c *checkCommand) readInput(ctx context.Context, std Streams, args []string) error {
	for _, name := range c.evidenceFiles {
		tables, err := readEvidence(name)
		if err != nil {
			return fmt.Errorf("--evidence %s: %w", name, err)
		}
		c.given.Evidence = append(c.given.Evidence, tables...)
	}
	if !c.text.jsonl && c.source.Given() && len(c.given.SQL)+len(c.given.Evidence) == 0 {
		return errors.New("add --sql: an answer is checked against the rows that a statement returns")
	}
	answer, err := c.text.read(ctx, std.In, args)
	if err == nil && !c.text.jsonl && strings.TrimSpace(answer) == "" {
		err = errors.New("the answer is empty")
	}
	c.given.Answer = &answer
	return err
}

// checkUnitNames refuses a misspelt --unit, which would leave its column's figures unchecked for units.
func (c *checkCommand) checkUnitNames(ctx context.Context, checker *checker) error {
	if c.text.jsonl || len(c.given.Units) == 0 { // a line may bring the column
		return nil
	}
	unused := slices.Sorted(maps.Keys(c.given.Units))
	use := func(column string) {
		unused = slices.DeleteFunc(unused, func(name string) bool { return units.Normalize(name) == units.Normalize(column) })
	}
	turn, err := checker.gather(ctx, checkInput{Evidence: c.given.Evidence, Viewer: c.given.Viewer})
	if err != nil {
		return err
	}
	for _, result := range turn.Results() {
		for _, column := range result.Columns {
			use(column.Name)
		}
	}
	if engine := checker.warehouse.Engine; engine != nil {
		tables, err := engine.Tables(ctx)
		if err != nil {
			return err
		}
		for _, table := range tables {
			for _, column := range table.Columns {
				use(column.Name)
			}
		}
	}
	if len(unused) > 0 {
		return fmt.Errorf("--unit: no table has a column %q; name the source column, not an alias", unused[0])
	}
	return nil
}
