package floor

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/internal/semantic"
)

// An ambiguity is a name in the question that fits several members.
type ambiguity struct {
	name       token
	candidates []semantic.Member
}

func (*ambiguity) Error() string { return "the name is ambiguous" }

// among returns the candidate that a reply names, if any.
func (a *ambiguity) among(members map[string][]semantic.Member) *semantic.Member {
	for _, candidate := range a.candidates {
		if slices.ContainsFunc(members[candidate.Entity], candidate.Is) {
			return &candidate
		}
	}
	return nil
}

// pick settles the first ambiguous name that could stand for m.
func pick(tokens []token, m semantic.Member) []token {
	tokens = slices.Clone(tokens)
	if i := slices.IndexFunc(tokens, func(t token) bool { return len(t.candidates) > 1 && slices.ContainsFunc(t.candidates, m.Is) }); i >= 0 {
		tokens[i].candidates = []semantic.Member{m}
	}
	return tokens
}

// resolve is understand, but leaves a name only the candidates of which the
// question can be asked. If that is one, there is nothing to choose.
func (s *session) resolve(ctx context.Context, tokens []token, earlier []string) (reading, error) {
	r, err := s.understand(ctx, tokens, earlier)
	a, ok := errors.AsType[*ambiguity](err)
	if !ok || !slices.ContainsFunc(tokens, func(t token) bool { return t.text == a.name.text && len(t.candidates) > 1 }) {
		return r, err
	}
	usable := slices.DeleteFunc(slices.Clone(a.candidates), func(m semantic.Member) bool {
		_, err = s.understand(ctx, pick(tokens, m), earlier)
		_, isDeclined := errors.AsType[declined](err)
		return isDeclined
	})
	switch len(usable) {
	case 0:
		return reading{}, err
	case 1:
		return s.resolve(ctx, pick(tokens, usable[0]), earlier)
	}
	return reading{}, &ambiguity{a.name, usable}
}

// askWhich has the turn offer the candidates.
func (s *session) askWhich(a *ambiguity) readback.Draft {
	name := a.name.text
	if a.name.isPossessive() {
		name = strings.TrimRight(name[:len(name)-1], "'’")
	}
	offered := a.candidates[:min(len(a.candidates), semantic.MaxCandidates)]
	s.paragraph("That name has several matches. Which do you mean?")
	if ambiguous, ok := errors.AsType[*readback.AmbiguousError](s.access.Offer(&semantic.AmbiguousError{Name: name, Candidates: offered})); ok {
		for _, m := range ambiguous.Choices {
			detail := spaced(m.Entity)
			if m.Key != m.Label && strings.ContainsFunc(m.Key, isLetter) {
				detail += " " + escape(m.Key)
			}
			s.item(escape(m.Label) + " (" + detail + ")")
		}
	}
	if len(offered) < len(a.candidates) {
		s.paragraph("This list is cut short. If yours is not on it, give more of the name.")
	}
	return abstain(strings.TrimSpace(s.text.String()))
}
