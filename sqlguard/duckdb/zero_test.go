package duckdb_test

import (
	"testing"

	"github.com/readbackgo/readback-go/sqlguard/duckdb"
	"github.com/readbackgo/readback-go/sqlguard/internal/conformance"
)

func TestTheZeroEngineIsAnError(t *testing.T) { conformance.NotOpened(t, new(duckdb.Engine)) }
