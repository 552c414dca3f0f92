package eval

import (
	"context"
	"errors"
	"fmt"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/internal/yamlfile"
	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/internal/semantic"
	"github.com/readbackgo/readback-go/units"
)

const fileVersion = 1

type questionFile struct {
	Version   int
	Questions []questionEntry
}

type questionEntry struct {
	Question, Family, Viewer string
	SQL, Unit, Definition    string
}

// Load reads the YAML file that docs/evaluation.md describes, and runs each
// question's SQL for its truth. The viewer is for questions that name none.
func (s *Suite) Load(ctx context.Context, viewer readback.Viewer, path string) ([]Question, error) {
	data, err := yamlfile.Read(path)
	if err != nil {
		return nil, err
	}
	at := func(line int, err error) error {
		return fmt.Errorf("%w: %s:%d: %w", ErrQuestions, path, max(line, 1), err)
	}
	var file questionFile
	lines, fault := yamlfile.Decode(data, &file)
	if fault != nil && file.Version <= fileVersion { // a newer file is refused as such, and not for its new keys
		return nil, at(fault.Line, fault.Err)
	}
	if err := yamlfile.CheckVersion(file.Version, fileVersion); err != nil {
		return nil, at(lines.Of("version"), err)
	}
	if len(file.Questions) == 0 {
		return nil, at(lines.Of("questions"), errors.New("the file lists no questions"))
	}
	questions := make([]Question, len(file.Questions))
	for i, entry := range file.Questions {
		if questions[i], err = s.resolve(ctx, viewer, entry); err != nil {
			return nil, at(lines.Of(fmt.Sprintf("questions[%d]", i)), err)
		}
	}
	return questions, nil
}

func (s *Suite) resolve(ctx context.Context, viewer readback.Viewer, entry questionEntry) (Question, error) {
	q := Question{Text: entry.Question, Family: Family(entry.Family), Viewer: viewer, Definition: entry.Definition}
	if entry.Viewer != "" {
		var listed bool
		if q.Viewer, listed = s.catalog.Viewer(entry.Viewer); !listed {
			return q, errors.New("the catalog lists no such viewer")
		}
	}
	if entry.SQL == "" {
		return q, q.validate()
	}
	turn, err := s.truth.Begin(ctx, readback.Request{Question: q.Text, Viewer: q.Viewer})
	if err != nil {
		return q, err
	}
	result, err := turn.Query(ctx, entry.SQL)
	if err != nil {
		return q, err
	}
	if result.Len() > maxFacts {
		return q, fmt.Errorf("the sql gives more than %d rows, which no answer would list", maxFacts)
	}
	last := len(result.Columns) - 1
	unit := result.Columns[last].Unit
	if entry.Unit != "" {
		if unit, err = units.ParseUnit(entry.Unit); err != nil {
			return q, err
		}
	}
	for _, row := range result.Rows() {
		if row[last].Kind() == units.Null {
			return q, errors.New("the sql gives NULL: a question with no answer is of the family refusal")
		}
		q.Facts = append(q.Facts, factOf(s.catalog, row, unit))
	}
	return q, q.validate()
}

const maxFacts = 100

// factOf reads a row: its last cell is the figure, if that is a number, and each other cell a name.
func factOf(c *semantic.Catalog, row []units.Cell, unit units.Unit) Fact {
	var f Fact
	if v, ok := row[len(row)-1].Value(); ok {
		f.Value, f.Unit, row = &v, unit, row[:len(row)-1]
	}
	for _, cell := range row {
		if cell.Kind() == units.Null || cell.String() == "" {
			continue
		}
		f.Names = append(append(f.Names, cell.String()), c.Aliases(cell.String())...)
		if p, ok := (period.Calendar{}).Parse(cell.String()); ok && p.String() == cell.String() {
			f.Names = append(f.Names, periodNames(p)...)
		}
	}
	return f
}
