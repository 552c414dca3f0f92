package readback

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/sqldates"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// analyze tells the judge what the guard learned of a statement, and what the
// catalog says of the columns that it read.
func (t *Turn) analyze(e *entry, sql string, query sqlguard.Query, m meanings) {
	a := analysis{t, m.about(e), t.dates(query.Dialect()), query, query.Outputs(), query.Filters()}
	e.judged.SQL, e.judged.Tables = t.marks.String(sql), query.Tables()
	e.filters, e.judged.Filters = a.filters, a.judgedFilters(a.filters, false)
	e.judged.Limit, _ = query.Limit()
	if inner := query.InnerLimits(); len(inner) == 1 && slices.ContainsFunc(a.outputs, func(o sqlguard.Output) bool { return o.Partial }) {
		e.judged.InnerLimit = inner[0]
	}
	if order := query.Order(); len(order) > 0 && order[0].Output >= 0 && order[0].Output < len(e.Columns) && query.Offset() == 0 {
		e.judged.Order = &evidence.Order{Column: order[0].Output, Descending: order[0].Descending}
	}
	if len(a.outputs) != len(e.Columns) {
		a.untraced(e)
		return
	}
	e.outputs = a.outputs
	for i, output := range a.outputs {
		*e.origin(i) = a.origin(output)
		a.describe(e, i, output)
		if e.recipe.Kind != MeasureSource && e.origin(i).Statistic == evidence.Change && a.hasLaterBase(output) {
			e.origin(i).Unsound = laterBase
			e.Warnings = appendNew(e.Warnings, fmt.Sprintf("Do not use %q: %s.", e.Columns[i].Name, laterBase))
		}
	}
	a.traceRows(e)
}

type analysis struct {
	turn     *Turn
	meanings meanings
	dates    sqldates.Reader
	query    sqlguard.Query
	outputs  []sqlguard.Output
	filters  []sqlguard.Filter
}

// untraced handles a * over a table that the guard has no schema for. If every
// constant only chooses rows, there is none to make a value from.
func (a analysis) untraced(e *entry) {
	a.meanings.describeByName(e)
	choosing := 0
	for _, f := range a.filters {
		choosing += len(f.Values)
	}
	if _, limited := a.query.Limit(); limited {
		choosing++
	}
	if len(a.outputs) == 0 && len(a.query.Tables()) > 0 && len(a.query.Constants()) <= choosing {
		return
	}
	for i := range e.Columns {
		e.origin(i).MadeUp = "the statement's columns cannot be traced: name them in place of *"
	}
}

func (a analysis) origin(output sqlguard.Output) evidence.Origin {
	var o evidence.Origin
	for _, source := range output.Sources {
		if source.Column != "" {
			o.Terms = appendNew(o.Terms, source.Column)
		}
		o.Terms = appendNew(o.Terms, a.meanings.of(source).synonyms...)
	}
	return a.traced(o, output)
}

// traced sets the parts of an origin that may differ by row.
func (a analysis) traced(o evidence.Origin, output sqlguard.Output) evidence.Origin {
	o.GroupKey, o.Partial = output.GroupKey, output.Partial
	filters := calculated(&o, output)
	o.Constants, o.Filters = output.Constants, a.judgedFilters(filters, o.Statistic != "")
	var err error
	if o.Unit, _, err = a.unit(output); err != nil {
		o.UnitConflict = err.Error()
	} else {
		o.UnitConflict = ""
	}
	switch output.Origin {
	case sqlguard.FromData:
		o.MadeUp = ""
	case sqlguard.MadeUp:
		o.MadeUp = "the statement made this value up"
	default:
		o.MadeUp = "this value cannot be traced through the statement to a table"
	}
	return o
}

// traceRows lets the judge ask of one row, which can tell more than the
// statement alone: its branch of a UNION, and whether a cell merely repeats a constant.
func (a analysis) traceRows(e *entry) {
	mayDiffer := func(o sqlguard.Output) bool { return o.Origin != sqlguard.FromData || len(o.Constants) > 0 }
	mixesUnits := func(o evidence.Origin) bool { return o.UnitConflict != "" }
	if !slices.ContainsFunc(a.outputs, mayDiffer) && !slices.ContainsFunc(e.judged.Origins, mixesUnits) {
		return
	}
	known := make([]atomic.Pointer[[]evidence.Origin], len(e.read.rows))
	e.judged.OriginsOf = func(row int) []evidence.Origin {
		if origins := known[row].Load(); origins != nil {
			return *origins
		}
		origins := slices.Clone(e.judged.Origins)
		for i, output := range a.query.OutputsOf(e.read.rows[row]) {
			origins[i] = a.traced(origins[i], output)
		}
		known[row].Store(&origins)
		return origins
	}
}

func (a analysis) describe(e *entry, i int, output sqlguard.Output) {
	unit, currencyOutput, _ := a.unit(output)
	e.setUnit(i, unit)
	if codes := a.dates.WeekdayCodes(output.Calculation()); codes != nil {
		e.weekdays = append(e.weekdays, codes)
	}
	if currencyOutput >= 0 {
		e.judged.Columns[i].CurrencyColumn = e.Columns[currencyOutput].Name
	}
	e.judged.Columns[i].Role = a.role(output)
	var definitions []string
	for _, source := range output.Sources {
		if definition := a.meanings.of(source).definition; definition != "" {
			definitions = appendNew(definitions, definition)
		}
	}
	e.Columns[i].Definition = strings.Join(definitions, " ")
}

// role follows the source where the value is that of the source. An alias may
// call a computed label a key or a time, and can do no more.
func (a analysis) role(output sqlguard.Output) units.Role {
	if !slices.Contains([]string{"", "min", "max", "any_value", "first_value", "last_value", "lag", "lead"}, output.Aggregate) {
		return units.Measure
	}
	if len(output.Sources) == 1 {
		source := output.Sources[0]
		// A time that was renamed may be a computed age, such as now() - created.
		role, renamed := a.meanings.of(source).role, !strings.EqualFold(source.Column, output.Name)
		if role != units.NoRole && (role != units.Period || !renamed) {
			return role
		}
	}
	if role := a.meanings.of(sqlguard.Source{Column: output.Name}).role; role != units.Measure {
		return role
	}
	return units.NoRole
}
