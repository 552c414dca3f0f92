package cli

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"

	"github.com/readbackgo/readback-go/cmd/readback/internal/source"
	"github.com/readbackgo/readback-go/redact"
	"github.com/readbackgo/readback-go/sqlguard"
)

func init() {
	register(command{
		name:    "guard",
		args:    "[SQL]",
		summary: "Say whether a statement may run, where its columns come from, and if it is sound",
		example: `readback guard --dialect postgres "SELECT region, sum(amount) FROM deals GROUP BY 1"`,
		setup:   setupGuard,
	})
}

type guardCommand struct {
	dialect                string
	allow, deny, functions repeated
	json                   bool

	engine sqlguard.Engine // nil without data
	schema []sqlguard.Table
	guards map[string]*sqlguard.Guard
}

func setupGuard(flags *flag.FlagSet) action {
	g := &guardCommand{guards: map[string]*sqlguard.Guard{}}
	flags.StringVar(&g.dialect, "dialect", "", "`name` of the dialect: sqlite (the default), postgres, mysql, duckdb or trino")
	flags.Var(&g.allow, "allow-table", "allow only this `table`; may be repeated")
	flags.Var(&g.deny, "deny-column", "refuse this `table.column`; may be repeated")
	flags.Var(&g.functions, "allow-function", "allow this `function` too; may be repeated")
	flags.BoolVar(&g.json, "json", false, "print the verdict as JSON")
	statement, data := declareText(flags, "statement", `{"id", "dialect", "sql"}`), source.DeclareData(flags)
	return func(ctx context.Context, std Streams, args []string) error {
		sql, err := statement.read(ctx, std.In, args)
		if err == nil && data.Given() {
			var w *source.Warehouse
			if w, err = data.Open(ctx, std.Err); err != nil {
				return err
			}
			defer w.Close()
			err = g.use(ctx, w.Engine)
		}
		if err == nil {
			_, err = g.guard("") // wrong flags are no fault of a line
		}
		switch {
		case err != nil:
			return err
		case statement.jsonl:
			return serveLines(ctx, std, func(line guardLine) (guardReply, error) { return g.checkLine(ctx, line) })
		}
		return g.checkOne(ctx, std, sql)
	}
}

func (g *guardCommand) use(ctx context.Context, engine sqlguard.Engine) (err error) {
	g.engine, g.dialect = engine, cmp.Or(g.dialect, string(engine.Dialect()))
	g.schema, err = engine.Tables(ctx)
	return err
}

type guardLine struct {
	Dialect string  `json:"dialect"`
	SQL     *string `json:"sql"`
}

type guardReply struct {
	Allowed  bool             `json:"allowed"`
	Code     string           `json:"code"`
	Message  string           `json:"message"`
	Class    string           `json:"class,omitempty"`
	Offset   *int             `json:"offset,omitempty"`
	Remedy   string           `json:"remedy,omitempty"`
	Tables   []string         `json:"tables,omitempty"`
	Columns  []guardColumn    `json:"columns,omitempty"`
	Warnings []string         `json:"warnings,omitempty"`
	Faults   []sqlguard.Fault `json:"faults,omitempty"`
	Checks   []string         `json:"checks,omitempty"`
}

type guardColumn struct {
	Name      string   `json:"name"`
	Origin    string   `json:"origin"`
	Sources   []string `json:"sources,omitempty"`
	Aggregate string   `json:"aggregate,omitempty"`
	Constants []string `json:"constants,omitempty"`
}

func (g *guardCommand) checkLine(ctx context.Context, line guardLine) (guardReply, error) {
	if line.SQL == nil {
		return guardReply{}, errors.New(`the line has no "sql"`)
	}
	guard, err := g.guard(line.Dialect)
	if err != nil {
		return guardReply{}, err
	}
	q, err := guard.Check(*line.SQL)
	if r, ok := errors.AsType[*sqlguard.Refusal](err); ok {
		class, _, _ := strings.Cut(r.Unwrap().Error(), " ")
		return guardReply{Code: string(r.Code), Message: r.Message, Class: class, Offset: &r.Offset, Remedy: r.Remedy}, nil
	}
	reply := guardReply{Allowed: err == nil, Tables: q.Tables(), Warnings: q.Warnings()}
	for _, o := range q.Outputs() {
		reply.Columns = append(reply.Columns, guardColumnOf(o))
	}
	if err == nil && g.engine != nil {
		err = g.audit(ctx, q, &reply)
	}
	return reply, err
}

// audit runs the statement, since only a pattern that changes its result is a fault.
func (g *guardCommand) audit(ctx context.Context, q sqlguard.Query, reply *guardReply) error {
	engine := g.engine
	result, err := engine.Run(ctx, q)
	if errors.Is(err, sqlguard.ErrUnavailable) {
		return err
	}
	if err != nil { // as for a statement with parameters
		engine, result.Columns = nil, make([]sqlguard.Column, len(reply.Columns))
		reply.Warnings = append(reply.Warnings, "It did not run, so it was not checked against the data: "+err.Error())
	}
	found := q.Audit(ctx, engine, result)
	reply.Faults, reply.Checks = found.Faults, found.Checks
	// These may quote a value from the data.
	marks := redact.Default().Session()
	for i, fault := range reply.Faults {
		reply.Faults[i].Message, reply.Faults[i].Remedy = marks.String(fault.Message), marks.String(fault.Remedy)
	}
	for _, texts := range [][]string{reply.Checks, reply.Warnings} {
		for i, text := range texts {
			texts[i] = marks.String(text)
		}
	}
	return nil
}

func (g *guardCommand) guard(dialect string) (guard *sqlguard.Guard, err error) {
	dialect = cmp.Or(dialect, g.dialect, string(sqlguard.SQLite))
	if guard = g.guards[dialect]; guard == nil {
		guard, err = sqlguard.New(sqlguard.Config{
			Dialect: sqlguard.Dialect(dialect), Schema: g.schema, AllowTables: g.allow, DenyColumns: g.deny, Functions: g.functions,
		})
	}
	if err == nil {
		g.guards[dialect] = guard
	}
	return guard, err
}

func guardColumnOf(o sqlguard.Output) guardColumn {
	column := guardColumn{Name: o.Name, Origin: o.Origin.String(), Aggregate: o.Aggregate}
	for _, s := range o.Sources {
		column.Sources = append(column.Sources, strings.TrimLeft(s.Schema+"."+s.Table+"."+cmp.Or(s.Column, "*"), "."))
	}
	for _, c := range o.Constants {
		column.Constants = append(column.Constants, c.String())
	}
	return column
}

func (g *guardCommand) checkOne(ctx context.Context, std Streams, sql string) error {
	reply, err := g.checkLine(ctx, guardLine{SQL: &sql})
	switch {
	case err != nil:
	case g.json:
		err = writeJSON(std.Out, reply)
	default:
		_, err = io.WriteString(std.Out, reply.forPerson(sql))
	}
	if err == nil && (!reply.Allowed || len(reply.Faults) > 0) {
		return errRejected
	}
	return err
}

func (r guardReply) forPerson(sql string) string {
	if !r.Allowed {
		before := sql[:min(*r.Offset, len(sql))]
		line, column := 1+strings.Count(before, "\n"), 1+len([]rune(before[strings.LastIndexByte(before, '\n')+1:]))
		return fmt.Sprintf("refused (%s, %s) at line %d, column %d: %s\n%s\n", r.Class, r.Code, line, column, printable(r.Message), printable(r.Remedy))
	}
	lines := []string{"allowed"}
	if len(r.Tables) > 0 {
		lines = append(lines, "tables: "+strings.Join(r.Tables, ", "))
	}
	for _, c := range r.Columns {
		line := "  " + c.Name + ": " + strings.ReplaceAll(c.Origin, "_", " ")
		if len(c.Sources) > 0 {
			line += ", " + strings.TrimPrefix(c.Aggregate+" of ", " of ") + strings.Join(c.Sources, " and ")
		}
		if len(c.Constants) > 0 {
			line += ", assuming " + strings.Join(c.Constants, " and ")
		}
		lines = append(lines, line)
	}
	for _, f := range r.Faults {
		lines = append(lines, fmt.Sprintf("unsound (%s): %s. %s", f.Code, f.Message, f.Remedy))
	}
	lines = append(lines, r.Checks...)
	for _, warning := range r.Warnings {
		lines = append(lines, "warning: "+warning)
	}
	return printable(strings.Join(lines, "\n")) + "\n"
}
