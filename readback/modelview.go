package readback

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/readbackgo/readback-go/units"
)

const (
	maxCellBytes   = 2 << 10
	maxResultBytes = 48 << 10
)

// A modelResult is a result in few tokens. Figures are strings, which no JSON library rounds.
type modelResult struct {
	ID      string   `json:"id"`
	Title   string   `json:"title,omitempty"`
	Columns []string `json:"columns"`
	// Units has one for each column, or is left out if none is known.
	Units       []string   `json:"units,omitempty"`
	Rows        [][]string `json:"rows"`
	Cut         bool       `json:"cut,omitempty"`
	Stamp       Stamp      `json:"stamp,omitempty"`
	Assumptions []string   `json:"assumptions,omitempty"`
	Notes       []string   `json:"notes,omitempty"`
}

// String is the result as compact JSON for a model, with its id and units.
func (r Result) String() string {
	if r.of == nil {
		return ""
	}
	return compactJSON(r.of.forModel())
}

func (e *entry) forModel() modelResult {
	m := modelResult{ID: e.ID, Title: e.Title, Columns: []string{}, Rows: [][]string{}, Cut: e.Cut, Assumptions: e.Assumptions}
	for _, column := range e.Columns {
		m.Columns, m.Units = append(m.Columns, column.Name), append(m.Units, unitName(column.Unit))
	}
	if strings.Join(m.Units, "") == "" {
		m.Units = nil
	}
	if e.Stamp != StampVerified {
		m.Stamp = e.Stamp
	}
	size := 0
	for _, row := range e.judged.Rows {
		texts := cellTexts(row)
		for _, text := range texts {
			size += len(text) + len(`"",`)
		}
		if size > maxResultBytes {
			break
		}
		m.Rows = append(m.Rows, texts)
	}
	m.Notes = e.notes(len(m.Rows))
	return m
}

// notes tell a model what it must know before it cites the rows.
func (e *entry) notes(shown int) []string {
	notes := appendNew(e.faultNotes(), e.Warnings...)
	if shown < len(e.judged.Rows) {
		notes = append(notes, fmt.Sprintf("Only the first %d of %d rows fit here.", shown, len(e.judged.Rows)))
	}
	if e.Cut {
		notes = append(notes, "Rows may be missing: do not total or count these.")
	}
	if e.Stamp == StampCannotVerify {
		notes = append(notes, "The data holds no value. Say so, and do not guess.")
	}
	for i, origin := range e.judged.Origins {
		isNumber := len(e.judged.Rows) > 0 && e.judged.Rows[0][i].Kind() == units.Number
		if origin.UnitConflict != "" || origin.MadeUp != "" && isNumber {
			notes = append(notes, fmt.Sprintf("Column %q is no evidence: %s%s.", e.Columns[i].Name, origin.MadeUp, origin.UnitConflict))
		}
	}
	return notes
}

func unitName(u units.Unit) string {
	if !u.Known() {
		return ""
	}
	return u.String()
}

func cellTexts(row []units.Cell) []string {
	texts := make([]string, len(row))
	for i, cell := range row {
		switch texts[i] = cell.String(); {
		case cell.Kind() == units.Null:
			texts[i] = "NULL"
		case len(texts[i]) > maxCellBytes:
			texts[i] = strings.ToValidUTF8(texts[i][:maxCellBytes], "") + "…"
		}
	}
	return texts
}

// compactJSON leaves < and > as they are: escapes cost tokens, and the text goes to no page.
func compactJSON(v any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return `{"error":"the output cannot be written as JSON"}`
	}
	return strings.TrimSuffix(out.String(), "\n")
}
