package e2e

import (
	"database/sql"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/internal/testserver"
	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/sqlguard/postgres"
)

func TestAGateKnowsWhatTheDatabaseDoes(t *testing.T) {
	db := must(sql.Open("pgx", testserver.StartPostgres(t).NewDatabase(t)))
	defer db.Close()
	must(db.Exec(`CREATE TYPE phase AS ENUM ('open', 'churned');
		CREATE TABLE plans (id int PRIMARY KEY);
		CREATE TABLE accounts (id int PRIMARY KEY, tenant text, mail text UNIQUE, plan int REFERENCES plans);
		CREATE TABLE subs (tenant text, account int REFERENCES accounts, st phase, mrr int);
		COMMENT ON TABLE subs IS 'One row for each subscription. Ask ann@example.com.';
		COMMENT ON COLUMN subs.mrr IS 'Monthly recurring revenue';
		INSERT INTO accounts VALUES (1, 'alder'); INSERT INTO subs VALUES ('alder', 1, 'open', 5), ('birch', 1, 'open', 9)`))
	spec := must(catalog.Parse([]byte(`version: 1
tables: [{name: accounts, columns: [{name: mail, personal: true}]}]
entities: [{name: account, table: accounts, key: id}]
scopes: [{table: "*", viewer: ` + alder.Kind + `, where: "tenant = :viewer.tenant"}]`)))
	gate := must(readback.New(readback.Config{Warehouse: must(postgres.Open(t.Context(), db)), Catalog: spec}))
	begin := func() *readback.Turn { return must(gate.Begin(t.Context(), readback.Request{Viewer: alder})) }
	call := func(name, arguments string) string {
		for _, tool := range begin().Tools() {
			if tool.Name == name {
				return must(tool.Call(t.Context(), json.RawMessage(arguments)))
			}
		}
		return "no such tool"
	}
	for _, c := range []struct{ tool, arguments, has, lacks string }{
		{"describe", `{"name": "subs"}`, `"comment":"One row for each subscription. Ask [email-1]."`, "example.com"},
		{"describe", `{"name": "subs"}`, `"values":["open","churned"]`, "birch"},
		{"describe", `{"name": "subs"}`, `"foreign_keys":[{"columns":["account"],"table":"accounts","references":["id"]}]`, "primary_key"},
		{"describe", `{"name": "accounts"}`, `"primary_key":["id"]`, "mail"},
		{"describe", `{"name": "accounts"}`, `"plan"`, "plans"},
		{"search_catalog", `{"query": "recurring revenue"}`, "subs.mrr", "subs.st"},
		{"search_catalog", `{"query": "churned"}`, "subs.st", "subs.mrr"},
		{"search_catalog", `{"query": "subscription"}`, "[email-1]", "example.com"},
	} {
		if got := call(c.tool, c.arguments); !strings.Contains(got, c.has) || strings.Contains(got, c.lacks) {
			t.Errorf("%s %s: got %s, want %s and no %s", c.tool, c.arguments, got, c.has, c.lacks)
		}
	}

	const seats = "SELECT sum(seats) AS seats FROM subs"
	must(db.Exec("ALTER TABLE subs ADD seats int DEFAULT 12"))
	earlier := begin()
	if err := gate.Refresh(t.Context()); err != nil {
		t.Fatal(err)
	}
	if _, err := earlier.Query(t.Context(), seats); err == nil {
		t.Error("a turn's tables changed under it")
	}
	must(db.Exec("ALTER TABLE accounts RENAME mail TO address"))
	if err := gate.Refresh(t.Context()); !errors.Is(err, readback.ErrConfig) {
		t.Errorf("a personal column lost its protection: %v", err)
	}
	later := begin()
	must(later.Query(t.Context(), seats))
	wantStatus(t, later, "There are 12 seats.", readback.Agree)
}
