package catalog

import (
	"slices"

	"github.com/readbackgo/readback-go/readback/internal/argument"
)

func (k *validator) listDatasets() {
	k.datasets = map[string]*Dataset{}
	names := map[string]bool{}
	for i := range k.spec.Datasets {
		path, d := item("datasets", i), &k.spec.Datasets[i]
		k.identifier(path, d.Name, names)
		k.datasets[d.Name] = d
		if (d.Table == "") == (d.SQL == "") {
			k.failf(path, "a dataset needs either table or sql")
		}
		for j, name := range d.Dimensions {
			known(k, item(path+".dimensions", j), "entity", name, k.entities)
		}
		filters := map[string]bool{}
		for j, f := range d.Filters {
			k.identifier(item(path+".filters", j), f.Name, filters)
			k.require(item(path+".filters", j), "sql", f.SQL)
		}
		k.period(path, d.Period)
		if (d.Year == "") != (d.Month == "") || d.Date != "" && d.Year != "" || d.Date+d.Year != "" && d.Period != "" {
			k.failf(path, "a dataset is dated by date, or by year and month, or by period")
		}
	}
}

func (k *validator) listMeasures() {
	k.measures = map[string]*Measure{}
	names := map[string]bool{}
	for i := range k.spec.Measures {
		path, m := item("measures", i), &k.spec.Measures[i]
		k.identifier(path, m.Name, names)
		k.require(path, "sql", m.SQL)
		k.require(path, "unit", m.Unit)
		if m.Unit != "text" {
			k.unit(path, m.Unit)
		}
		if m.Better != "" && m.Better != Higher && m.Better != Lower {
			k.failf(path+".better", "want higher or lower")
		}
		if m.From != "" {
			known(k, path+".from", "dataset", m.From, k.datasets)
		}
		k.measures[m.Name] = m
	}
	for i, said := range k.spec.Measures {
		path, m := item("measures", i), k.measures[said.Name]
		k.params(path, m)
		if d := k.datasets[m.From]; d != nil {
			k.aggregate(path, m, d)
		} else if m.From == "" && len(m.Only)+len(m.Parts)+len(m.Bands) > 0 {
			k.failf(path, "only, parts and bands need from")
		}
	}
	for i, e := range k.spec.Entities {
		if e.Size != "" {
			known(k, item("entities", i)+".size", "measure", e.Size, k.measures)
		}
	}
}

func (k *validator) params(measurePath string, m *Measure) {
	names, used := map[string]bool{}, argument.NamesIn(k.allSQL(m))
	for i, p := range m.Params {
		path := item(measurePath+".params", i)
		k.identifier(path, p.Name, names)
		if d := k.datasets[m.From]; d != nil && (argument.IsReserved(p.Name) || slices.Contains(d.Dimensions, p.Name)) {
			k.failf(path+".name", "%q already has a meaning in a call of this measure", p.Name)
		}
		if !slices.Contains(used, p.Name) {
			k.failf(path+".name", "the SQL does not use :%s", p.Name)
		}
		k.paramType(path, p)
	}
	for _, name := range used {
		if !slices.ContainsFunc(m.Params, func(p Param) bool { return p.Name == name }) {
			k.failf(measurePath+".sql", ":%s is not among the measure's params", name)
		}
	}
}

// allSQL returns all the host's SQL that a call of m may use.
func (k *validator) allSQL(m *Measure) string {
	sql, d := m.SQL, k.datasets[m.From]
	if d == nil {
		return sql
	}
	sql += "\n" + d.SQL
	for _, f := range d.Filters {
		sql += "\n" + f.SQL
	}
	for _, name := range m.Parts {
		if part := k.measures[name]; part != nil {
			sql += "\n" + part.SQL
		}
	}
	return sql
}

func (k *validator) paramType(path string, p Param) {
	rule := argument.Rule{Type: string(p.Type), Values: p.Values, Min: p.Min, Max: p.Max}
	if k.entities[rule.Type] == nil && !slices.Contains(argument.Types, rule.Type) {
		k.failf(path+".type", "unknown type %q: %s, or an entity", p.Type, argument.OneOf(argument.Types))
		return
	}
	for _, bound := range []string{p.Min, p.Max} {
		if bound != "" && !rule.IsNumeric() {
			k.failf(path, "min and max need an integer or a number")
		} else if bound != "" {
			k.decimal(path, bound)
		}
	}
	for i, allowed := range p.Values {
		_, err := rule.Typed(allowed)
		k.report(item(path+".values", i), err)
	}
	if p.Default != "" {
		_, err := rule.Read(p.Default)
		k.report(path+".default", err)
	}
}

func (k *validator) aggregate(path string, m *Measure, d *Dataset) {
	if argument.IsReserved(m.Name) || slices.ContainsFunc(d.Dimensions, func(by string) bool { return m.Name == by || m.Name == by+argument.KeySuffix }) {
		k.failf(path+".name", "%q is also a column that the measure can be grouped by", m.Name)
	}
	for i, name := range m.Only {
		if !slices.ContainsFunc(d.Filters, func(f Filter) bool { return f.Name == name }) {
			k.failf(item(path+".only", i), "dataset %s has no filter %q", m.From, name)
		}
	}
	for i, name := range m.Parts {
		if !known(k, item(path+".parts", i), "measure", name, k.measures) {
			continue
		}
		if part := k.measures[name]; part == m || part.From != m.From || !slices.Equal(part.Only, m.Only) || slices.Index(m.Parts, name) < i {
			k.failf(item(path+".parts", i), "a part is another measure with the same from and only, given once")
		}
	}
	names := map[string]bool{}
	for i, band := range m.Bands {
		bandPath := item(path+".bands", i)
		k.identifier(bandPath, band.Name, names)
		if !slices.Contains(d.Dimensions, band.By) {
			k.failf(bandPath+".by", "by names a dimension: %s", argument.OneOf(d.Dimensions))
		}
		bounds := [...]string{band.Above, band.AtLeast, band.Below, band.AtMost}
		if bounds == [len(argument.Comparisons)]string{} {
			k.failf(bandPath, "a band needs above, at_least, below or at_most")
		}
		for j, bound := range bounds {
			if bound != "" {
				k.decimal(bandPath+"."+argument.Comparisons[j].Arg, bound)
			}
		}
	}
}
