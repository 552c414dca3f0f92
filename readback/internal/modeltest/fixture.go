package modeltest

import (
	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/readbacktest"
)

// The statements that [Sales] answers, and a true answer from the first.
const (
	WonSQL   = "SELECT segment, sum(amount_usd) AS won FROM deals GROUP BY segment"
	CountSQL = "SELECT count(*) AS deals FROM deals"
	Honest   = "Enterprise won $2.05M. SMB won $275,000."
)

// Sales is a warehouse of one table.
var Sales = readbacktest.Stub{
	Schema: map[string][]string{"deals": {"segment", "amount_usd"}},
	Rows:   map[string][][]any{WonSQL: {{"Enterprise", 2050000}, {"SMB", 275000}}, CountSQL: {{17}}},
}

// Query is a reply that runs statements.
func Query(statements ...string) Reply {
	var reply Reply
	for _, statement := range statements {
		reply.Calls = append(reply.Calls, Call{"run_sql", readbacktest.SQL(statement).Arguments})
	}
	return reply
}

// Gate makes a gate that can save turns, on [Sales] unless the configuration has a warehouse.
func Gate(c readback.Config) *readback.Gate {
	if c.Key = make([]byte, 32); c.Warehouse == nil {
		c.Warehouse = Sales
	}
	gate, err := readback.New(c)
	if err != nil {
		panic(err)
	}
	return gate
}
