package evidence

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/units"
)

// A Table is a result, indexed.
type Table struct {
	*Result
	Index *Index
	// ID counts from 0.
	ID      int
	Columns []*Column
	// Measures are the columns that hold amounts.
	Measures []*Column
	// Body is every row but the Totals and a second header.
	All, Body, Totals Rows
	// Words are those of its title and of the values that its filters keep, which describe every cell.
	Words Senses
	// Things are the words for what its rows are.
	Things Senses

	names []string
	// conditions are the filters that every row meets.
	conditions            []condition
	dates                 []dating
	title                 period.Period
	sources, labelSources []Source
	places                map[*Name]Place
	ranges                map[[2]int][]Range
	found                 map[string][]Source
	shared                map[*Table][][2]*Column
}

func newTable(x *Index, id int, r *Result) *Table {
	t := &Table{Result: r, Index: x, ID: id, All: make(Rows, len(r.Rows)), places: map[*Name]Place{}, shared: map[*Table][][2]*Column{}}
	t.found = map[string][]Source{}
	for i := range t.All {
		t.All[i] = i
	}
	for _, c := range r.Columns {
		t.names = append(t.names, c.Name)
	}
	t.Body = t.All
	if t.hasSecondHeader() {
		t.Body = t.All[1:]
	}
	t.Words = x.senses(x.Language.Split(r.Title))
	for _, name := range r.Tables {
		t.Things = t.Things.With(x.senses(x.Name(name))...)
	}
	for _, f := range r.Filters {
		c := x.newCondition(f)
		orNull := c.negated && slices.ContainsFunc(r.Filters, func(other Filter) bool { return other.Op == "is null" && other.Column == f.Column })
		if !f.Partial || orNull {
			t.conditions, t.Words = append(t.conditions, c), t.Words.With(c.kept...)
		}
	}
	for i := range r.Columns {
		t.Columns = append(t.Columns, t.newColumn(i))
	}
	if totals := t.Body.Where(t.isTotal); len(totals) < len(t.Body) {
		t.Body, t.Totals = t.Body.Without(totals), totals
	}
	for _, c := range t.Columns {
		if c.Kind == Measure {
			t.Measures = append(t.Measures, c)
		} else {
			t.Things = t.Things.With(c.Words...)
		}
		x.addLabels(c)
	}
	t.dateRows()
	return t
}

// Cell returns NULL where a row is short.
func (t *Table) Cell(row, column int) units.Cell {
	if cells := t.Rows[row]; column < len(cells) {
		return cells[column]
	}
	return units.Cell{}
}

// hasSecondHeader reports whether the first row tells apart columns that share a name.
func (t *Table) hasSecondHeader() bool {
	if t.SQL != "" || len(t.Rows) < 2 || len(slices.Compact(slices.Clone(t.names))) == len(t.names) {
		return false
	}
	for i, name := range t.names {
		if len(name) > 1 && name == t.Cell(0, i).String() {
			return true
		}
	}
	return false
}

func (t *Table) isTotal(row int) bool {
	const longest = 24
	return slices.ContainsFunc(t.Columns, func(c *Column) bool {
		cell := t.Cell(row, c.Index)
		if c.Kind == Measure || cell.Kind() != units.Text || len(cell.String()) > longest {
			return false
		}
		return namesTotal(strings.TrimSpace(cell.String()))
	})
}

// namesTotal reports whether a label alone shows a total. "Total Wine" is a firm, "All Saints" a school and "Dim Sum" a dish.
func namesTotal(label string) bool {
	last := label[strings.LastIndexByte(label, ' ')+1:]
	switch grade := words.TotalOf(last); {
	case strings.HasSuffix(label, ":"), grade == words.PlainTotal, words.TotalOf(label) == words.PlainTotal:
		return true
	case grade == words.BareTotal:
		return strings.Contains(strings.ToLower(last), "total")
	default:
		return grade == words.HintOfTotal && last == label
	}
}

// FoundRows reports whether a statement matched anything. An aggregate returns a row even if not.
func (t *Table) FoundRows() bool {
	return len(t.Rows) > 1 || len(t.Rows) == 1 && slices.ContainsFunc(t.Rows[0], func(cell units.Cell) bool {
		v, isNumber := cell.Value()
		return cell.Kind() != units.Null && (!isNumber || !v.IsZero())
	})
}

// RowName returns a row's labels, for a reason or a receipt.
func (t *Table) RowName(row int) string {
	const most = 2
	var labels []string
	for _, c := range t.Columns {
		if cell := t.Cell(row, c.Index); c.Kind != Measure && cell.Kind() != units.Null && len(labels) < most {
			labels = append(labels, cell.String())
		}
	}
	return strings.Join(labels, ", ")
}

// Senses is a set of words.
type Senses []language.Sense

// Has reports whether s is one of them.
func (set Senses) Has(s language.Sense) bool { return slices.Contains(set, s) }

// HasAny reports whether the two sets share a word.
func (set Senses) HasAny(other Senses) bool { return slices.ContainsFunc(other, set.Has) }

// With returns the set with more words in it.
func (set Senses) With(more ...language.Sense) Senses {
	for _, s := range more {
		if !set.Has(s) {
			set = append(slices.Clip(set), s)
		}
	}
	return set
}

// Without returns the words that are not in other.
func (set Senses) Without(other Senses) Senses {
	return slices.DeleteFunc(slices.Clone(set), other.Has)
}

// HasLabels reports whether any column names the rows by something other than a time.
func (t *Table) HasLabels() bool {
	return slices.ContainsFunc(t.Columns, func(c *Column) bool { return c.Kind == Text || c.Kind == Key })
}

func isCode(text string) bool { return len(text) <= 5 && text == strings.ToUpper(text) }

// CodeFor returns the code on a row that a name may be written out from: its letters are the name's, in order.
func (t *Table) CodeFor(row int, name string) (string, bool) {
	for _, c := range t.Columns {
		code, rest := t.Cell(row, c.Index).String(), strings.ToUpper(name)
		missing := 0
		for _, letter := range code {
			if _, after, found := strings.Cut(rest, string(letter)); found {
				rest = after
			} else {
				missing++
			}
		}
		if c.Kind == Text && isCode(code) && 2*missing < len(code) {
			return code, true
		}
	}
	return "", false
}

// RowHas reports whether a word is in one of a row's labels.
func (t *Table) RowHas(row int, s language.Sense) bool {
	return slices.ContainsFunc(t.Index.postings[s], func(p posting) bool {
		return slices.ContainsFunc(p.label.Cells, func(cells Cells) bool { return cells.Column.Table == t && cells.Rows.Has(row) })
	})
}

// IsGroupedBy reports whether a word names a column that labels the rows.
func (t *Table) IsGroupedBy(s language.Sense) bool {
	return slices.ContainsFunc(t.Columns, func(c *Column) bool { return c.Kind != Measure && c.Has(s) })
}

// Leading returns the measure that the rows are ranked by when none is named: the one that they are sorted by, or the first.
func (t *Table) Leading() *Column {
	if t.Order != nil && t.Columns[t.Order.Column].Kind == Measure {
		return t.Columns[t.Order.Column]
	}
	for _, c := range t.Measures {
		if slices.IsSorted(c.Ranked(t.Body)) {
			return c
		}
	}
	return t.Measures[0]
}

// IsUnlabelled reports whether a row has no name that an answer would use: its label is NULL, a flag, or one such as "No plan".
func (t *Table) IsUnlabelled(row int) bool {
	return slices.ContainsFunc(t.Columns, func(c *Column) bool {
		cell := t.Cell(row, c.Index)
		text := strings.ToLower(cell.String())
		denies := slices.ContainsFunc([]string{"no ", "none", "not ", "unassigned", "unknown"}, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
		isFlag := len(t.Body) == 2 && (cell.Kind() == units.Bool || text == "0" || text == "1")
		return (c.Kind == Text || c.Kind == Key) && (c.Index == 0 || c.Kind == Text) && (cell.Kind() == units.Null || denies || isFlag)
	})
}

// AllFilters returns the statement's filters, and those of each column.
func (t *Table) AllFilters() []Filter {
	filters := slices.Clip(t.Filters)
	for _, c := range t.Columns {
		filters = append(filters, c.Filters...)
	}
	return filters
}

// Admits reports whether a bound keeps a value that is below (-1), at (0) or above (1) its constant.
func (f Filter) Admits(side int) bool {
	return strings.Contains(f.Op, []string{"<", "=", ">"}[side+1])
}

// Bound returns the number that a filter keeps the rows on one side of.
func (f Filter) Bound() (units.Value, bool) {
	if len(f.Values) != 1 || f.Admits(-1) == f.Admits(1) {
		return units.Value{}, false
	}
	return f.Values[0].Value()
}

// IsOfRecords reports whether a host's table describes each row in several ways, so that one sentence may have names from several rows.
func (t *Table) IsOfRecords() bool { return t.SQL == "" && len(t.Columns)-len(t.Measures) >= 3 }

// isUnset reports whether f keeps the rows on which a flag is off: refunded = 0.
func (f Filter) isUnset() bool {
	return f.Op == "=" && f.Aggregate == "" && len(f.Values) == 1 && slices.Contains([]string{"0", "false"}, f.Values[0].String())
}
