package eval

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/readbackgo/readback-go/internal/terminal"
	"github.com/readbackgo/readback-go/internal/wilson"
	"github.com/readbackgo/readback-go/readback"
)

const scorecardVersion = 1

// A Scorecard has a row for each agent, the floor's first. Use encoding/json for its JSON form.
type Scorecard struct {
	Version int   `json:"version"`
	Rows    []Row `json:"rows"`
}

// A Row is one agent's score.
type Row struct {
	Agent    string          `json:"agent"`
	Remark   string          `json:"remark,omitempty"`
	Accuracy Rate            `json:"accuracy"`
	ByFamily map[Family]Rate `json:"by_family"`
	// Wrong, Declined and Failed count the answers with those verdicts.
	Wrong    int `json:"wrong"`
	Declined int `json:"declined"`
	Failed   int `json:"failed"`
	// Repaired is the share of rejected first drafts that a later draft mended.
	Repaired Rate `json:"repaired"`
	// These are the sums of those of the results.
	UnbackedBefore int `json:"unbacked_before"`
	UnbackedAfter  int `json:"unbacked_after"`
	ToolCalls      int `json:"tool_calls"`
	Queries        int `json:"queries"`

	Results []Result `json:"results"`
}

// A Rate is so many out of so many, with its 95% Wilson interval.
type Rate struct {
	Hits  int     `json:"hits"`
	Total int     `json:"total"`
	Rate  float64 `json:"rate"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// A Result is one graded answer. Its texts are redacted, but do hold figures from the data.
type Result struct {
	Question string           `json:"question"`
	Family   Family           `json:"family"`
	Truth    string           `json:"truth,omitempty"`
	Answer   string           `json:"answer,omitempty"`
	Outcome  readback.Outcome `json:"outcome,omitempty"`
	Verdict  Verdict          `json:"verdict"`
	Error    string           `json:"error,omitempty"`
	// Rejected means that the first draft did not pass.
	Rejected bool `json:"rejected"`
	// UnbackedBefore counts the numbers that fail in the first draft, and
	// UnbackedAfter those that fail a fresh check of what the reader got.
	UnbackedBefore int `json:"unbacked_before"`
	UnbackedAfter  int `json:"unbacked_after"`
	ToolCalls      int `json:"tool_calls"`
	// Queries counts the statements that the agent caused, without the read-back's.
	Queries int `json:"queries"`
}

func (r Rate) with(hit bool) Rate {
	if hit {
		r.Hits++
	}
	return Rate(wilson.Of(r.Hits, r.Total+1))
}

func (r Rate) written() string {
	if r.Total == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%% (%.1f–%.1f) %d/%d", 100*r.Rate, 100*r.Low, 100*r.High, r.Hits, r.Total)
}

func summarize(agent string, results []Result) Row {
	row := Row{Agent: agent, ByFamily: map[Family]Rate{}, Repaired: Rate(wilson.Of(0, 0)), Results: results}
	verdicts := map[Verdict]int{}
	for _, r := range results {
		verdicts[r.Verdict]++
		row.Accuracy = row.Accuracy.with(r.Verdict == Correct)
		row.ByFamily[r.Family] = row.ByFamily[r.Family].with(r.Verdict == Correct)
		if r.Rejected {
			row.Repaired = row.Repaired.with(r.Outcome == readback.Repaired)
		}
		row.UnbackedBefore += r.UnbackedBefore
		row.UnbackedAfter += r.UnbackedAfter
		row.ToolCalls += r.ToolCalls
		row.Queries += r.Queries
	}
	row.Wrong, row.Declined, row.Failed = verdicts[Wrong], verdicts[Declined], verdicts[Failed]
	return row
}

// tables returns the cells of the summary and of the accuracy by family, each with its header.
func (s Scorecard) tables() [][][]string {
	summary := [][]string{{"Agent", "Accuracy", "Wrong", "Declined", "Failed", "Unbacked before", "Unbacked after", "Repaired", "Tool calls", "Queries"}}
	byFamily := [][]string{{"Family"}}
	for _, r := range s.Rows {
		name := strings.Join(strings.Fields(terminal.Printable(r.Agent)), " ")
		mean := func(n int) string { return fmt.Sprintf("%.1f", float64(n)/float64(max(1, r.Accuracy.Total))) }
		summary = append(summary, []string{
			name, r.Accuracy.written(), fmt.Sprint(r.Wrong), fmt.Sprint(r.Declined), fmt.Sprint(r.Failed),
			fmt.Sprint(r.UnbackedBefore), fmt.Sprint(r.UnbackedAfter), r.Repaired.written(), mean(r.ToolCalls), mean(r.Queries),
		})
		byFamily[0] = append(byFamily[0], name)
	}
	for _, family := range families {
		line := []string{strings.ReplaceAll(string(family), "_", "-")}
		for _, r := range s.Rows {
			line = append(line, r.ByFamily[family].written())
		}
		byFamily = append(byFamily, line)
	}
	return [][][]string{summary, byFamily}
}

func (s Scorecard) notes() string {
	notes := "Rates have their 95% interval in brackets. Tool calls and queries are means for a question.\n"
	for _, r := range s.Rows {
		if r.Remark != "" {
			notes += r.Remark + "\n"
		}
	}
	return notes
}

// Text is the scorecard in columns, for a terminal.
func (s Scorecard) Text() string {
	var b strings.Builder
	for _, table := range s.tables() {
		columns := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
		for _, line := range table {
			fmt.Fprintln(columns, strings.Join(line, "\t"))
		}
		_ = columns.Flush() // a Builder takes every write
		b.WriteByte('\n')
	}
	return b.String() + s.notes()
}

var markdownEscaper = strings.NewReplacer(
	"\\", "\\\\", "|", "\\|", "*", "\\*", "_", "\\_", "~", "\\~", "`", "\\`", "[", "\\[", "<", "&lt;", "&", "&amp;",
)

// Markdown is the scorecard as tables.
func (s Scorecard) Markdown() string {
	var b strings.Builder
	for _, table := range s.tables() {
		for _, line := range slices.Insert(table, 1, slices.Repeat([]string{"---"}, len(table[0]))) {
			for _, cell := range line {
				b.WriteString("| " + markdownEscaper.Replace(cell) + " ")
			}
			b.WriteString("|\n")
		}
		b.WriteByte('\n')
	}
	return b.String() + s.notes()
}
