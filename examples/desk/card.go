package main

import (
	"slices"
	"time"

	"github.com/readbackgo/readback-go/claims"
	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/answerlog"
	"github.com/readbackgo/readback-go/units"
)

// A card is all that the page needs to show a judged text and its receipts.
type card struct {
	Key         string            `json:"key,omitempty"`
	Question    string            `json:"question,omitempty"`
	Draft       string            `json:"draft,omitempty"`
	Outcome     readback.Outcome  `json:"outcome"`
	Stamp       readback.Stamp    `json:"stamp"`
	Author      string            `json:"author,omitempty"`
	Assumptions []string          `json:"assumptions,omitempty"`
	Choices     []readback.Choice `json:"choices,omitempty"`
	// Checked is false if the text has nothing that was traced to data.
	Checked bool `json:"checked"`
	// Note says why the model did not write the answer.
	Note string `json:"note,omitempty"`
	// At, Today and Changed are set for an answer from the history.
	At      time.Time         `json:"at,omitzero"`
	Today   answerlog.Verdict `json:"today,omitempty"`
	Changed bool              `json:"changed,omitempty"`
	// HTML has a mark on each number, whose data-finding is an index into Findings.
	HTML     string             `json:"html"`
	Findings []readback.Finding `json:"findings"`
	// Rows has the rows of each cited result, by its id.
	Rows  map[string]table `json:"rows"`
	Chart *chart           `json:"chart,omitempty"`
	// Drawn has the charts that the answer itself wrote, by the position of their code block.
	Drawn map[int][]*chart `json:"drawn,omitempty"`
}

// A table has its cells as text, since a figure must not pass through a JavaScript number.
type table struct {
	Columns []tableColumn `json:"columns"`
	Rows    [][]string    `json:"rows"`
}

type tableColumn struct {
	Name    string `json:"name"`
	Numeric bool   `json:"numeric"`
}

func answerCard(a readback.Answer) *card {
	c := &card{
		Key: answerlog.Key(a), Question: a.Turn().Question(), Outcome: a.Outcome(), Stamp: a.Stamp(), Author: a.Author(), Checked: a.Checked(),
		Draft:       answerlog.Answer{Text: a.Text(), Assumptions: a.Assumptions()}.Draft(),
		Assumptions: a.Assumptions(), Choices: a.Choices(),
	}
	return c.showing(a.HTML(), a.Findings(), a.Turn().Results())
}

func (c *card) showing(html string, findings []readback.Finding, results []readback.Result) *card {
	c.HTML, c.Findings, c.Rows = html, append([]readback.Finding{}, findings...), map[string]table{}
	var cited []string
	for _, f := range findings {
		if f.Receipt != nil {
			for _, source := range f.Receipt.Sources {
				cited = append(cited, source.Result)
			}
		}
	}
	for _, r := range results {
		if slices.Contains(cited, r.ID) {
			c.Rows[r.ID] = tableOf(r)
		}
	}
	if c.Drawn = writtenCharts(html, findings); len(c.Drawn) == 0 {
		c.Chart = chartOf(results, findings)
	}
	return c
}

func tableOf(r readback.Result) table {
	t := table{Rows: [][]string{}}
	for _, column := range r.Columns {
		t.Columns = append(t.Columns, tableColumn{Name: column.Name})
	}
	for _, row := range r.Rows() {
		texts := make([]string, len(row))
		for i, cell := range row {
			texts[i] = display(cell, r.Columns[i].Unit)
			t.Columns[i].Numeric = t.Columns[i].Numeric || cell.Kind() == units.Number
		}
		t.Rows = append(t.Rows, texts)
	}
	return t
}

// display leaves a number with no known unit as it is: it may be a year or an id.
func display(cell units.Cell, unit units.Unit) string {
	if v, ok := cell.Value(); ok && unit.Known() {
		return claims.Format(v, unit, claims.Locale{})
	}
	return cell.String()
}
