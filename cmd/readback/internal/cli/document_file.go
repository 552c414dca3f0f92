package cli

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/readbackgo/readback-go/internal/prose"
	"github.com/readbackgo/readback-go/readback"
)

const statementInfo = "sql readback"

// A document is a written report with the statements that back it, which are r1, r2 and so on.
type document struct {
	name, text string
	statements []documentStatement
}

type documentStatement struct {
	prose.Fence
	// digest is that of the rows which the report was true of, if it is pinned.
	digest string
}

func parseDocument(name, text string) (*document, error) {
	d := &document{name: name, text: text}
	const byteOrderMark = "\ufeff"
	// Spaces keep the offsets, and let a fence open the first line.
	if rest, ok := strings.CutPrefix(text, byteOrderMark); ok {
		text = "   " + rest
	}
	for _, fence := range prose.Fences(text) {
		words := strings.Fields(fence.Info)
		if len(words) < 2 || !strings.EqualFold(words[0]+" "+words[1], statementInfo) {
			continue
		}
		digest, pinned := strings.CutPrefix(strings.Join(words[2:], " "), "digest=")
		switch {
		case !fence.Closed:
			return nil, fmt.Errorf("%s: the block is not closed", d.position(fence.Start))
		case len(words) > 3 || len(words) == 3 && !pinned:
			return nil, fmt.Errorf("%s: only digest=... may follow %q", d.position(fence.Start), statementInfo)
		}
		d.statements = append(d.statements, documentStatement{fence, digest})
	}
	if len(d.statements) == 0 {
		return nil, fmt.Errorf("%s has no fenced block marked %q", name, statementInfo)
	}
	return d, nil
}

// cut is what a statement takes out of the prose. It leaves one blank line between its neighbours.
func (d *document) cut(s documentStatement) prose.Span {
	before := strings.TrimSuffix(strings.TrimSuffix(d.text[:s.Start], "\n"), "\r")
	if before != "" && !strings.HasSuffix(before, "\n") {
		return prose.Span{Start: s.Start, End: len(strings.TrimRight(d.text[:s.End], "\r\n"))}
	}
	return prose.Span{Start: s.Start, End: len(d.text) - len(strings.TrimLeft(d.text[s.End:], "\r\n"))}
}

// prose is the text without its statements.
func (d *document) prose() string {
	var text strings.Builder
	done := d.start()
	for _, s := range d.statements {
		cut := d.cut(s)
		text.WriteString(d.text[done:max(done, cut.Start)])
		done = cut.End
	}
	return text.String() + d.text[done:]
}

// start is the length of a byte order mark, if there is one.
func (d *document) start() int { return len(d.text) - len(strings.TrimPrefix(d.text, "\ufeff")) }

// inFile maps an offset of the prose back to the text.
func (d *document) inFile(at int) int {
	at += d.start()
	for _, s := range d.statements {
		if cut := d.cut(s); cut.Start <= at {
			at += cut.End - max(cut.Start, d.start())
		}
	}
	return at
}

// position is file:line:column, with columns in characters from 1.
func (d *document) position(at int) string {
	before := d.text[min(d.start(), at):at]
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	return fmt.Sprintf("%s:%d:%d", d.name, strings.Count(before, "\n")+1, column)
}

func (d *document) failures(report readback.Report) (lines []string) {
	if report.Problem() != "" {
		return []string{d.position(0) + ": " + report.Problem()}
	}
	for _, f := range report.Findings() {
		if !f.OK() {
			lines = append(lines, fmt.Sprintf("%s: %s: %q: %s", d.position(d.inFile(f.Start)), f.Status, f.Text, f.Reason))
		}
	}
	return lines
}

func (d *document) summary(report readback.Report) string {
	agree := 0
	for _, f := range report.Findings() {
		if f.Status == readback.Agree {
			agree++
		}
	}
	summary := fmt.Sprintf("%s: passed, with %d checked against the data", d.name, agree)
	for _, assumption := range report.Assumptions() {
		summary += "\nassumes: " + assumption
	}
	return summary
}

// pinned is the text with a digest on each statement's opening fence.
func (d *document) pinned(digests []string) string {
	var text strings.Builder
	done := 0
	for i, s := range d.statements {
		at := s.Start + strings.Index(d.text[s.Start:], s.Info)
		text.WriteString(d.text[done:at] + statementInfo + " digest=" + digests[i])
		done = at + len(s.Info)
	}
	return text.String() + d.text[done:]
}
