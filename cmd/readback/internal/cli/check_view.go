package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/readbackgo/readback-go/internal/terminal"
	"github.com/readbackgo/readback-go/readback"
)

// A reportView is a report as a person reads it.
type reportView struct {
	terminal.Painter
	answer string
	report readback.Report
}

func (v reportView) String() string {
	findings := v.report.Findings()
	return paragraphs(v.markedAnswer(findings), v.judgements(findings), v.sources(findings), v.verdict(findings))
}

func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "\n\n") + "\n"
}

func markOf(f readback.Finding) (string, terminal.Style) {
	switch f.Status {
	case readback.Agree:
		return "✓", terminal.Green
	case readback.Exempt:
		return "·", terminal.Dim
	}
	return "✗", terminal.Red
}

// markedAnswer is set off by a bar, so that no line of it can pose as a verdict.
func (v reportView) markedAnswer(findings []readback.Finding) string {
	var b strings.Builder
	at := 0
	for _, f := range findings {
		if f.Start < at {
			continue
		}
		mark, style := markOf(f)
		b.WriteString(printable(v.answer[at:f.Start]))
		b.WriteString(v.Paint(style, "["+v.answer[f.Start:f.End]+" "+mark+"]"))
		at = f.End
	}
	b.WriteString(printable(strings.TrimRight(v.answer[at:], " \r\n")))
	return "│ " + strings.ReplaceAll(b.String(), "\n", "\n│ ")
}

func (v reportView) judgements(findings []readback.Finding) string {
	const widest = 24
	width := 0
	for _, f := range findings {
		width = max(width, min(widest, utf8.RuneCountInString(oneLine(f.Text))))
	}
	var lines []string
	for _, f := range findings {
		mark, style := markOf(f)
		lead := v.Paint(style, fmt.Sprintf("%s %-*s", mark, width, oneLine(f.Text)))
		for _, detail := range details(f) {
			lines = append(lines, lead+"  "+oneLine(detail))
			lead = strings.Repeat(" ", width+2)
		}
	}
	return strings.Join(lines, "\n")
}

func oneLine(s string) string { return printable(strings.Join(strings.Fields(s), " ")) }

func details(f readback.Finding) []string {
	r := f.Receipt
	if r == nil {
		return []string{string(f.Status) + ": " + cmp.Or(f.Reason, f.Rule)}
	}
	lines := []string{fmt.Sprintf("%s = %s %s", r.From, brief(r.Value), cmp.Or(r.Unit, "(no known unit: taken as written)"))}
	if len(r.Cells) > 1 {
		lines = append(lines, "from "+cellList(r.Cells))
	}
	return lines
}

func cellList(cited []readback.CitedCell) string {
	const most = 4
	var cells []string
	for _, c := range cited {
		cell := fmt.Sprintf("%s[%d].%s = %s", c.Result, c.Row, c.Name, brief(c.Value))
		if len(cells) == most && !slices.Contains(cells, cell) {
			return strings.Join(cells, ", ") + " and more"
		}
		if !slices.Contains(cells, cell) {
			cells = append(cells, cell)
		}
	}
	return strings.Join(cells, ", ")
}

// brief cuts a long run of decimals. The JSON form has them all.
func brief(decimal string) string {
	const digits = 6
	whole, fraction, _ := strings.Cut(decimal, ".")
	keep := len(fraction) - len(strings.TrimLeft(fraction, "0")) + digits
	if len(fraction) <= keep || strings.Trim(fraction, "0123456789") != "" {
		return decimal
	}
	return whole + "." + fraction[:keep] + "…"
}

// sources describes each cited result once.
func (v reportView) sources(findings []readback.Finding) string {
	var cited []readback.Source
	for _, f := range findings {
		if f.Receipt == nil {
			continue
		}
		for _, s := range f.Receipt.Sources {
			at := slices.IndexFunc(cited, func(other readback.Source) bool { return other.Result == s.Result })
			if at < 0 {
				cited = append(cited, s)
			} else {
				cited[at].Columns = slices.Concat(cited[at].Columns, s.Columns)
			}
		}
	}
	var lines []string
	for _, s := range cited {
		lines = append(lines, v.source(s)...)
	}
	return strings.Join(lines, "\n")
}

func (v reportView) source(s readback.Source) []string {
	indent := strings.Repeat(" ", len(s.Result)+2)
	what := printable(cmp.Or(s.SQL, s.Title, "a table given as evidence"))
	lines := []string{v.Paint(terminal.Bold, s.Result) + "  " + strings.ReplaceAll(what, "\n", "\n"+indent)}
	note := func(style terminal.Style, text string) { lines = append(lines, indent+v.Paint(style, oneLine(text))) }
	for i, c := range s.Columns {
		if c.Definition != "" && slices.Index(s.Columns, c) == i {
			note(terminal.Dim, c.Name+" ← "+c.Definition)
		}
	}
	for _, scope := range s.Scope {
		note(terminal.Dim, "scope: "+scope)
	}
	for _, check := range s.Checks {
		note(terminal.Dim, check)
	}
	for _, warning := range s.Warnings {
		note(terminal.Yellow, "warning: "+warning)
	}
	read := "read once"
	if s.ReadAgain {
		read = "read back"
	}
	if s.Cut {
		read += ", cut short"
	}
	note(terminal.Dim, read+", digest "+s.Digest)
	return lines
}

func (v reportView) verdict(findings []readback.Finding) string {
	var agree, failed int
	for _, f := range findings {
		if f.Status == readback.Agree {
			agree++
		} else if !f.OK() {
			failed++
		}
	}
	if !v.report.Passed() {
		why := fmt.Sprintf("%d of %s failed", failed, figures(agree+failed))
		if failed == 0 {
			why = "the answer could not be checked: " + oneLine(v.report.Problem())
		}
		return v.Paint(terminal.Red, "REJECT") + "  " + why
	}
	summary := fmt.Sprintf("%s: %s traced to the data", v.report.Stamp(), figures(agree))
	if !v.report.Checked() {
		summary = "nothing to check"
	}
	line := v.Paint(terminal.Green, "PASS") + "  " + summary
	for _, assumption := range v.report.Assumptions() {
		line += "\n      " + v.Paint(terminal.Yellow, "assumes: "+oneLine(assumption))
	}
	return line
}

func figures(n int) string {
	if n == 1 {
		return "1 figure"
	}
	return fmt.Sprint(n, " figures")
}
