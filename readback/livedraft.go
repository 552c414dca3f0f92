package readback

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/readbackgo/readback-go/readback/internal/citation"
	"github.com/readbackgo/readback-go/readback/internal/judge"
	"github.com/readbackgo/readback-go/readback/internal/settle"
	"github.com/readbackgo/readback-go/readback/internal/structured"
	"github.com/readbackgo/readback-go/units"
)

const (
	previewRows = 5
	// Each release checks all the text so far. Past this length it waits for
	// the text to grow by a share, so that the time stays linear.
	eagerBytes  = 4 << 10
	growthShare = 8
)

// A liveDraft is one attempt's [Attempt.Stream].
type liveDraft struct {
	// ctx is the attempt's, kept because Write takes none.
	ctx      context.Context
	out      *outlet
	verifier *verifier
	since    int

	mu     sync.Mutex
	closed bool
	passage
}

// A passage is the text since the last tool call.
type passage struct {
	text    []byte
	scanner settle.Scanner
	cutter  citation.Cutter
	// places are where text may be cut, past what was released.
	places            []int
	released, checked int
}

func (o *outlet) openDraft(ctx context.Context, k *verifier, since int) *liveDraft {
	o.reset()
	o.draft = &liveDraft{ctx: ctx, out: o, verifier: k, since: since}
	return o.draft
}

func (d *liveDraft) close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.closed = true
}

func (d *liveDraft) Write(chunk []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case d.ctx.Err() != nil:
		return 0, d.ctx.Err()
	case d.closed:
		return 0, io.ErrClosedPipe
	case len(d.text) > maxDraftBytes:
		return len(chunk), nil // the check will refuse it
	case d.verifier.turn.form.Format == JSON:
		return len(chunk), nil // a part of it is no JSON
	}
	d.text = append(d.text, chunk...)
	if d.verifier.turn.policy.Mode == Observe {
		d.passThrough()
		return len(chunk), nil
	}
	if d.places = d.scanner.Scan(d.places, d.text); len(d.places) > 0 {
		last := d.places[len(d.places)-1]
		due := last > d.checked && (last < eagerBytes || last-d.checked > d.checked/growthShare)
		if due && !citation.EndsOpen(string(d.text[d.released:last])) {
			d.release(last, false)
		}
	}
	return len(chunk), nil
}

// passThrough sends the whole characters that have arrived, unchecked and without their citations.
func (d *liveDraft) passThrough() {
	end := d.released + citation.Settled(string(d.text[d.released:]))
	text, _ := d.cutter.Cut(string(d.text[d.released:end]))
	d.out.sendText(text, nil)
	d.released = end
}

// release checks the text up to end, and sends each settled part of it as far
// as the first number that must wait. Whole means that no text will follow.
func (d *liveDraft) release(end int, whole bool) Report {
	d.checked = end
	report := d.verifier.report(d.ctx, Draft{Text: string(d.text[:end])})
	c := report.c
	if c.problem != "" || onlyUnverifiable(c.entries[d.since:]) {
		return report
	}
	ends := make([]int, len(d.places))
	for i, at := range d.places {
		ends[i] = c.text.shifted(c.citations.InText(at))
	}
	v := c.safeView(slices.Clone(ends))
	if c.turn.policy.Mode == Withhold {
		v = v.without(c.findings)
	}
	from, limit := c.text.shifted(c.citations.InText(d.released)), len(v.text)
	settled := len(c.text.text)
	if !whole {
		settled = structured.Settled(c.text.text)
	}
	for i, f := range c.findings {
		if f.End > from && c.mustWait(f, whole) {
			limit = min(limit, v.spans[i].start)
		}
	}
	for i, to := range ends {
		within := c.findingsIn(from, to)
		if len(within) == 0 || within[len(within)-1].End <= to {
			if whole && i == len(ends)-1 {
				v.cuts[i] = len(v.text)
			}
			if to > settled || v.cuts[i] > limit || len(within) > 0 && within[0].Start < from {
				return report
			}
			d.out.catchUp(strings.TrimRight(v.text[:v.cuts[i]], " \t\r\n"), c, v)
			d.released, from = d.places[0], to
		}
		d.places = d.places[1:]
	}
	return report
}

func (c *reportData) mustWait(f judge.Finding, whole bool) bool {
	return f.Open && !whole || fails(f) && c.turn.policy.Mode != Withhold
}

// watch makes tools report to the stream.
func (d *liveDraft) watch(tools Tools) Tools {
	for i, tool := range tools {
		tools[i].Call, tools[i].refuse = d.watchCall(tool.Name, tool.Call), d.watchCall(unknownTool, tool.refuse)
	}
	return tools
}

func (d *liveDraft) watchCall(tool string, call callFunc) callFunc {
	return func(ctx context.Context, arguments json.RawMessage) (string, error) {
		number := d.beginCall(tool)
		output, err := call(context.WithValue(ctx, watcherKey{}, nil), arguments)
		var parsed struct {
			Error   string
			Results []struct{ ID string }
		}
		failed := err != nil || json.Unmarshal([]byte(output), &parsed) != nil || parsed.Error != ""
		d.endCall(tool, number, failed, func(id string) bool { return slices.Contains(parsed.Results, struct{ ID string }{id}) })
		return output, err
	}
}

// watcherKey holds the live draft in an agent's context, outside its tool calls.
type watcherKey struct{}

// watchGather reports a step that an agent takes on the turn itself, as the tool that would have taken it.
func (t *Turn) watchGather(ctx context.Context, recipe Recipe) func(Result, error) {
	d, ok := ctx.Value(watcherKey{}).(*liveDraft)
	if !ok || d.verifier.turn.turnState != t.turnState {
		return func(Result, error) {}
	}
	tool := map[SourceKind]string{QuerySource: "run_sql", PublishedSource: "published", DefinitionSource: "describe"}[recipe.Kind]
	if recipe.Kind == MeasureSource && slices.ContainsFunc(t.Tools(), func(known Tool) bool { return known.Name == recipe.Name }) {
		tool = recipe.Name
	}
	tool = cmp.Or(tool, unknownTool)
	number := d.beginCall(tool)
	return func(result Result, err error) {
		d.endCall(tool, number, err != nil, func(id string) bool { return id == result.ID })
	}
}

func (d *liveDraft) beginCall(tool string) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return 0
	}
	if len(d.text) > d.released && d.verifier.turn.policy.Mode != Observe {
		d.places = append(d.places, len(d.text))
		if report := d.release(len(d.text), true); d.released < len(d.text) {
			d.out.sendRejection(report)
		}
	}
	d.passage = passage{}
	d.out.shown.Reset()
	d.out.calls++
	d.out.send(Update{Kind: ToolCallUpdate, Tool: tool, Call: d.out.calls})
	return d.out.calls
}

func (d *liveDraft) endCall(tool string, number int, failed bool, gave func(id string) bool) {
	u := Update{Kind: ToolResultUpdate, Tool: tool, Call: number, Failed: failed}
	for _, e := range d.verifier.turn.snapshot() {
		if gave(e.ID) {
			u.Previews = append(u.Previews, e.preview())
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.closed {
		d.out.send(u)
	}
}

func (e *entry) preview() Preview {
	rows := e.judged.Rows[:min(len(e.judged.Rows), previewRows)]
	for i, origin := range e.judged.Origins {
		hasDigit := func(row []units.Cell) bool { return strings.ContainsFunc(row[i].String(), unicode.IsNumber) }
		if (origin.MadeUp != "" || len(origin.Constants) > 0) && slices.ContainsFunc(e.judged.Rows, hasDigit) {
			return Preview{Result: e.ID}
		}
	}
	p := Preview{Result: e.ID, Title: e.Title, SQL: e.judged.SQL, Columns: slices.Clone(e.Columns), Len: len(e.judged.Rows), Cut: e.Cut}
	for _, row := range rows {
		p.Rows = append(p.Rows, cellTexts(row))
	}
	return p
}
