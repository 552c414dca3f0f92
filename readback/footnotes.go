package readback

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/internal/prose"
	"github.com/readbackgo/readback-go/readback/internal/render"
)

// withFootnotes puts a footnote after each agreeing number. The labels are not bare
// numbers, so that they cannot meet the draft's own.
func (v view) withFootnotes(findings []Finding) string {
	if v.text == "" {
		return ""
	}
	var out, notes strings.Builder
	code := render.InlineCode(v.text, prose.Read(v.text)) // a footnote must go after it
	for _, fence := range prose.Fences(v.text) {
		if fence.Closed && fence.End == len(v.text) && !strings.HasSuffix(v.text, "\n") {
			v.text, fence.End = v.text+"\n", fence.End+1
		}
		code = append(code, fence.Span)
	}
	slices.SortFunc(code, func(a, b render.Span) int { return a.Start - b.Start })
	at, count := 0, 0
	for i, f := range findings {
		shown := v.spans[i]
		if f.Receipt == nil || shown.start == shown.end {
			continue
		}
		count++
		label := fmt.Sprintf("[^receipt-%d]", count)
		fmt.Fprintf(&notes, "\n%s: %s", label, footnote(f.Receipt, v.literal))

		for len(code) > 0 && code[0].End < shown.end {
			code = code[1:]
		}
		end := shown.end
		if len(code) > 0 && code[0].Start < end {
			end = code[0].End
		}
		end = max(at, end)
		out.WriteString(v.text[at:end] + label)
		if at = end; strings.HasPrefix(v.text[at:], "(") || strings.HasPrefix(v.text[at:], ":") {
			out.WriteByte('\\') // or the label would start a link or a definition
		}
	}
	out.WriteString(v.text[at:] + render.Assumptions(v.assumptions, v.literal))
	if count > 0 {
		out.WriteString("\n" + notes.String())
	}
	return out.String()
}

func footnote(r *Receipt, escape func(string) string) string {
	unit := r.Unit
	if unit == "" {
		unit = "(unit not known, and taken as written)"
	}
	parts := []string{fmt.Sprintf("%s = %s %s", render.Code(r.From), r.Value, escape(unit))}
	for _, s := range r.Sources {
		parts = append(parts, sourceNote(s, escape))
	}
	return strings.Join(parts, ". ") + "."
}

func sourceNote(s Source, escape func(string) string) string {
	note := fmt.Sprintf("%s (%s)", s.Result, s.Kind)
	if s.Title != "" {
		note += " " + escape(s.Title)
	}
	if s.SQL != "" {
		note += " " + render.Code(s.SQL)
	}
	if len(s.Args) > 0 {
		note += " with " + render.Code(strings.Join(s.Args, ", "))
	}
	if len(s.Scope) > 0 {
		note += ", in the scope " + render.Code(strings.Join(s.Scope, "; "))
	}
	if s.ReadAgain {
		note += ", read again"
	} else if !s.AsOf.IsZero() {
		note += ", read once, as of " + s.AsOf.Format(time.RFC3339)
	}
	for _, warning := range slices.Concat(s.Warnings, s.Checks) {
		note += ". " + escape(strings.TrimSuffix(warning, "."))
	}
	return note
}
