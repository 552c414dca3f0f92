package dburl

import (
	"context"
	"database/sql"
	"errors"
	"strings"
)

// WithPostgres connects to the PostgreSQL server that rawURL names, with no
// guard, and calls use. The caller closes the connections, unless there is an error.
func WithPostgres(ctx context.Context, rawURL string, use func(context.Context, *sql.DB) error) (*sql.DB, error) {
	if !strings.HasPrefix(rawURL, "postgres://") && !strings.HasPrefix(rawURL, "postgresql://") {
		return nil, errors.New("the URL must start with postgres://")
	}
	u, err := parse(rawURL)
	if err != nil {
		return nil, err
	}
	connector, err := postgresConnector(u)
	if err != nil {
		return nil, withoutSecrets(err, u)
	}
	db := sql.OpenDB(connector)
	if err := use(ctx, db); err != nil {
		db.Close()
		return nil, withoutSecrets(err, u)
	}
	return db, nil
}
