package floor

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/internal/semantic"
	"github.com/readbackgo/readback-go/sqlguard"
)

// author is what [readback.Answer.Author] says of the floor's answers.
const author = "floor"

const (
	maxQuestionBytes = 1000
	maxQuestionWords = 60
)

// Agent answers the attempt's question from the catalog of the turn's
// warehouse, or declines it. It is a [readback.Agent]. Declining is a draft
// that abstains; an error means that the data could not be read.
func Agent(ctx context.Context, attempt readback.Attempt) (readback.Draft, error) {
	if attempt.Turn == nil || len(attempt.Turn.Warehouses()) == 0 {
		return readback.Draft{}, errors.New("floor: the attempt has no turn with a warehouse")
	}
	if attempt.Number > 1 {
		return readback.Draft{}, errors.New("floor: the gate rejected its answer, and it has no other")
	}
	w := (*semantic.Warehouse)(attempt.Turn.Warehouses()[0])
	c, viewer := w.Catalog(), attempt.Turn.Viewer()
	if !c.Admits(viewer) {
		return abstain(notAdmitted), nil
	}
	s := session{turn: attempt.Turn, catalog: c, access: w.Access(), vocabulary: newVocabulary(c, w.Access()), lexed: map[string][]token{}}
	s.locale, _ = numeral.ParseLocale(attempt.Turn.Policy().Locale) // the gate has checked it
	var earlier []string
	for _, e := range attempt.History {
		earlier = append(earlier, e.Question)
	}
	if err := s.answer(ctx, attempt.Question, earlier); err != nil {
		return s.explain(err)
	}
	return readback.Draft{Text: strings.TrimSpace(s.text.String()), Claims: s.claims, Author: author}, nil
}

// A session answers one question.
type session struct {
	*vocabulary
	writer
	turn    *readback.Turn
	catalog *semantic.Catalog
	access  semantic.Access
	// lexed keeps each question's tokens, since finding its names takes queries.
	lexed map[string][]token
}

func (s *session) tokens(ctx context.Context, question string) ([]token, error) {
	if tokens, ok := s.lexed[question]; ok {
		return tokens, nil
	}
	text := spellOut(question)
	if len(question) > maxQuestionBytes || len(words.Plain(text)) > maxQuestionWords {
		return nil, errTooLong
	}
	mentions, err := s.catalog.Mentions(ctx, s.access, text, s.knows)
	if err != nil {
		return nil, err
	}
	s.lexed[question] = s.lex(text, mentions)
	return s.lexed[question], nil
}

func (s *session) answer(ctx context.Context, question string, earlier []string) error {
	if len(question) > maxQuestionBytes {
		return errTooLong
	}
	if term, ok := s.termToDefine(spellOut(question)); ok {
		return s.define(ctx, term)
	}
	tokens, err := s.tokens(ctx, question)
	if err != nil {
		return err
	}
	r, err := s.resolve(ctx, tokens, earlier)
	if err != nil {
		return err
	}
	plans := r.plans
	if s.catalog.Restricts(s.turn.Viewer()) && slices.ContainsFunc(plans, func(p plan) bool { return p.topic.figure == nil }) {
		s.paragraph("This covers only the rows that you may see.")
	}
	for i := range plans {
		if err := s.fillInYear(ctx, &plans[i]); err != nil {
			return err
		}
	}
	for _, p := range plans {
		if err := s.run(semantic.Assuming(ctx, unlikePeriods(p, plans)), p); err != nil {
			return err
		}
	}
	return nil
}

// declined is the reason why a question is not answered, as a sentence for the reader.
type declined string

func (d declined) Error() string { return string(d) }

// unanswerable is a question that was understood, but to which the data or the
// catalog has no answer.
type unanswerable string

func (u unanswerable) Error() string { return string(u) }

const (
	errShape     declined = "I cannot answer that form of question."
	errNoMeasure declined = "I do not know a measure that answers that."
	errWhichYear declined = "I cannot tell which year that is about."
	errForecast  declined = "That asks for a forecast. I report only what the data records."
	errTooLong   declined = "That question is too long for me."

	notAdmitted = "No data is open to this viewer, so I cannot answer."
)

// notUnderstood names a word only if it is plainly one, so that the reply holds no number or markup.
func notUnderstood(written string) error {
	if len(words.Plain(written)) == 0 || !isPlain(written) {
		return declined("I do not understand part of that question.")
	}
	return declined("I do not understand “" + written + "” here.")
}

// isReason tells a reason for not answering from a failure to read the data.
func isReason(err error) bool {
	_, isDeclined := errors.AsType[declined](err)
	_, isAmbiguous := errors.AsType[*ambiguity](err)
	return isDeclined || isAmbiguous
}

func abstain(text string) readback.Draft {
	return readback.Draft{Text: text, Author: author, Abstain: true}
}

// explain turns the reason for not answering into a draft, unless it is a failure.
func (s *session) explain(err error) (readback.Draft, error) {
	if reason, ok := errors.AsType[declined](err); ok {
		return abstain(string(reason) + "\n\n" + s.offer()), nil
	}
	if reason, ok := errors.AsType[unanswerable](err); ok {
		return abstain(string(reason)), nil
	}
	if a, ok := errors.AsType[*ambiguity](err); ok {
		return s.askWhich(a), nil
	}
	if refusal, ok := errors.AsType[*sqlguard.Refusal](err); ok && refusal.Code == sqlguard.CodeScope {
		return abstain("That needs data which is not open to this viewer."), nil
	}
	return readback.Draft{}, err
}

// maxOffered bounds the measures that a refusal lists.
const maxOffered = 20

// offer says what can be asked.
func (s *session) offer() string {
	var labels, dimensions []string
	for _, t := range s.topics {
		if len(labels) == maxOffered || !isPlain(t.Label) {
			continue
		}
		labels = append(labels, t.Label)
		for _, d := range t.groupings() {
			if period.Grain(d).IsFiscal() && !s.calendar.HasFiscalYear() {
				continue
			}
			if !slices.Contains(dimensions, spaced(d)) && isPlain(spaced(d)) {
				dimensions = append(dimensions, spaced(d))
			}
		}
	}
	if len(labels) == 0 {
		return "The catalog lists no measures, so I can give only its definitions."
	}
	offer := "I can look up, compare, rank or define: " + join(labels, "and") + "."
	if len(dimensions) > 0 {
		offer += " I can break figures down by " + join(dimensions, "or") + "."
	}
	return offer
}

func (t *topic) isDated() bool {
	return t.dataset != nil && (t.dataset.Date != "" || t.dataset.Year != "")
}

func (t *topic) groupings() []string {
	if t.dataset == nil {
		return nil
	}
	return semantic.Groupings(t.dataset, t.Measure)
}
