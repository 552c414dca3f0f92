package units

import (
	"math"
	"math/big"
)

var (
	bigOne  = big.NewInt(1)
	bigFive = big.NewInt(5)
	bigTen  = big.NewInt(10)
)

// Rat returns v as a new big.Rat.
func (v Value) Rat() *big.Rat {
	if v.rat != nil {
		return new(big.Rat).Set(v.rat)
	}
	return v.view()
}

// view returns v as a big.Rat that must not be changed.
func (v Value) view() *big.Rat {
	if v.rat != nil {
		return v.rat
	}
	return decimalRat(big.NewInt(v.coef), v.exp)
}

// adopt takes ownership of r, and returns it in the small form if it has one.
func adopt(r *big.Rat) Value {
	if r.Sign() == 0 {
		return Value{}
	}
	places, ok := decimalPlaces(r.Denom())
	if !ok {
		return Value{rat: r}
	}
	coef := new(big.Int).Mul(r.Num(), bigPower(places))
	coef.Quo(coef, r.Denom())
	exp := -places
	for digit := new(big.Int); coef.BitLen() > 63; exp++ {
		if coef.QuoRem(coef, bigTen, digit); digit.Sign() != 0 {
			return Value{rat: r}
		}
	}
	return Decimal(coef.Int64(), exp)
}

// decimalPlaces returns how many places a fraction in lowest terms with this
// denominator takes as a decimal, and false if the decimal never ends.
func decimalPlaces(denominator *big.Int) (int, bool) {
	twos := denominator.TrailingZeroBits()
	if denominator.IsUint64() {
		rest, fives := denominator.Uint64()>>twos, 0
		for ; rest%5 == 0; rest /= 5 {
			fives++
		}
		return max(int(twos), fives), rest == 1
	}
	rest := new(big.Int).Rsh(denominator, twos)
	// Only one power of five has any given length in bits.
	fives := int(math.Ceil(float64(rest.BitLen()-1) / math.Log2(5)))
	power := new(big.Int).Exp(bigFive, big.NewInt(int64(fives)), nil)
	return max(int(twos), fives), rest.Cmp(power) == 0
}

func (v Value) roundRat(places int) Value {
	if has, ends := v.Places(); ends && has <= places {
		return v
	}
	shifted := v.Abs().Shift(places).view()
	kept, rest := new(big.Int).QuoRem(shifted.Num(), shifted.Denom(), new(big.Int))
	if rest.Lsh(rest, 1).Cmp(shifted.Denom()) >= 0 {
		kept.Add(kept, bigOne)
	}
	if v.Sign() < 0 {
		kept.Neg(kept)
	}
	return adopt(decimalRat(kept, -places))
}

func (v Value) ratMagnitude() int {
	// Away from a power of ten, the nearest float settles it.
	if v.rat.Num().IsInt64() && v.rat.Denom().IsInt64() {
		exponent := math.Log10(math.Abs(float64(v.rat.Num().Int64()) / float64(v.rat.Denom().Int64())))
		if math.Abs(exponent-math.Round(exponent)) > 1e-9 {
			return int(math.Floor(exponent))
		}
	}
	size := v.Abs()
	magnitude := int(float64(v.rat.Num().BitLen()-v.rat.Denom().BitLen())*math.Log10(2)) + 1
	for size.Cmp(Decimal(1, magnitude)) < 0 {
		magnitude--
	}
	return magnitude
}

func decimalRat(coef *big.Int, exp int) *big.Rat {
	if exp < 0 {
		return new(big.Rat).SetFrac(coef, bigPower(-exp))
	}
	return new(big.Rat).SetInt(new(big.Int).Mul(coef, bigPower(exp)))
}

func bigPower(exp int) *big.Int {
	if exp < len(powersOfTen) {
		return big.NewInt(powersOfTen[exp])
	}
	return new(big.Int).Exp(bigTen, big.NewInt(int64(exp)), nil)
}
