package readback

import (
	"slices"

	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// calculated sets what an origin says of how its value was worked out. It returns the filters of the value itself, and not of its base.
func calculated(o *evidence.Origin, output sqlguard.Output) []sqlguard.Filter {
	value := unscaled(o, output.Calculation())
	o.Statistic, o.Distinct, o.Sources, o.Base = statisticOf(value), value.Distinct, nil, nil
	o.Partial = o.Partial && value.Op != "middle" // its LIMIT leaves out nothing that counts
	filters := output.Filters
	if o.Statistic == evidence.Ratio {
		o.Base, value = sourcesOf(nil, value.Args[1]), bare(value.Args[0])
		if filters = value.Filters; statisticOf(value) == evidence.Difference {
			o.Statistic = evidence.Change
		}
	}
	if o.Sources = sourcesOf(nil, value); o.Sources == nil {
		for _, s := range output.Sources {
			o.Sources = append(o.Sources, evidence.Source{Table: s.Table, Column: s.Column})
		}
	}
	switch {
	case value.Aggregate:
		return slices.DeleteFunc(slices.Concat(value.Filters, innerFilters(value)), func(f sqlguard.Filter) bool { return f.Op == "" })
	case o.Statistic == evidence.Difference || o.Statistic == evidence.Change:
		return nil // each side has its own
	}
	return filters
}

func innerFilters(c sqlguard.Calculation) (filters []sqlguard.Filter) {
	if len(c.Args) == 1 {
		return slices.Concat(c.Args[0].Filters, innerFilters(c.Args[0]))
	}
	return nil
}

// unscaled takes off the constants that multiply or divide a value, and notes one that makes a month's amount a year's.
func unscaled(o *evidence.Origin, c sqlguard.Calculation) sqlguard.Calculation {
	for (c.Op == "*" || c.Op == "/") && len(c.Args) == 2 {
		data, constant := c.Args[0], c.Args[1]
		if c.Op == "*" && data.Op == "constant" {
			data, constant = constant, data
		}
		if constant.Op != "constant" {
			break
		}
		factor, _ := constant.Value.Value()
		o.Recurs = o.Recurs || slices.ContainsFunc([]int64{7, 12, 365}, func(n int64) bool { return factor.Equal(units.Int(n)) })
		c = data
	}
	return c
}

func bare(c sqlguard.Calculation) sqlguard.Calculation { return unscaled(&evidence.Origin{}, c) }

func statisticOf(c sqlguard.Calculation) evidence.Statistic {
	switch statistic := evidence.Statistic(c.Op); {
	case c.Op == "/" && len(c.Args) == 2:
		return evidence.Ratio
	case c.Op == "-" && len(c.Args) == 2 && c.Args[0].Op != "constant" && c.Args[1].Op != "constant":
		return evidence.Difference
	case c.Op == "middle":
		return evidence.Median
	case c.Aggregate && slices.Contains([]evidence.Statistic{evidence.Sum, evidence.Count, evidence.Mean, evidence.Median, evidence.Min, evidence.Max}, statistic):
		return statistic
	}
	return ""
}

func sourcesOf(sources []evidence.Source, c sqlguard.Calculation) []evidence.Source {
	if c.Source != (sqlguard.Source{}) {
		sources = appendNew(sources, evidence.Source{Table: c.Source.Table, Column: c.Source.Column})
	}
	for _, arg := range c.Args {
		if c.Aggregate && arg.Op == "count" { // a mean of counts of ids is no mean of ids
			for _, s := range sourcesOf(nil, arg) {
				sources = appendNew(sources, evidence.Source{Table: s.Table})
			}
			continue
		}
		sources = sourcesOf(sources, arg)
	}
	return sources
}
