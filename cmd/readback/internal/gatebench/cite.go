package gatebench

import (
	"fmt"
	"regexp"
)

var citationPattern = regexp.MustCompile(`\{=[^}]*\}`)

// cite puts a formula after a figure, if the writer is one that cites.
func (w *writer) cite(figure phrase, formula string, args ...any) phrase {
	if !w.cites {
		return figure
	}
	return append(figure[:len(figure):len(figure)], token{text: "{=" + fmt.Sprintf(formula, args...) + "}"})
}

// cell and column name the first measure in a formula.
func (s *scene) cell(r row) string { return s.cellIn(r, 0) }

func (s *scene) column() string { return "r1." + s.measures[0].alias }

func (s *scene) cellIn(r row, column int) string {
	return fmt.Sprintf("r1[%d].%s", r.at, s.measures[column].alias)
}

func withoutCitations(text string) string { return citationPattern.ReplaceAllString(text, "") }
