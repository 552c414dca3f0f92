// Package digest identifies a result's columns and rows, whatever their order.
package digest

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/readbackgo/readback-go/units"
)

// The canonical forms that docs/reports.md defines. Stored receipts depend on
// them: another form needs another name.
const (
	wholeForm = "rows-v1"
	// redactedForm leaves out identifiers, which could be found by trying them all.
	redactedForm = "rows-v2"
)

// floatDigits is how much of a binary float is data. The order of a sum's terms changes the rest.
const floatDigits = 12

// Of returns the digest of rows, without the cells that differ in redacted.
func Of(columns []string, rows, redacted [][]units.Cell, cut bool) string {
	form := wholeForm
	if !slices.EqualFunc(rows, redacted, func(a, b []units.Cell) bool { return slices.EqualFunc(a, b, isKept) }) {
		form = redactedForm
	}
	header := []byte(form + "\ncut=" + strconv.FormatBool(cut) + "\n")
	for _, name := range columns {
		header = appendField(header, 'c', name)
	}
	var text []byte
	lines := make([][]byte, len(rows))
	for i, row := range rows {
		start := len(text)
		for j, cell := range row {
			if isKept(cell, redacted[i][j]) {
				text = appendCell(text, cell)
			} else {
				text = appendField(text, 'r', "")
			}
		}
		text = append(text, '\n')
		lines[i] = text[start:]
	}
	slices.SortFunc(lines, bytes.Compare)

	hash := sha256.New()
	hash.Write(append(header, '\n'))
	for _, line := range lines {
		hash.Write(line)
	}
	return form + ":" + hex.EncodeToString(hash.Sum(nil))
}

// isKept reports whether redaction left a cell as it was. A mark is always text.
func isKept(cell, redacted units.Cell) bool {
	return redacted.Kind() != units.Text || cell.Kind() == units.Text && cell.String() == redacted.String()
}

func appendCell(out []byte, cell units.Cell) []byte {
	switch cell.Kind() {
	case units.Null:
		return appendField(out, 'z', "")
	case units.Number:
		return appendField(out, 'n', steady(cell).String())
	case units.Time:
		return appendField(out, 'd', cell.String())
	case units.Bool:
		return appendField(out, 'b', cell.String())
	case units.Text:
		return appendField(out, 't', cell.String())
	}
	return appendField(out, 'o', "")
}

// steady is a number cell's value without a float's noise.
func steady(cell units.Cell) units.Value {
	v, _ := cell.Value()
	if cell.Inexact() && !v.IsZero() {
		return v.Round(floatDigits - 1 - v.Magnitude())
	}
	return v
}

func appendField(out []byte, tag byte, text string) []byte {
	out = strconv.AppendInt(append(out, tag), int64(len(text)), 10)
	return append(append(out, ':'), text...)
}
