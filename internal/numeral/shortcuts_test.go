package numeral

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// eachMedley calls check on texts made of a language's own spellings, run together in many ways.
func eachMedley(t *testing.T, check func(s *scanner)) {
	random := rand.New(rand.NewPCG(1, 2))
	gaps := []string{" ", " ", " ", " ", "", "-", "  ", ", ", "'", "\n", "\u200b", "é", " 7 ", " sales ", " extraordinarily "}
	for language, load := range lexicons {
		entries, err := new(lexicon).read(language)
		if err != nil {
			t.Fatal(err)
		}
		for range 3000 {
			var text strings.Builder
			for range 1 + random.IntN(4) {
				spelling := entries[random.IntN(len(entries))].spelling
				if random.IntN(4) == 0 {
					spelling = strings.ToUpper(spelling)
				}
				text.WriteString(gaps[random.IntN(len(gaps))] + strings.Replace(spelling, " ", gaps[random.IntN(len(gaps))], 1))
			}
			check(&scanner{lex: load(), text: text.String(), floor: random.IntN(2)})
		}
	}
}

func TestShortcutsAgreeWithTheTries(t *testing.T) {
	leads, spared := 0, 0
	eachMedley(t, func(s *scanner) {
		for at := s.floor; at <= len(s.text); at++ {
			if w, start, sure := s.lex.shortcuts.lead(s.text, s.floor, at); sure {
				if want, wantStart := s.lex.backward.before(s.text, s.floor, at); w != want || start != wantStart {
					t.Fatalf("%q ends with %+v from %d, want %+v from %d", s.text[s.floor:at], w, start, want, wantStart)
				}
				if w != nil {
					leads++
				}
			}
			if s.lex.shortcuts.noSuffix(s.text, at) {
				if w, end := s.lex.forward.after(s.text, at, suffixKinds&^(link|currencyScale)); w != nil {
					t.Fatalf("%q starts with the suffix %q", s.text[at:], s.text[at:end])
				}
				spared++
			}
		}
	})
	if leads == 0 || spared == 0 {
		t.Errorf("sure of %d leads, and of no suffix %d times", leads, spared)
	}
}

func TestPrefilterMissesNoWholeWord(t *testing.T) {
	eachMedley(t, func(s *scanner) {
		for at := range s.text {
			w, end := s.lex.forward.after(s.text, at, starters)
			if (w != nil || isDigit(s.text[at])) && s.lex.prefilter.seek(s.text, at) != at {
				t.Fatalf("passed over %q in %q", s.text[at:max(end, at+1)], s.text)
			}
		}
	})
}

func TestPrefilterPassesOrdinaryWords(t *testing.T) {
	const text = "Often the season finished on time, and their sales\nrose: "
	if at := english().prefilter.seek(text+"TENFOLD", 0); at != len(text) {
		t.Errorf("stopped at %q", (text + "TENFOLD")[at:])
	}
}
