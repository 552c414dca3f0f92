package trino_test

import (
	"testing"

	"github.com/readbackgo/readback-go/sqlguard/internal/conformance"
	"github.com/readbackgo/readback-go/sqlguard/trino"
)

func TestTheZeroEngineIsAnError(t *testing.T) { conformance.NotOpened(t, new(trino.Engine)) }
