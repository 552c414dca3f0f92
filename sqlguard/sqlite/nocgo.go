//go:build !cgo

package sqlite

import (
	"context"
	"database/sql/driver"
	"errors"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
)

var errNoCgo = errors.New("this program was built without cgo; install a C compiler and build with CGO_ENABLED=1")

type connector struct {
	path, uri string
	memory    int64
}

func (connector) Connect(context.Context) (driver.Conn, error) { return nil, errNoCgo }
func (connector) Driver() driver.Driver                        { return nil }

type conn struct{ driver.Conn }

func (*conn) query(context.Context, backend.Statement, sqlguard.Limits) (sqlguard.Result, error) {
	return sqlguard.Result{}, errNoCgo
}

func (*conn) withinBudget(context.Context, func() error) error { return errNoCgo }

func (*conn) tables(context.Context) ([]sqlguard.Table, error) { return nil, errNoCgo }

func isOutage(error) bool { return false }
