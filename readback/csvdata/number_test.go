package csvdata

import (
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/readbackgo/readback-go/readback/internal/datafile"
)

func TestShortcutsReadAsTheFullReaderDoes(t *testing.T) {
	cells := rapid.StringMatching(`[-(]?(\$|€ )?[0-9]{1,4}([., ][0-9]{1,4}){0,2}(K|%| kg|e-?[0-9]| DR)?\)?`)
	var reader numberReader
	rapid.Check(t, func(t *rapid.T) {
		cell := cells.Draw(t, "cell")
		got, _ := reader.read(cell, datafile.Type{})
		want, _ := readFormatted(cell)
		for mark, reading := range got.readings {
			quick, _ := parsePlain(reading)
			full, _ := strconv.ParseFloat(want.readings[mark], 64)
			// A bare 12.50 has only one reading, since a column with decimal commas has no decimal points.
			if quick != full && (reading != "" || strings.Trim(cell, "-.0123456789") != "") {
				t.Fatalf("read as %q, want %q", got.readings, want.readings)
			}
		}
	})
}
