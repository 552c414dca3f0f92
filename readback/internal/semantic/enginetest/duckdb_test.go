//go:build duckdb

package enginetest

import (
	"path/filepath"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2"

	"github.com/readbackgo/readback-go/sqlguard/duckdb"
)

func TestDuckDB(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shop.duckdb")
	create(t, "duckdb", path).Close()
	testEngine(t, opened(t)(duckdb.Open(t.Context(), path)))
}
