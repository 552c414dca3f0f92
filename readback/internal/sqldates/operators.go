package sqldates

import (
	"math"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard"
)

// plus adds the second argument to the first, or with a sign of -1 takes it away.
func (c call) plus(sign int) value {
	a, b := c.arg(0), c.arg(1)
	if a.kind != moment && b.kind == moment && sign > 0 {
		a, b = b, a
	}
	x, aIsNumber := a.asNumber()
	y, bIsNumber := b.asNumber()
	by, isInterval := b.asInterval()
	switch {
	case aIsNumber && bIsNumber:
		return numberValue(x + float64(sign)*y)
	case isInterval && (a.kind == interval || aIsNumber && x == 0):
		return a.length.plus(by.times(sign)).value()
	case c.Dialect == sqlguard.SQLite: // which takes '2025-12-20' - 30 for 1995
		return value{}
	}
	return c.moved(c.moment(a), b, sign)
}

func (c call) moved(t, by value, sign int) value {
	if t.kind != moment {
		return value{}
	}
	if l, ok := by.asInterval(); ok {
		return t.add(l.times(sign))
	}
	if c.Dialect == sqlguard.MySQL { // which takes a date for the number 20251220
		return value{}
	}
	if days, ok := lengthOf(by.number, "day"); ok && by.kind == number {
		return t.add(days.times(sign))
	}
	switch other := c.moment(by); {
	case other.kind != moment || sign > 0:
		return value{}
	case t.isDay && other.isDay:
		return numberValue((t.time.Unix() - other.time.Unix()) / secondsPerDay)
	default:
		return length{seconds: int(t.time.Unix() - other.time.Unix())}.value()
	}
}

func multiply(c call) value {
	a, b := c.arg(0), c.arg(1)
	if b.kind == interval {
		a, b = b, a
	}
	x, aIsNumber := a.asNumber()
	switch y, ok := b.asNumber(); {
	case ok && aIsNumber:
		return numberValue(x * y)
	case ok && a.kind == interval && y == math.Trunc(y) && math.Abs(y) < mostJulian:
		return a.length.times(int(y)).value()
	}
	return value{}
}

// divide drops the fraction of whole numbers, as in (month + 2) / 3.
func divide(c call) value {
	quotient := divideExactly(c)
	if _, whole := c.integers(); whole {
		quotient.number = math.Trunc(quotient.number)
	}
	return quotient
}

func divideExactly(c call) value {
	x, aIsNumber := c.arg(0).asNumber()
	switch y, _ := c.arg(1).asNumber(); {
	case c.arg(0).kind == moment && y == 1000: // a column of milliseconds is still its time
		return c.arg(0)
	case aIsNumber && y != 0:
		return numberValue(x / y)
	}
	return value{}
}

func remainder(c call) value {
	if n, _ := c.integers(); len(n) == 2 && n[1] != 0 {
		return numberValue(n[0] % n[1])
	}
	return value{}
}

func ofNumber(f func(float64) float64) function {
	return func(c call) value {
		if n, ok := c.arg(0).asNumber(); ok {
			return numberValue(f(n))
		}
		return value{}
	}
}

func makeInterval(c call) value {
	l, ok := c.arg(0).asInterval()
	if amount, isNumber := c.arg(0).asNumber(); isNumber {
		l, ok = lengthOf(amount, c.arg(1).text)
	}
	if !ok {
		return value{}
	}
	return l.value()
}

func concat(c call) value {
	var b strings.Builder
	for _, arg := range c.args {
		b.WriteString(arg.String())
	}
	return textValue(b.String())
}

// substring follows only the parts of a time that ISO 8601 has in these places,
// since a column of text may hold it in another order.
func substring(of, from, count value) value {
	s, start, end := of.String(), int(from.number)-1, math.MaxInt
	if count.kind == number {
		end = start + int(count.number)
	}
	isPart := (start == 0 || start == 5 || start == 8) && (end == 4 || end == 7 || end >= 10)
	if start < 0 || start > min(end, len(s)) || of.kind == moment && !isPart {
		return value{}
	}
	return textValue(s[start:min(end, len(s))])
}
