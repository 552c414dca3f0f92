package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/csvdata"
	"github.com/readbackgo/readback-go/sqlguard"
)

// An answerCase is a model's answer, with the statements that it rests on.
type answerCase struct {
	Data, Question, Answer, Locale, Want string
	SQL                                  []string
}

// BenchmarkTurn compares whole turns (guard, first read, check and read-back)
// over true answers with running each of their statements once.
func BenchmarkTurn(b *testing.B) {
	for _, set := range []string{"natural", "cited"} {
		for _, data := range []string{"sales", "flights"} {
			b.Run(set+"/"+data, func(b *testing.B) {
				cases := trueAnswers(b, set, data)
				warehouse := orFail(csvdata.Open(b.Context(), "../../../shared/data/"+data, csvdata.Options{}))(b)
				defer warehouse.Close()
				gate := orFail(readback.New(readback.Config{Warehouse: warehouse}))(b)
				queries := guarded(b, warehouse, cases)
				compare(b, 0,
					contender{"statements", func(b *testing.B) {
						for _, q := range queries {
							orFail(warehouse.Run(b.Context(), q))(b)
						}
					}},
					contender{"turns", func(b *testing.B) {
						for _, c := range cases {
							c.turn(b, gate)
						}
					}})
			})
		}
	}
}

func (c answerCase) turn(b *testing.B, gate *readback.Gate) {
	turn := orFail(gate.Begin(b.Context(), readback.Request{Question: c.Question, Policy: &readback.Policy{Locale: c.Locale}}))(b)
	for _, sql := range c.SQL {
		orFail(turn.Query(b.Context(), sql))(b)
	}
	if report := orFail(turn.Check(b.Context(), readback.Draft{Text: c.Answer}))(b); report.Problem() != "" {
		b.Fatal(report.Problem())
	}
}

func trueAnswers(b *testing.B, set, data string) (cases []answerCase) {
	file, err := os.ReadFile("../../../shared/cases/" + set + ".jsonl")
	if err != nil {
		b.Skip(err)
	}
	for line := range bytes.Lines(file) {
		var c answerCase
		if err := json.Unmarshal(line, &c); err != nil {
			b.Fatal(err)
		}
		if c.Data == data && c.Want == "pass" {
			cases = append(cases, c)
		}
	}
	return cases
}

// guarded checks the cases' statements ahead, so that the baseline only runs them.
func guarded(b *testing.B, warehouse *csvdata.Warehouse, cases []answerCase) (queries []sqlguard.Query) {
	guard := orFail(sqlguard.New(sqlguard.Config{Dialect: warehouse.Dialect(), Schema: orFail(warehouse.Tables(b.Context()))(b)}))(b)
	for _, c := range cases {
		for _, sql := range c.SQL {
			queries = append(queries, orFail(guard.Check(sql))(b))
		}
	}
	return queries
}

// BenchmarkWrongFigures compares a check of 200 wrong figures, for each of which
// the judge tries every explanation, with one of 200 right ones.
func BenchmarkWrongFigures(b *testing.B) {
	const figures = 200
	evidence := readback.Evidence{Columns: []string{"store", "orders", "revenue_usd"}}
	var right, wrong strings.Builder
	for i := range 500 {
		store, revenue := fmt.Sprintf("Store%c%c", 'a'+i%26, 'a'+i/26), 100_000+734*i
		if evidence.Rows = append(evidence.Rows, []any{store, 1000 + 7*i, revenue}); i < figures {
			fmt.Fprintf(&right, "%s had revenue of $%d. ", store, revenue)
			fmt.Fprintf(&wrong, "%s had revenue of $%d. ", store, revenue+311)
		}
	}
	turn := orFail(orFail(readback.New(readback.Config{NoWarehouse: true}))(b).Begin(b.Context(), readback.Request{}))(b)
	orFail(turn.Record(evidence))(b)
	compare(b, 0,
		contender{"right", func(b *testing.B) { checkOnce(b, turn, right.String()) }},
		contender{"wrong", func(b *testing.B) {
			if report := orFail(turn.Check(b.Context(), readback.Draft{Text: wrong.String()}))(b); report.Passed() || report.Problem() != "" {
				b.Fatal("the wrong figures were not judged wrong", report.Problem())
			}
		}})
}
