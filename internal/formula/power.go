package formula

import (
	"errors"
	"math/big"

	"github.com/readbackgo/readback-go/units"
)

const (
	// maxExponent bounds both parts of an exponent such as 1/4.
	maxExponent = 400
	// rootDigits is how many digits of a root are kept, far more than any figure has.
	rootDigits = 40
)

var errExponent = errors.New("an exponent is a small whole number or fraction, such as 3 or 1/4, and only a positive number has a root")

// power is for compounding, as in (new / old) ^ (1/4) - 1.
func power(x, y Quantity) (Quantity, error) {
	exponent, base := y.Value.Rat(), x.Value
	small := func(n *big.Int) bool { return n.CmpAbs(big.NewInt(maxExponent)) <= 0 }
	if !small(exponent.Num()) || !small(exponent.Denom()) || base.Sign() < 0 && !exponent.IsInt() {
		return Quantity{}, errExponent
	}
	top, bottom := exponent.Num().Int64(), exponent.Denom().Int64()
	if size := int64(base.Magnitude()) * top; max(size, -size) > maxMagnitude {
		return Quantity{}, errTooLarge
	}
	if top < 0 {
		var ok bool
		if base, ok = units.Int(1).Div(base); !ok {
			return Quantity{}, errZeroDivisor
		}
	}
	result := Quantity{Value: units.Int(1), Quotient: x.Quotient}
	if x.Unit == units.Fraction {
		result.Unit = x.Unit
	}
	if bottom > 1 {
		base = root(base, bottom)
	}
	for range max(top, -top) {
		result.Value = result.Value.Mul(base)
		result.Value = result.Value.Round(2*rootDigits - result.Value.Magnitude())
	}
	return result, nil
}

// root finds the nth root of v by bisection, on whole numbers.
func root(v units.Value, n int64) units.Value {
	places := rootDigits - v.Magnitude()/int(n)
	scaled := v.Shift(places * int(n)).Rat()
	target := new(big.Int).Quo(scaled.Num(), scaled.Denom())
	found, trial := new(big.Int), new(big.Int)
	for bit := target.BitLen() / int(n); bit >= 0; bit-- {
		if found.SetBit(found, bit, 1); trial.Exp(found, big.NewInt(n), nil).Cmp(target) > 0 {
			found.SetBit(found, bit, 0)
		}
	}
	digits, _ := units.Parse(found.String()) // about rootDigits of them
	return digits.Shift(-places)
}
