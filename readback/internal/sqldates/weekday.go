package sqldates

import (
	"slices"
	"time"

	"github.com/readbackgo/readback-go/sqlguard"
)

// These days show whether something goes by the day of the week alone.
const weeks = 53

var monday = dayOf(2024, time.January, 1)

// WeekdayCodes returns the day of the week that each value stands for, if a calculation gives just that.
func (r Reader) WeekdayCodes(calculation sqlguard.Calculation) map[string]time.Weekday {
	c := &comparison{Reader: r}
	n := c.node(calculation, value{})
	if !c.isTime || c.unclear || len(c.stored) != 1 {
		return nil
	}
	codes := map[string]time.Weekday{}
	for d := monday; d < monday+7*weeks; d++ {
		code := c.eval(n, dateValue(d.time())).String()
		weekday, seen := codes[code]
		if code == "" || seen != (d >= monday+7) || seen && weekday != d.time().Weekday() {
			return nil
		}
		codes[code] = d.time().Weekday()
	}
	return codes
}

// Weekdays returns the days of the week that a filter admits, from Monday, if
// the day of the week is all that it goes by. Each engine numbers them its own way.
func (r Reader) Weekdays(f sqlguard.Filter) (admitted []time.Weekday) {
	c, err := r.compile(f)
	if err != nil {
		return nil
	}
	for d := monday; d < monday+7*weeks; d++ {
		passes, ok := c.admits(dateValue(d.time()))
		if passes && d < monday+7 {
			admitted = append(admitted, d.time().Weekday())
		}
		if !ok || passes != slices.Contains(admitted, d.time().Weekday()) {
			return nil
		}
	}
	if len(admitted) == 7 {
		return nil
	}
	return admitted
}

// admits is holds, and for BETWEEN too.
func (c *comparison) admits(at value) (passes, ok bool) {
	if c.op != "between" && c.op != "not between" {
		return c.holds(at)
	}
	from, to := c.ends()
	a, aOK := from.holds(at)
	b, bOK := to.holds(at)
	return (a && b) == (c.op == "between"), aOK && bOK
}
