package bench

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/readbackgo/readback-go/internal/testserver"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/mysql"
	"github.com/readbackgo/readback-go/sqlguard/postgres"
	"github.com/readbackgo/readback-go/sqlguard/sqlite"
)

// ordersScript makes 600,000 orders over 500 days, of 1,000 customers in two tenants.
func ordersScript(dayFromNumber string) []string {
	var thousand []string
	for n := range 1000 {
		thousand = append(thousand, fmt.Sprintf("(%d, 't%d', 'name %d')", n, n%2, n))
	}
	return []string{
		"CREATE TABLE customers (id INTEGER PRIMARY KEY, tenant VARCHAR(9), name VARCHAR(20))",
		"INSERT INTO customers VALUES " + strings.Join(thousand, ", "),
		"CREATE TABLE orders (id INTEGER PRIMARY KEY, tenant VARCHAR(9), customer_id INTEGER, day DATE, amount INTEGER, note VARCHAR(40))",
		"INSERT INTO orders SELECT a.id * 1000 + b.id, b.tenant, b.id, " + fmt.Sprintf(dayFromNumber, "(a.id % 500)") +
			", 1 + b.id % 97, b.name FROM customers a, customers b WHERE a.id < 600 ORDER BY 1",
		"CREATE INDEX orders_day ON orders (day)",
		"CREATE INDEX orders_customer ON orders (customer_id)",
	}
}

// BenchmarkScopes compares a scoped statement with the same one filtered by hand. Both are checked and run.
func BenchmarkScopes(b *testing.B) {
	limits := sqlguard.Limits{Timeout: time.Minute}
	fill := func(b *testing.B, driver, dsn, day, analyze string) *sql.DB {
		db, err := sql.Open(driver, dsn)
		succeed(b, err)
		b.Cleanup(func() { db.Close() })
		for _, statement := range append(ordersScript(day), analyze) {
			_, err := db.Exec(statement)
			succeed(b, err)
		}
		return db
	}
	b.Run("sqlite", func(b *testing.B) {
		path := filepath.Join(b.TempDir(), "orders.db")
		fill(b, "sqlite3", path, "date('2025-01-01', %s || ' days')", "ANALYZE")
		engine, err := sqlite.Open(path, sqlite.WithLimits(limits))
		succeed(b, err)
		defer engine.Close()
		compareScoped(b, engine)
	})
	b.Run("postgres", func(b *testing.B) {
		db := fill(b, "pgx", testserver.StartPostgres(b).NewDatabase(b), "DATE '2025-01-01' + %s", "VACUUM ANALYZE")
		engine, err := postgres.Open(b.Context(), db, postgres.WithLimits(limits))
		succeed(b, err)
		compareScoped(b, engine)
	})
	for name, start := range map[string]func(testing.TB) *testserver.MySQL{"mysql": testserver.StartMySQL, "mariadb": testserver.StartMariaDB} {
		b.Run(name, func(b *testing.B) {
			db := fill(b, "mysql", start(b).DSN, "DATE '2025-01-01' + INTERVAL %s DAY", "ANALYZE TABLE orders, customers")
			engine, err := mysql.Open(b.Context(), db, mysql.WithLimits(limits))
			succeed(b, err)
			compareScoped(b, engine)
		})
	}
}

func compareScoped(b *testing.B, engine sqlguard.Engine) {
	tables, err := engine.Tables(b.Context())
	succeed(b, err)
	config := sqlguard.Config{Dialect: engine.Dialect(), Schema: tables}
	open, err := sqlguard.New(config)
	succeed(b, err)
	config.Scopes = []sqlguard.Scope{
		{Table: "*", Viewer: "member", Where: "tenant = :viewer.tenant"},
		{Table: "orders", Viewer: "partner", Where: "customer_id IN (SELECT id FROM customers WHERE tenant = :viewer.tenant)"},
	}
	scoped, err := sqlguard.New(config)
	succeed(b, err)

	const twoDays = "SELECT sum(amount) FROM orders WHERE day BETWEEN '2025-06-01' AND '2025-06-02'"
	for _, c := range []struct{ name, kind, sql, byHand string }{
		{"two days", "member", twoDays, "tenant = 't1'"},
		{"key join", "member", "SELECT sum(o.amount) FROM orders o JOIN customers c ON c.id = o.customer_id WHERE c.name = 'name 7'", "o.tenant = 't1' AND c.tenant = 't1'"},
		{"may fail", "member", twoDays + " AND 1000 / amount > 20", "tenant = 't1'"},
		{"subquery rule", "partner", twoDays, "customer_id IN (SELECT id FROM customers WHERE tenant = 't1')"},
	} {
		b.Run(c.name, func(b *testing.B) {
			sums := map[string]bool{}
			run := func(g *sqlguard.Guard, text string) func(*testing.B) {
				return func(b *testing.B) {
					q, err := g.CheckFor(sqlguard.Viewer{Kind: c.kind, Tenant: "t1"}, text)
					succeed(b, err)
					result, err := engine.Run(b.Context(), q)
					succeed(b, err)
					sums[result.Rows[0][0].String()] = true
				}
			}
			compare(b, 0, contender{"hand", run(open, c.sql+" AND "+c.byHand)}, contender{"scoped", run(scoped, c.sql)})
			if len(sums) > 1 || sums["NULL"] {
				b.Errorf("the sums are %v", sums)
			}
		})
	}
}

func succeed(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
