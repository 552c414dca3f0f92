package csvdata

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/readbackgo/readback-go/readback/internal/datafile"
)

type kind int

const (
	textKind kind = iota
	numberKind
	dateKind
)

// kind goes by the majority. What to do about the minority comes later.
func (c *column) kind() kind {
	switch {
	case c.zeroLed.n > 0 && c.dates.n <= c.zeroLed.n:
		return textKind
	case c.numbers.n > c.words.n+c.dates.n:
		return numberKind
	case c.dates.n > c.words.n+c.numbers.n:
		return dateKind
	}
	return textKind
}

func (t *table) settleColumns() error {
	t.columns = slices.DeleteFunc(t.columns, func(c *column) bool { return c.unnamed && c.isEmpty() })
	if len(t.columns) == 0 {
		return t.errorf(0, "", "the file is empty")
	}
	if t.rows == 0 {
		t.notef(t.header.lastLine(), "", "there are no rows below the header")
	}
	for _, c := range t.columns {
		c.sqlType = "TEXT"
		var err error
		switch c.kind() {
		case numberKind:
			err = t.settleNumbers(c)
		case dateKind:
			err = t.settleDates(c)
		case textKind:
			t.settleText(c)
		}
		if err != nil {
			return err
		}
		if c.convert != nil && c.missing.n > 0 {
			t.notef(c.missing.line, c.name, "%s as NULL, for a mark such as n/a", plural(c.missing.n, "cell was read", "cells were read"))
		}
	}
	return nil
}

// keepAsText notes a column's odd cell, and has Run refuse what that cell would make wrong.
func (t *table) keepAsText(c *column, line int, why string) {
	c.mixed = true
	t.notef(line, c.name, "%s, so the column is text that cannot be sorted or computed with", why)
	t.doubts = append(t.doubts, doubt{
		table: t.name, place: t.at(line, c.name), spoils: computesWith,
		cause: fmt.Errorf("%w: %s, so the column cannot be sorted or computed with", ErrMixedColumn, why),
	})
}

func (t *table) settleText(c *column) {
	if c.respelled.n > 0 {
		t.notef(c.respelled.line, c.name, "a value differs from an earlier one only in case, width or a full stop; they count as two")
	}
	numbers := c.numbers.n - c.suffixes[labelSuffix].n
	switch {
	case c.zeroLed.n > 0:
		// Codes of one width sort as their numbers do.
		if numbers > c.zeroLed.n+c.words.n && (c.otherWidth.n > 0 || c.shapes[decimalPoint].notInteger.n > 0) {
			t.keepAsText(c, c.zeroLed.line, "a number with a leading zero or plus stands among others")
		}
	case c.unknownUnits.n*2 > min(c.words.n, wordsSampled):
		t.keepAsText(c, c.unknownUnits.line, "the numbers have a unit that is not known")
	case numbers > 0 && numbers*2 >= c.words.n+c.dates.n:
		t.keepAsText(c, cmp.Or(c.words.line, c.dates.line), "numbers are mixed with other values")
	}
}

var dateName = regexp.MustCompile(`(?i:(^|[^a-z])(date|datum|fecha)($|[^a-z])|_(on|at)$)|[a-z]Date$`)

// unlikeAmounts returns the first cell that keeps a column's numbers from being
// amounts of one thing. Their column is then best left as written.
func (c *column) unlikeAmounts() (odd tally, why string) {
	switch {
	case c.otherMeasure.n > 0:
		return c.otherMeasure, "its currency or unit differs"
	case c.measure != "" && !c.impliesBare && c.bare.n > 0: // 0.5 among percentages is in doubt
		return rarer(c.measured, c.bare), "only some of the numbers have a unit"
	case c.suffixes[labelSuffix].n > 0 && c.suffixes[firmSuffix].n == 0:
		return c.suffixes[labelSuffix], "its letters could be a scale, a unit or part of a code"
	case c.sides[credit].n > 0 && c.sides[debit].n == 0:
		return c.sides[credit], "CR could be a credit of either sign, or crores"
	case c.sides[debit].n > 0 && c.sides[noSide].n > 0:
		return c.sides[noSide], "only some of the amounts are marked CR or DR"
	}
	return tally{}, ""
}

// rarer returns the smaller tally, or else the later.
func rarer(a, b tally) tally {
	if a.n < b.n || a.n == b.n && a.line > b.line {
		return a
	}
	return b
}

func (t *table) settleNumbers(c *column) error {
	if odd, why := c.unlikeAmounts(); odd.n > 0 {
		t.keepAsText(c, odd.line, why)
		return nil
	}
	switch {
	case c.words.n > 0:
		t.keepAsText(c, c.words.line, "text stands among numbers")
	case c.dates.n > 0:
		t.keepAsText(c, c.dates.line, "a date stands among numbers")
	case c.nonSerials.n == 0 && dateName.MatchString(c.name):
		t.notef(c.numbers.line, c.name, "the numbers were read as a spreadsheet's dates, counted from 1900")
		c.convert = c.serialValue
		return nil
	}
	mark, ok, err := t.choose(c, numberKind, t.decimalFallback(), ErrDecimalMark)
	if !ok {
		return err
	}
	if mark == decimalComma && t.separatedByCommas() && c.numberVotes.only[mark].n > 0 {
		t.notef(c.numberVotes.only[mark].line, c.name, "the numbers were read with a decimal comma")
	}
	if c.sides[debit].n > 0 {
		t.notef(c.sides[debit].line, c.name, "amounts marked DR were read as negative, and CR as positive")
	}
	if !c.mixed {
		t.settleStorage(c, c.shapes[mark])
	}
	c.convert = c.numberValue(mark)
	return nil
}

func (t *table) settleStorage(c *column, s shape) {
	switch {
	case s.notInteger.n == 0:
		c.sqlType = "INTEGER"
	case s.tooLong.n == 0:
		if c.sqlType = "REAL"; s.rounded.n > 0 {
			t.notef(s.rounded.line, c.name, "%s rounded after the 15th digit, to what SQLite holds", plural(s.rounded.n, "number was", "numbers were"))
		}
	default:
		const why = "a number has more digits than SQLite holds, so the column is text; CAST it to sort or compare"
		t.notef(s.tooLong.line, c.name, why)
		t.doubts = append(t.doubts, doubt{
			table: t.name, place: t.at(s.tooLong.line, c.name), spoils: computesUncast,
			cause: fmt.Errorf("%w: %s", ErrMixedColumn, why),
		})
	}
}

func (t *table) settleDates(c *column) error {
	if line := cmp.Or(c.words.line, c.numbers.line, c.zeroLed.line); line > 0 {
		t.keepAsText(c, line, "a cell among dates is no day of the calendar")
	}
	fallback := fallback{convention: dayFirst, stated: t.opts.Dates != 0}
	if t.opts.Dates == MonthFirst {
		fallback.convention = monthFirst
	}
	order, ok, err := t.choose(c, dateKind, fallback, ErrDateOrder)
	if !ok {
		return err
	}
	if c.shortYears.n > 0 {
		t.notef(c.shortYears.line, c.name, "two-digit years were read as 1969 to 2068")
	}
	c.convert = func(s string, _ datafile.Type) (any, bool) {
		d, ok := c.dateReader.read(s)
		return d.readings[order], ok && d.readings[order] != ""
	}
	return nil
}

// A fallback is the convention of a column that shows none. A stated one
// outranks the file's other columns; a customary one yields to them.
type fallback struct {
	convention        convention
	stated, customary bool
}

func (t *table) separatedByCommas() bool { return t.csv != nil && t.csv.separator == ',' }

func (t *table) decimalFallback() fallback {
	if t.opts.Decimal == ',' {
		return fallback{convention: decimalComma, stated: true}
	}
	// Where the comma is decimal, spreadsheets separate cells with something else.
	return fallback{convention: decimalPoint, stated: t.opts.Decimal == '.', customary: t.separatedByCommas() || !t.isSheet()}
}

func (c *column) votes(k kind) votes {
	if k == dateKind {
		return c.dateVotes
	}
	return c.numberVotes
}

// choose takes a column's convention from its own cells, else from the options,
// else from the rest of the file. With neither a convention nor an error, the
// column stays as written.
func (t *table) choose(c *column, k kind, or fallback, ambiguous error) (_ convention, ok bool, _ error) {
	own := c.votes(k)
	switch {
	case own.only[0].n > 0 && own.only[1].n > 0:
		if !c.mixed {
			t.keepAsText(c, rarer(own.only[0], own.only[1]).line, "it is not written in the same way as the others")
		}
		return 0, false, nil
	case own.only[1].n > 0:
		return 1, true, nil
	case own.only[0].n > 0 || own.either.n == 0:
		return 0, true, nil
	case or.stated:
		return or.convention, true, nil
	}
	switch shown := t.conventionsShown(k); {
	case shown[0] && !shown[1]:
		return 0, true, nil
	case shown[1] && !shown[0] && !or.customary:
		return 1, true, nil
	case or.customary && !shown[1]:
		return or.convention, true, nil
	case c.mixed:
		return 0, false, nil
	}
	return 0, false, t.errorf(own.either.line, c.name, "%w, and nothing else in the file settles it", ambiguous)
}

func (t *table) conventionsShown(k kind) (shown [2]bool) {
	for _, c := range t.columns {
		for i, only := range c.votes(k).only {
			shown[i] = shown[i] || only.n > 0 && c.kind() == k && c.words.n == 0
		}
	}
	return shown
}

func (c *column) numberValue(mark convention) func(string, datafile.Type) (any, bool) {
	return func(s string, typed datafile.Type) (any, bool) {
		n, _ := c.numberReader.read(s, typed)
		switch r := n.readings[mark]; {
		case r == "":
			return nil, false
		case c.sqlType == "INTEGER":
			v, err := strconv.ParseInt(r, 10, 64)
			return v, err == nil
		case c.sqlType == "REAL":
			v, _ := parsePlain(r)
			return v, true
		default:
			return r, true
		}
	}
}

func (c *column) serialValue(s string, typed datafile.Type) (any, bool) {
	n, _ := c.numberReader.read(s, typed)
	serial, err := strconv.Atoi(n.readings[0])
	return serialDay(serial), err == nil
}
