package floor

import (
	"cmp"
	"maps"
	"slices"

	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/units"
)

// A cover is the words of a request that one topic accounts for.
type cover struct {
	request
	covered map[string]bool
}

// take covers the words of those names that the request holds. It returns the
// weight of the best: none for a name that is only implied, little for a filler.
func (c *cover) take(names []name) (weight int) {
	for _, n := range names {
		sum, whole := 0, true
		for _, concept := range n {
			i := slices.IndexFunc(c.words, func(t token) bool { return t.concept == concept })
			switch {
			case i >= 0 && c.words[i].optional:
				sum++
			case i >= 0:
				sum += 4
			case concept == amountConcept:
				whole = whole && c.amount
			default:
				whole = whole && slices.Contains(c.implied, concept)
			}
		}
		if whole && sum > 0 {
			weight = max(weight, sum)
			for _, concept := range n {
				c.covered[concept] = true
			}
		}
	}
	return weight
}

// takeNew is take, and reports whether that covered anything more.
func (c *cover) takeNew(names []name) bool {
	before := len(c.covered)
	c.take(names)
	return len(c.covered) > before
}

func (c *cover) isComplete() bool {
	return !slices.ContainsFunc(c.words, func(t token) bool { return !t.optional && !c.covered[t.concept] })
}

// read returns how a request would be a call of t, and the weight of the name
// that it calls t by. It returns false if a word is left over.
func (t *topic) read(r request, s shape) (p plan, weight int, ok bool) {
	c := cover{r, map[string]bool{}}
	p, weight = plan{shape: s, request: r, topic: t}, c.take(t.names)
	for i, band := range t.Bands {
		before := len(c.covered)
		if w := c.take(t.bands[band.Name]); len(c.covered) > before {
			if p.band != nil {
				return p, 0, false
			}
			p.band, weight = &t.Bands[i], max(weight, w)
		}
	}
	for _, filter := range t.Only {
		c.take(t.filters[filter])
	}
	for _, part := range t.parts {
		if weight > 0 && p.band == nil {
			c.take(part.names)
		}
	}
	for _, filter := range slices.Sorted(maps.Keys(t.filters)) {
		if c.takeNew(t.filters[filter]) {
			p.only = append(p.only, filter)
		}
	}
	c.take(t.neutral)
	if (len(s.periods) > 0 || slices.ContainsFunc(s.by, isGrain)) && c.take(t.dateVerbs) > 0 && t.dated != nil {
		// "The pipeline that closes in March" is a part of today's, and not that of March.
		p.topic, p.only = t.dated, slices.Concat(t.Only, p.only)
	}
	return p, weight, c.isComplete() && !t.repeatsFilter(r)
}

// choose returns the topic that accounts for all of a request's words by the
// fullest name, and can take the question's shape. Among equals it is the first.
func (v *vocabulary) choose(r request, s shape) (plan, error) {
	var chosen plan
	var reason error
	heaviest, named := 0, 0
	for _, t := range v.topics {
		p, weight, ok := t.read(r, s)
		if !ok || weight <= heaviest || !r.fitsUnit(t) || r.onlyNamesADimension(s) {
			continue
		}
		if err := p.settle(); err == nil {
			chosen, heaviest = p, weight
		} else if weight > named {
			reason, named = err, weight
		}
	}
	switch {
	case heaviest > 1, heaviest == 1 && named <= 1:
		return chosen, nil
	case reason != nil && named > 1:
		return plan{}, reason
	case s.subject != "" && !r.wantsCount:
		return v.chooseUnnamed(r, s)
	}
	return plan{}, errNoMeasure
}

// onlyNamesADimension tells "Sarah's deals", a list, from "how many deals" and "deals by stage".
func (r request) onlyNamesADimension(s shape) bool {
	return !r.wantsCount && len(s.by) == 0 && slices.ContainsFunc(r.words, func(t token) bool { return t.arg != "" && t.kind == word }) &&
		!slices.ContainsFunc(r.words, func(t token) bool { return t.arg == "" && !t.optional })
}

// fitsUnit keeps "how many" from giving a share or money, and "how much" from giving a count.
func (r request) fitsUnit(t *topic) bool {
	d := t.unit.Dimension()
	saysShare := slices.ContainsFunc(r.words, func(t token) bool { return t.concept == shareConcept })
	switch {
	case d == units.Share:
		return saysShare || !r.wantsCount && !r.amount
	case r.wantsCount:
		return d != units.Money && t.Unit != "text"
	}
	return !r.amount || d != units.Counted
}

func isShare(u units.Unit) bool { return u.Dimension() == units.Share }

// chooseUnnamed plans a question that names no measure: "the biggest deal" goes
// by the entity's size, and "which reps are in Enterprise" only lists them.
func (v *vocabulary) chooseUnnamed(r request, s shape) (plan, error) {
	topics, picks := v.topics, s.extreme != "" || len(s.bounds) > 0
	if size := v.measure(v.entities[s.subject].Size); picks && size != nil {
		topics = []*topic{size}
	} else if picks || r.amount || len(s.by) > 1 {
		return plan{}, errNoMeasure
	}
	var reason error = errNoMeasure
	for _, t := range topics {
		p, weight, ok := t.read(r, s)
		if !ok || weight > 1 || t.dataset == nil || !picks && (len(t.Only) > 0 || t.unit != units.Count) {
			continue
		}
		p.namesOnly = !picks
		if reason = p.settle(); reason == nil {
			return p, nil
		}
	}
	return plan{}, reason
}

// settle fits the plan's shape to its topic, or says why it does not fit.
func (p *plan) settle() error {
	t := p.topic
	if t.dataset == nil {
		return p.settleFixed()
	}
	if p.band != nil {
		if p.extreme != "" || len(p.bounds) > 0 || len(p.by) > 1 {
			return errShape
		}
		if len(p.by) == 0 {
			p.by = []string{p.bandDimension()}
		}
	}
	for _, dimension := range slices.Concat(p.by, slices.Sorted(maps.Keys(p.members))) {
		if !slices.Contains(t.groupings(), dimension) {
			return declined("I cannot give " + t.Label + " by " + spaced(dimension) + ".")
		}
	}
	if err := p.settlePeriods(); err != nil {
		return err
	}
	if _, err := p.boundArguments(); err != nil {
		return err
	}
	return p.settleOrder()
}

// bandDimension is what "is Enterprise at risk" or "who is at risk" sorts into the band.
func (p *plan) bandDimension() string {
	if len(p.members) == 1 {
		return slices.Collect(maps.Keys(p.members))[0]
	}
	return p.band.By
}

// settleFixed fits a whole statement or a published value, which can only be taken as it is.
func (p *plan) settleFixed() error {
	t, only := p.topic, ""
	if t.figure != nil {
		only = t.figure.Period
	}
	unused := len(p.members)
	for _, param := range t.Params {
		switch given := len(p.members[string(param.Type)]); {
		case given == 1:
			unused--
		case given > 1 || param.Default == "":
			return declined("I can give " + t.Label + " only for a single, named " + spaced(param.Name) + ".")
		}
	}
	if unused != 0 || len(p.by) > 0 || !p.isWithin(only) {
		return declined("I cannot narrow " + t.Label + " in that way.")
	}
	return nil
}

func (p *plan) settleOrder() error {
	better := p.topic.Better
	switch p.extreme {
	case best, worst, top, bottom:
		if better == "" && (p.extreme == best || p.extreme == worst) {
			return declined("I do not know whether a higher or a lower " + p.topic.Label + " is better. Ask for the highest or the lowest.")
		}
		// "The top carriers by late share" have the most of it, good or not.
		p.order = highest
		if p.extreme == bottom || p.extreme == best && better == catalog.Lower || p.extreme == worst && better == catalog.Higher {
			p.order = lowest
		}
	case highest, lowest:
		p.order = p.extreme
	default:
		if len(p.by) == 1 && !isGrain(p.by[0]) && !p.namesOnly {
			p.order = cmp.Or(p.order, highest)
		}
	}
	return nil
}

// boundArguments returns the thresholds in the measure's own unit, by argument.
func (p *plan) boundArguments() (map[string]units.Value, error) {
	args := map[string]units.Value{}
	if p.band != nil {
		return bandArguments(p.band), nil
	}
	unit := p.topic.unit
	for _, b := range p.bounds {
		written := b.number.Unit
		if d := unit.Dimension(); !written.Known() && (d == units.Money || d == units.Counted) {
			written = unit.Base()
		}
		v, err := units.Convert(b.number.Value, written, unit)
		if _, repeated := args[b.arg]; err != nil || repeated || !written.Known() && isShare(unit) || !unit.Known() {
			return nil, declined("That threshold is not in the unit of " + p.topic.Label + ".")
		}
		args[b.arg] = v
	}
	return args, nil
}

func bandArguments(band *catalog.Band) map[string]units.Value {
	args := map[string]units.Value{}
	for arg, text := range map[string]string{"above": band.Above, "at_least": band.AtLeast, "below": band.Below, "at_most": band.AtMost} {
		if v, err := units.Parse(text); err == nil {
			args[arg] = v
		}
	}
	return args
}
