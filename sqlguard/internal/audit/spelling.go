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
	maxSought  = 30  // values of one filter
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
		cell, _ := s.constant(e)
		return cell.Kind() == units.Text && words.Fold(cell.String()) != "" || cell.Kind() == units.Number && numbersDiffer
	})
	if len(values) == 0 || stored.typ != text && !s.Dialect.In(lenient) {
		return nil
	}
	d := newDoubt(MisspeltValue, "", "Filter on the value as the data has it.")
	d.empties = len(values) == 1
	d.harmed = func() (bool, error) {
		f := filterOn{s.auditor, stored, op}
		absent, err := f.absent(values[:min(len(values), maxSought)])
		for _, e := range absent {
			var like string
			if like, err = f.spelledOtherwise(e); like != "" {
				d.Message = fmt.Sprintf("%s is never %s: the data has %s", s.shown(subject), s.literal(e), like)
				return true, nil
			}
		}
		return false, err
	}
	return []*doubt{d}
}

// storedTerm follows a term through derived tables, to a function of one stored column.
func storedTerm(t term) (term, bool) {
	for t.column != nil && t.column.inner.value != nil {
		t = t.column.inner
	}
	return t, len(t.reads) == 1 && t.reads[0].item.table != nil && !t.aggregated && !t.nested
}

func (a *auditor) literal(e *syntax.Expr) string {
	cell, _ := a.constant(e)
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
	p = (&frame{auditor: f.auditor}).newProbe()
	return p, p.term(f.subject), p.table(f.subject.reads[0].item)
}

// absent returns the values that match no row of the table.
func (f filterOn) absent(values []*syntax.Expr) (absent []*syntax.Expr, err error) {
	p, subject, from := f.newProbe()
	var list []string
	for _, e := range values {
		test := subject + " " + f.op + " " + p.text(e)
		list = append(list, oneIf("EXISTS (SELECT 1"+from+" WHERE "+test+")")+" AS "+p.newName())
	}
	rows, err := p.run("SELECT " + strings.Join(list, ", "))
	for i, e := range values {
		if len(rows) == 1 && i < len(rows[0]) && isEmpty(rows[0][i]) {
			absent = append(absent, e)
		}
	}
	return absent, err
}

var plainWord = regexp.MustCompile(`[a-z0-9]{3,}`)

// spelledOtherwise says what the column has in place of a value, or returns "".
func (f filterOn) spelledOtherwise(e *syntax.Expr) (string, error) {
	cell, _ := f.constant(e)
	sought := cell.String()
	p, subject, from := f.newProbe()
	name, order := p.newName(), ""
	// Among many values, those that share a word with it come first. The word is safe to write out.
	if word := plainWord.FindString(strings.ToLower(sought)); word != "" && f.subject.typ == text {
		order = " ORDER BY " + oneIf("lower("+name+") LIKE '%"+word+"%'") + " DESC"
	}
	rows, err := p.run(fmt.Sprintf("SELECT %[1]s FROM (SELECT DISTINCT %[2]s AS %[1]s%[3]s WHERE %[2]s IS NOT NULL) AS %[4]svalues%[5]s LIMIT %[6]d",
		name, subject, from, Marker, order, maxSampled))
	var stored []string
	for _, row := range rows {
		if row[0].Kind() == units.Text || row[0].Kind() == units.Time || f.subject.typ == integer {
			stored = append(stored, row[0].String())
		}
	}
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
	}
	return "", err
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
