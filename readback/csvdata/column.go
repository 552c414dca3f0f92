package csvdata

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/readbackgo/readback-go/readback/internal/datafile"
)

// A tally counts cells of one sort and remembers the line of the first.
type tally struct{ n, line int }

func (t *tally) add(line int) {
	if t.n++; t.n == 1 || line < t.line {
		t.line = line
	}
}

// votes gathers what a column's cells say about its convention.
type votes struct {
	only   [2]tally // cells that read under that convention alone
	either tally    // cells that read differently under each
}

func (v *votes) add(r readings, line int) {
	switch {
	case r[1] == "":
		v.only[0].add(line)
	case r[0] == "":
		v.only[1].add(line)
	case r[0] != r[1]:
		v.either.add(line)
	}
}

// A column is first shown every cell, then settled, then asked for each cell's value.
type column struct {
	index           int
	name            string
	unnamed, asText bool
	nulls           []string // see Options.Null
	dateReader      dateReader
	numberReader    numberReader

	numbers, dates, missing, words tally
	zeroLed, shortYears            tally
	unknownUnits                   tally // among the first words
	nonSerials                     tally
	suffixes                       [firmSuffix + 1]tally
	sides                          [debit + 1]tally // of amounts other than 0
	numberVotes, dateVotes         votes
	shapes                         [2]shape // by decimal convention
	width                          int      // of the first cell that is all digits
	otherWidth                     tally
	measure, unit                  string
	impliesBare                    bool
	bare, measured, otherMeasure   tally
	labels                         map[string]string // spelling by itself and its folded form, while there are few
	respelled                      tally

	sqlType string
	convert func(string, datafile.Type) (any, bool) // nil for text
	mixed   bool                                    // what convert cannot read is kept as written
	hasNull bool                                    // once it is stored
}

// A shape is what a column's numbers need in order to be stored.
type shape struct {
	notInteger tally
	rounded    tally // a float drops the last digits of its fraction
	tooLong    tally // a float drops whole digits, or all
	// These two only serve to spot a row of totals.
	sum, greatest float64
}

// missingMarks stand for no value among numbers and dates. Among words, "NA" may be North America.
var missingMarks = setOf(`n/a|na|n.a.|n.a|n/d|nan|nat|null|(null)|<na>|nil|none|-|--|---|–|—|.|..|...|…|?|\n|$-|$ -|- €|` +
	`unknown|missing|blank|(blank)|no data|not available|not applicable|not known|not reported|tbd|tba|k.a.|` +
	`#n/a|#div/0!|#value!|#ref!|#name?|#num!|#null!|#nv`)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for w := range strings.SplitSeq(words, "|") {
		set[w] = true
	}
	return set
}

func isMissing(s string) bool {
	return len(s) <= len("not applicable") && missingMarks[strings.ToLower(s)]
}

func (c *column) isNull(s string) bool {
	return slices.ContainsFunc(c.nulls, func(null string) bool { return strings.EqualFold(s, null) })
}

func (c *column) observe(s string, typed datafile.Type, line int) {
	switch {
	case s == "" || c.asText:
		return
	case c.isNull(s):
		c.missing.add(line)
		return
	case c.skims() && !typed.Number:
		c.observeWord(s, line)
		return
	}
	if c.otherWidth.n == 0 && allDigits(s) {
		if c.width = cmp.Or(c.width, len(s)); len(s) != c.width {
			c.otherWidth.add(line)
		}
	}
	// Whichever the column has most of is tried first. No cell is both.
	if c.dates.n > c.numbers.n && c.observeDate(s, line) {
		return
	}
	if isCode(s) && !isDate(s) {
		c.zeroLed.add(line)
	} else if n, ok := c.numberReader.read(s, typed); ok {
		c.observeNumber(n, line)
	} else if isMissing(s) {
		c.missing.add(line)
	} else if !c.observeDate(s, line) {
		c.observeWord(s, line)
	}
}

// skims reports whether to take the next cell for a word unread. A long run of
// words is only sampled, until a sample is something else.
func (c *column) skims() bool {
	const longRun, sampleEvery = 1000, 61
	return c.words.n > longRun && (c.numbers.n+c.dates.n)*longRun < c.words.n && c.words.n%sampleEvery != 0
}

func (c *column) observeDate(s string, line int) bool {
	d, ok := c.dateReader.read(s)
	if ok {
		c.dates.add(line)
		if c.dateVotes.add(d.readings, line); d.shortYear {
			c.shortYears.add(line)
		}
	}
	return ok
}

func (c *column) observeNumber(n number, line int) {
	c.numbers.add(line)
	c.numberVotes.add(n.readings, line)
	c.suffixes[n.suffix].add(line)
	f, whole := 0.0, false
	for i, r := range n.readings {
		if r == "" {
			continue
		}
		if i == 0 || r != n.readings[0] {
			f, whole = parsePlain(r)
		}
		c.shapes[i].add(r, f, whole, line)
	}
	if f != 0 {
		c.sides[n.side].add(line)
	}
	if f < firstSerial || f > lastSerial || n.measure != "" || !allDigits(n.readings[0]) {
		c.nonSerials.add(line)
	}
	switch {
	case n.measure == "":
		if f != 0 {
			c.bare.add(line)
		}
	case c.measure == "" || c.measure == n.measure:
		c.measure, c.unit, c.impliesBare = n.measure, cmp.Or(c.unit, n.unit), n.impliesBare
		c.measured.add(line)
	default:
		c.otherMeasure.add(line)
	}
}

func (s *shape) add(r string, f float64, whole bool, line int) {
	s.sum, s.greatest = s.sum+f, max(s.greatest, f)
	if !whole {
		s.notInteger.add(line)
	}
	switch {
	case len(r) <= floatDigits && f != 0 && !math.IsInf(f, 0), fitsFloat(r, f):
	case f != 0 && math.Abs(f) < 1e13: // cents survive
		s.rounded.add(line)
	default:
		s.tooLong.add(line)
	}
}

const wordsSampled = 200

func (c *column) observeWord(s string, line int) {
	const fewLabels = 200
	if c.words.add(line); c.words.n <= wordsSampled && unknownUnit.MatchString(s) {
		c.unknownUnits.add(line)
	}
	if c.labels == nil {
		c.labels = map[string]string{}
	}
	if len(c.labels) >= fewLabels || c.respelled.n > 0 {
		return
	}
	if c.labels[s] == s {
		return
	}
	folded := strings.TrimSuffix(strings.ToLower(norm.NFKC.String(s)), ".")
	if first, seen := c.labels[folded]; seen && first != s {
		c.respelled.add(line)
	}
	s = strings.Clone(s)
	c.labels[strings.Clone(folded)], c.labels[s] = s, s
}

func (c *column) isEmpty() bool {
	return !c.asText && c.numbers.n+c.dates.n+c.missing.n+c.words.n+c.zeroLed.n == 0
}

// value returns what to store for a cell, where nil is NULL. It fails for a cell that the column was never shown.
func (c *column) value(s string, typed datafile.Type) (any, bool) {
	switch {
	case s == "":
		return nil, true
	case c.convert == nil:
		return s, true
	case c.isNull(s):
		return nil, true
	}
	if v, ok := c.convert(s, typed); ok {
		return v, true
	}
	if isMissing(s) {
		return nil, true
	}
	return s, c.mixed
}
