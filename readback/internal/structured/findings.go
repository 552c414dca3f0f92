package structured

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/readbackgo/readback-go/claims"
	"github.com/readbackgo/readback-go/internal/prose"
	"github.com/readbackgo/readback-go/readback/internal/citation"
	"github.com/readbackgo/readback-go/readback/internal/judge"
)

// Citations moves citations from the draft to each place where the transcript has their figure.
func (t *Transcript) Citations(cited citation.List) (moved citation.List) {
	cited = slices.Clone(cited)
	slices.SortStableFunc(cited, func(a, b citation.Citation) int { return a.At - b.At })
	for _, p := range t.pieces {
		first := sort.Search(len(cited), func(i int) bool { return cited[i].At > p.draft.Start })
		for _, c := range cited[first:] {
			if c.At > p.draft.End {
				break
			}
			if c.At += p.markdown.Start - p.draft.Start; !p.verbatim() {
				c.At = p.markdown.End
			}
			moved = append(moved, c)
		}
	}
	return moved
}

// Findings moves the judge's findings from the transcript to the draft, and adds those of what it was not shown.
// What was read in several places must pass in all.
func (t *Transcript) Findings(judged []judge.Finding) []judge.Finding {
	var all []judge.Finding
	found := map[*node]bool{}
	for _, f := range judged {
		for _, p := range t.sources(f.Start, f.End) {
			f.Start, f.End, found[p.of] = p.draft.Start, p.draft.End, true
			if p.of == nil {
				all = append(all, f)
			} else {
				all = append(append(all, t.inOwnColumn(f, p.of)), onTwins(f, p.of)...)
			}
		}
	}
	for _, n := range t.leaves {
		f := judge.Finding{Start: n.start, End: n.end}
		switch {
		case n.refusal != "":
			f.Status, f.Reason = judge.NotFromData, n.refusal
		case n.kind != number || found[n]:
			continue
		case n.exempt != "":
			f.Status, f.Rule = judge.Exempt, n.exempt
		default:
			f.Status, f.Reason = judge.Unclaimed, "it could not be read as a figure"
		}
		all = append(all, f)
	}
	all = merged(all)
	for _, f := range all {
		if n := t.leafAt(f.Start); n != nil && n.isKey() && !f.Status.Passes() {
			n.failed = true
		}
	}
	return all
}

// inOwnColumn fails a number that stands under the very name of one column and is a cell of another.
// A word of prose may be loose ("won 6"), but a key is not.
func (t *Transcript) inOwnColumn(f judge.Finding, n *node) judge.Finding {
	if f.Status != judge.Agree || n.kind != number || len(f.Cells) != 1 {
		return f
	}
	table := t.results[fmt.Sprint("r", f.Cells[0].Result+1)]
	own := table.Columns[f.Cells[0].Column].Name
	for _, name := range n.columns {
		isNamed := func(column string) bool { return slices.Equal(wordsOf(column), wordsOf(name)) }
		named := slices.IndexFunc(table.Columns, func(c claims.Column) bool { return isNamed(c.Name) })
		if named >= 0 && name != "" && !isNamed(own) {
			reason := fmt.Sprintf("that is %s, and it stands under %s", own, table.Columns[named].Name)
			return judge.Finding{Start: f.Start, End: f.End, Status: judge.WrongSubject, Reason: reason}
		}
	}
	return f
}

// sources maps a range of the transcript to the draft, with one piece for each value that it touches.
func (t *Transcript) sources(start, end int) (list []piece) {
	first := sort.Search(len(t.pieces), func(i int) bool { return t.pieces[i].markdown.End >= min(start+1, end) })
	for _, p := range t.pieces[first:] {
		if p.markdown.Start >= end {
			break
		}
		if p.verbatim() && !p.of.is(number) {
			p.draft = prose.Span{Start: p.draft.Start + max(start-p.markdown.Start, 0), End: p.draft.End - max(p.markdown.End-end, 0)}
		}
		if last := len(list) - 1; last >= 0 && list[last].of == p.of {
			list[last].draft.End = p.draft.End
		} else {
			list = append(list, p)
		}
	}
	return list
}

// onTwins repeats a finding in a key for the same key of the other records.
func onTwins(f judge.Finding, key *node) (list []judge.Finding) {
	for _, twin := range key.twins {
		same := f
		same.Start, same.End = twin.place(0), twin.place(len(twin.text))
		if key.offsets == nil && twin.offsets == nil {
			same.Start, same.End = twin.place(f.Start-key.from), twin.place(f.End-key.from)
		}
		list = append(list, same)
	}
	return list
}

// merged sorts findings, and keeps the worst of those that overlap.
func merged(all []judge.Finding) (findings []judge.Finding) {
	slices.SortStableFunc(all, func(a, b judge.Finding) int { return a.Start - b.Start })
	for _, f := range all {
		if len(findings) == 0 || f.Start >= findings[len(findings)-1].End {
			findings = append(findings, f)
			continue
		}
		last := &findings[len(findings)-1]
		f.Start, f.End = last.Start, max(f.End, last.End)
		if last.End = f.End; last.Status.Passes() && !f.Status.Passes() {
			*last = f
		}
	}
	return findings
}

// Pointer returns the JSON Pointer of the value at an offset of the draft, or "".
func (t *Transcript) Pointer(at int) string {
	n := t.leafAt(at)
	if n != nil && n.parent == nil && t.blocks[0].root != nil {
		// A part of a Mermaid chart has the pointer of its string.
		t.blocks[0].root.walk(func(around *node) bool {
			holds := around.start <= at && at < around.end
			if holds {
				n = around
			}
			return holds
		})
	}
	if n == nil {
		return ""
	}
	return n.pointer()
}

// IsValue reports whether a range of the draft is a whole JSON value, for which only another value can stand.
func (t *Transcript) IsValue(start, end int) bool {
	n := t.leafAt(start)
	if n == nil || n.start != start || n.end != end || n.isKey() {
		return false
	}
	return n.parent != nil || n == t.blocks[0].root
}

// Languages maps the code of each fenced block that was read as data, as [CodeKey] gives it, to its language.
func (t *Transcript) Languages() map[string]string {
	if t == nil {
		return nil
	}
	languages := map[string]string{}
	for _, b := range t.blocks {
		if b.Info != "" {
			languages[CodeKey(b.Code)] = b.Info
		}
	}
	return languages
}

// CodeKey is code without its indentation.
func CodeKey(code string) string {
	var key strings.Builder
	for line := range strings.Lines(strings.TrimSpace(code)) {
		key.WriteString(strings.TrimSpace(line) + "\n")
	}
	return key.String()
}
