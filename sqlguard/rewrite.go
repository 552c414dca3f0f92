package sqlguard

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
	"github.com/readbackgo/readback-go/units"
)

// An edit replaces a span of the statement.
type edit struct {
	syntax.Span
	before  string
	mention *mention // its conditions go between before and after
	after   string

	isParameter bool
	slot        int
}

// numberParameters works out which argument each parameter takes, as the engine will.
func (c *checker) numberParameters(params []syntax.Token) {
	const most = 65535
	var named map[string]int
	count := 0
	for _, p := range params {
		text, slot := c.sql[p.Start:p.End], count
		if n, err := strconv.ParseUint(text[1:], 10, 64); !errors.Is(err, strconv.ErrSyntax) && (text[0] == '?' || c.dialect != syntax.SQLite) {
			if n < 1 || n > most {
				refuse(CodeArguments, p.Start, "a parameter's number is out of range", "Number parameters from 1.")
			}
			slot = int(n) - 1
		} else if earlier, ok := named[c.parameterKey(text)]; ok {
			slot = earlier
		} else if text != "?" {
			if named == nil {
				named = map[string]int{}
			}
			named[c.parameterKey(text)] = slot
		}
		c.slots, count = append(c.slots, slot), max(count, slot+1)
	}
	if slices.ContainsFunc(c.args, func(arg units.Cell) bool { return arg.Kind() == units.Opaque }) {
		refuse(CodeArguments, 0, "an argument is not a value that can be bound", "Pass a number, a text, a time, a truth value or NULL.")
	}
	if len(c.args) != count && (len(c.args) > 0 || c.hasScopes()) {
		refuse(CodeArguments, 0, fmt.Sprintf("the statement has %d parameters and %d arguments", count, len(c.args)),
			"Pass one argument for each parameter, or write the values into the statement.")
	}
}

func (c *checker) parameterKey(text string) string {
	if c.dialect == syntax.DuckDB {
		return syntax.LowerASCII(text)
	}
	return text
}

// rewrite returns the statement as it runs, and its arguments.
func (c *checker) rewrite(statement syntax.Statement) (string, []units.Cell) {
	if len(c.edits) == 0 {
		return c.sql[statement.Start:statement.End], slices.Clone(c.args)
	}
	for i, p := range statement.Params {
		c.edits = append(c.edits, edit{Span: p.Span, isParameter: true, slot: c.slots[i]})
	}
	slices.SortFunc(c.edits, byStart)

	w := rewriter{checker: c, mark: parameterMarks[c.dialect]}
	if w.mark != "" {
		w.bound = slices.Clone(c.args)
	}
	w.edited(statement.Span, c.edits)
	return w.String(), w.bound
}

// parameterMarks start a numbered parameter. The other dialects have only ?.
var parameterMarks = map[syntax.Dialect]string{syntax.SQLite: "?", syntax.Postgres: "$", syntax.DuckDB: "$"}

// barriers end a scoped subquery, so that the engine neither merges it into the
// statement nor pushes the statement's conditions into it.
var barriers = map[syntax.Dialect]string{
	syntax.SQLite:   " LIMIT -1 OFFSET 0",
	syntax.Postgres: " OFFSET 0",
	syntax.MySQL:    " LIMIT 9223372036854775807",
	syntax.DuckDB:   " LIMIT 4611686018427387903",
	syntax.Trino:    " LIMIT 9223372036854775807",
}

type rewriter struct {
	strings.Builder
	*checker
	mark  string
	bound []units.Cell
}

// edited writes a span of the statement, with the edits that lie in it, in order.
func (w *rewriter) edited(span syntax.Span, edits []edit) {
	at := span.Start
	for _, e := range edits {
		w.WriteString(w.sql[at:e.Start])
		w.WriteString(e.before)
		switch {
		case e.isParameter && w.mark != "":
			w.numbered(e.slot)
		case e.isParameter:
			w.bind(w.args[e.slot])
		case e.mention != nil:
			w.conditions(e.mention)
		}
		w.WriteString(e.after)
		at = e.End
	}
	w.WriteString(w.sql[at:span.End])
}

func (w *rewriter) numbered(slot int) {
	if text := w.String(); w.mark == "$" && !strings.ContainsAny(text[len(text)-1:], " (") {
		w.WriteByte(' ') // a name could run on into the $
	}
	w.WriteString(w.mark + strconv.Itoa(slot+1))
}

func (w *rewriter) bind(value units.Cell) {
	if w.bound = append(w.bound, value); w.mark == "" {
		w.WriteByte('?')
	} else {
		w.numbered(len(w.bound) - 1)
	}
}

// conditions writes what follows the WHERE of a scoped subquery.
func (w *rewriter) conditions(m *mention) {
	start := w.Len()
	w.WriteByte('(')
	for i, field := range m.scope.fields {
		w.WriteString(m.scope.pieces[i])
		w.bind(units.TextCell(w.viewer.field(field)))
	}
	w.WriteString(m.scope.pieces[len(m.scope.fields)] + ")")
	w.scopeTexts = append(w.scopeTexts, syntax.Span{Start: start, End: w.Len()})
	for _, e := range m.copies {
		w.WriteString(" AND ")
		w.copyCondition(e, m.name)
	}
	if m.barrier {
		w.WriteString(barriers[w.dialect])
	}
}

// copyCondition repeats comparisons of one table's columns, which it qualifies by that table's own name.
func (w *rewriter) copyCondition(e *syntax.Expr, table string) {
	if e.Kind == syntax.Logic {
		w.WriteByte('(')
		for i, arg := range e.Args {
			if i > 0 {
				w.WriteString(" " + strings.ToUpper(e.Text) + " ")
			}
			w.copyCondition(arg, table)
		}
		w.WriteByte(')')
		return
	}
	var edits []edit
	syntax.Walk(e, func(e *syntax.Expr) bool {
		if e.Kind == syntax.Param {
			edits = append(edits, edit{Span: w.params[e.Index].Span, isParameter: true, slot: w.slots[e.Index]})
		} else if last := len(e.Path) - 1; e.Kind == syntax.Column && last > 0 {
			qualifier := edit{Span: syntax.Span{Start: e.Path[0].Start, End: e.Path[last].Start}, before: table + "."}
			if e.Path[0].Quote != 0 {
				qualifier.before = " " + qualifier.before // a keyword may touch the quote
			}
			edits = append(edits, qualifier)
		}
		return true
	})
	slices.SortFunc(edits, byStart)
	w.edited(e.Extent, edits)
}

func byStart(a, b edit) int { return a.Start - b.Start }
