package sqlite_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/conformance"
)

func TestShadowTablesCannotBeRead(t *testing.T) {
	fts5, err := os.ReadFile("testdata/fts5.sql")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "test.db")
	writer := createFile(t, path, "CREATE TABLE f4_notes (x)")
	e := openFile(t, path, sqlguard.Limits{}) // before the virtual tables exist
	if _, err := writer.Exec(`
		CREATE VIRTUAL TABLE f4 USING fts4(body, secret); INSERT INTO f4 VALUES ('green', 'hush');
		CREATE VIRTUAL TABLE words USING fts4aux(f4);
		CREATE VIRTUAL TABLE boxes USING rtree(id, low, high); INSERT INTO boxes VALUES (7, 1, 2);` + string(fts5)); err != nil {
		t.Fatal(err)
	}

	tables, err := e.Tables(t.Context())
	var names []string
	for _, table := range tables {
		names = append(names, table.Name)
	}
	if got := strings.Join(names, " "); err != nil || strings.TrimPrefix(got, "bare ") != "boxes f4 f4_notes f5 posts titles" {
		t.Errorf("listed %s, %v", got, err) // bare stores no rows, and only FTS5 itself can search it
	}
	for _, name := range []string{"f4_content", "main.F4_Content", "f4_segdir", "words", "f5_content", "f5_data", "terms", "boxes_node"} {
		if _, err := unguarded(e, "SELECT * FROM "+name); err == nil {
			t.Errorf("%s was read", name)
		}
	}
	for text, want := range map[string]string{
		"SELECT body FROM f4 WHERE body MATCH 'green'":                           "green",
		`SELECT rowid, body, "the secret" FROM f5`:                               "1, red, hush; 2, blue, mum",
		"SELECT a.body FROM f5 a, f5 b WHERE a.body LIKE 'b%' AND b.body <> 'x'": "blue; blue",
		"SELECT rowid, title FROM titles":                                        "4, hello",
		"SELECT id FROM boxes WHERE low < 5":                                     "7",
	} {
		if got := conformance.Rows(t, e, text); got != want {
			t.Errorf("%s gave %s, want %s", text, got, want)
		}
	}

	guard, err := sqlguard.New(sqlguard.Config{Dialect: sqlguard.SQLite, Schema: tables, DenyColumns: []string{"f4.secret"}})
	if err != nil {
		t.Fatal(err)
	}
	for text, allowed := range map[string]bool{
		"SELECT c1secret FROM f4_content":                   false,
		"SELECT body FROM f4 WHERE body MATCH 'secret:hu*'": false,
		"SELECT body FROM f4 WHERE body LIKE 'g%'":          true,
		"SELECT body FROM f5 WHERE body MATCH 'red'":        true,
	} {
		if _, err := guard.Check(text); (err == nil) != allowed {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
