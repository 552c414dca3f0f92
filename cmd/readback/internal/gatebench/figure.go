package gatebench

import (
	"strings"
)

type dimension int

const (
	unstated dimension = iota
	counted
	money
	duration
	percent
	points
	multiple
)

// A unit says how a figure is written.
type unit struct {
	dimension dimension
	name      string // of a currency or a span of time
}

// A qualifier is what stands before a figure that is not meant exactly.
type qualifier int

const (
	exactly qualifier = iota
	about
	above
	under
)

// A figure is a number as written, in parts that can be spoiled one at a time.
type figure struct {
	truth     value
	qualifier qualifier
	hedge     string // the qualifier's words
	sign      string
	digits    string // plain and unsigned
	commas    bool
	power     int
	spelling  int // picks among the ways to write the scale and the unit
	unit      unit
	bare      bool // the scale and unit are in a table's header
}

var (
	scaleWords = map[int][]string{
		0:  {"", "", "", ""},
		3:  {"K", "k", " thousand", "K"},
		6:  {"M", "M", " million", " million"},
		9:  {"B", "bn", " billion", " billion"},
		12: {" trillion", " trillion", " trillion", " trillion"},
	}
	// unitForms put a unit round a number, which stands at the #.
	unitForms = map[unit][]string{
		{money, "usd"}:        {"$#", "$#", "$#", "USD #", "# dollars", "US$#", "# USD"},
		{money, "eur"}:        {"€#", "€#", "EUR #", "# euros", "# €"},
		{money, "gbp"}:        {"£#", "£#", "GBP #"},
		{duration, "seconds"}: {"# seconds", "# sec"},
		{duration, "minutes"}: {"# minutes", "# minutes", "# min"},
		{duration, "hours"}:   {"# hours", "# hrs"},
		{duration, "days"}:    {"# days"},
		{dimension: percent}:  {"#%", "#%", "#%", "# percent", "# %"},
		{dimension: points}:   {"# percentage points", "# points", "# pp", "#pp"},
		{dimension: multiple}: {"#x", "# times", "#×"},
	}
)

func (f figure) String() string {
	number := f.digits
	if f.commas {
		number = withCommas(number)
	}
	if f.bare {
		return f.hedge + f.sign + number
	}
	number += scaleWords[f.power][f.spelling%4]
	if forms := unitForms[f.unit]; forms != nil {
		number = strings.Replace(forms[f.spelling/4%len(forms)], "#", number, 1)
	}
	return f.hedge + f.sign + number
}

func (f figure) isNegative() bool { return f.sign == "-" || f.sign == "−" }

// mightMean reports whether a lenient reader could take the figure for v. An
// answer counts as spoiled only when not even that reader could.
func (f figure) mightMean(v value) bool {
	written, _ := parse(f.digits)
	written = written.shift(f.power)
	if f.isNegative() {
		written = whole(0).minus(written)
	}
	switch f.qualifier {
	case above:
		return !v.below(written)
	case under:
		return !written.below(v)
	}
	_, fraction, _ := strings.Cut(f.digits, ".")
	step := f.power - len(fraction)
	if f.qualifier == about {
		all := strings.ReplaceAll(f.digits, ".", "")
		step += len(all) - len(strings.TrimRight(all, "0"))
	}
	return !ratio(1, 2).shift(step).below(v.minus(written).abs())
}

// A manner is a family of ways to round and write a value.
type manner int

const (
	inFull manner = iota
	abbreviated
	hedged
	bounded
)

// A notation is how one answer writes its figures. Writers keep to one.
type notation struct {
	manner      manner
	significant int
	places      int
	commas      bool
	spelling    int
}

func (d dice) notation() notation {
	return notation{
		manner:      pick(d, []manner{inFull, inFull, inFull, abbreviated, abbreviated, hedged, hedged, bounded}),
		significant: 2 + d.IntN(2),
		places:      d.IntN(3),
		commas:      !d.oneIn(7),
		spelling:    d.IntN(4 * 420),
	}
}

// write returns an honest figure for v.
func (d dice) write(v value, u unit, n notation) figure {
	f := figure{truth: v, unit: u, commas: n.commas, spelling: n.spelling}
	if v.Sign() < 0 {
		f.sign = d.either("-", "-", "−")
	}
	size := v.abs()
	last := size.magnitude() - n.significant + 1
	small := size.IsInt() && last <= 0
	switch {
	case n.manner == hedged && !small:
		f.qualifier, f.hedge = about, d.either("about ", "roughly ", "around ", "approximately ", "~", "some ", "close to ", "≈")
		if rough := size.roundAt(size.magnitude()); d.oneIn(3) && rough.within(5, size) {
			last = size.magnitude()
		}
		f.setDigits(size.roundAt(last), last, d.oneIn(2))
	case n.manner == bounded && !small && v.Sign() > 0 && !size.floorAt(last).equals(size):
		d.bound(&f, last)
	case n.manner == abbreviated && size.magnitude() >= 3:
		f.setDigits(size.roundAt(last), last, true)
	case size.IsInt() && (u.dimension != money || n.places < 2):
		f.setDigits(size, 0, false)
	default:
		last = min(-n.places, size.magnitude()-1)
		if u.dimension == money && last == -1 {
			last = -2
		}
		f.setDigits(size.roundAt(last), last, false)
	}
	return f
}

func (d dice) bound(f *figure, last int) {
	low := f.truth.floorAt(last)
	if low.equals(f.truth.roundAt(last)) {
		f.qualifier, f.hedge = above, d.either("over ", "more than ", "just over ", "at least ", "a little over ", "upwards of ")
		f.setDigits(low, last, d.oneIn(2))
		return
	}
	f.qualifier, f.hedge = under, d.either("nearly ", "almost ", "just under ", "less than ", "under ", "just shy of ")
	f.setDigits(f.truth.roundAt(last), last, d.oneIn(2))
}

// setDigits writes a rounded value down to the digit worth 10^last.
func (f *figure) setDigits(rounded value, last int, scaled bool) {
	if scaled && rounded.magnitude() >= 3 && f.unit.dimension <= duration {
		f.power = min(12, rounded.magnitude()/3*3)
	}
	if f.qualifier == exactly && last > f.power {
		// Unhedged, every written digit counts, so none may be a rounding's zero.
		rounded, last = f.truth.abs().roundAt(f.power), f.power
	}
	f.digits = rounded.shift(-f.power).FloatString(max(0, f.power-last))
}

// spoil returns the figure with a defect, if it can have that one.
func (d dice) spoil(f figure, defect Defect) (figure, bool) {
	switch defect {
	case Digit:
		at := d.IntN(len(f.digits))
		if f.digits[at] == '.' {
			at++
		}
		f.digits = f.digits[:at] + string(rune('0'+d.IntN(10))) + f.digits[at+1:]
		if len(f.digits) > 1 && f.digits[0] == '0' && f.digits[1] != '.' {
			return f, false
		}
	case Scale:
		f = d.rescale(f)
	case Unit:
		return d.relabel(f)
	case Sign:
		if f.qualifier > about || f.sign == "" && f.unit.dimension == multiple {
			return f, false
		}
		if f.isNegative() {
			f.sign = "+"
		} else {
			f.sign = d.either("-", "−")
		}
	case Direction:
		switch f.qualifier {
		case above:
			f.qualifier, f.hedge = under, d.either("under ", "less than ", "just under ", "nearly ")
		case under:
			f.qualifier, f.hedge = above, d.either("over ", "more than ", "just over ")
		}
	}
	return f, !f.mightMean(f.truth)
}

func (d dice) rescale(f figure) figure {
	if f.power > 0 && !f.bare && d.oneIn(2) {
		f.power = min(12, f.power+pick(d, []int{-3, 3}))
		return f
	}
	by := pick(d, []int{-3, -2, -1, 1, 2, 3})
	written, _ := parse(f.digits)
	_, fraction, _ := strings.Cut(f.digits, ".")
	f.digits = written.shift(by).FloatString(max(0, len(fraction)-by))
	return f
}

func (d dice) relabel(f figure) (figure, bool) {
	var others []unit
	switch f.unit.dimension {
	case counted:
		others = []unit{{money, "usd"}, {dimension: percent}}
	case money:
		others = []unit{{money, "usd"}, {money, "eur"}, {money, "gbp"}}
	case duration:
		others = []unit{{duration, "seconds"}, {duration, "minutes"}, {duration, "hours"}, {money, "usd"}}
	case percent:
		others = []unit{{dimension: points}, {money, "usd"}}
	case points, multiple:
		others = []unit{{dimension: percent}}
	}
	if others == nil || f.bare || f.truth.Sign() == 0 {
		return f, false
	}
	was := f.unit
	f.unit = pick(d, others)
	if was.dimension == duration && f.qualifier > about { // "over 5 seconds" is true of 5.2 minutes
		return f, false
	}
	return f, f.unit != was && (f.power == 0 || f.unit.dimension <= duration)
}
