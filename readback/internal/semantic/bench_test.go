package semantic_test

import (
	"fmt"
	"testing"

	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/internal/semantic"
	"github.com/readbackgo/readback-go/sqlguard"
)

// BenchmarkCatalog reads a file that describes every table, joins it to the
// schema and searches it once. Ten times the tables should cost ten times as much.
func BenchmarkCatalog(b *testing.B) {
	for _, size := range []int{500, 5000} {
		tables := make([]sqlguard.Table, size)
		for i := range tables {
			tables[i].Name = fmt.Sprint("table_", i)
			for _, name := range []string{"id", "customer_id", "created_at", "amount_usd", "discount_pct", "status", "wait_ms", "note"} {
				tables[i].Columns = append(tables[i].Columns, sqlguard.Column{Name: name, Type: "INTEGER"})
			}
			tables[i].Columns = append(tables[i].Columns, sqlguard.Column{Name: fmt.Sprint("metric_", i)})
		}
		file := catalog.Starter(tables)
		b.Run(fmt.Sprint(size, "_tables"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				spec, err := catalog.Parse(file)
				if err != nil {
					b.Fatal(err)
				}
				c, err := semantic.New(spec, tables)
				if err != nil || len(c.Search(sqlguard.Viewer{}, "customer discount", 0)) == 0 {
					b.Fatal("nothing found", err)
				}
			}
		})
	}
}
