package mysql_test

import (
	"testing"

	"github.com/readbackgo/readback-go/sqlguard/internal/conformance"
	"github.com/readbackgo/readback-go/sqlguard/mysql"
)

func TestTheZeroEngineIsAnError(t *testing.T) { conformance.NotOpened(t, new(mysql.Engine)) }
