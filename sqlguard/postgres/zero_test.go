package postgres_test

import (
	"testing"

	"github.com/readbackgo/readback-go/sqlguard/internal/conformance"
	"github.com/readbackgo/readback-go/sqlguard/postgres"
)

func TestTheZeroEngineIsAnError(t *testing.T) { conformance.NotOpened(t, new(postgres.Engine)) }
