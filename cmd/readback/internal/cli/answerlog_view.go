package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/readbackgo/readback-go/internal/terminal"
	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/answerlog"
)

func writeLogTable(w io.Writer, entries []answerlog.Entry) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if len(entries) > 0 {
		fmt.Fprintln(table, "KEY\tANSWERED (UTC)\tVIEWER\tOUTCOME\tSTAMP\tQUESTION")
	}
	for _, e := range entries {
		outcome, stamp := string(e.Outcome), string(e.Stamp)
		if hadNothingToCheck(e.Answer) {
			outcome, stamp = "nothing to check", "-"
		}
		fmt.Fprintf(table, "%.10s\t%s\t%s\t%s\t%s\t%s\n", oneLine(e.Key), e.At.UTC().Format(time.DateTime),
			excerpt(cmp.Or(e.Viewer.ID, "-"), 20), oneLine(outcome), oneLine(stamp), excerpt(e.Question, 60))
	}
	return table.Flush()
}

func hadNothingToCheck(a answerlog.Answer) bool {
	return a.Stamp != readback.StampCannotVerify && !a.Checked()
}

func excerpt(text string, most int) string {
	runes := []rune(oneLine(text))
	if len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return string(runes)
}

func describeEntry(p terminal.Painter, e answerlog.Entry) string {
	var head []string
	for _, field := range [][2]string{
		{"key", e.Key}, {"request", e.RequestID}, {"viewer", e.Viewer.ID}, {"kind", e.Viewer.Kind},
		{"tenant", e.Viewer.Tenant}, {"tries", fmt.Sprint(e.Tries)}, {"question", e.Question},
	} {
		if field[1] != "" {
			head = append(head, p.Paint(terminal.Dim, fmt.Sprintf("%-10s", field[0]))+oneLine(field[1]))
		}
	}
	parts := append([]string{strings.Join(head, "\n")}, describeStored(p, "", e.Answer)...)
	for _, earlier := range slices.Backward(e.Superseded) {
		parts = append(parts, describeStored(p, "Replaced by a retry: ", earlier)...)
	}
	return paragraphs(parts...)
}

func describeStored(p terminal.Painter, lead string, a answerlog.Answer) []string {
	// A stored finding's Start and End are of the draft before it was redacted.
	var placed []readback.Finding
	for _, f := range a.Findings {
		if f.Start, f.End = f.Shown.Start, f.Shown.End; f.Start >= 0 && f.Start <= f.End && f.End <= len(a.Text) {
			f.Text = a.Text[f.Start:f.End]
			placed = append(placed, f)
		}
	}
	v := reportView{Painter: p, answer: a.Text}
	verdict := fmt.Sprintf("%s (%s)", a.Outcome, a.Stamp)
	if hadNothingToCheck(a) {
		verdict = "nothing to check"
	}
	title := fmt.Sprintf("%s%s, by %s at %s", lead, verdict, a.Author, a.At.UTC().Format(time.RFC3339))
	parts := []string{p.Paint(terminal.Bold, oneLine(title)), v.markedAnswer(placed), v.judgements(placed), v.sources(placed)}
	for _, d := range a.Approvals {
		decision := fmt.Sprintf("Decision: %s, by %s at %s. %s", d.Action, d.By, d.At.Format(time.RFC3339), d.Reason)
		parts = append(parts, strings.TrimSpace(oneLine(decision))+"\n"+p.Paint(terminal.Dim, oneLine(d.SQL)))
	}
	for _, failed := range a.Rejected {
		parts = append(parts, strings.TrimSpace("A draft was rejected.\n"+v.judgements(failed)))
	}
	return parts
}

func describeVerdict(p terminal.Painter, v logVerdict) string {
	style := map[answerlog.Verdict]terminal.Style{
		answerlog.Holds: terminal.Green, answerlog.Fails: terminal.Red, answerlog.Unchecked: terminal.Yellow, answerlog.NoFigures: terminal.Dim,
	}[v.Verdict]
	text := fmt.Sprintf("%.10s  %s  %s", oneLine(v.Key), p.Paint(style, fmt.Sprintf("%-10s", v.Verdict)), excerpt(v.Question, 60))
	detail := oneLine(v.Problem)
	if v.Verdict == answerlog.Fails || v.Verdict == answerlog.Unchecked {
		detail += reportView{Painter: p}.judgements(slices.DeleteFunc(slices.Clone(v.Findings), readback.Finding.OK))
	}
	if detail == "" && v.Verdict == answerlog.Unchecked && v.Changed != nil {
		detail = "it has nothing to check, and the rows of " + strings.Join(v.Changed, ", ") + " have changed"
	}
	for line := range strings.Lines(detail) {
		text += "\n    " + strings.TrimSuffix(line, "\n")
	}
	return text + "\n"
}
