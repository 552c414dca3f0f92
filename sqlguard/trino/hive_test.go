package trino_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/readbackgo/readback-go/internal/testserver"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/conformance"
	"github.com/readbackgo/readback-go/sqlguard/internal/guardtest"
)

// A metastore is often shared with Iceberg, whose tables the Hive connector lists and cannot read.
func testAnUnreadableTable(t *testing.T, cluster *testserver.Trino, admin conformance.Admin) {
	testserver.SkipUnlessFull(t)
	admin.Run(t, "CREATE SCHEMA hive.lake", "CREATE TABLE hive.lake.a_first (n integer)", "CREATE TABLE hive.lake.sales (n integer)")
	path := filepath.Join(cluster.Metastore, "lake", "a_first", ".trinoSchema")
	described, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	const parameters = `"parameters" : {`
	err = os.WriteFile(path, bytes.Replace(described, []byte(parameters), []byte(parameters+`"table_type": "ICEBERG",`), 1), 0o600)
	if err := errors.Join(err, os.RemoveAll(filepath.Join(filepath.Dir(path), "..trinoSchema.crc"))); err != nil {
		t.Fatal(err)
	}

	e := open(t, "http://admin@"+cluster.Addr+"/hive/lake", patient)
	if tables, err := e.Tables(t.Context()); err != nil || len(tables) != 1 || tables[0].Name != "sales" {
		t.Errorf("got %+v, %v", tables, err)
	}
	if _, err := e.Run(t.Context(), guardtest.Unchecked(sqlguard.Trino, "SELECT n FROM a_first")); err == nil || errors.Is(err, sqlguard.ErrUnavailable) {
		t.Errorf("reading it: got %v, want the statement's fault", err)
	}
	if names, err := e.Schemas(t.Context()); err != nil || len(names) != 1 || names[0] != "lake" {
		t.Errorf("got the schemas %q, %v", names, err)
	}
}
