package readback

import (
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/readbackgo/readback-go/readback/internal/judge"
	"github.com/readbackgo/readback-go/readback/internal/render"
	"github.com/readbackgo/readback-go/readback/internal/structured"
)

// withheldMark stands in for a number that failed.
const withheldMark = "[unverified]"

// A view is a text to show, with the place of each finding in it. The zero view shows nothing.
type view struct {
	text  string
	spans []span
	// cuts are the lengths of text that a stream may send.
	cuts        []int
	assumptions []string
	links       func(address string) bool
	// isJSON means that text is JSON, whose strings are safe already. Data is set then, and for Markdown with charts.
	isJSON bool
	data   *structured.Transcript
}

type span struct{ start, end int }

// view is what the policy lets a reader see. Every rendering starts here.
func (r Report) view() view {
	if r.c == nil || r.c.turn.policy.Mode != Observe {
		return r.redactedView()
	}
	v := view{text: r.c.draft.Text, spans: spansOf(r.c.findings), isJSON: r.c.isJSON()}
	for i, s := range v.spans {
		v.spans[i].start, v.spans[i].end = r.c.text.original(s.start, s.end)
	}
	return v
}

// redactedView differs from view only in the observing mode, which does not rewrite.
func (r Report) redactedView() view {
	switch {
	case r.c == nil:
		return view{}
	case r.c.turn.policy.Mode == Observe:
		return r.c.safeView(nil)
	case r.c.turn.policy.Mode == Withhold || r.Passed():
		return r.withheldView()
	}
	return view{}
}

func (r Report) withheldView() view {
	if r.c == nil || r.c.problem != "" {
		return view{}
	}
	v := r.c.safeView(nil).without(r.c.findings)
	v.assumptions = r.Assumptions()
	return v
}

// safeView is the redacted draft as safe Markdown, with cuts at some offsets of the former.
func (c *reportData) safeView(cuts []int) view {
	return view{text: c.text.text, spans: spansOf(c.findings), cuts: cuts, links: c.allowedLinks(), isJSON: c.isJSON(), data: c.data}.safe()
}

func spansOf(findings []judge.Finding) []span {
	spans := make([]span, len(findings))
	for i, f := range findings {
		spans[i] = span{f.Start, f.End}
	}
	return spans
}

// safe rewrites v's text, and moves its spans and cuts in place.
func (v view) safe() view {
	if v.isJSON {
		return v
	}
	safe := render.Markdown(v.text, v.links)
	for i, s := range v.spans {
		placed := safe.Place(render.Span{Start: s.start, End: s.end})
		v.spans[i] = span{placed.Start, placed.End}
	}
	for i, at := range v.cuts {
		v.cuts[i] = safe.Cut(at)
	}
	v.text = safe.Text
	return v.withLanguages()
}

// without puts a mark in place of each finding that fails.
func (v view) without(findings []judge.Finding) view {
	var out strings.Builder
	from, cuts := 0, v.cuts
	copyTo := func(end int) {
		for ; len(cuts) > 0 && cuts[0] <= end; cuts = cuts[1:] {
			cuts[0] = out.Len() + max(cuts[0]-from, 0)
		}
		out.WriteString(v.text[from:end])
		from = end
	}
	order := make([]int, len(v.spans))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return v.spans[a].start - v.spans[b].start })
	for _, i := range order {
		s := v.spans[i]
		// Two numbers may share their bytes, as when one entity stands for both.
		copyTo(max(s.start, from))
		v.spans[i].start = out.Len()
		if fails(findings[i]) && s.start < s.end {
			out.WriteString(v.markFor(findings[i]))
			from = max(s.end, from)
		}
		copyTo(max(s.end, from))
		v.spans[i].end = out.Len()
	}
	if copyTo(len(v.text)); out.String() == v.text {
		return v
	}
	// A mark may make new markup with its neighbours, as in "9(https://...)".
	v.text = out.String()
	return v.safe()
}

// source is the text with its assumptions.
func (v view) source() string {
	if v.isJSON {
		return v.text
	}
	return v.text + render.Assumptions(v.assumptions, v.literal)
}

func (v view) literal(text string) string {
	if v.links == nil {
		return render.Literal(text, func(string) bool { return false })
	}
	return render.Literal(text, v.links)
}

func (v view) plain() string { return render.Plain(v.asMarkdown().text, v.assumptions) }

func (r Report) html(v view) string {
	if v.text == "" {
		return ""
	}
	v = v.asMarkdown()
	var marks []render.Mark
	for _, f := range r.c.describe(v) {
		mark := render.Mark{Span: render.Span{Start: f.Shown.Start, End: f.Shown.End}, Status: string(f.Status), Title: string(f.Status)}
		if f.Receipt != nil {
			mark.Title = strings.TrimSpace(f.Receipt.From + " = " + f.Receipt.Value + " " + f.Receipt.Unit)
		}
		marks = append(marks, mark)
	}
	return render.HTML(v.text, marks, v.assumptions)
}

// place sets each finding's Shown from its span in text.
func place(findings []Finding, text string, spans []span) {
	at, at16 := 0, 0
	advance := func(to int) int {
		for _, r := range text[at:max(at, to)] {
			at16 += utf16.RuneLen(r)
		}
		at = max(at, to)
		return at16
	}
	for i, s := range spans {
		findings[i].Shown = Span{s.start, s.end, advance(s.start), advance(s.end)}
	}
}
