package sqlguard

import (
	"slices"

	"github.com/readbackgo/readback-go/sqlguard/internal/flow"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
	"github.com/readbackgo/readback-go/units"
)

const (
	integerDivision = "A division of whole numbers drops the fraction here: 7/2 is 3. If that is not meant, multiply by 1.0 before dividing."
	// In Trino 1.0 is a decimal of one place, so the usual cure is none.
	trinoIntegerDivision = "A division of whole numbers drops the fraction here: 7/2 is 3. If that is not meant, cast to DOUBLE before dividing."
	decimalScale         = "A quotient or average of decimals is rounded to their own places here: 1.0/3 is 0.3. If that is not meant, cast to DOUBLE first."
)

// describe copies what the walk learned out of the checker's memory.
func (c *checker) describe(l *lineage, result *relation) {
	for i := range c.trace.Items(result.narrow) {
		c.filters[i].whole = true
	}
	if !result.open {
		var branches []branch
		outputs := c.outputs(result, 0)
		if result.branches != nil {
			branches = c.branches(result)
		}
		l.outputs, l.branches = outputs, branches
	}
	l.tables = make([]tableName, len(c.read))
	for i, t := range c.read {
		l.tables[i] = t.tableName
	}
	l.sources, l.filters, l.order = copyOf(c.sources), copyOf(c.filters), copyOf(result.order)
	if n := len(c.literals); n+len(c.compared) > 0 {
		cells := make([]units.Cell, n+len(c.compared))
		l.constants, l.compared = cells[:copy(cells, c.literals)], cells[n:]
		copy(l.compared, c.compared)
	}
	l.ownFilters, l.assumed, l.recipes = copyOf(c.ownFilters), c.assumed, c.trace.Recipes()
}

func (c *checker) warnings() (warnings []string) {
	switch {
	case c.trace.Truncated && c.dialect == syntax.Trino:
		warnings = append(warnings, trinoIntegerDivision)
	case c.trace.Truncated:
		warnings = append(warnings, integerDivision)
	}
	if c.trace.Rounded {
		warnings = append(warnings, decimalScale)
	}
	return warnings
}

// branches describes each SELECT of a UNION, if they all match its columns.
func (c *checker) branches(union *relation) (branches []branch) {
	for _, rel := range c.leaves(union, nil) {
		if rel.open || len(rel.columns) != len(union.columns) {
			return nil
		}
		b := branch{outputs: c.outputs(rel, rel.narrow), literals: make([]units.Cell, len(rel.columns))}
		for i, col := range rel.columns {
			b.outputs[i].name, b.literals[i] = union.columns[i].name, col.value.Literal()
		}
		branches = append(branches, b)
	}
	return branches
}

// leaves appends the SELECTs of a UNION, through parentheses.
func (c *checker) leaves(rel *relation, list []*relation) []*relation {
	for _, b := range rel.branches {
		if c.spend(16*len(b.columns), 0); b.branches != nil && b.narrow == 0 {
			list = c.leaves(b, list)
		} else {
			list = append(list, b)
		}
	}
	return list
}

func (c *checker) outputs(rel *relation, narrow flow.Set) []output {
	outputs := make([]output, len(rel.columns))
	for i := range rel.columns {
		col, o := &rel.columns[i], &outputs[i]
		v := col.value
		o.name, o.groupKey, o.place = col.name, col.groupKey, c.described
		c.described++
		c.record.output(v, narrow)
		o.aggregate, o.window, o.partial = v.Aggregate, v.Windowed(), v.Partial()
		if o.sources = c.listSources(v.Sources); v.Filters != 0 || narrow != 0 {
			o.filters = c.listFilters(c.trace.Union(v.Filters, narrow))
		}

		verdict := c.trace.Judge(v)
		o.unit, o.tens = verdict.Unit, int32(verdict.Tens)
		if verdict.FromData {
			o.origin = FromData
		} else if verdict.MadeUp {
			o.origin = MadeUp
		}
		if start := len(c.assumed); verdict.Constants != nil {
			c.assumed = append(c.assumed, verdict.Constants...)
			o.constants = runFrom(start, c.assumed)
		}
		c.spend(1, 0)
	}
	return outputs
}

// listSources lists the distinct sources of a set, after all others.
func (c *checker) listSources(set flow.Set) run {
	start := len(c.sources)
	for item := range c.trace.Items(set) {
		listed := c.sources[start:]
		if c.spend(len(listed), 0); !slices.Contains(listed, c.sources[item]) {
			c.sources = append(c.sources, c.sources[item])
		}
	}
	return runFrom(start, c.sources)
}

// listFilters lists the filters of a set, less those of the whole result.
func (c *checker) listFilters(set flow.Set) run {
	start := len(c.ownFilters)
	for item := range c.trace.Items(set) {
		c.spend(1, 0)
		if f := &c.filters[item]; !f.whole {
			c.spend(16+int(f.values.end-f.values.start), 0) // what unpacking it will take
			c.ownFilters = append(c.ownFilters, item)
		}
	}
	return runFrom(start, c.ownFilters)
}
