package readback

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/readbackgo/readback-go/claims"
	"github.com/readbackgo/readback-go/internal/prose"
	"github.com/readbackgo/readback-go/readback/internal/citation"
	"github.com/readbackgo/readback-go/readback/internal/judge"
	"github.com/readbackgo/readback-go/readback/internal/render"
	"github.com/readbackgo/readback-go/readback/internal/structured"
	"github.com/readbackgo/readback-go/redact"
)

// A Format says what a turn's drafts are written in. The zero Format is Markdown.
type Format string

// The formats. Either may hold charts.
const (
	Markdown Format = "markdown"
	// JSON is one value, such as a model's structured output. Each number is judged by
	// its key and the labels around it, and each string as prose.
	JSON Format = "json"
)

// ErrNoJSON means that an answer has no JSON to decode, as when it was refused. Its Text says why.
var ErrNoJSON = errors.New("readback: the answer has no JSON to show")

const promptJSON = `- Answer with one JSON value and nothing else. Give a JSON number in its column's own unit, beside the labels that say whose it is. Citations go within strings.
`

// A draftForm is what a request says of its drafts.
type draftForm struct {
	Format Format   `json:"format,omitempty"`
	Skip   []string `json:"skip,omitempty"`
}

func formOf(req Request) (draftForm, error) {
	switch {
	case req.Format != "" && req.Format != Markdown && req.Format != JSON:
		return draftForm{}, fmt.Errorf("%w: the format must be markdown or json", ErrConfig)
	case len(req.Skip) > 0 && req.Format != JSON:
		return draftForm{}, fmt.Errorf("%w: skip needs the json format", ErrConfig)
	case slices.ContainsFunc(req.Skip, func(pointer string) bool { return !strings.HasPrefix(pointer, "/") }):
		return draftForm{}, fmt.Errorf("%w: each path to skip is a JSON Pointer, such as /confidence", ErrConfig)
	case req.Format != JSON:
		return draftForm{}, nil
	}
	return draftForm{JSON, slices.Clone(req.Skip)}, nil
}

// Decode unmarshals the answer to a [JSON] request. If the gate shows a sentence of its own
// instead, the error is [ErrNoJSON].
//
// A number that was withheld or redacted is null. Give such a field a pointer type, or it will read as zero.
func (a Answer) Decode(into any) error {
	v := a.view()
	if !v.isJSON {
		return fmt.Errorf("%w: its outcome is %q", ErrNoJSON, a.outcome)
	}
	return json.Unmarshal([]byte(v.text), into)
}

// read sets c's text, and returns what the judge is to read of it.
func (c *reportData) read(draft Draft) (judge.Answer, error) {
	c.draft.Text, c.citations = citation.Cut(draft.Text)
	reader := c.reader()
	edits, err := reader.Edits(c.draft.Text)
	if err != nil {
		c.text = c.turn.redactDraft(c.draft.Text)
		return judge.Answer{}, c.notJSON(draft.Text, err, func(at int) int { return at })
	}
	spans := make([]redact.Span, len(edits))
	for i, e := range edits {
		spans[i] = redact.Span{Start: e.Start, End: e.End, Mark: e.Text}
	}
	c.text = replaced(c.draft.Text, spans)
	answer := judge.Answer{Markdown: c.text.text, Citations: c.cited(draft.Text, edits), Claims: c.turn.claimsFor(draft)}
	if len(c.text.text) > maxDraftBytes {
		return answer, judge.ErrTooLarge
	}
	if c.data, err = reader.Read(c.text.text); err != nil {
		return answer, c.notJSON(draft.Text, err, func(at int) int {
			at, _ = c.text.original(at, at)
			return at
		})
	}
	if c.data != nil {
		answer.Markdown, answer.Citations = c.data.Markdown, c.data.Citations(answer.Citations)
	}
	return answer, nil
}

func (c *reportData) reader() *structured.Reader {
	t := c.turn
	r := &structured.Reader{
		JSON: t.form.Format == JSON, Skip: t.form.Skip, Locale: t.policy.locale,
		Identifiers: t.identifiersIn, Links: c.allowedLinks(), Results: map[string]claims.Table{},
	}
	for _, e := range c.entries {
		r.Results[e.ID] = e.judged.Table
	}
	return r
}

// cited lists the draft's citations and those of the rows that were filled in, at their places in c's text.
func (c *reportData) cited(draft string, edits []structured.Edit) citation.List {
	list := slices.Clone(c.citations)
	for i, cited := range list {
		if c.turn.form.Format == JSON {
			_, start := c.citations.InDraft(0, cited.At)
			end, _ := c.citations.InDraft(cited.At, cited.At)
			cited.Formula = unescaped(draft[start:end], cited.Formula)
		}
		list[i].At, list[i].Formula = c.text.shifted(cited.At), c.turn.marks.String(cited.Formula)
	}
	for i, e := range edits {
		for _, cited := range e.Citations {
			cited.At += c.text.moves[i].mark.start
			list = append(list, cited)
		}
	}
	return list
}

// unescaped reads a citation within a JSON string, where an encoder may have written > as \u003e.
func unescaped(written, formula string) string {
	if json.Unmarshal([]byte(`"`+written+`"`), &written) == nil {
		if _, list := citation.Cut(written); len(list) == 1 {
			return list[0].Formula
		}
	}
	return formula
}

// notJSON says where a draft is at fault. Uncut maps the error's offset to the draft without its citations.
func (c *reportData) notJSON(draft string, err error, uncut func(int) int) error {
	bad, ok := errors.AsType[*structured.SyntaxError](err)
	if !ok {
		return err
	}
	at, _ := c.citations.InDraft(uncut(bad.Offset), 0)
	before := draft[:min(at, len(draft))]
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	return fmt.Errorf("it is not valid JSON: at line %d, column %d, %w", strings.Count(before, "\n")+1, column, err)
}

// insert puts text into v at an offset, and moves its spans and cuts in place.
func (v view) insert(at int, text string) view {
	for i, s := range v.spans {
		if s.start >= at {
			v.spans[i] = span{s.start + len(text), s.end + len(text)}
		}
	}
	for i, cut := range v.cuts {
		if cut >= at {
			v.cuts[i] += len(text)
		}
	}
	v.text = v.text[:at] + text + v.text[at:]
	return v
}

// withLanguages names again the language of each block that was checked as data and is
// unchanged, so that a page draws it. Any other stays plain code.
func (v view) withLanguages() view {
	languages := v.data.Languages()
	if len(languages) == 0 {
		return v
	}
	for _, f := range slices.Backward(prose.Fences(v.text)) {
		if language := languages[structured.CodeKey(f.Code)]; language != "" && f.Info == "" {
			v = v.insert(len(strings.TrimRight(v.text[:f.Body.Start], " \r\n")), language)
		}
	}
	return v
}

// asMarkdown puts a JSON view in a code block.
func (v view) asMarkdown() view {
	if !v.isJSON {
		return v
	}
	fence := render.Fence(v.text)
	v.isJSON, v.spans, v.text = false, slices.Clone(v.spans), strings.TrimRight(v.text, " \t\r\n")+"\n"+fence
	return v.insert(0, fence+"json\n")
}

func (c *reportData) isJSON() bool { return c.turn.form.Format == JSON && c.data != nil }

// markFor is what stands in for a finding that failed.
func (v view) markFor(f judge.Finding) string {
	if v.data.IsValue(f.Start, f.End) {
		return "null"
	}
	return withheldMark
}
