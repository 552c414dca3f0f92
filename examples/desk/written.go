package main

import (
	"cmp"
	"encoding/json"
	"html"
	"regexp"
	"strconv"
	"strings"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/units"
)

// These match in the gate's HTML, where all text is escaped.
var (
	codeBlock   = regexp.MustCompile(`(?s)<pre>(.*?)</pre>`)
	findingMark = regexp.MustCompile(`<mark [^>]*data-finding="(\d+)"`)
	anyTag      = regexp.MustCompile(`<[^>]*>`)
)

// A spec is as much of a Vega-Lite or Chart.js chart as the desk draws: a label and a figure for each bar.
type spec struct {
	Title    any
	Encoding map[string]json.RawMessage
	Data     struct {
		Values   []map[string]any
		Labels   []any
		Datasets []struct {
			Label string
			Data  []any
		}
	}
}

// writtenCharts reads the charts in an answer's code blocks. One that it cannot draw stays code.
func writtenCharts(page string, findings []readback.Finding) map[int][]*chart {
	drawn := map[int][]*chart{}
	for i, block := range codeBlock.FindAllStringSubmatch(page, -1) {
		var s spec
		decoder := json.NewDecoder(strings.NewReader(html.UnescapeString(anyTag.ReplaceAllString(block[1], ""))))
		decoder.UseNumber()
		if !passedAsData(block[1], findings) || decoder.Decode(&s) != nil {
			continue
		}
		if charts := s.charts(); charts != nil {
			drawn[i] = charts
		}
	}
	return drawn
}

// passedAsData reports whether each finding in a block passed, and was judged as part of JSON.
func passedAsData(block string, findings []readback.Finding) bool {
	marks := findingMark.FindAllStringSubmatch(block, -1)
	for _, mark := range marks {
		if i, err := strconv.Atoi(mark[1]); err != nil || !findings[i].OK() || findings[i].Pointer == "" {
			return false
		}
	}
	return len(marks) > 0
}

func (s spec) charts() (charts []*chart) {
	for _, dataset := range s.Data.Datasets {
		c := barsOf(dataset.Label, s.Data.Labels, dataset.Data)
		if c == nil {
			return nil
		}
		charts = append(charts, c)
	}
	if charts != nil {
		return charts
	}
	title, _ := s.Title.(string)
	for _, channels := range [][2]string{{"x", "y"}, {"y", "x"}, {"color", "theta"}} {
		_, labels := s.column(channels[0])
		name, figures := s.column(channels[1])
		if c := barsOf(cmp.Or(title, spaced(name)), labels, figures); c != nil {
			return []*chart{c}
		}
	}
	return nil
}

// column returns the field that a Vega-Lite channel draws, and its values.
func (s spec) column(channel string) (name string, values []any) {
	var drawn struct{ Field string }
	if json.Unmarshal(s.Encoding[channel], &drawn) != nil {
		return "", nil
	}
	for _, row := range s.Data.Values {
		values = append(values, row[drawn.Field])
	}
	return drawn.Field, values
}

// barsOf is nil unless each of some distinct names or times has a figure.
func barsOf(title string, labels, figures []any) *chart {
	if len(labels) == 0 || len(labels) != len(figures) {
		return nil
	}
	c, seen := &chart{Title: title, Series: true}, map[string]bool{}
	for i, figure := range figures {
		label, _ := labels[i].(string)
		if year, ok := labels[i].(json.Number); ok && timeLabel.MatchString(year.String()) {
			label = year.String()
		}
		written, _ := figure.(json.Number)
		value, err := units.Parse(written.String())
		if err != nil || label == "" || seen[label] {
			return nil
		}
		seen[label], c.Series = true, c.Series && timeLabel.MatchString(label)
		c.Bars = append(c.Bars, bar{Label: label, Text: written.String(), Cited: true, value: value})
	}
	c.arrange()
	c.scale()
	return c
}
