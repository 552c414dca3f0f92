package readback

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/readbackgo/readback-go/units"
)

// digestForm names the canonical form that docs/reports.md defines. Stored
// receipts depend on it: another form needs another name.
const digestForm = "rows-v1"

// floatDigits is how much of a binary float is data. The order of a sum's terms changes the rest.
const floatDigits = 12

func digestOf(columns []string, rows [][]units.Cell, cut bool) string {
	header := []byte(digestForm + "\ncut=" + strconv.FormatBool(cut) + "\n")
	for _, name := range columns {
		header = appendField(header, 'c', name)
	}
	var text []byte
	lines := make([][]byte, len(rows))
	for i, row := range rows {
		start := len(text)
		for _, cell := range row {
			text = appendCell(text, cell)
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
	return digestForm + ":" + hex.EncodeToString(hash.Sum(nil))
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
