package structured

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback/internal/citation"
	"github.com/readbackgo/readback-go/readback/internal/render"
	"github.com/readbackgo/readback-go/redact"
)

// An Edit replaces a range of a draft.
type Edit struct {
	Start, End int
	Text       string
	// Citations name the cells of the figures in Text, at offsets of it.
	Citations citation.List
}

// Edits lists, in order, what must change before a draft is read or shown. JSON stays valid under them.
func (r *Reader) Edits(draft string) ([]Edit, error) {
	blocks, err := r.blocks(draft)
	if err != nil {
		return nil, err
	}
	var edits []Edit
	markdown := []byte(draft)
	for _, b := range blocks {
		if b.root != nil {
			edits = append(edits, r.editsOf(b.root)...)
			copy(markdown[b.root.start:], strings.Repeat("|", b.root.end-b.root.start))
		}
	}
	if !r.JSON {
		for _, s := range r.Identifiers(string(markdown)) {
			edits = append(edits, Edit{Start: s.Start, End: s.End, Text: s.Mark})
		}
	}
	slices.SortStableFunc(edits, func(a, b Edit) int { return a.Start - b.Start })
	for i := 1; i < len(edits); i++ {
		edits[i].Start, edits[i].End = max(edits[i].Start, edits[i-1].End), max(edits[i].End, edits[i-1].End)
	}
	return edits, nil
}

func (r *Reader) editsOf(root *node) (edits []Edit) {
	filled := r.fills(root)
	root.walk(func(n *node) bool {
		if n.key != nil {
			edits = append(edits, r.clean(n.key, "", true)...)
		}
		if fill, ok := filled[n]; ok {
			edits = append(edits, fill)
			return false
		}
		cue := n.name()
		if n.key == nil {
			cue = n.parent.name()
		}
		switch {
		case n.kind == text:
			edits = append(edits, r.clean(n, cue, n.exempt == "" && n.refusal == "")...)
		case n.kind == number && len(n.text) >= shortestIdentifier && len(r.identifiers(n, cue)) > 0:
			edits = append(edits, Edit{Start: n.start, End: n.end, Text: "null"}) // a mark would not decode as a number
		}
		return true
	})
	return edits
}

// shortestIdentifier spares small numbers the search.
const shortestIdentifier = 5

// identifiers finds those in a scalar, whose key may be the cue: "phone": "555 0142 991".
func (r *Reader) identifiers(n *node, cue string) []redact.Span {
	const longestCue = 40
	if cue = strings.Join(wordsOf(cue), " ") + ": "; len(cue) > longestCue || strings.Trim(cue, "abcdefghijklmnopqrstuvwxyz ") != ":" {
		cue = ""
	}
	spans := slices.DeleteFunc(r.Identifiers(cue+n.text), func(s redact.Span) bool { return s.End <= len(cue) })
	for i, s := range spans {
		spans[i].Start, spans[i].End = max(s.Start-len(cue), 0), s.End-len(cue)
	}
	return spans
}

// clean redacts a string and, if it is prose, drops from it what the judge would not see.
func (r *Reader) clean(n *node, cue string, isProse bool) (edits []Edit) {
	var redacted strings.Builder
	done := 0
	for _, s := range r.identifiers(n, cue) {
		redacted.WriteString(n.text[done:s.Start] + s.Mark)
		edits, done = append(edits, Edit{Start: n.place(s.Start), End: n.place(s.End), Text: s.Mark}), s.End
	}
	redacted.WriteString(n.text[done:])
	if !isProse {
		return edits
	}
	if safe := render.Markdown(redacted.String(), r.Links).Text; safe != redacted.String() {
		return []Edit{{Start: n.start, End: n.end, Text: quote(safe)}}
	}
	return edits
}

func quote(s string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}
