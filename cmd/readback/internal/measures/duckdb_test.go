//go:build duckdb

package measures

import (
	"path/filepath"
	"testing"
)

func TestDuckDB(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shop.duckdb")
	testEngine(t, create(t, "duckdb", path, "duckdb:"+path))
}
