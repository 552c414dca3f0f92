package xlsx

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/readbackgo/readback-go/readback/internal/datafile"
)

// A numberFormat is what a cell's display says that its number means.
type numberFormat struct {
	day, clock bool
	unit       string
	width      int // of a code with leading zeros
}

var (
	// Quoted and escaped text, padding, and [Red] or [$€-407], but not [h].
	literals   = regexp.MustCompile(`"[^"]*"|[\\_*].|\[(?:[^\]hms][^\]]*|magenta)\]|general|am/pm|e[+-]`)
	currencies = map[string]string{"€": "eur", "£": "gbp", "₹": "inr", "[$usd": "usd", "[$eur": "eur", "[$gbp": "gbp", "[$chf": "chf"}
)

func formatOf(style *excelize.Style) numberFormat {
	if style.CustomNumFmt == nil {
		return builtInFormat(style.NumFmt)
	}
	code := strings.ToLower(*style.CustomNumFmt)
	bare := literals.ReplaceAllString(code, "")
	f := numberFormat{clock: strings.ContainsAny(bare, "hs")}
	f.day = strings.ContainsAny(bare, "dy") || !f.clock && strings.Contains(bare, "m")
	switch {
	case strings.Contains(bare, "%"):
		f.unit = "fraction"
	case len(code) > 1 && strings.Trim(code, "0") == "":
		f.width = len(code)
	}
	for sign, unit := range currencies {
		if strings.Contains(code, sign) {
			f.unit = unit
		}
	}
	return f
}

// builtInFormat goes by the numbers that ECMA-376 gives its formats, East Asian dates included.
func builtInFormat(id int) numberFormat {
	within := func(first, last int) bool { return first <= id && id <= last }
	switch {
	case within(9, 10):
		return numberFormat{unit: "fraction"}
	case within(18, 21), within(32, 35), within(45, 47):
		return numberFormat{clock: true}
	case within(14, 22), within(27, 36), within(50, 58):
		return numberFormat{day: true, clock: id == 22}
	}
	return numberFormat{}
}

func (f numberFormat) read(value float64, raw string, from1904 bool) (string, datafile.Type) {
	const secondsPerDay = 24 * 60 * 60
	switch {
	case f.day && value >= 0:
		return isoTime(value, f.clock, from1904), datafile.Type{}
	case f.clock && value >= 0:
		s := int64(math.Round(value * secondsPerDay))
		return fmt.Sprintf("%02d:%02d:%02d", s/3600, s/60%60, s%60), datafile.Type{}
	case len(raw) < f.width && strings.Trim(raw, "0123456789") == "":
		return strings.Repeat("0", f.width-len(raw)) + raw, datafile.Type{}
	}
	if _, err := strconv.ParseInt(raw, 10, 64); err != nil {
		// Excel keeps 15 digits, and writes a float's noise after them.
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 15, 64), 64)
		raw = strconv.FormatFloat(value, 'f', -1, 64)
	}
	return raw, datafile.Type{Number: true, Unit: f.unit}
}

func isoTime(serial float64, withClock, from1904 bool) string {
	t, _ := excelize.ExcelDateToTime(serial, from1904) // fails only below zero
	if withClock || serial != math.Trunc(serial) {
		return t.Round(time.Second).Format(time.DateTime)
	}
	return t.Format(time.DateOnly)
}
