package syntax

import (
	"cmp"
	"slices"
	"strings"
)

// DuckDB's PIVOT is short for a GROUP BY with one filtered aggregate for each value.
// The parser writes that out, and the statement is checked and run in the long form.

// An Expansion replaces a span of the text with one that means the same.
type Expansion struct {
	Span
	Text string
}

// A pivot holds the parts of a PIVOT as SQL text.
type pivot struct {
	source, column string
	values         []labelled
	aggregates     []labelled
	groups         []string // nil for all the columns that are not read
	read           []string
}

type labelled struct{ text, label string }

// pivotQuery reads PIVOT t ON c IN (...) USING sum(x) GROUP BY g.
func (p *Parser) pivotQuery() *Select {
	start := p.advance().Start
	p.enter()
	v := pivot{source: p.textOf(func() { p.fromItem() })}
	p.leave()
	p.expect("on")
	p.pivotValues(&v)
	if v.aggregates = []labelled{{text: "count(*)"}}; p.accept("using") {
		p.pivotAggregates(&v)
	}
	p.pivotGroups(&v)
	p.expand(start, "", v, "")
	return &Select{}
}

// pivotClause reads PIVOT (sum(x) FOR c IN (...) GROUP BY g), after the table that begins at start.
func (p *Parser) pivotClause(start int, from *From) {
	v := pivot{source: p.src[start:p.end()]}
	p.advance()
	p.expect("(")
	p.pivotAggregates(&v)
	p.expect("for")
	p.pivotValues(&v)
	p.pivotGroups(&v)
	p.expect(")")
	p.expand(start, "(", v, ")")
	p.alias(&from.Alias)
}

func (p *Parser) textOf(read func()) string {
	start := p.tok.Start
	read()
	return p.src[start:p.end()]
}

// pivotExpr reads an expression that the long form repeats, and notes its columns.
func (p *Parser) pivotExpr(v *pivot) (e *Expr, text string) {
	text = p.textOf(func() { e = p.exprAbove(equalLevel) })
	Walk(e, func(e *Expr) bool {
		if e.Kind == Param || e.Query != nil {
			fail(Unsupported, e.Pos, "a parameter or a subquery is not supported in this part of PIVOT")
		}
		if e.Kind == Column {
			v.read = append(v.read, quoted(`"`, e.Path[len(e.Path)-1].Key))
		}
		return true
	})
	return e, text
}

func (p *Parser) pivotValues(v *pivot) {
	column, text := p.pivotExpr(v)
	if v.column = text; column.Kind != Column {
		v.column = "(" + text + ")"
	}
	if !p.acceptAll("in", "(") || p.startsQuery(p.next) {
		fail(Unsupported, column.Pos, "PIVOT needs one column with its values listed, as in ON year IN (2025, 2026)")
	}
	for more := true; more; more = p.comma() {
		var value string
		switch t := p.tok; t.Kind {
		case StringToken:
			value = p.advance().Value
		case NumberToken:
			value = p.src[t.Start:p.advance().End]
		default:
			value = p.name().Text
		}
		v.values = append(v.values, labelled{quoted("'", value), p.label(value)})
	}
	p.expect(")")
}

func (p *Parser) pivotAggregates(v *pivot) {
	v.aggregates = nil
	for more := true; more; more = p.comma() {
		e, text := p.pivotExpr(v)
		if e.Kind != Call || e.Clauses != nil && (e.Clauses.Filter != nil || e.Clauses.Over.End > 0) {
			fail(Unsupported, e.Pos, "PIVOT takes only plain aggregates, such as sum(amount)")
		}
		v.aggregates = append(v.aggregates, labelled{text, p.label("")})
	}
}

func (p *Parser) label(otherwise string) string {
	var alias Name
	if p.alias(&alias); alias.Present() {
		return alias.Text
	}
	return otherwise
}

func (p *Parser) pivotGroups(v *pivot) {
	for more := p.acceptAll("group", "by"); more; more = p.comma() {
		v.groups = append(v.groups, p.textOf(func() { p.name() }))
	}
}

// expand records the long form of the first PIVOT to end, which holds no other.
func (p *Parser) expand(start int, before string, v pivot, after string) {
	if p.expansion != nil {
		return
	}
	list := slices.Clone(v.groups)
	if slices.Sort(v.read); v.groups == nil {
		list = []string{"* EXCLUDE (" + strings.Join(slices.Compact(v.read), ", ") + ")"}
	}
	size := 0
	for _, value := range v.values {
		for _, aggregate := range v.aggregates {
			name := value.label
			if aggregate.label != "" || len(v.aggregates) > 1 {
				name += "_" + cmp.Or(aggregate.label, aggregate.text)
			}
			entry := aggregate.text + " FILTER (WHERE " + v.column + " = " + value.text + ") AS " + quoted(`"`, name)
			if list, size = append(list, entry), size+len(entry); size > MaxBytes {
				fail(TooLarge, start, "the PIVOT has too many columns")
			}
		}
	}
	p.expansion = &Expansion{Span{start, p.end()}, before + "SELECT " + strings.Join(list, ", ") + " FROM " + v.source + " GROUP BY ALL" + after + " "}
}

func quoted(quote, text string) string {
	return quote + strings.ReplaceAll(text, quote, quote+quote) + quote
}
