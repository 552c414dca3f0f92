package audit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
	"github.com/readbackgo/readback-go/units"
)

const (
	maxSought  = 300 // values that one column is compared with
	maxSampled = 400 // values of its column
)

// doubtSpelling suspects a filter whose value the column does not have, though it has one like it.
// A value that is simply absent gives a true zero.
func (s site) doubtSpelling(subject *syntax.Expr, values []*syntax.Expr, op string) []*doubt {
	stored, ok := storedTerm(term{value: s.values[subject], expr: subject})
	if !ok || !slices.Contains([]string{"=", "in", "like", "ilike"}, op) {
		return nil
	}
	if op == "in" {
		op = "="
	}
	// SQLite finds no number equal to the text that a function gives: strftime('%Y', d) = 2024.
	numbersDiffer := s.Dialect == syntax.SQLite && stored.typ == text && stored.column == nil
	values = filter(values, func(e *syntax.Expr) bool {
		cell := s.constant(e)
		return cell.Kind() == units.Text && words.Fold(cell.String()) != "" || cell.Kind() == units.Number && numbersDiffer
	})
	if len(values) == 0 || stored.typ != text && !s.Dialect.In(lenient) {
		return nil
	}
	d := newDoubt(MisspeltValue, "", "Filter on the value as the data has it, or compare both in lower case.")
	d.empties, d.routine = len(values) == 1, true
	d.refuted = func() bool { return all(values, func(e *syntax.Expr) bool { return s.shows(stored.column, e) }) }
	key := filterKey{stored.reads[0], s.spelling(stored.expr), op}
	s.sought[key] = append(s.sought[key], values...)
	d.harmed = func() (bool, error) {
		f := filterOn{s.auditor, stored, op}
		absent, err := f.absent(s.sought[key][:min(len(s.sought[key]), maxSought)])
		for _, e := range filter(absent, func(e *syntax.Expr) bool { return slices.Contains(values, e) }) {
			if like, err := f.spelledOtherwise(e); like != "" || err != nil {
				d.Message = fmt.Sprintf("%s is never %s: the data has %s", s.shown(subject), s.literal(e), like)
				return err == nil, err
			}
		}
		return false, err
	}
	return []*doubt{d}
}

// A filterKey is the same for the filters that one probe can serve.
type filterKey struct {
	column      *column
	subject, op string
}

// shows reports whether the result has a stored column, and a value in it.
func (a *auditor) shows(c *column, value *syntax.Expr) bool {
	cell := a.constant(value)
	i := slices.IndexFunc(a.result.outputs, func(o term) bool {
		stored, _ := storedTerm(o)
		return stored.column == c
	})
	return c != nil && i >= 0 && !a.result.open && a.anyCell([]int{i}, cell.Equal)
}

// storedTerm follows a term through derived tables, to a function of one stored column.
func storedTerm(t term) (term, bool) {
	for t.column != nil && t.column.inner.value != nil {
		t = t.column.inner
	}
	return t, len(t.reads) == 1 && t.reads[0].item.table != nil && !t.aggregated && !t.nested
}

func (a *auditor) literal(e *syntax.Expr) string {
	cell := a.constant(e)
	if cell.Kind() == units.Number {
		return "the number " + cell.String()
	}
	return "'" + cell.String() + "'"
}

// A filterOn compares a function of a stored column with values. Its probes read only that table.
type filterOn struct {
	*auditor
	subject term
	op      string
}

func (f filterOn) newProbe() (p *probe, subject, from string) {
	p = f.tableProbe()
	return p, p.term(f.subject), p.table(f.subject.reads[0].item)
}

// absent returns the values that match no row of the table.
func (f filterOn) absent(values []*syntax.Expr) (absent []*syntax.Expr, err error) {
	p, subject, from := f.newProbe()
	const few = 4 // each of a few is sought only as far as its first row, and more in one pass
	var list []string
	for _, e := range values {
		test := subject + " " + f.op + " " + p.text(e)
		found := "max(" + oneIf(test) + ")"
		if len(values) <= few {
			found = oneIf("EXISTS (SELECT 1" + from + " WHERE " + test + ")")
		}
		list = append(list, found+" AS "+p.newName())
	}
	if len(values) <= few {
		from = ""
	}
	rows, err := p.run("SELECT " + strings.Join(list, ", ") + from)
	for i, e := range values {
		if len(rows) == 1 && i < len(rows[0]) && isEmpty(rows[0][i]) {
			absent = append(absent, e)
		}
	}
	return absent, err
}

var plainWord = regexp.MustCompile(`[a-z0-9]{3,}`)

// sample returns some of the stored values. Among many, those that share a word with sought come first.
func (f filterOn) sample(sought string) (stored []string, err error) {
	p, subject, from := f.newProbe()
	name, limit := p.newName(), fmt.Sprint(" LIMIT ", maxSampled)
	query := fmt.Sprintf("SELECT %[1]s FROM (SELECT DISTINCT %[2]s AS %[1]s%[3]s WHERE %[2]s IS NOT NULL) AS %[4]svalues", name, subject, from, Marker)
	rows, err := p.run(query + limit)
	// The word has only letters and digits, and so is safe to write out.
	if word := plainWord.FindString(strings.ToLower(sought)); len(rows) == maxSampled && word != "" && f.subject.typ == text {
		rows, err = p.run(query + " ORDER BY " + oneIf("lower("+name+") LIKE '%"+word+"%'") + " DESC" + limit)
	}
	for _, row := range rows {
		if row[0].Kind() == units.Text || row[0].Kind() == units.Time || f.subject.typ == integer {
			stored = append(stored, row[0].String())
		}
	}
	return stored, err
}

// spelledOtherwise says what the column has in place of a value, or returns "".
func (f filterOn) spelledOtherwise(e *syntax.Expr) (string, error) {
	cell := f.constant(e)
	sought := cell.String()
	if _, isDay := f.day(e); isDay && f.subject.column != nil && f.subject.column.mayHaveTimes() {
		return "", nil // see doubtLastDay
	}
	stored, err := f.sample(sought)
	if cell.Kind() == units.Number {
		if slices.ContainsFunc(stored, func(v string) bool { return isVariant(sought, v, "") }) {
			return "text, which needs quotes", nil
		}
		return "", err
	}
	// A statement that also names the stored value is only allowing for both.
	isNamed := func(v string) bool { return v != sought && slices.Contains(f.literals, v) }
	variants := filter(stored, func(v string) bool { return isVariant(sought, v, f.subject.reads[0].name) })
	switch {
	case slices.ContainsFunc(variants, isNamed):
		return "", nil
	case variants != nil:
		return examples(variants), nil
	case f.op == "=" && isOtherNotation(sought, stored) && !slices.ContainsFunc(stored, isNamed):
		return "values of another form, such as " + examples(stored), nil
	case f.op == "=" && err == nil && !slices.ContainsFunc(stored, isNamed):
		return f.elsewhere(e)
	}
	return "", err
}

// elsewhere names another column of the table that has a value, as a country's has 'Canada' and
// a city's has not. One that shares values with the subject, as origin does with destination, is none.
func (f filterOn) elsewhere(e *syntax.Expr) (string, error) {
	own := f.subject.column
	if own == nil || isPlaceholder(f.constant(e)) || strings.ContainsAny(f.constant(e).String(), "0123456789") {
		return "", nil
	}
	others := filter(own.item.columns, func(c *column) bool { return c != own && c.isReadable() && c.isPlainText() })
	if others == nil {
		return "", nil
	}
	p, subject, from := f.newProbe()
	var list []string
	for _, name := range p.columns(others) {
		list = append(list, "max("+oneIf(name+" = "+p.text(e))+") AS "+p.newName())
	}
	rows, err := p.run("SELECT " + strings.Join(list, ", ") + from)
	if len(rows) != 1 {
		return "", err
	}
	i := slices.IndexFunc(rows[0], func(c units.Cell) bool { return !isEmpty(c) })
	if i < 0 || i >= len(others) {
		return "", nil
	}
	shares, err := p.exists("SELECT 1 AS " + p.newName() + from + " WHERE " + subject + " IN (SELECT " + p.column(others[i]) + from + ")")
	if shares || err != nil {
		return "", err
	}
	return "it in " + others[i].name, nil
}

// isPlainText leaves out an enum, which an engine may refuse to compare with a value that it lacks.
func (c *column) isPlainText() bool {
	return c.typ == text && c.declared != nil && !strings.HasPrefix(strings.ToLower(c.declared.Type), "enum")
}

var (
	manyDigits = regexp.MustCompile(`(\d\D*){7}`)
	startsDate = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)
)

// examples quotes a few values, but none that might be the number of an account or a phone.
func examples(values []string) string {
	values = filter(values, func(v string) bool { return len(v) <= 80 && (!manyDigits.MatchString(v) || startsDate.MatchString(v)) })
	if values == nil {
		return "it in another form"
	}
	return "'" + strings.Join(values[:min(len(values), 3)], "', '") + "'"
}
