package readback

import (
	"slices"
	"sort"

	"github.com/readbackgo/readback-go/readback/internal/judge"
)

// describe makes the public findings, placed as in v. Receipts and digests are
// worked out only here, so that a check that nobody inspects does not pay for them.
func (c *reportData) describe(v view) []Finding {
	if c == nil {
		return []Finding{}
	}
	return c.describeSome(c.findings, v)
}

func (c *reportData) describeSome(judged []judge.Finding, v view) []Finding {
	findings := make([]Finding, len(judged))
	for i, f := range judged {
		findings[i] = c.finding(f)
	}
	place(findings, v.text, v.spans)
	return findings
}

// findingsIn gives those that touch a range of the redacted text.
func (c *reportData) findingsIn(from, to int) []judge.Finding {
	first := sort.Search(len(c.findings), func(i int) bool { return c.findings[i].End > from })
	last := sort.Search(len(c.findings), func(i int) bool { return c.findings[i].Start >= to })
	return c.findings[first:max(first, last)]
}

func (c *reportData) finding(f judge.Finding) Finding {
	out := Finding{Text: c.text.text[f.Start:f.End], Status: f.Status, Rule: f.Rule, Reason: f.Reason}
	out.Start, out.End = c.citations.InDraft(c.text.original(f.Start, f.End))
	out.Pointer = c.data.Pointer(f.Start)
	if f.InWords {
		out.Kind = StatementKind
	}
	for _, s := range f.Instead {
		out.Instead = append(out.Instead, Suggestion{Text: s.Text, About: s.About, From: s.From})
	}
	if f.Status == judge.Agree {
		out.Receipt = c.receipt(f)
	}
	return out
}

func (c *reportData) receipt(f judge.Finding) *Receipt {
	r := &Receipt{From: f.From, Stated: f.Method == judge.ByClaim, Found: string(f.Method), Value: f.Value.String(), Unit: unitName(f.Unit), Sources: []Source{}}
	for _, cited := range f.Cells {
		e := c.entries[cited.Result]
		r.Cells = append(r.Cells, CitedCell{e.ID, cited.Row, cited.Column, e.Columns[cited.Column].Name, cited.Cell.String()})
	}
	for _, i := range f.Results {
		r.Sources = append(r.Sources, c.source(i, f.Cells))
		r.Assumptions = appendNew(r.Assumptions, c.entries[i].Assumptions...)
	}
	r.Assumptions = appendNew(r.Assumptions, f.Assumptions...)
	return r
}

func (c *reportData) source(result int, cells []judge.Cited) Source {
	e := c.entries[result]
	s := e.source()
	if at, again := c.readAgain[result]; again {
		s.ReadAgain, s.AsOf = true, at
	}
	for _, cited := range cells {
		if cited.Result == result {
			s.Columns = appendNew(s.Columns, e.Columns[cited.Column])
		}
	}
	return s
}

// Source is the receipt of a whole result, as first read. It serves a fact that has no number to carry one.
func (r Result) Source() Source {
	if r.of == nil {
		return Source{}
	}
	s := r.of.source()
	s.Columns = slices.Clone(r.of.Columns)
	return s
}

func (e *entry) source() Source {
	return Source{
		Result: e.ID, Kind: e.recipe.Kind, Title: e.Title, Warehouse: e.recipe.Warehouse,
		SQL: e.ran.sql, Args: slices.Clone(e.ran.args), Scope: slices.Clone(e.ran.scope),
		Warnings: slices.Clone(e.Warnings), Cut: e.Cut, Digest: e.digest(), AsOf: e.read.at,
		Approval: e.approval.forReceipt(), Checks: slices.Clone(e.soundness.Checks),
	}
}

// forReader removes what a failing finding says about its number.
func forReader(findings []Finding) []Finding {
	for i, f := range findings {
		if !f.OK() {
			findings[i] = Finding{Kind: f.Kind, Start: f.Start, End: f.End, Pointer: f.Pointer, Shown: f.Shown, Status: f.Status}
		}
	}
	return findings
}
