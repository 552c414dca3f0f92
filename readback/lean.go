package readback

import "slices"

// Lean is the answer for a reader who should not see how the data was read. Its
// receipts, in every form, have the claim, value and unit, and no cells, SQL or scope.
func (a Answer) Lean() Answer {
	a.lean = true
	return a
}

// Lean is the update with lean findings and answer, and no SQL in its previews: see [Answer.Lean].
func (u Update) Lean() Update {
	u.Findings, u.Previews = lean(slices.Clone(u.Findings)), slices.Clone(u.Previews)
	for i := range u.Previews {
		u.Previews[i].SQL = ""
	}
	if u.Kind == EndUpdate {
		u.Answer = u.Answer.Lean()
	}
	return u
}

func lean(findings []Finding) []Finding {
	for i, f := range findings {
		if r := f.Receipt; r != nil {
			findings[i].Receipt = &Receipt{From: r.From, Stated: r.Stated, Found: r.Found, Value: r.Value, Unit: r.Unit, Sources: []Source{}}
		}
	}
	return findings
}

// findings describes those of a view of the answer, for its reader.
func (a Answer) findings(v view) []Finding {
	findings := forReader(a.shown.c.describe(v))
	if a.lean {
		return lean(findings)
	}
	return findings
}
