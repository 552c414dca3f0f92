package tabular

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/units"
)

func show(tables []Table) string {
	var parts []string
	for _, table := range tables {
		text := table.Name + "(" + strings.Join(table.Columns, " ") + ")"
		for _, row := range table.Rows {
			cells := make([]string, len(row))
			for i, cell := range row {
				if cells[i] = cell.String(); cell.Kind() == units.Null {
					cells[i] = "-"
				}
			}
			text += fmt.Sprint(cells)
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, " ")
}

func TestLayouts(t *testing.T) {
	for input, want := range map[string]string{
		`[{"b":1,"a":2},{"a":3,"c":4}]`:                     "(b a c)[1 2 -][- 3 4]",
		`{"id":9007199254740993,"price":{"net":0.1}}`:       "(id price_net)[9007199254740993 0.1]",
		`{"shop":"Elm","total":5,"days":[{"n":2},{"n":3}]}`: "(shop total)[Elm 5] days(shop n)[Elm 2][Elm 3]",
		`{"status":"ok","data":[{"n":2}]}`:                  "data(status n)[ok 2]",
		`{"North":{"n":1},"South":{"n":2}}`:                 "(key n)[North 1][South 2]",
		`[{"name":"Elm","items":[{"name":"tea","n":2}]}]`:   "items(name name_ n)[Elm tea 2]",
		`{"scores":[4,5]}`:                                  "scores(scores)[4][5]",
		`42`:                                                "(value)[42]",
		`[]`:                                                "()",
	} {
		tables, err := FromData([]byte(input))
		if got := show(tables); err != nil || got != want {
			t.Errorf("%s\n got %s, %v\nwant %s", input, got, err, want)
		}
	}
}

func TestStructsFollowTheirJSONTags(t *testing.T) {
	type order struct {
		Shop   string `json:"shop"`
		Cents  int64  `json:"total_cents"`
		Secret string `json:"-"`
	}
	tables, err := FromData([]order{{"Elm", 1250, "x"}})
	if got := show(tables); err != nil || got != "(shop total_cents)[Elm 1250]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestDataAtTheLimitsIsLaidOut(t *testing.T) {
	row := map[string]int{}
	for i := range maxColumns {
		row[fmt.Sprint("c", i)] = i
	}
	if tables, err := FromData([]any{row, row}); err != nil || len(tables[0].Columns) != maxColumns || len(tables[0].Rows) != 2 {
		t.Errorf("%d columns: %v", maxColumns, err)
	}
	if _, err := FromData([]any{row, map[string]int{"more": 1}}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("one column more: %v", err)
	}
}

func TestBadData(t *testing.T) {
	for _, data := range []any{[]byte(``), []byte(`{"a":`), []byte(`1 2`), []byte(`[1e999999999]`), make(chan int)} {
		if _, err := FromData(data); err == nil {
			t.Errorf("accepted %v", data)
		}
	}
	if _, err := FromData([]byte(strings.Repeat("[", 100))); !errors.Is(err, ErrTooLarge) {
		t.Errorf("deep nesting: %v", err)
	}
	if _, err := FromRows([]string{"a"}, [][]any{{1, 2}}); err == nil {
		t.Error("accepted a ragged row")
	}
}
