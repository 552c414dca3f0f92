package sqlguard_test

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// everything prints all that a Query tells, and then spoils what it was given.
func everything(q sqlguard.Query) string {
	var b strings.Builder
	fmt.Fprint(&b, q.SQL(), q.Tables(), q.Constants(), q.Order(), q.Warnings(), describeFilters(q.Filters()))
	for _, o := range append(q.Outputs(), q.OutputsOf([]units.Cell{number(1)})...) {
		unit, err := o.Unit(unitOfColumn)
		fmt.Fprint(&b, o.Name, o.Sources, o.Aggregate, verdict(o), unit, err, describeFilters(o.Filters), formula(o.Calculation()))
		clear(o.Sources)
		clear(o.Constants)
	}
	for _, f := range q.Filters() {
		clear(f.Values)
	}
	clear(q.Constants())
	return b.String()
}

// Checks share a pool of memory. Under -race this also finds a Query that points into it.
func TestAQueryOutlivesLaterChecks(t *testing.T) {
	guards := map[sqlguard.Dialect]*sqlguard.Guard{}
	for _, d := range dialects {
		guards[d] = newGuard(t, sqlguard.Config{Dialect: d, Schema: schema})
	}
	cases := append(readCases(t, "lineage.txt"), readCases(t, "statements.txt")...)
	queries, want := make([]sqlguard.Query, len(cases)), make([]string, len(cases))
	for i, c := range cases {
		queries[i], _ = guards[c.dialect].Check(c.sql)
		want[i] = everything(queries[i])
	}
	var wg sync.WaitGroup
	for n := range 4 {
		wg.Go(func() {
			for step := range cases {
				i := (step*7 + n) % len(cases) // each check follows another than it did above
				again, _ := guards[cases[i].dialect].Check(cases[i].sql)
				if kept, fresh := everything(queries[i]), everything(again); kept != want[i] || fresh != want[i] {
					t.Errorf("at first %s\n\tlater %s\n\tchecked again %s", want[i], kept, fresh)
				}
			}
		})
	}
	wg.Wait()
}

// liveBytes collects garbage once, which leaves what a pool holds.
func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestALargeCheckLeavesNoMemoryBehind(t *testing.T) {
	g := newGuard(t, sqlguard.Config{Dialect: sqlguard.SQLite, Schema: schema})
	for name, check := range map[string]func() (sqlguard.Query, error){
		"a long text":  func() (sqlguard.Query, error) { return g.Check("SELECT 1 IN (0" + strings.Repeat(",1", 50_000) + ")") },
		"many columns": func() (sqlguard.Query, error) { return g.Check(chain(13, "SELECT *, * FROM @")) },
		"a long argument": func() (sqlguard.Query, error) {
			return g.Check("SELECT 1 FROM deals WHERE note = ?", units.TextCell(strings.Repeat("x ", 1<<20)))
		},
	} {
		liveBytes()
		before := liveBytes()
		if _, err := check(); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if kept := liveBytes() - before; kept > 1<<20 {
			t.Errorf("%s: %d bytes are still held", name, kept)
		}
	}
}
