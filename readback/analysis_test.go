package readback

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/sqlguard"
)

func TestWhatTheJudgeIsToldOfAStatement(t *testing.T) {
	gate, err := New(Config{NoWarehouse: true, Calendar: Calendar{Now: time.Date(2026, 12, 15, 12, 0, 0, 0, time.UTC)}})
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile("testdata/origins.txt")
	if err != nil {
		t.Fatal(err)
	}
	var want string
	for sql := range strings.SplitSeq(string(text), "\n") {
		if heading, ok := strings.CutPrefix(sql, "== "); ok {
			want = heading
		}
		if sql == "" || sql[0] == '#' || sql[0] == '=' {
			continue
		}
		dialect := sqlguard.SQLite
		if name, rest, ok := strings.Cut(sql, ": "); ok && !strings.Contains(name, " ") {
			dialect, sql = sqlguard.Dialect(name), rest
		}
		turn, err := gate.Begin(t.Context(), Request{})
		if err != nil {
			t.Fatal(err)
		}
		entries, err := turn.hostEntries(Evidence{SQL: sql, Dialect: dialect, Columns: []string{"x"}, Rows: [][]any{{3}}}, nil)
		if err != nil {
			t.Errorf("%s: %v", sql, err)
		} else if got := describeResult(entries[0].judged); got != want {
			t.Errorf("%s\n\tgot  %s\n\twant %s", sql, got, want)
		}
	}
}

func describeResult(r evidence.Result) string {
	o := r.Origins[0]
	var sources []string
	for _, s := range o.Sources {
		sources = append(sources, strings.Trim(s.Table+"."+s.Column, "."))
	}
	text := fmt.Sprintf("%s(%s)", o.Statistic, strings.Join(sources, ", "))
	for _, part := range []struct {
		holds bool
		text  string
	}{
		{o.Distinct, "distinct"}, {o.Partial, "partial"}, {o.Unsound != "", "unsound"},
		{o.Unit.Known() && o.Statistic != evidence.Count, "in " + o.Unit.String()},
		{o.Filters != nil, "of " + describeFilters(o.Filters)},
	} {
		if part.holds {
			text += " " + part.text
		}
	}
	if whole := slices.DeleteFunc(r.Filters, func(f evidence.Filter) bool { return f.Partial }); len(whole) > 0 {
		text += " where " + describeFilters(whole)
	}
	return text
}

func describeFilters(filters []evidence.Filter) string {
	var list []string
	for _, f := range filters {
		text := fmt.Sprint(f.Column, " ", f.Op, " ", f.Values)
		switch {
		case f.UnclearDays:
			text = f.Column + " unclear"
		case f.Days != period.Period{}:
			text = fmt.Sprint(f.Column, " ", f.Days.From, f.Days.To)
		case f.Unit.Known():
			text += " " + f.Unit.String()
		}
		list = append(list, text)
	}
	return strings.Join(list, "; ")
}
