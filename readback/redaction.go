package readback

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback/internal/judge"
	"github.com/readbackgo/readback-go/readback/internal/render"
	"github.com/readbackgo/readback-go/redact"
	"github.com/readbackgo/readback-go/units"
)

// Redact replaces the identifiers in a text with the turn's marks. Use it on
// whatever else goes to the model, such as the conversation so far.
func (t *Turn) Redact(text string) string {
	if !t.begun() {
		return ""
	}
	return t.redactDraft(text).text
}

// redacted is a draft's text with marks for its identifiers.
type redacted struct {
	text string
	// moves has an entry for each mark, in order.
	moves []move
}

// A move pairs a mark with the identifier that it replaced.
type move struct{ mark, original span }

func (t *Turn) redactDraft(draft string) redacted { return replaced(draft, t.identifiersIn(draft)) }

// replaced puts each span's mark in its place.
func replaced(draft string, spans []redact.Span) redacted {
	if len(spans) == 0 {
		return redacted{text: draft}
	}
	var r redacted
	var text strings.Builder
	done := 0
	for _, s := range spans {
		text.WriteString(draft[done:s.Start])
		r.moves = append(r.moves, move{span{text.Len(), text.Len() + len(s.Mark)}, span{s.Start, s.End}})
		text.WriteString(s.Mark)
		done = s.End
	}
	r.text = text.String() + draft[done:]
	return r
}

// identifiersIn searches the text that a reader would see, where "**pat**@example.com"
// is whole, and then the rest of the Markdown, such as a link's address.
func (t *Turn) identifiersIn(markdown string) []redact.Span {
	shown := render.Show(markdown)
	_, spans := t.marks.Redact(shown.Text)
	if shown.Text == markdown {
		return spans
	}
	rest := []byte(markdown)
	for i, s := range spans {
		at, markup := shown.Source(render.Span{Start: s.Start, End: s.End})
		spans[i] = redact.Span{Kind: s.Kind, Start: at.Start, End: at.End, Mark: s.Mark + markup}
		copy(rest[at.Start:at.End], strings.Repeat("|", at.End-at.Start))
	}
	_, hidden := t.marks.Redact(string(rest))
	spans = append(spans, hidden...)
	slices.SortStableFunc(spans, func(a, b redact.Span) int { return a.Start - b.Start })
	for i := 1; i < len(spans); i++ {
		spans[i].Start, spans[i].End = max(spans[i].Start, spans[i-1].End), max(spans[i].End, spans[i-1].End)
	}
	return spans
}

// original maps a range back to the draft. An end within a mark takes in its whole identifier.
func (r redacted) original(start, end int) (int, int) {
	if m, ok := r.lastBefore(start + 1); ok && start < m.mark.end {
		start = m.original.start
	} else if ok {
		start += m.original.end - m.mark.end
	}
	if m, ok := r.lastBefore(end); ok {
		end = m.original.end + max(end-m.mark.end, 0)
	}
	return start, end
}

// shifted maps an offset of the draft into the redacted text. One within an identifier follows its mark.
func (r redacted) shifted(at int) int {
	i, _ := slices.BinarySearchFunc(r.moves, at, func(m move, at int) int { return m.original.start - at })
	if i == 0 {
		return at
	}
	m := r.moves[i-1]
	return m.mark.end + max(at-m.original.end, 0)
}

// lastBefore finds the last mark that starts before an offset.
func (r redacted) lastBefore(at int) (move, bool) {
	i, _ := slices.BinarySearchFunc(r.moves, at, func(m move, at int) int { return m.mark.start - at })
	if i == 0 {
		return move{}, false
	}
	return r.moves[i-1], true
}

// rejectForgedMarks stops a figure from posing as a mark, as in "[account-90000]".
// Marks of one digit pass, for text that was redacted before it reached the turn.
func (c *reportData) rejectForgedMarks() {
	i := 0
	for _, mark := range redact.Marks(c.text.text) {
		if digits := len(mark.Mark) - len(mark.Kind) - len("[-]"); digits == 1 || c.knowsMark(mark.Mark) {
			continue
		}
		for ; i < len(c.findings) && c.findings[i].Start < mark.End; i++ {
			if f := c.findings[i]; f.End > mark.Start {
				c.findings[i] = judge.Finding{
					Start: f.Start, End: f.End, Status: judge.Unclaimed,
					Reason: "it has the form of a redaction mark, but stands for nothing in this turn",
				}
			}
		}
	}
}

func (c *reportData) knowsMark(mark string) bool {
	if c.turn.marks.Issued(mark) || strings.Contains(c.turn.question, mark) {
		return true
	}
	inCell := func(cell units.Cell) bool { return cell.Kind() == units.Text && strings.Contains(cell.String(), mark) }
	inRow := func(row []units.Cell) bool { return slices.ContainsFunc(row, inCell) }
	return slices.ContainsFunc(c.entries, func(e *entry) bool { return slices.ContainsFunc(e.read.rows, inRow) })
}

// original is what a mark stands for, if the redactor has a vault. It may only be bound as a parameter.
func (t *Turn) original(text string) string {
	if original, ok := t.marks.Original(text); ok {
		return original
	}
	return text
}
