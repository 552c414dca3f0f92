package sqlguard_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

func Example() {
	guard, err := sqlguard.New(sqlguard.Config{Dialect: sqlguard.Postgres})
	if err != nil {
		log.Fatal(err)
	}
	q, err := guard.Check("SELECT count(*) FROM deals WHERE note = 'delete me'; -- fine")
	fmt.Println(q.SQL(), q.Tables(), err)

	_, err = guard.Check("WITH gone AS (DELETE FROM deals RETURNING id) SELECT count(*) FROM gone")
	if refusal, ok := errors.AsType[*sqlguard.Refusal](err); ok {
		fmt.Println(refusal.Code, refusal.Offset, errors.Is(err, sqlguard.ErrForbidden))
		fmt.Println(refusal)
	}
	// Output:
	// SELECT count(*) FROM deals WHERE note = 'delete me' [deals] <nil>
	// not_select 14 true
	// DELETE is not a query. Only a SELECT that reads can run.
}

func ExampleQuery_Outputs_sources() {
	guard, err := sqlguard.New(sqlguard.Config{
		Dialect: sqlguard.DuckDB,
		Schema: []sqlguard.Table{
			{Name: "deals", Columns: []sqlguard.Column{{Name: "rep"}, {Name: "stage"}, {Name: "amount"}, {Name: "cost"}}},
			{Name: "reps", Columns: []sqlguard.Column{{Name: "rep"}, {Name: "region"}}},
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	q, err := guard.Check(`WITH won AS (SELECT rep, amount - cost AS margin FROM deals WHERE stage = 'won')
		SELECT region, sum(margin) AS total FROM won JOIN reps USING (rep) GROUP BY ALL`)
	if err != nil {
		log.Fatal(err)
	}
	for _, column := range q.Outputs() {
		for _, source := range column.Sources {
			fmt.Printf("%s reads %s.%s\n", column.Name, source.Table, source.Column)
		}
	}
	for _, filter := range q.Filters() {
		fmt.Println("where", filter.Source.Column, filter.Op, filter.Values)
	}
	// Output:
	// region reads reps.region
	// total reads deals.amount
	// total reads deals.cost
	// where stage = [won]
}

func ExampleQuery_Outputs() {
	guard, err := sqlguard.New(sqlguard.Config{Dialect: sqlguard.SQLite})
	if err != nil {
		log.Fatal(err)
	}
	q, err := guard.Check(`SELECT sum(amount) / 1e6 AS won, sum(amount) * 0.25 AS expected,
		sum(amount) - sum(amount) + 9000000 AS wished FROM deals`)
	if err != nil {
		log.Fatal(err)
	}
	usd, _ := units.ParseUnit("usd")
	for _, column := range q.Outputs() {
		unit, _ := column.Unit(func(sqlguard.Source) units.Unit { return usd })
		fmt.Println(column.Name, column.Origin, unit, column.Constants)
	}
	// Output:
	// won from_data usd_millions []
	// expected from_data usd [0.25]
	// wished made_up unknown []
}

func ExampleGuard_CheckFor() {
	guard, err := sqlguard.New(sqlguard.Config{
		Dialect: sqlguard.Postgres,
		Scopes:  []sqlguard.Scope{{Table: "deals", Viewer: "rep", Where: "rep_id = :viewer.id"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	q, err := guard.CheckFor(sqlguard.Viewer{Kind: "rep", ID: "REP-07"}, "SELECT sum(amount) FROM deals")
	fmt.Println(q.SQL(), q.DriverArgs(), err)

	_, err = guard.CheckFor(sqlguard.Viewer{Kind: "rep", ID: "REP-07"}, "SELECT * FROM payroll")
	fmt.Println(err)
	// Output:
	// SELECT sum(amount) FROM (SELECT * FROM deals WHERE (rep_id = $1)) AS deals [REP-07] <nil>
	// this viewer may not read the table payroll. The nearest are: deals.
}
