package sqldates

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// A storage is how a column holds a time.
type storage uint8

const (
	unknownStorage storage = iota
	asDate
	asTimestamp // with no zone
	asInstant
	asLabel // a year, quarter or month: 2024, 6, '2024-Q3'
)

func (r Reader) storageOf(typ string) storage {
	switch typ = strings.ToLower(typ); {
	case typ == "date":
		return asDate
	case typ == "timestamptz", strings.HasSuffix(typ, "with time zone"), strings.HasPrefix(typ, "timestamp") && r.Dialect == sqlguard.MySQL:
		return asInstant
	case strings.HasPrefix(typ, "timestamp"), strings.HasPrefix(typ, "datetime"):
		return asTimestamp
	}
	return unknownStorage
}

var timeEndings = []string{"on", "at", "ts", "dt", "created", "updated", "timestamp"}

// column returns what a column holds at a given time. Sample is what it is compared with, if it is bare.
func (c *comparison) column(source sqlguard.Source, sample value) func(at value) value {
	known := c.Column(source)
	words := strings.Split(units.Normalize(source.Column), "_")
	storage := c.storageOf(known.Type)
	last := words[len(words)-1]
	namedAsTime := slices.Contains(timeEndings, last) || slices.Contains(words, "date")
	if !namedAsTime && (storage == unknownStorage || sample.isDate()) {
		if label := c.label(words, sample); label != nil {
			c.storage, c.isTime = asLabel, true
			return label
		}
	}
	if !slices.Contains(c.stored, source) {
		c.stored = append(c.stored, source)
	}
	couldBeTime := sample.kind == moment || sample.startsWithYear() || c.op == "like"
	c.isTime = c.isTime || storage != unknownStorage || known.IsTime && last != "hour" || namedAsTime && couldBeTime
	if c.storage = storage; sample.isInstantNumber() {
		c.storage, c.isTime = asInstant, c.isTime || namedAsTime
	}
	if _, isNumber := sample.asNumber(); isNumber && storage != unknownStorage && c.Dialect == sqlguard.SQLite {
		c.unclear = c.unclear || c.op != "like" && !sample.isInstantNumber() // it reads '2025' as a number, which is less than any date
	}
	return func(at value) value { return at }
}

// monthsIn gives the length of what a column's name may end in.
var monthsIn = map[string]int{
	"year": 12, "yr": 12, "fy": 12, "quarter": 3, "qtr": 3, "fq": 3, "month": 1, "mon": 1, "ym": 1, "yyyymm": 1, "yearmonth": 1,
}

// notNaming are words after which a year or month is a length of time: visits_per_month.
var notNaming = []string{"per", "a", "last", "this", "next", "prior", "previous", "of", "by", "each"}

// label returns what a column of years, quarters or months holds, or nil if it is not one.
func (c *comparison) label(words []string, sample value) func(at value) value {
	if n := len(words); n > 1 && slices.Contains([]string{"num", "number", "no", "name", "start", "key"}, words[n-1]) {
		words = words[:n-1]
	}
	last := len(words) - 1
	months := monthsIn[words[last]]
	if last > 0 && slices.Contains(notNaming, words[last-1]) {
		months = 0
	}
	text := strings.TrimRight(sample.String(), "%")
	switch {
	case months > 0:
	case quarterLabel.MatchString(text) && sample.startsWithYear():
		months = 3
	case monthLabel.MatchString(text) && (c.op == "=" || c.op == "in" || words[last] == "period"):
		months = 1
	case fiscalLabel.MatchString(text) && words[last] == "period":
		months = 12
	default:
		return nil
	}
	calendar := period.Calendar{}
	if slices.ContainsFunc(words, func(w string) bool { return w == "fiscal" || w == "fy" || w == "fq" }) || fiscalLabel.MatchString(text) {
		calendar = c.Calendar
	}
	write := labelLike(sample, months)
	// A search tries day after day, and those of one month have one label.
	var month time.Time
	var written value
	return func(at value) value {
		if month.IsZero() || at.time.Month() != month.Month() || at.time.Year() != month.Year() {
			month, written = at.time, write(partsOf(at.time, calendar, months))
		}
		return written
	}
}

// parts are those of a time in a fiscal or a calendar year.
type parts struct {
	start                time.Time // of the year, quarter or month that the column holds
	year, quarter, month int
}

func partsOf(t time.Time, calendar period.Calendar, months int) parts {
	since := int(t.Month()-max(calendar.FiscalStart, time.January)+12) % 12
	return parts{
		start: time.Date(t.Year(), t.Month()-time.Month(since%months), 1, 0, 0, 0, 0, time.UTC),
		year:  calendar.FiscalYearOf(period.Days(t, t)), quarter: since/3 + 1, month: since + 1,
	}
}

var (
	quarterLabel = regexp.MustCompile(`(?i)q[1-4]`)
	monthLabel   = regexp.MustCompile(`^(19|20)\d\d-(0[1-9]|1[0-2])$`)
	fiscalLabel  = regexp.MustCompile(`(?i)fy ?\d\d`)
	labelPiece   = regexp.MustCompile(`(?i)fy ?\d\d\b|\d{4}|q[1-4]|\d\d?|[a-z]{3,}|.`)
)

// labelLike returns a function that writes a period as the sample is written.
func labelLike(sample value, months int) func(parts) value {
	ordinal := func(p parts) value { return numberValue([...]int{1: p.month, 3: p.quarter, 12: p.year}[months]) }
	switch n := sample.number; {
	case sample.isDate():
		return func(p parts) value { return dateValue(p.start) }
	case sample.kind == number && n >= 1e5 && months == 1:
		return func(p parts) value { return numberValue(100*p.year + p.month) }
	case sample.kind != text, strings.Contains(sample.text, "%") && months == 12:
		return ordinal
	}
	if _, isNumber := sample.asNumber(); isNumber && (len(sample.text) <= 2 || months == 12) {
		return ordinal
	}
	pieces := labelPiece.FindAllString(sample.text, 16)
	return func(p parts) value {
		var b strings.Builder
		for _, piece := range pieces {
			b.WriteString(p.like(piece, months))
		}
		return textValue(b.String())
	}
}

// like writes the part that a piece of a label stands for: Q3, 2024, Jun.
func (p parts) like(piece string, months int) string {
	_, err := strconv.Atoi(piece)
	switch {
	case err == nil && len(piece) == 4:
		return strconv.Itoa(p.year)
	case err == nil && months == 3:
		return strconv.Itoa(p.quarter)
	case err == nil:
		return twoDigits(p.month)
	case quarterLabel.MatchString(piece):
		return piece[:1] + strconv.Itoa(p.quarter)
	case fiscalLabel.MatchString(piece):
		return piece[:len(piece)-2] + twoDigits(p.year%100)
	case len(piece) < 3:
		return piece
	}
	name := p.start.Month().String()
	if len(piece) == 3 {
		name = name[:3]
	}
	if strings.EqualFold(name, piece) {
		return piece
	}
	return name
}
