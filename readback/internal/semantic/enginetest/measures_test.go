package enginetest

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib"
	_ "github.com/trinodb/trino-go-client/trino"

	"github.com/readbackgo/readback-go/internal/testserver"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/internal/semantic"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/mysql"
	"github.com/readbackgo/readback-go/sqlguard/postgres"
	"github.com/readbackgo/readback-go/sqlguard/sqlite"
	"github.com/readbackgo/readback-go/sqlguard/trino"
	"github.com/readbackgo/readback-go/units"
)

const shopFile = "../../../../testdata/catalogs/shop.yaml"

// fixture has more stores than one result holds, so that look-ups must narrow.
func fixture(driver string) []string {
	stores := `(1, 'Portland, OR', '555-0100', 900, '1'), (2, 'Portland, ME', '555-0101', 800, '2'), (3, 'Zürich', '555-0102', 2500, '2')`
	for id := 100; id < 700; id++ {
		stores += fmt.Sprintf(`, (%d, 'Kiosk %[1]d', NULL, 10, '2')`, id)
	}
	orders := `INSERT INTO orders VALUES
		(1, 1, DATE '2024-01-31', 2024, 1, 1000, 0, 0.25, 'first'), (2, 1, DATE '2024-04-01', 2024, 4, 2550, 0, 0.5, 'void'),
		(3, 1, DATE '2024-12-31', 2024, 12, 400, 1, 0.25, 'back'), (4, 2, DATE '2025-01-01', 2025, 1, 77700, 0, 35, 'hidden'),
		(5, 2, DATE '2025-02-01', 2025, 2, 100, 1, 0.5, 'hidden'), (6, 3, DATE '2024-01-01', 2024, 1, 5, 0, 0.5, '')`
	if driver == "sqlite3" {
		orders = strings.ReplaceAll(orders, "DATE ", "")
	}
	return []string{
		`CREATE TABLE stores (store_id INTEGER, city VARCHAR(40), phone VARCHAR(20), rent INTEGER, clerk VARCHAR(10))`,
		`CREATE TABLE orders (order_id INTEGER, store_id INTEGER, placed DATE, yr INTEGER, mo INTEGER, total INTEGER,
			refunded INTEGER, margin DECIMAL(5, 2), note VARCHAR(40))`,
		`INSERT INTO stores VALUES ` + stores,
		`CREATE TABLE visits (seen ` + cmp.Or(instantTypes[driver], "TIMESTAMP WITH TIME ZONE") + `)`,
		visits(driver),
		orders,
	}
}

// create fills a database through its driver.
func create(t *testing.T, driver, dsn string) *sql.DB {
	t.Helper()
	db, err := sql.Open(driver, dsn)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	for _, statement := range fixture(driver) {
		if _, err := db.ExecContext(t.Context(), statement); err != nil {
			t.Fatal(err)
		}
	}
	return db
}

// opened takes what an engine's Open returned, and closes the engine after the test.
func opened(t *testing.T) func(sqlguard.Engine, error) sqlguard.Engine {
	return func(engine sqlguard.Engine, err error) sqlguard.Engine {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		if closer, ok := engine.(io.Closer); ok {
			t.Cleanup(func() { closer.Close() })
		}
		return engine
	}
}

func openSQLite(t *testing.T) sqlguard.Engine {
	path := filepath.Join(t.TempDir(), "shop.db")
	create(t, "sqlite3", path).Close()
	return opened(t)(sqlite.Open(path))
}

func TestSQLite(t *testing.T) { testEngine(t, openSQLite(t)) }

func TestPostgres(t *testing.T) {
	db := create(t, "pgx", testserver.StartPostgres(t).NewDatabase(t))
	testEngine(t, opened(t)(postgres.Open(t.Context(), db)))
}

func TestMySQL(t *testing.T) { testMySQL(t, testserver.StartMySQL(t)) }

func TestMariaDB(t *testing.T) { testMySQL(t, testserver.StartMariaDB(t)) }

func testMySQL(t *testing.T, server *testserver.MySQL) {
	testEngine(t, opened(t)(mysql.Open(t.Context(), create(t, "mysql", server.DSN))))
}

func TestTrino(t *testing.T) {
	db := create(t, "trino", "http://admin@"+testserver.StartTrino(t).Addr+"?catalog=memory&schema=default")
	testEngine(t, opened(t)(trino.Open(t.Context(), db)))
}

func load(t *testing.T, engine sqlguard.Engine, edits ...string) *semantic.Catalog {
	t.Helper()
	file, err := os.ReadFile(shopFile)
	if err != nil {
		t.Fatal(err)
	}
	spec, err := catalog.Parse([]byte(strings.NewReplacer(edits...).Replace(string(file))))
	if err != nil {
		t.Fatal(err)
	}
	tables, err := engine.Tables(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	c, err := semantic.New(spec, tables)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func testEngine(t *testing.T, engine sqlguard.Engine) {
	c := load(t, engine)
	guard, err := sqlguard.New(c.GuardConfig(engine.Dialect()))
	if err != nil {
		t.Fatal(err)
	}
	as := func(id string) semantic.Access {
		viewer, _ := c.Viewer(id)
		return semantic.Access{Dialect: engine.Dialect(), Viewer: viewer, Query: func(ctx context.Context, sql string, args ...units.Cell) (sqlguard.Result, error) {
			q, err := guard.CheckFor(viewer, sql, args...)
			if err != nil {
				return sqlguard.Result{}, err
			}
			return engine.Run(ctx, q)
		}}
	}
	t.Run("measures", func(t *testing.T) { testMeasures(t, c, as) })
	t.Run("calendar", func(t *testing.T) { testCalendar(t, engine) })
	t.Run("look-ups", func(t *testing.T) { testLookups(t, c, as) })
	t.Run("examples", func(t *testing.T) { testExamples(t, c, as) })
	t.Run("check", func(t *testing.T) {
		if got := faults(t, c, engine); got != "out_of_range orders.margin" {
			t.Errorf("got %s", got)
		}
	})
}

type args = map[string]any

func testMeasures(t *testing.T, c *semantic.Catalog, as func(string) semantic.Access) {
	for _, call := range []struct {
		viewer, measure string
		args            args
		want            string
	}{
		{"ada", "revenue", nil, "[[81255]]"},
		{"1", "revenue", nil, "[[3550]]"},
		{"1", "revenue", args{"by": "store"}, "[[Portland, OR 1 3550]]"},
		{"1", "revenue", args{"store": "Portland"}, "[[3550]]"},
		{"ada", "revenue", args{"store": []string{"HQ", "1"}, "by": "store", "order": "lowest"}, "[[Zürich 3 5] [Portland, OR 1 3550]]"},
		{"ada", "revenue", args{"by": "store", "order": "highest", "limit": 1}, "[[Portland, ME 2 77700]]"},
		{"ada", "revenue", args{"by": "store", "above": 5, "at_most": 3550.5}, "[[Portland, OR 1 3550]]"},
		{"ada", "revenue", args{"by": "month", "period": "2024"}, "[[2024-01 1005] [2024-04 2550]]"},
		{"ada", "revenue", args{"by": []string{"year", "quarter"}, "period": []string{"2024-Q1", "2025-01"}}, "[[2024 2024-Q1 1005] [2025 2025-Q1 77700]]"},
		{"ada", "revenue", args{"period": "2023"}, "[[NULL]]"},
		{"ada", "refund_share", args{"band": "leaky"}, "[[Portland, ME 2 0.5]]"},
		{"1", "refund_share", args{"band": "leaky"}, "[]"},
		{"ada", "entries", args{"by": "quarter", "period": "2024-04..2025-01"}, "[[2024-Q2 1] [2024-Q4 1] [2025-Q1 1]]"},
		{"ada", "entries", args{"period": "2020..2024-Q2"}, "[[3]]"},
		{"1", "entries", args{"by": "month"}, "[[2024-01 1] [2024-04 1] [2024-12 1]]"},
		{"ada", "big_orders", args{"since": "2024-01-31"}, "[[2]]"},
		{"1", "big_orders", args{"since": "2024-01-31", "cents": 0, "note": "x' OR '1'='1"}, "[[3]]"},
		{"ada", "last_note", args{"store": "zurich"}, "[[NULL]]"},
		{"1", "last_note", args{"store": "Portland, ME"}, "name not found among the rows that the viewer may see"},
		{"nobody", "last_note", args{"store": "HQ"}, "name not found among the rows that the viewer may see"},
	} {
		bound, err := c.Bind(t.Context(), as(call.viewer), call.measure, call.args)
		var result sqlguard.Result
		if err == nil {
			result, err = as(call.viewer).Query(t.Context(), bound.SQL, bound.Args...)
		}
		got := fmt.Sprint(result.Rows)
		if err != nil {
			got = err.Error()
		}
		if got != call.want {
			t.Errorf("%s%v as %s = %s, want %s\n%s", call.measure, call.args, call.viewer, got, call.want, bound.SQL)
		}
	}
	bound, _ := c.Bind(t.Context(), as("nobody"), "revenue", nil)
	if result, err := as("nobody").Query(t.Context(), bound.SQL); !errors.Is(err, sqlguard.ErrForbidden) {
		t.Errorf("an unknown viewer gets %v, %v", result.Rows, err)
	}
}

func testLookups(t *testing.T, c *semantic.Catalog, as func(string) semantic.Access) {
	for _, lookup := range [][3]string{
		{"ada", "portland", "Portland, ME or Portland, OR"}, {"1", "portland", "Portland, OR"}, {"ada", "Portland ME", "Portland, ME"},
		{"ada", "hq", "Zürich"}, {"1", "hq", "none"}, {"ada", "Kiosk 699", "Kiosk 699"}, {"ada", "699", "Kiosk 699"},
		{"ada", "kiosk", "Kiosk 100 or Kiosk 101"}, {"ada", "%", "none"}, {"ada", "port", "none"},
	} {
		member, err := c.Lookup(t.Context(), as(lookup[0]), "branch", lookup[1])
		got := member.Label
		if ambiguous, ok := errors.AsType[*semantic.AmbiguousError](err); ok {
			got = ambiguous.Candidates[0].Label + " or " + ambiguous.Candidates[1].Label
		} else if errors.Is(err, semantic.ErrNotFound) {
			got = "none"
		}
		if got != lookup[2] {
			t.Errorf("%q as %s is %q, %v", lookup[1], lookup[0], got, err)
		}
	}
}

func testExamples(t *testing.T, c *semantic.Catalog, as func(string) semantic.Access) {
	orders, err := c.Describe(t.Context(), as("1"), "orders")
	stores, err2 := c.Describe(t.Context(), as("1"), "STORES")
	shown := fmt.Sprint(orders, stores)
	if err != nil || err2 != nil || !strings.Contains(shown, "2550") || !strings.Contains(shown, "Portland, OR") {
		t.Errorf("got %s, %v, %v", shown, err, err2)
	}
	for _, hidden := range []string{"77700", "hidden", "Portland, ME", "phone", "555-"} {
		if strings.Contains(shown, hidden) {
			t.Errorf("%q is shown", hidden)
		}
	}
	if _, err := as("ada").Query(t.Context(), "SELECT count(*) FROM stores WHERE phone LIKE '555%'"); !errors.Is(err, sqlguard.ErrForbidden) {
		t.Errorf("filtering on a personal column: %v", err)
	}
}

func faults(t *testing.T, c *semantic.Catalog, engine sqlguard.Engine) string {
	t.Helper()
	problems, err := c.Check(t.Context(), engine)
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, p := range problems {
		if p.Kind.IsFault() {
			found = append(found, string(p.Kind)+" "+p.Subject)
		}
	}
	return strings.Join(found, ", ")
}

func TestCheckFindsDrift(t *testing.T) {
	engine := openSQLite(t)
	for _, c := range [][3]string{
		{"name: phone", "name: telephone", "stores.telephone"},
		{"name: stores\n", "name: shops\n", "shops"},
		{"sum(total)", "sum(totl)", "measure revenue"},
		{"AS big_orders", "AS n", "measure big_orders"},
		{"refunded = 0}", "refunded = 0}\n      - {name: paid, sql: paid = 1}", "dataset orders"},
		{"label: city", "label: town", "entity store"},
		{"table: stores, viewer: clerk", "table: shops, viewer: clerk", "scope of shops for clerk"},
		{`"clerk = :viewer.id"`, `"cashier = :viewer.id"`, "scopes"},
	} {
		got := faults(t, load(t, engine, c[0], c[1]), engine)
		if !strings.Contains(got, "mismatch "+c[2]) {
			t.Errorf("with %q: %s", c[1], got)
		}
	}
}
