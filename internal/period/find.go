package period

import (
	"slices"
	"strconv"
	"strings"

	"github.com/readbackgo/readback-go/internal/words"
)

// A Mention is a time in a text.
type Mention struct {
	// First and Last are its words, both included.
	First, Last int
	// Readings are the periods that it may mean, the likeliest first. 3/4/2026 has two,
	// "the last 30 days" may or may not hold today, and a time of day has none.
	Readings []Period
	// Bare is set for a year on its own, which may be a quantity instead.
	Bare bool
	// Relative is set for a period that is counted from today.
	Relative bool

	order fieldOrder
}

// Find is [Calendar.Find] with the zero Calendar.
func Find(text []words.Word) []Mention { return Calendar{}.Find(text) }

// Find returns the times in a text. A phrase that counts from another period,
// such as "the previous month" or "a year ago", is none.
func (c Calendar) Find(text []words.Word) []Mention { return c.cursorOn(text).all() }

func whole(text []words.Word, found []Mention) (Period, bool) {
	if len(found) == 0 || len(found[0].Readings) == 0 {
		return Period{}, false
	}
	p, covered := found[0].Readings[0], 0
	for _, m := range found {
		if len(m.Readings) > 0 {
			p = p.Hull(m.Readings[0])
		}
		covered += countWords(text[m.First : m.Last+1])
	}
	// A word more may qualify it: "2019 season", "2010–present".
	return p, countWords(text) <= covered+1 && (text[0].Kind != words.Letters || found[0].First == 0 || !found[0].Bare)
}

func countWords(text []words.Word) (n int) {
	for _, w := range text {
		if w.Kind != words.Mark {
			n++
		}
	}
	return n
}

// continuesNumber reports whether the word is the tail of a number: 0.2024.
func continuesNumber(text []words.Word, at int) bool {
	return at >= 2 && !text[at].Spaced && !text[at-1].Spaced && text[at-2].Kind == words.Digits &&
		(text[at].Kind == words.Digits || text[at].Kind == words.Mixed) && (text[at-1].Text == "." || text[at-1].Text == "," && len(text[at].Text) == 3)
}

// forms are tried in order, the more specific first.
var forms = []func(*cursor) []Period{
	(*cursor).dated,
	(*cursor).relative,
	(*cursor).week,
	(*cursor).yearFirstDate,
	(*cursor).numericDate,
	(*cursor).dayFirstDate,
	(*cursor).monthFirstDate,
	(*cursor).partOfYear,
	(*cursor).years,
}

// A cursor reads words. Each method that reads one word moves it only on success.
type cursor struct {
	Calendar
	book *phrasebook
	text []words.Word
	at   int
	// inCell is set where "may" and "mar" need no capital to be months.
	inCell bool
	// lastNamed is the period that the sentence named last.
	lastNamed Period

	// These describe the mention that is being read.
	isRelative bool
	order      fieldOrder
}

func (c Calendar) cursorOn(text []words.Word) *cursor {
	return &cursor{Calendar: c, book: phrasebookOf(c.Language), text: text}
}

func (c *cursor) all() (found []Mention) {
	for at := 0; at < len(c.text); at++ {
		if w := c.text[at].Text; w == "." || w == "\n" {
			c.lastNamed = Period{}
		}
		if !c.mayStart(at) {
			continue
		}
		m, ok := c.mentionAt(at)
		c.at = at
		if _, other := c.phrase("other"); other && (!ok || c.at > m.Last) {
			at = c.at - 1
		} else if ok {
			if found, at = append(found, m), m.Last; len(m.Readings) > 0 {
				c.lastNamed = m.Readings[0]
			}
		}
	}
	return found
}

func (c *cursor) mayStart(at int) bool {
	w := c.text[at]
	if w.Kind == words.Letters {
		return c.opens(w)
	}
	return w.Kind != words.Mark && !continuesNumber(c.text, at)
}

func (c *cursor) opens(w words.Word) bool {
	return c.book.opens[w.Text] || c.book.months[w.Text] != 0 || c.book.ordinals[w.Text] != 0
}

func (c *cursor) mentionAt(at int) (Mention, bool) {
	for _, read := range [...]func(*cursor) []Period{(*cursor).endOf, (*cursor).period} {
		c.at = at
		if readings := read(c); readings != nil {
			bare := c.at == at+1 && c.text[at].Kind == words.Digits
			return Mention{First: at, Last: c.at - 1, Readings: distinct(readings), Bare: bare, Relative: c.isRelative, order: c.order}, true
		}
	}
	c.at = at
	if readings, ok := c.loneDay(); ok {
		return Mention{First: at, Last: at, Readings: readings}, true
	}
	c.at = at
	ok := c.clock(false)
	return Mention{First: at, Last: c.at - 1}, ok
}

// period reads the first form that fits.
func (c *cursor) period() []Period {
	start := c.at
	for _, form := range forms {
		c.at, c.isRelative, c.order = start, false, noOrder
		if readings := form(c); readings != nil && !c.insideNumber() {
			return readings
		}
	}
	return nil
}

func distinct(periods []Period) []Period {
	kept := periods[:0]
	for _, p := range periods {
		if !slices.Contains(kept, p) {
			kept = append(kept, p)
		}
	}
	return kept
}

func (c *cursor) peek() words.Word {
	if c.at < len(c.text) {
		return c.text[c.at]
	}
	return words.Word{Spaced: true}
}

func (c *cursor) insideNumber() bool {
	return c.at+1 < len(c.text) && continuesNumber(c.text, c.at+1) || c.peek().Text == "%"
}

// mark reads one of the given marks, if it touches the word before.
func (c *cursor) mark(marks string) bool {
	w := c.peek()
	return c.take(w.Kind == words.Mark && !w.Spaced && strings.Contains(marks, w.Text))
}

func (c *cursor) take(ok bool) bool {
	if ok {
		c.at++
	}
	return ok
}

func (c *cursor) named(names map[string]int) int {
	n := names[c.peek().Text]
	c.take(n != 0)
	return n
}

// number reads a word of so many digits, within a range, between a prefix and one of some suffixes.
func (c *cursor) number(prefix string, digits, least, most int, suffixes ...string) (int, bool) {
	text, ok := strings.CutPrefix(c.peek().Text, prefix)
	if !ok {
		return 0, false
	}
	for _, suffix := range suffixes {
		text = strings.TrimSuffix(text, suffix)
	}
	if text == "" || len(text) > digits || digits == 4 && len(text) != 4 || strings.Trim(text, "0123456789") != "" {
		return 0, false
	}
	n, _ := strconv.Atoi(text)
	return n, c.take(least <= n && n <= most)
}

// try runs read, and goes back if it fails.
func (c *cursor) try(read func() bool) bool {
	start := c.at
	if read() {
		return true
	}
	c.at = start
	return false
}

func (c *cursor) month() int {
	if w := c.peek(); w.Case == words.Lower && !c.inCell && c.book.ordinary[w.Text] != 0 {
		return 0
	}
	short := len(c.peek().Text) <= 4
	month := c.named(c.book.months)
	if month != 0 && short && month != 5 {
		c.try(func() bool { return c.mark(".") && c.peek().Kind == words.Digits })
	}
	return month
}

func (c *cursor) dayOfMonth() (int, bool) {
	return c.number("", 2, 1, lastDay, "st", "nd", "rd", "th", "er")
}
