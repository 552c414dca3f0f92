package audit

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
	"github.com/readbackgo/readback-go/units"
)

// An edit replaces a span of the statement, or inserts at an empty one.
type edit struct {
	syntax.Span
	text   string
	copies *syntax.Expr // in place of text
}

// A probe is a query under construction. It copies the statement's text, with
// edits: make those that change a clause before copying the clause.
type probe struct {
	*frame
	edits   []edit
	names   int
	written int
	broken  bool // some part could not be written
}

// parameterMark stands on either side of a parameter's index until the text is whole. No statement holds one.
const parameterMark = "\x00"

func (f *frame) newProbe() *probe {
	p := &probe{frame: f, edits: slices.Clone(f.aliases)}
	for i, param := range f.Params {
		p.replace(param.Span, parameterMark+strconv.Itoa(i)+parameterMark)
	}
	return p
}

func (p *probe) replace(span syntax.Span, text string) {
	p.edits = append(p.edits, edit{Span: span, text: text})
}

func (p *probe) copy(span syntax.Span) string {
	// Aliases that refer to each other can double the text at each step.
	if p.written += span.End - span.Start; span.End == 0 || p.written > syntax.MaxBytes {
		p.broken = true
		return ""
	}
	within := filter(p.edits, func(e edit) bool { return e.Start >= span.Start && e.End <= span.End && e.Start < span.End })
	slices.SortStableFunc(within, func(a, b edit) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	var out strings.Builder
	at := span.Start
	for _, e := range within {
		if e.Start < at {
			continue
		}
		if e.copies != nil {
			e.text = p.text(e.copies)
		}
		out.WriteString(p.SQL[at:e.Start] + e.text + " ")
		at = e.End
	}
	return out.String() + p.SQL[at:span.End]
}

func (p *probe) text(e *syntax.Expr) string { return "(" + p.copy(e.Span) + ")" }

// textWith is text, with edits that hold for this copy alone.
func (p *probe) textWith(e *syntax.Expr, edits ...edit) string {
	kept := p.edits
	defer func() { p.edits = kept }()
	p.edits = slices.Concat(edits, kept)
	return p.text(e)
}

func (p *probe) term(t term) string {
	if t.expr == nil {
		return p.column(t.column)
	}
	return p.text(t.expr)
}

func (p *probe) terms(list []term) (texts []string) {
	for _, t := range list {
		texts = append(texts, p.term(t))
	}
	return texts
}

func (p *probe) column(c *column) string {
	if c == nil {
		p.broken = true
		return ""
	}
	return p.qualify(c.item, p.quote(c.name))
}

func (p *probe) columns(list []*column) (texts []string) {
	for _, c := range list {
		texts = append(texts, p.column(c))
	}
	return texts
}

func (p *probe) qualify(it *item, name string) string {
	if !it.name.Present() {
		return name
	}
	return p.SQL[it.name.Start:it.name.End] + "." + name
}

func (p *probe) quote(name string) string {
	mark := `"`
	if p.Dialect.In(syntax.MySQL | syntax.SQLite) {
		mark = "`"
	}
	return mark + strings.ReplaceAll(name, mark, mark+mark) + mark
}

func (p *probe) newName() string {
	p.names++
	return Marker + strconv.Itoa(p.names)
}

// addColumn appends an expression to a frame's select list, and returns its name.
func (p *probe) addColumn(f *frame, expr string) string {
	name := p.newName()
	if f == nil || len(f.Items) == 0 {
		p.broken = true
		return name
	}
	last := f.Items[len(f.Items)-1]
	end := max(last.End, last.Alias.End)
	p.replace(syntax.Span{Start: end, End: end}, ", "+expr+" AS "+name)
	return name
}

// expose makes an expression of a derived table's SELECT one of its columns.
func (p *probe) expose(it *item, expr string) string {
	name := p.addColumn(it.innerFrame(), expr)
	if c := it.frame.cteNamed(it.from.Table); c != nil && c.Columns != nil {
		end := c.Columns[len(c.Columns)-1].End
		p.replace(syntax.Span{Start: end, End: end}, ", "+name)
	}
	return p.qualify(it, name)
}

// rows writes FROM and WHERE, with further conditions.
func (p *probe) rows(conditions ...string) string { return p.rowsOf(p.frame, conditions...) }

func (p *probe) rowsOf(f *frame, conditions ...string) string {
	if f.Where != nil {
		conditions = append(conditions, p.text(f.Where))
	}
	from := ""
	if f.From != nil {
		from = " FROM " + p.copy(f.FromList)
	}
	return from + clauseOf(" WHERE ", conditions, " AND ")
}

func clauseOf(keyword string, list []string, separator string) string {
	if len(list) == 0 {
		return ""
	}
	return keyword + strings.Join(list, separator)
}

func groupedBy(lists ...[]string) string {
	return clauseOf(" GROUP BY ", slices.Concat(lists...), ", ")
}

func oneIf(condition string) string { return "CASE WHEN " + condition + " THEN 1 ELSE 0 END" }

// differ compares two numbers that may be floats, allowing for noise in the last digits.
func differ(a, b string) string { return "abs((" + a + ") - (" + b + ")) > 1e-12 * abs(" + b + ")" }

// exists reports whether a query over the frame's tables has a row. For a
// correlated subquery, that is for any row of the queries around it.
func (p *probe) exists(query string) (bool, error) {
	for f := p.frame; f.correlated && f.outer != nil; f = f.outer.frame {
		f.outer.omitConjunct(p)
		query = "SELECT 1" + p.rowsOf(f.outer.frame, "EXISTS ("+query+")")
	}
	rows, err := p.run("SELECT 1 AS " + Marker + "found FROM (" + query + ") AS " + Marker + "rows LIMIT 1")
	return len(rows) > 0, err
}

type answer struct {
	rows [][]units.Cell
	err  error
}

func (p *probe) run(query string) ([][]units.Cell, error) {
	var ctes []string
	for _, c := range p.ctes {
		ctes = append(ctes, p.copy(c.Span))
	}
	with := "WITH "
	if p.recursive {
		with += "RECURSIVE "
	}
	query = strings.TrimSpace(clauseOf(with, ctes, ", ") + " " + query)
	if p.Probe == nil || len(p.Args) < len(p.Params) {
		return nil, ErrNoProbe
	}
	if p.broken {
		return nil, errUnwritable
	}
	p.asked++
	found, known := p.answers[query]
	if !known {
		found.rows, found.err = p.Probe(p.bind(query))
		p.answers[query] = found
	}
	return found.rows, found.err
}

// bind numbers the parameters that a probe has kept.
func (p *probe) bind(query string) (string, []units.Cell) {
	pieces := strings.Split(query, parameterMark)
	var args []units.Cell
	// PostgreSQL matches an expression to its GROUP BY only if they have the same parameter.
	numbered := map[string]string{}
	for i := 1; i < len(pieces); i += 2 {
		index, _ := strconv.Atoi(pieces[i])
		if !p.Dialect.In(syntax.PostgresLike) {
			pieces[i], args = "?", append(args, p.Args[index])
			continue
		}
		key := p.SQL[p.Params[index].Start:p.Params[index].End]
		if key == "?" {
			key = pieces[i]
		}
		if numbered[key] == "" {
			args = append(args, p.Args[index])
			numbered[key] = " $" + strconv.Itoa(len(args))
		}
		pieces[i] = numbered[key]
	}
	return strings.Join(pieces, ""), args
}

// omitConjunct leaves out the condition that the site is part of, which may hide the rows sought.
func (s site) omitConjunct(p *probe) {
	if s.conjunct != nil {
		p.replace(s.conjunct.Span, " 1 = 1")
	}
}

// anyRow reports whether a condition ever holds where the site's expression is worked out.
// In the select list, only the rows that HAVING and LIMIT keep count.
func (s site) anyRow(condition func(*probe) string) (bool, error) {
	p := s.newProbe()
	test := condition(p)
	if s.aggregate != nil && !isWindow(s.aggregate) {
		test = "max(" + oneIf(test) + ") = 1"
	}
	switch s.clause {
	case inList:
		name := p.addColumn(s.frame, oneIf(test))
		return p.exists("SELECT 1 AS " + p.newName() + " FROM (" + p.copy(s.whole) + ") AS " + Marker + "result WHERE " + name + " = 1")
	case inGroup:
		return p.exists("SELECT count(*) AS " + p.newName() + p.rows() + groupedBy(p.terms(s.groups)) + " HAVING " + test)
	}
	s.omitConjunct(p)
	return p.exists("SELECT 1 AS " + p.newName() + p.rows(test))
}

// anyGroup is anyRow for a condition on aggregates, from within an aggregate.
func (s site) anyGroup(condition func(*probe) string) (bool, error) {
	s.aggregate = nil
	return s.anyRow(condition)
}

// source returns an expression as it was written.
func (a *auditor) source(e *syntax.Expr) string { return a.SQL[e.Start:e.End] }

// spelling is equal for expressions that differ only in case, spaces and parentheses.
func (a *auditor) spelling(e *syntax.Expr) string {
	if e == nil {
		return ""
	}
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("() \t\r\n", r) {
			return -1
		}
		return r
	}, strings.ToLower(a.source(e)))
}

// shown is an expression for a message. A long one is not cut short, since
// half an identifier would escape redaction.
func (a *auditor) shown(e *syntax.Expr) string {
	const longest = 90
	switch text := strings.Join(strings.Fields(a.source(e)), " "); {
	case len(text) <= longest:
		return text
	case e.Kind == syntax.Call:
		return functionName(e) + "(…)"
	}
	return "an expression"
}
