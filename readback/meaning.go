package readback

import (
	"fmt"
	"strings"

	"github.com/readbackgo/readback-go/internal/semantic"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// meanings says what source columns mean to one viewer.
type meanings struct {
	catalog *semantic.Catalog
	viewer  Viewer
	// given are the host's units for its own evidence, by lower-case name.
	given map[string]units.Unit
}

type meaning struct {
	unit           units.Unit
	role           units.Role
	definition     string
	synonyms       []string
	currencyColumn string
	// err is that of a unit rule that timed out.
	err error
}

func (t *Turn) meanings(c *semantic.Catalog, given map[string]units.Unit) meanings {
	return meanings{c, t.viewer, given}
}

func (m meanings) of(source sqlguard.Source) meaning {
	if source.Column == "" {
		return meaning{}
	}
	info, err := m.catalog.Column(tableOf(source), source.Column)
	out := meaning{info.UnitFor(m.viewer), info.Role, "", info.Synonyms, info.CurrencyColumn, err}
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
	for i, name := range e.read.columns {
		meant := m.of(sqlguard.Source{Column: name})
		e.setUnit(i, meant.unit)
		e.judged.Columns[i].Role, e.judged.Columns[i].CurrencyColumn = meant.role, meant.currencyColumn
		if meant.err != nil {
			e.origin(i).UnitConflict = meant.err.Error()
		}
	}
}
