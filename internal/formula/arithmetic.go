package formula

import "github.com/readbackgo/readback-go/units"

type operator func(x, y Quantity) (Quantity, error)

var operators = map[byte]operator{'+': add, '-': subtract, '*': multiply, '/': divide, '^': power}

// operation returns b's operator. A constant has no unit of its own, so it
// leaves that of the other side as it is, or changes its scale.
func operation(b Binary) operator {
	apply := operators[b.Op]
	leftConstant, rightConstant := IsConstant(b.Left), IsConstant(b.Right)
	if leftConstant == rightConstant || leftConstant && b.Op == '/' || b.Op == '^' {
		return apply
	}
	return func(x, y Quantity) (Quantity, error) {
		result, err := apply(Quantity{Value: x.Value}, Quantity{Value: y.Value})
		data, constant, written := x, y.Value, b.Right
		if leftConstant {
			data, constant, written = y, x.Value, b.Left
		}
		result.Unit, result.Quotient = data.Unit, data.Quotient
		if given, ok := written.(Const); ok && given.Given {
			if b.Op == '*' && given.Unit.Dimension() == units.Money {
				result.Unit = given.Unit // so many things at a price
			}
			if b.Op == '/' && given.Unit.Dimension() == units.Money && (data.Unit.Dimension() == units.Money || !data.Unit.Known()) {
				result.Unit, result.Quotient = units.Unit{}.Scaled(data.Unit.Factor()), true // a share of a given amount
			}
			return result, err
		}
		if constant.Abs().Cmp(units.Int(1)) < 0 {
			return result, err // * 0.1 takes a tenth
		}
		if b.Op == '*' && !constant.IsZero() {
			constant, _ = units.Int(1).Div(constant)
		}
		if (b.Op == '*' || b.Op == '/') && rescales(constant, data.Unit) {
			result.Unit = data.Unit.Scaled(constant)
		}
		return result, err
	}
}

// rescales reports whether dividing by factor restates the same quantity, as
// minutes/60 does, where dollars/12 is another amount. So is dollars/10, since nobody counts in tens or hundreds of dollars.
func rescales(factor units.Value, u units.Unit) bool {
	if !isPowerOfTen(factor.Abs()) {
		return u.Dimension() == units.Duration && isTimeScale(factor)
	}
	switch power := factor.Abs().Mul(u.Factor()).Magnitude(); u.Dimension() {
	case units.Money, units.Counted:
		return power != 2 && power != 1 && power != -1
	case units.Unknown, units.Share:
		return factor.Magnitude() != 1 && factor.Magnitude() != -1
	}
	return true
}

func add(x, y Quantity) (Quantity, error) {
	u, err := units.Sum(x.Unit, y.Unit)
	return Quantity{x.Value.Add(inScaleOf(x, y)), u, x.Quotient && y.Quotient}, err
}

func subtract(x, y Quantity) (Quantity, error) {
	u, err := units.Difference(x.Unit, y.Unit)
	return Quantity{x.Value.Sub(inScaleOf(x, y)), u, x.Quotient && y.Quotient}, err
}

// inScaleOf restates y for a sum with x, where points may meet percent although they do not convert.
func inScaleOf(x, y Quantity) units.Value {
	v, err := units.Convert(y.Value, y.Unit, x.Unit)
	if err != nil {
		v, _ = y.Value.Mul(y.Unit.Factor()).Div(x.Unit.Factor())
	}
	return v
}

func multiply(x, y Quantity) (Quantity, error) {
	return Quantity{Value: x.Value.Mul(y.Value), Unit: units.Product(x.Unit, y.Unit)}, nil
}

func divide(x, y Quantity) (Quantity, error) {
	v, ok := x.Value.Div(y.Value)
	if !ok {
		return Quantity{}, errZeroDivisor
	}
	if x.Unit.Dimension() == units.Money && y.Unit.Dimension() == units.Money {
		if _, err := units.Convert(y.Value, y.Unit, x.Unit); err != nil {
			return Quantity{}, err
		}
	}
	if y.Unit.Known() && x.Unit == units.Product(y.Unit, y.Unit) && x.Unit != y.Unit {
		return Quantity{Value: v, Unit: y.Unit}, nil // open * paid / billed
	}
	u := units.Quotient(x.Unit, y.Unit)
	if x.Unit.Known() != y.Unit.Known() && u.Dimension() == units.Share {
		u = units.Unit{}.Scaled(u.Factor()) // only like over like is a share
	}
	return Quantity{v, u, !u.Known() || !y.Unit.Known()}, nil
}

// Combine applies one of + - * / to two quantities that come from data.
func Combine(op byte, x, y Quantity) (Quantity, error) { return operators[op](x, y) }
