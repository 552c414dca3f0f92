package floor

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/readbackgo/readback-go/readback"
)

// A term is what a question wants defined.
type term struct {
	written string
	tokens  []token
}

// termToDefine recognizes a request for a definition. A question that is only
// "what is X", where X is in the glossary and is no measure, is one too.
func (s *session) termToDefine(question string) (term, bool) {
	tokens := slices.DeleteFunc(s.lex(question, nil), func(t token) bool { return t.kind == comma })
	asked := has(tokens, define)
	if last := len(tokens) - 1; last > 0 && tokens[0].folded == "what" && (tokens[last].folded == "mean" || tokens[last].folded == "means") {
		asked, tokens = true, tokens[:last]
	}
	isFrame := func(t token) bool {
		return t.kind == filler || t.kind == define || t.folded == "when" || t.folded == "term"
	}
	for len(tokens) > 0 && isFrame(tokens[0]) {
		tokens = tokens[1:]
	}
	for len(tokens) > 0 && isFrame(tokens[len(tokens)-1]) {
		tokens = tokens[:len(tokens)-1]
	}
	if len(tokens) == 0 {
		return term{}, false
	}
	last := tokens[len(tokens)-1]
	t := term{question[tokens[0].start:max(tokens[0].start, last.start+len(last.text))], tokens}
	if !asked && strings.HasPrefix(strings.ToLower(question), "what") && has(tokens, unknown, number) && isPlainTerm(t.written) {
		_, err := s.catalog.Define(t.written)
		asked = err == nil
	}
	return t, asked
}

func isPlainTerm(written string) bool {
	return !strings.ContainsFunc(written, func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.Pd, unicode.Pc, unicode.Zs)
	})
}

func (s *session) define(ctx context.Context, t term) error {
	var reason error = declined("I do not know that term.")
	for _, name := range append([]string{t.written}, s.namesOf(t)...) {
		result, err := s.turn.Define(ctx, name)
		switch {
		case err == nil:
			row := result.Rows()[0]
			s.paragraph(capitalize(escape(row[0].String())) + ": “" + escape(row[1].String()) + "”")
			s.paragraph("Source: " + escape(row[2].String()))
			return nil
		case errors.Is(err, readback.ErrNoDefinition):
			reason = unanswerable("The catalog has no definition of that with a source, so I cannot quote any.")
		case !errors.Is(err, readback.ErrNotFound):
			return err
		}
	}
	return reason
}

// namesOf returns the catalog's name for the band, measure or filter that a term's words stand for.
func (s *session) namesOf(t term) []string {
	var r request
	for _, token := range t.tokens {
		switch token.kind {
		case word:
			r.words = append(r.words, token)
		case filler, define, howMany:
		default:
			return nil
		}
	}
	// The subject of "an at-risk rep" adds nothing.
	for _, words := range [][]token{r.words, slices.DeleteFunc(slices.Clone(r.words), func(t token) bool { return t.arg != "" })} {
		var names []string
		heaviest := 1
		for _, topic := range s.topics {
			p, weight, ok := topic.read(request{words: words}, shape{})
			switch {
			case !ok || weight <= heaviest || len(p.only) > 1:
			case p.band != nil:
				names, heaviest = []string{p.band.Name}, weight
			case len(p.only) == 1:
				names, heaviest = p.only, weight
			default:
				names, heaviest = []string{topic.Name}, weight
			}
		}
		if names != nil {
			return names
		}
	}
	return nil
}
