package answerlog

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/redact"
	"github.com/readbackgo/readback-go/units"
)

// maxQuoted bounds the quotations that are stored for one result.
const maxQuoted = 200

// quotedIn lists the text cells that an answer repeats. Those of one row that share a line of the
// answer form a group, so that "West is run by Kim" is not borne out by Kim's moving to East.
func quotedIn(text string, rows [][]units.Cell) (groups [][]string) {
	whole := words.Texts(text)
	var lines [][]string
	for line := range strings.Lines(text) {
		lines = append(lines, words.Texts(line))
	}
	for _, row := range rows {
		quoted := among(whole, textsOf(row))
		for i := 0; len(quoted) > 0 && i < len(lines) && len(groups) < maxQuoted; i++ {
			group := among(lines[i], quoted)
			if len(group) > 0 && !slices.ContainsFunc(groups, func(other []string) bool { return slices.Equal(other, group) }) {
				groups = append(groups, group)
			}
		}
	}
	return groups
}

// among returns the texts whose words stand, in order, within others.
func among(within, texts []string) (found []string) {
	for _, text := range texts {
		for range words.Places(within, words.Texts(text)) {
			found = append(found, text)
			break
		}
	}
	return found
}

// textsOf leaves out numbers, which are judged as figures, single letters, and marks, which are numbered anew in each turn.
func textsOf(row []units.Cell) (texts []string) {
	for _, cell := range row {
		text := cell.String()
		_, err := units.Parse(text)
		isText := cell.Kind() == units.Text && err != nil && len(text) > 1
		if isText && len(redact.Marks(text)) == 0 {
			texts = append(texts, text)
		}
	}
	return texts
}

// quotations judges the text that the answer took from its results. It returns a status for
// each quotation, and a finding for each that no longer holds.
func (r *rechecker) quotations() (statuses []readback.Status, failed []readback.Finding) {
	for _, then := range r.entry.Results {
		var rows [][]string
		if i := slices.IndexFunc(r.results, func(now readback.Result) bool { return now.ID == then.ID }); i >= 0 {
			for _, row := range r.results[i].Rows() {
				rows = append(rows, textsOf(row))
			}
		}
		for _, group := range then.Quoted {
			switch {
			case r.missing[then.ID] != nil:
				statuses = append(statuses, readback.Unavailable)
			case slices.ContainsFunc(rows, func(row []string) bool { return holdsAll(row, group) }):
				statuses = append(statuses, readback.Agree)
			default:
				statuses = append(statuses, readback.Stale)
				reason := "no row of " + then.ID + " has this text any more"
				failed = append(failed, readback.Finding{Text: strings.Join(group, ", "), Status: readback.Stale, Reason: reason})
			}
		}
	}
	return statuses, failed
}

func holdsAll(row, texts []string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return !slices.Contains(row, text) })
}
