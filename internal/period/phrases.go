package period

import (
	"embed"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/readbackgo/readback-go/internal/words"
)

//go:embed lang/*.txt
var languageFiles embed.FS

// A phrase is one way to say something, as folded words. A word in braces is a slot.
type phrase struct {
	meaning string
	words   []string
}

// A phrasebook has the phrases of one language and of English, by section. The
// format is given in lang/en.txt.
type phrasebook struct {
	sections map[string][]phrase
	// opens holds each word that a phrase of some section starts with.
	opens map[string]bool
	names
}

func languages() (codes []string) {
	files, _ := languageFiles.ReadDir("lang") // embedded, so it is there
	for _, file := range files {
		codes = append(codes, strings.TrimSuffix(file.Name(), ".txt"))
	}
	return codes
}

var phrasebooks = func() map[string]func() *phrasebook {
	books := map[string]func() *phrasebook{}
	for _, code := range languages() {
		books[code] = sync.OnceValue(func() *phrasebook {
			book := readPhrasebook(slices.Compact([]string{code, "en"}))
			book.names = sharedNames()
			book.months = book.numbered("own month")
			maps.Copy(book.months, sharedNames().months)
			return book
		})
	}
	return books
}()

func phrasebookOf(language string) *phrasebook {
	if book, ok := phrasebooks[language]; ok {
		return book()
	}
	return phrasebooks["en"]()
}

func readPhrasebook(codes []string) *phrasebook {
	book := &phrasebook{sections: map[string][]phrase{}, opens: map[string]bool{}}
	for _, code := range codes {
		text, _ := languageFiles.ReadFile("lang/" + code + ".txt")
		var section string
		for line := range strings.Lines(string(text)) {
			line, _, _ = strings.Cut(line, "#")
			if name, ok := strings.CutPrefix(strings.TrimSpace(line), "["); ok {
				section = strings.TrimSuffix(name, "]")
			} else if meaning, list, ok := strings.Cut(line, "="); ok {
				book.add(section, strings.TrimSpace(meaning), list)
			}
		}
	}
	return book
}

func (b *phrasebook) add(section, meaning, list string) {
	var texts []string
	for pattern := range strings.SplitSeq(list, ",") {
		texts = append(texts, words.Inflect(pattern)...)
	}
	for _, text := range texts {
		p := phrase{meaning: meaning}
		for field := range strings.FieldsSeq(text) {
			if strings.HasPrefix(field, "{") {
				p.words = append(p.words, field)
				continue
			}
			for _, w := range words.Split(field) {
				p.words = append(p.words, w.Text)
			}
		}
		b.sections[section], b.opens[p.words[0]] = append(b.sections[section], p), true
	}
}

// A match is a phrase's meaning, and what stood in its slots.
type match struct {
	meaning string
	n, d    int
	length  length
	month   int
	year    namedYear
	day     Period
}

// phrase reads the longest phrase of a section. Of two as long, the first in the file wins.
func (c *cursor) phrase(section string) (best match, found bool) {
	start, end, first := c.at, c.at, c.peek()
	if first.Kind == words.Mark || first.Kind == words.Letters && !c.opens(first) {
		return best, false
	}
	for _, p := range c.book.sections[section] {
		if p.words[0] != first.Text && p.words[0][0] != '{' {
			continue
		}
		c.at = start
		if m, ok := c.match(p); ok && c.at > end {
			best, found, end = m, true, c.at
		}
	}
	c.at = end
	return best, found
}

// phraseAt returns the meaning of a section's phrase at another word, if there is one.
func (c *cursor) phraseAt(at int, section string) string {
	if at < 0 {
		return ""
	}
	elsewhere := *c
	elsewhere.at = at
	m, _ := elsewhere.phrase(section)
	return m.meaning
}

func (c *cursor) match(p phrase) (m match, ok bool) {
	m.meaning = p.meaning
	for i, word := range p.words {
		if i > 0 && word != "-" {
			c.mark("-_") // year-to-date
		}
		if word[0] == '{' {
			ok = c.fill(word, &m)
		} else {
			ok = c.take(c.peek().Text == word)
		}
		if !ok {
			return m, false
		}
	}
	return m, true
}

func (c *cursor) fill(slot string, m *match) (ok bool) {
	switch slot {
	case "{n}":
		m.n, ok = c.count()
	case "{length}":
		named, found := c.phrase("length")
		m.length, ok = lengths[named.meaning], found
	case "{month}":
		m.month = c.month()
		ok = m.month != 0
	case "{year}":
		if m.year, ok = c.anyYear(); !ok {
			m.year, ok = c.relativeYear()
		}
	case "{yyyy}":
		m.year.n, ok = c.year()
	case "{d}":
		m.d, ok = c.count()
	case "{yy}":
		m.year.n, ok = c.longOrShortYear("")
	case "{day}":
		m.day, ok = c.oneDay()
	}
	return ok
}

var lengths = map[string]length{
	"day": {days: 1}, "week": {days: 7}, "month": {months: 1}, "quarter": {months: 3}, "half": {months: 6}, "year": {months: 12},
	"fiscal_quarter": {months: 3, fiscal: true}, "fiscal_year": {months: 12, fiscal: true},
	"calendar_quarter": {months: 3, calendar: true}, "calendar_year": {months: 12, calendar: true},
}

// count reads a small whole number, in digits or words.
func (c *cursor) count() (int, bool) {
	if n, ok := c.number("", 3, 1, 999); ok {
		return n, true
	}
	m, ok := c.phrase("count")
	n, _ := strconv.Atoi(m.meaning)
	return n, ok
}

// oneDay reads a date that has one reading.
func (c *cursor) oneDay() (day Period, ok bool) {
	for _, form := range [...]func(*cursor) []Period{(*cursor).yearFirstDate, (*cursor).numericDate, (*cursor).dayFirstDate, (*cursor).monthFirstDate} {
		var found []Period
		if c.try(func() bool { found = form(c); return len(found) == 1 && found[0].IsDay() }) {
			return found[0], true
		}
	}
	return Period{}, false
}
