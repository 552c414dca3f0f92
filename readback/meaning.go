package readback

import (
	"fmt"
	"strings"

	"github.com/readbackgo/readback-go/readback/internal/money"
	"github.com/readbackgo/readback-go/readback/internal/semantic"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// meanings says what source columns mean to one viewer.
type meanings struct {
	catalog *semantic.Catalog
	viewer  Viewer
	// given are the host's units for its own evidence, by lower-case name.
	given map[string]units.Unit
	// rows and currencies are those of the result that is being described.
	rows       [][]units.Cell
	currencies map[string][]string
}

type meaning struct {
	unit           units.Unit
	role           units.Role
	definition     string
	synonyms       []string
	currencyColumn string
	ofViewer       bool // its currency is the viewer's
	// err is that of a unit rule that timed out.
	err error
}

func (m meaning) forMoney(name string) money.Column {
	return money.Column{Name: name, Unit: m.unit, Role: m.role, Currency: m.currencyColumn, OfViewer: m.ofViewer}
}

func (t *Turn) meanings(c *semantic.Catalog, given map[string]units.Unit) meanings {
	return meanings{catalog: c, viewer: t.viewer, given: given}
}

// about returns the meanings for one result, whose data says which columns hold currencies.
func (m meanings) about(e *entry) meanings {
	m.rows, m.currencies = e.read.rows, e.currencies
	return m
}

func (m meanings) of(source sqlguard.Source) meaning {
	if source.Column == "" {
		return meaning{}
	}
	info, err := m.catalog.Column(tableOf(source), source.Column)
	out := meaning{info.UnitFor(m.viewer), info.Role, "", info.Synonyms, info.CurrencyColumn, info.InViewersCurrency(), err}
	if info.Definition != "" {
		out.definition = fmt.Sprintf("%s: %s (%s)", source.Column, info.Definition, info.Source)
	}
	if unit, ok := m.given[strings.ToLower(source.Column)]; ok {
		out.unit, out.role, out.err = unit, units.Measure, nil
	}
	if !out.unit.NeedsCurrency() {
		out.currencyColumn = ""
	}
	return out
}

// tableOf returns the name by which a catalog knows a source's table.
func tableOf(source sqlguard.Source) string {
	if source.Schema != "" {
		return source.Schema + "." + source.Table
	}
	return source.Table
}

// describeByName is for rows that no statement explains.
func (m meanings) describeByName(e *entry) {
	columns := make([]money.Column, len(e.read.columns))
	for i, name := range e.read.columns {
		meant := m.of(sqlguard.Source{Column: name})
		columns[i] = meant.forMoney(name)
		if meant.err != nil {
			e.origin(i).UnitConflict = meant.err.Error()
		}
	}
	for i, column := range money.InRows(columns, e.read.rows) {
		e.setUnit(i, column.Unit)
		e.judged.Columns[i].Role, e.judged.Columns[i].CurrencyColumn = column.Role, column.Currency
	}
}
