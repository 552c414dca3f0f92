package readback

import (
	"fmt"
	"slices"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/sqlguard"
)

const laterBase = "the change is divided by the later figure. Divide it by the earlier one"

// hasLaterBase reports whether a value is (new - old) / new, of one measure at two times.
func (a analysis) hasLaterBase(output sqlguard.Output) bool {
	ratio := bare(output.Calculation())
	if ratio.Op != "/" || len(ratio.Args) != 2 {
		return false
	}
	top, base := bare(ratio.Args[0]), ratio.Args[1]
	if top.Op != "-" || len(top.Args) != 2 {
		return false
	}
	later, earlier := a.timed(top.Args[0]), a.timed(top.Args[1])
	if later != a.timed(base) {
		return false
	}
	if old := top.Args[1]; old.Op == "lag" && len(old.Args) > 0 {
		return a.timed(old.Args[0]) == later
	}
	return later.measure == earlier.measure && later.days.HasYear() == earlier.days.HasYear() &&
		!later.days.Overlaps(earlier.days) && later.days.Compare(earlier.days) > 0
}

// A timedMeasure is a calculation with its days set apart. The measure is equal for those that are otherwise alike.
type timedMeasure struct {
	measure string
	days    period.Period
}

func (a analysis) timed(c sqlguard.Calculation) timedMeasure {
	m := timedMeasure{days: period.Always}
	var walk func(sqlguard.Calculation)
	walk = func(c sqlguard.Calculation) {
		var others []string
		for _, f := range c.Filters {
			switch days, err := a.dates.Days(f); {
			case err != nil:
				others = append(others, fmt.Sprint(f.Source, f.Op, f.Values))
			case m.days == period.Always:
				m.days = days
			default:
				m.days = m.days.Meet(days)
			}
		}
		slices.Sort(others)
		m.measure += fmt.Sprint(c.Op, c.Source, c.Value, c.Distinct, c.Window, others, len(c.Args))
		for _, arg := range c.Args {
			walk(arg)
		}
	}
	walk(c)
	return m
}
