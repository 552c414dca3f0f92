package words

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A Total is how plainly a row's label says that the row is a total.
type Total uint8

// The grades, from the weakest.
const (
	NoTotal     Total = iota
	HintOfTotal       // "All regions", or nothing where the other rows have a name
	MayBeTotal        // "North Total", but also "Total Wine"
	BareTotal         // "Total", which is a firm too
	PlainTotal        // "Subtotal", "Total for Staff"
)

var totalWords = map[string]Total{
	"total": BareTotal, "totals": BareTotal, "sum": BareTotal, "summe": BareTotal, "gesamt": BareTotal, "insgesamt": BareTotal,
	"totale": BareTotal, "totales": BareTotal, "totaal": BareTotal, "totalt": BareTotal, "totaux": BareTotal, "somme": BareTotal, "suma": BareTotal,
	"subtotal": PlainTotal, "subtotals": PlainTotal, "sub-total": PlainTotal, "sous-total": PlainTotal, "subtotaal": PlainTotal,
	"zwischensumme": PlainTotal, "gesamtsumme": PlainTotal, "gesamtergebnis": PlainTotal,
	"all": HintOfTotal, "overall": HintOfTotal, "ergebnis": HintOfTotal,
}

var plainTotals = []string{"grand total", "overall total", "sub total", "total for ", "totals for ", "total général", "total general"}

// TotalOf reads a label, such as "Grand total" or "**Gesamt:**".
func TotalOf(cell string) Total {
	const longest = 80
	if cell == "" || len(cell) > longest {
		return NoTotal
	}
	text := cell
	if isOrnament(rune(text[0])) || isOrnament(rune(text[len(text)-1])) {
		text = strings.TrimFunc(cell, isOrnament)
	}
	first, _, several := strings.Cut(text, " ")
	l := totalWord(first)
	if !several {
		return l
	}
	if l = max(l, totalWord(text[strings.LastIndexByte(text, ' ')+1:])); l != BareTotal {
		return l
	}
	if lower := strings.ToLower(text); slices.ContainsFunc(plainTotals, func(p string) bool { return strings.HasPrefix(lower, p) }) {
		return PlainTotal
	}
	return MayBeTotal
}

// isOrnament reports whether r is ASCII punctuation or space, as in "**Total:**".
func isOrnament(r rune) bool { return r < utf8.RuneSelf && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// totalStarts marks the first two letters of totalWords, by the bits that both cases share.
var totalStarts = sync.OnceValue(func() *[32][32]bool {
	var starts [32][32]bool
	for word := range totalWords {
		starts[word[0]&31][word[1]&31] = true
	}
	return &starts
})

func totalWord(word string) Total {
	if len(word) < len("all") || !totalStarts()[word[0]&31][word[1]&31] {
		return NoTotal // spares most words a look-up
	}
	return totalWords[strings.ToLower(strings.TrimRight(word, ":,"))]
}
