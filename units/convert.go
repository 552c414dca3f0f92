package units

import (
	"errors"
	"fmt"
)

// ErrMismatch is wrapped by the error for two units that cannot be reconciled.
var ErrMismatch = errors.New("units do not match")

// mismatch is formatted only when read, because most are only tested for.
type mismatch struct{ a, b Unit }

func (m mismatch) Error() string { return fmt.Sprintf("%v: %s and %s", ErrMismatch, m.a, m.b) }
func (m mismatch) Unwrap() error { return ErrMismatch }

// Convert restates v, a number of from, as a number of to.
//
// Currencies never convert, nor do percent and points, nor days and months.
// Shares and multiples do (0.5x is 50%), and so do an amount and that amount
// per count, since an average may be stated either way. Anything else of
// different bases gives [ErrMismatch].
//
// An unknown unit matches any other and is taken as written. Only a scale that
// it carries is applied, and only against money, pure numbers or another
// unknown: 2 of unknown_millions is 2,000,000 usd.
func Convert(v Value, from, to Unit) (Value, error) {
	if from == to {
		return v, nil
	}
	if from.Known() && to.Known() && !convertible(from.parts().perItem(), to.parts().perItem()) {
		return Value{}, mismatch{from, to}
	}
	if asWritten(from, to) || asWritten(to, from) {
		return v, nil
	}
	return over(v.Mul(from.Factor()), to.Factor()), nil
}

// asWritten reports whether u is unknown, and has no scale that means anything in other.
func asWritten(u, other Unit) bool {
	return !u.Known() && other.Known() && (u == Unit{} || !other.parts().isDecimal())
}

// isDecimal reports whether the unit's scale is a mere power of its natural
// unit. Cents are; hours are not, since seconds are no more natural.
func (p parts) isDecimal() bool {
	d := p.top.dimension
	return (d == Unknown || d == Counted || d == Money || p.top.isPure()) && !p.perItem().isRate()
}

// isPure reports whether b is the base of a share, a difference of shares or a multiple.
func (b base) isPure() bool {
	return b.dimension == Share || b.dimension == ShareDifference || b.dimension == Multiple
}

// perItem drops "per count", keeping the unit's factor.
func (p parts) perItem() parts {
	if p.per.base != count {
		return p
	}
	return parts{top: term{p.top.base, scaleOf(over(p.top.scale.value(), p.per.scale.value()))}}
}

func convertible(a, b parts) bool {
	if a.per.base != b.per.base {
		return false
	}
	x, y := a.top.base, b.top.base
	either := func(p, q base) bool { return x == p && y == q || x == q && y == p }
	if x == anyMoney || y == anyMoney {
		return x == y || x.isCurrency() || y.isCurrency()
	}
	return x == y || either(localCents, localMoney) || either(fraction, ratio) || either(basis, fraction) || either(basis, points)
}
