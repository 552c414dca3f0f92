package gatebench

import (
	"math/big"
	"strings"
)

// A value is an exact number. Its methods never change it.
type value struct{ *big.Rat }

func whole(n int) value { return value{big.NewRat(int64(n), 1)} }

func ratio(a, b int) value { return value{big.NewRat(int64(a), int64(b))} }

func parse(decimal string) (value, bool) {
	r, ok := new(big.Rat).SetString(decimal)
	return value{r}, ok
}

func (v value) plus(w value) value  { return value{new(big.Rat).Add(v.Rat, w.Rat)} }
func (v value) minus(w value) value { return value{new(big.Rat).Sub(v.Rat, w.Rat)} }
func (v value) times(w value) value { return value{new(big.Rat).Mul(v.Rat, w.Rat)} }
func (v value) over(w value) value  { return value{new(big.Rat).Quo(v.Rat, w.Rat)} }
func (v value) abs() value          { return value{new(big.Rat).Abs(v.Rat)} }
func (v value) below(w value) bool  { return v.Cmp(w.Rat) < 0 }
func (v value) equals(w value) bool { return v.Cmp(w.Rat) == 0 }

// shift multiplies by a power of ten.
func (v value) shift(n int) value {
	power := value{new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(n, -n))), nil))}
	if n < 0 {
		return v.over(power)
	}
	return v.times(power)
}

// magnitude is the power of ten of the first digit: 2 for 365, -1 for 0.5, and 0 for 0.
func (v value) magnitude() int {
	n := 0
	for v = v.abs(); v.Sign() != 0 && v.below(whole(1)); v = v.shift(1) {
		n--
	}
	for ; !v.below(whole(10)); v = v.shift(-1) {
		n++
	}
	return n
}

// floorAt rounds down to a multiple of a power of ten.
func (v value) floorAt(power int) value {
	s := v.shift(-power)
	return value{new(big.Rat).SetInt(new(big.Int).Div(s.Num(), s.Denom()))}.shift(power)
}

// roundAt rounds a value that is not negative to the nearest multiple of a power of ten.
func (v value) roundAt(power int) value { return v.plus(ratio(1, 2).shift(power)).floorAt(power) }

// within reports whether v is no further from w than a percentage of w.
func (v value) within(percent int, w value) bool {
	return !w.abs().times(ratio(percent, 100)).below(v.minus(w).abs())
}

// withCommas groups the digits of a plain, unsigned decimal.
func withCommas(digits string) string {
	end := strings.IndexByte(digits+".", '.')
	for at := end - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

var (
	cardinals = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")
	ordinals  = strings.Fields("zeroth first second third fourth fifth sixth seventh eighth ninth tenth")
	suffixed  = strings.Fields("0th 1st 2nd 3rd 4th 5th 6th 7th 8th 9th 10th")
)
