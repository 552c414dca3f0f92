// Package structured lets the judge read JSON and charts, alone or fenced in Markdown.
//
// A draft is first cleaned ([Reader.Edits]): its strings are redacted and made safe, and a chart that names a result
// gets its rows. It is then transcribed ([Reader.Read]) into Markdown that says the same, with a table row for each
// record and a paragraph for each sentence. The judge reads that, and [Transcript.Findings] maps what it found back.
package structured

import (
	"sync"

	"github.com/readbackgo/readback-go/claims"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/redact"
	"github.com/readbackgo/readback-go/units"
)

// A Reader reads the drafts of one turn. It must not be copied.
type Reader struct {
	// JSON says that a draft is one JSON value, and not Markdown.
	JSON bool
	// Skip has JSON Pointers to values that are no figures. A * stands for any key or index.
	Skip   []string
	Locale numeral.Locale
	// Results are the turn's redacted rows, by id.
	Results map[string]claims.Table
	// Identifiers finds what to redact in some Markdown.
	Identifiers func(markdown string) []redact.Span
	// Links reports whether a string may keep an address.
	Links func(address string) bool

	once  sync.Once
	cells map[string]bool
}

// isCell reports whether a text is a value of the evidence, and so a name, however it is spelt.
func (r *Reader) isCell(text string) bool {
	r.once.Do(func() {
		r.cells = map[string]bool{}
		for _, table := range r.Results {
			for _, row := range table.Rows {
				for _, cell := range row {
					if cell.Kind() == units.Text {
						r.cells[cell.String()] = true
					}
				}
			}
		}
	})
	return r.cells[text]
}
