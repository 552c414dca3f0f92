package redact

import (
	_ "embed"
	"strings"
)

//go:embed phone_lengths.txt
var phoneFile string

type lengthRange struct{ least, most uint8 }

// phoneLengths is indexed by country calling code. No code is the start of another.
var phoneLengths = func() (lengths [1000]lengthRange) {
	for _, field := range dataFields(phoneFile) {
		code, digits, _ := strings.Cut(field, ":")
		least, most, isRange := strings.Cut(digits, "-")
		if !isRange {
			most = least
		}
		lengths[atoi(code)] = lengthRange{uint8(atoi(least)), uint8(atoi(most))}
	}
	return lengths
}()

// isE164 reports whether d is a plus sign, a country's code and a number of that country's length.
func (s *scanner) isE164(n *number, d *dialled) bool {
	first := s.groupText(n, 0)
	if !d.plus || first[0] == '0' {
		return false
	}
	for size := 1; size <= min(len(first), 3); size++ {
		if r := phoneLengths[atoi(first[:size])]; r.most > 0 {
			// In "+4 512 345 678" the spaces mark thousands, and not the code.
			grouped := d.count > 1 && size != len(first) && inThousands(n, d)
			return !grouped && int(r.least) <= d.digits && d.digits <= int(r.most)
		}
	}
	return false
}
