package units

// Sum returns the unit of a + b, in a's scale, or [ErrMismatch]. A share plus
// points is a share. If only one of the units is known, it is that one.
func Sum(a, b Unit) (Unit, error) {
	p, q := a.parts().perItem(), b.parts().perItem()
	switch {
	case !b.Known():
		return a, nil
	case !a.Known() && asWritten(a, b):
		return b, nil
	case !a.Known():
		return b.Base().Scaled(a.Factor()), nil
	case convertible(p, q) && p.top.base == anyMoney:
		return a.rebased(q.top.base), nil
	case convertible(p, q), p.top.base == fraction && q.top.base == points && p.per.base == q.per.base:
		return a, nil
	case p.top.base == points && q.top.base == fraction && p.per.base == q.per.base:
		return a.rebased(fraction), nil
	}
	return Unit{}, mismatch{a, b}
}

// Difference returns the unit of a − b, in a's scale. It is that of the [Sum],
// except that a share less a share is in points.
func Difference(a, b Unit) (Unit, error) {
	sum, err := Sum(a, b)
	if err == nil && a.parts().top.base == fraction && b.parts().top.base == fraction {
		return sum.rebased(points), nil
	}
	return sum, err
}

func (u Unit) rebased(b base) Unit {
	p := u.parts()
	p.top.base, p.label = b, ""
	return p.unit()
}

// Product returns the unit of a × b, for the numbers as they stand, so that
// scales carry through: dollars times percent are cents. A count, share or
// multiple leaves the other dimension as it is, and a rate cancels what it is per.
func Product(a, b Unit) Unit {
	if !a.Known() || !b.Known() {
		return Unit{}.Scaled(a.decimalFactor().Mul(b.decimalFactor()))
	}
	p, q := a.parts().perItem(), b.parts().perItem()
	if p.weight() < q.weight() {
		a, b, p, q = b, a, q, p
	}
	factor := a.Factor().Mul(b.Factor())
	switch {
	case p.isRate() && p.per.base == q.top.base:
		return parts{top: term{base: p.top.base}, per: q.per}.withFactor(factor)
	case p.isRate() && p.top.base == q.per.base:
		return parts{top: term{base: q.top.base}, per: p.per}.withFactor(factor)
	case q.weight() <= countWeight:
		return p.withFactor(factor)
	case !p.isRate() && p.top.base == meters && q.top.base == meters:
		return area.times(factor)
	}
	names := [2]string{p.unit().Base().String(), q.unit().Base().String()}
	return base{min(names[0], names[1]) + "·" + max(names[0], names[1]), Other}.times(factor)
}

// Quotient returns the unit of a / b, for the numbers as they stand. Like over
// like is a [Fraction], or a scale of one: cents over dollars are [Percent].
// Dividing by a share or multiple keeps the dimension. Otherwise it is a per b.
func Quotient(a, b Unit) Unit {
	if !a.Known() || !b.Known() {
		return Unit{}.Scaled(over(a.decimalFactor(), b.decimalFactor()))
	}
	p, q := a.parts().perItem(), b.parts().perItem()
	factor := over(a.Factor(), b.Factor())
	switch {
	case convertible(p, q), p.weight() < countWeight && q.weight() < countWeight:
		return fraction.times(factor)
	case q.weight() < countWeight, p.isRate() && q.weight() == countWeight:
		return p.withFactor(factor)
	case q.isRate() && p.per.base == q.per.base:
		return Quotient(parts{top: p.top}.unit(), parts{top: q.top}.unit()).Scaled(over(q.per.scale.value(), p.per.scale.value()))
	case q.isRate() && p.top.base == q.top.base:
		return parts{top: term{base: q.per.base}, per: p.per}.withFactor(factor)
	}
	return parts{top: p.asTerm(), per: q.asTerm()}.unit()
}

// In a product, the unit of greater weight gives the dimension.
const (
	multipleWeight = iota
	shareWeight
	differenceWeight
	basisWeight
	countWeight
	quantityWeight
	rateWeight
)

var weights = map[base]int{
	ratio: multipleWeight, fraction: shareWeight, points: differenceWeight, basis: basisWeight, count: countWeight,
}

func (p parts) weight() int {
	if p.isRate() {
		return rateWeight
	}
	if weight, ok := weights[p.top.base]; ok {
		return weight
	}
	return quantityWeight
}

// withFactor returns the unit of p's bases that has this factor.
func (p parts) withFactor(factor Value) Unit {
	if p.top.base == p.per.base {
		return fraction.times(factor)
	}
	p.top.scale, p.label = scaleOf(factor.Mul(p.per.scale.value())), ""
	return p.unit()
}

// asTerm wraps a rate as a base of its own, so that it can be part of another.
func (p parts) asTerm() term {
	if !p.isRate() {
		return p.top
	}
	u := p.unit()
	return term{base{u.Base().String(), Other}, scaleOf(u.Factor())}
}

// decimalFactor is the scale that survives arithmetic with an unknown unit.
func (u Unit) decimalFactor() Value {
	if u.parts().isDecimal() {
		return u.Factor()
	}
	return one
}
