package judge

import (
	"context"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/reading"
	"github.com/readbackgo/readback-go/units"
)

// A reread is the second read of a result, set against the first.
type reread struct {
	failed bool
	// changed holds the fresh rows in the order of the first read, then any new ones. It is nil if nothing changed.
	changed *Fresh
	// from gives each of those rows' place in the first read, or -1.
	from []int
}

// readBack reads the cited results again, and if any has changed judges the answer anew.
func (j *Judge) readBack(ctx context.Context, first []Finding, answer reading.Answer) []Finding {
	findings := first
	for judged := (*read)(nil); ; judged = j.fresh {
		for _, f := range findings {
			for i := 0; f.Status == Agree && i < len(f.Results); i++ {
				j.reread(ctx, f.Results[i])
			}
		}
		if j.fresh == judged {
			break
		}
		c := j.decide(ctx, j.fresh, renumbered{j.fresh.Index, j}, answer)
		findings = j.merge(first, c.findings())
	}
	for i, f := range findings {
		lost := slices.ContainsFunc(f.Results, func(r int) bool { return j.rereads[r] != nil && j.rereads[r].failed })
		if f.Status == Agree && (lost || ctx.Err() != nil) {
			findings[i].Status, findings[i].Reason = Unavailable, "its evidence could not be read again"
		}
	}
	return findings
}

func (j *Judge) reread(ctx context.Context, result int) {
	if j.rereads[result] != nil || j.turn.Reread == nil {
		return
	}
	fresh, err := j.turn.Reread(ctx, result)
	r := &reread{failed: err != nil}
	j.rereads[result] = r
	if err != nil || fresh == nil {
		return
	}
	if r.changed, r.from = align(j.first.Results[result], fresh); r.changed == nil {
		return
	}
	results := slices.Clone(j.turn.Results)
	for i, r := range j.rereads {
		if r.changed != nil {
			results[i] = r.apply(results[i])
		}
	}
	j.fresh = j.newRead(results)
}

func (r *reread) apply(result evidence.Result) evidence.Result {
	result.Rows, result.Cut = r.changed.Rows, r.changed.Cut
	if originsOf := result.OriginsOf; originsOf != nil {
		result.OriginsOf = func(row int) []evidence.Origin {
			if r.from[row] < 0 {
				return nil
			}
			return originsOf(r.from[row])
		}
	}
	return result
}

// renumbered is the fresh read, in which a formula's positions are still those of the first.
type renumbered struct {
	*evidence.Index
	judge *Judge
}

func (r renumbered) FirstRows(table int) int { return r.judge.first.Rows(table) }

func (r renumbered) RowNow(table, first int) (int, bool) {
	if again := r.judge.rereads[table]; again != nil && again.changed != nil {
		now := slices.Index(again.from, first)
		return now, now >= 0
	}
	return first, true
}

// merge keeps what failed or was exempt on the first read, and takes the rest from the fresh one.
func (j *Judge) merge(first, fresh []Finding) []Finding {
	merged := slices.Clone(first)
	for i, f := range first {
		if f.Status != Agree {
			continue
		}
		at, found := slices.BinarySearchFunc(fresh, f.Start, func(f Finding, start int) int { return f.Start - start })
		if found && fresh[at].Status == Agree {
			merged[i] = fresh[at]
			merged[i].Cells = j.inFirstRead(fresh[at].Cells)
			continue
		}
		merged[i].Status, merged[i].Reason = Stale, "the data changed after it was read"
		if found && fresh[at].Reason != "" {
			merged[i].Reason += ": " + fresh[at].Reason
			merged[i].Instead, merged[i].Value = fresh[at].Instead, fresh[at].Value
		}
	}
	return merged
}

func (j *Judge) inFirstRead(cells []Cited) (kept []Cited) {
	for _, cell := range cells {
		if r := j.rereads[cell.Result]; r != nil && r.changed != nil {
			cell.Row = r.from[cell.Row]
		}
		if cell.Row >= 0 {
			kept = append(kept, cell)
		}
	}
	return kept
}

// align puts fresh rows in the order of t's own, and returns nil if they are the same rows.
func align(t *evidence.Table, fresh *Fresh) (*Fresh, []int) {
	same := func(a, b []units.Cell) bool { return slices.EqualFunc(a, b, sameButForNoise) }
	if fresh.Cut == t.Cut && slices.EqualFunc(t.Rows, fresh.Rows, same) {
		return nil, nil
	}
	byKey := map[string][]int{}
	for i, row := range fresh.Rows {
		key := keyOf(t, row)
		byKey[key] = append(byKey[key], i)
	}
	matches, taken := slices.Repeat([]int{-1}, len(t.Rows)), make([]bool, len(fresh.Rows))
	// Among rows with one key, those that did not change pair off first.
	for _, unchangedOnly := range []bool{true, false} {
		for row, cells := range t.Rows {
			for _, i := range byKey[keyOf(t, cells)] {
				if matches[row] < 0 && !taken[i] && (!unchangedOnly || same(cells, fresh.Rows[i])) {
					matches[row], taken[i] = i, true
				}
			}
		}
	}
	aligned := &Fresh{Cut: fresh.Cut}
	var from []int
	for row, i := range matches {
		if i >= 0 {
			aligned.Rows, from = append(aligned.Rows, withoutNoise(t.Rows[row], fresh.Rows[i])), append(from, row)
		}
	}
	for i, row := range fresh.Rows {
		if !taken[i] {
			aligned.Rows, from = append(aligned.Rows, row), append(from, -1)
		}
	}
	if fresh.Cut == t.Cut && slices.EqualFunc(t.Rows, aligned.Rows, same) {
		return nil, nil
	}
	return aligned, from
}

func keyOf(t *evidence.Table, row []units.Cell) string {
	var key strings.Builder
	for i, cell := range row[:min(len(row), len(t.Columns))] {
		if t.Columns[i].Kind != evidence.Measure {
			key.WriteString(cell.String())
			key.WriteByte(0)
		}
	}
	return key.String()
}

// steadyDigits is how many leading digits of a float must hold from one read to the next.
const steadyDigits = 12

// sameButForNoise allows for the order in which an engine happened to add its floats.
func sameButForNoise(a, b units.Cell) bool {
	if a.Equal(b) {
		return true
	}
	x, _ := a.Value()
	y, _ := b.Value()
	return a.Inexact() && b.Inexact() && x.Sub(y).Abs().Cmp(x.Abs().Shift(-steadyDigits)) <= 0
}

func withoutNoise(first, fresh []units.Cell) []units.Cell {
	row := slices.Clone(fresh)
	for i := range min(len(first), len(row)) {
		if sameButForNoise(first[i], row[i]) {
			row[i] = first[i]
		}
	}
	return row
}
