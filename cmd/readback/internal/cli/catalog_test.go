package cli

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/internal/testserver"
)

func TestCatalogFromInitToCheck(t *testing.T) {
	dir := t.TempDir()
	data, file := filepath.Join(dir, "orders.csv"), filepath.Join(dir, "catalog.yaml")
	write := func(path, content string) {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(data, "order_id,total,margin\n1,20,35\n")
	invoke(t, "", "catalog", "init", "--data", data, file).expect(t, exitPassed)
	invoke(t, "", "catalog", "init", "--data", data, file).expect(t, exitUsage, "exists")
	invoke(t, "", "catalog", "check", "--data", data, file).expect(t, exitPassed, "no_unit", "orders.total", "no_definition", "Faults: 0")
	invoke(t, "", "catalog", "check", "--strict", "--data", data, file).expect(t, exitRejected)

	starter := invoke(t, "", "catalog", "init", "--data", data).out
	write(file, strings.NewReplacer(`margin, unit: ""`, "margin, unit: fraction", "name: total", "name: amount").Replace(starter))
	invoke(t, "", "catalog", "check", "--data", data, "--catalog", file).expect(t, exitRejected, "is it percent?", "orders.amount: the table has no such column", "catalog.yaml:")
	invoke(t, "", "catalog", "check", "--json", "--data", data, file).expect(t, exitRejected, `"kind": "out_of_range"`)

	write(file, "version: 1\ntabels: []\n")
	invoke(t, "", "catalog", "check", "--data", data, file).expect(t, exitUsage, `line 2: unknown key "tabels"`)
	invoke(t, "", "catalog", "check", file).expect(t, exitUsage, "--data")
}

func TestOurOwnCatalogsHaveNoFaults(t *testing.T) {
	invoke(t, "", "catalog", "check").expect(t, exitPassed, "Faults: 0")
	for _, name := range []string{"sales", "flights"} {
		invoke(t, "", append([]string{"catalog", "check"}, sharedFlags(t, name)...)...).expect(t, exitPassed, "Faults: 0")
	}
}

func TestCatalogInitOnAServer(t *testing.T) {
	url := testserver.StartPostgres(t).NewDatabase(t)
	db, err := sql.Open("pgx", url)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(`CREATE SCHEMA marts; CREATE SCHEMA raw; CREATE TYPE state AS ENUM ('placed', E'on\nhold');
		CREATE TABLE raw.events (id int PRIMARY KEY, state state); COMMENT ON COLUMN raw.events.id IS E'Its "number":\n# not a key';
		CREATE TABLE marts.customers (customer_id int, contact text);
		CREATE TABLE marts.fct_orders (order_id int, customer_id int, status text)`); err != nil {
		t.Fatal(err)
	}
	const project = "../dbt/testdata"
	initWith := func(flags ...string) []string { return append([]string{"catalog", "init", "--db", url}, flags...) }
	invoke(t, "", initWith()...).expect(t, exitUsage, `--schema one of ["marts" "raw"]`)
	invoke(t, "", initWith("--schema", "marts,row")...).expect(t, exitUsage, `the schema "row" has no table`)
	invoke(t, "", initWith("--schema", "raw", "--dbt", project)...).expect(t, exitUsage, "describes none")

	both := initWith("--schema", "marts,raw", "--dbt", project)
	invoke(t, "", both...).expect(t, exitPassed,
		`definition: "One row for each order."`, "{name: contact, personal: true",
		"\n    foreign_keys: [{columns: [customer_id], table: customers, references: [customer_id]}]",
		"# from the database, primary_key: [id]", `source: "database comment"`, `# one of [placed, "on\nhold"]`)
	file := filepath.Join(t.TempDir(), "catalog.yaml")
	invoke(t, "", append(both, file)...).expect(t, exitPassed, "describes 2 of 3 tables")
	invoke(t, "", "catalog", "check", "--db", url, "--schema", "marts", "--schema", "raw", file).expect(t, exitPassed, "Faults: 0")
}
