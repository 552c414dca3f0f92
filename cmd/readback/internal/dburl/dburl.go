// Package dburl opens the engine that a URL names, for the command's --db flag.
//
//	postgres://user:password@host:5432/database?sslmode=require
//	mysql://user:password@host:3306/database?tls=true
//	trino://user@host:8080/catalog/schema
//	trino+https://user:password@host/catalog/schema
//	sqlite:warehouse.db
//	duckdb:warehouse.duckdb, duckdb:folder
//
// On a server, readback_timeout=90s replaces the default timeout. Other
// parameters go to the driver. No error holds a URL's password or token.
package dburl

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/duckdb"
	"github.com/readbackgo/readback-go/sqlguard/sqlite"
)

// An Engine is an open engine that owns its connections.
type Engine struct {
	sqlguard.Engine
	closer   io.Closer
	warnings []string
}

// Close closes the connections.
func (e *Engine) Close() error { return e.closer.Close() }

// Warnings returns what the operator should know, such as that the account can write.
func (e *Engine) Warnings() []string { return e.warnings }

// CheckSchemas returns an error that names a server's schemas, if there is no table
// to read or one of those wanted is not among them.
func (e *Engine) CheckSchemas(ctx context.Context, wanted []string) error {
	server, ok := e.Engine.(serverEngine)
	if !ok {
		return nil
	}
	tables, err := server.Tables(ctx)
	if err != nil {
		return err
	}
	where := "the connection's own schema"
	empty := slices.IndexFunc(wanted, func(schema string) bool {
		return !slices.ContainsFunc(tables, func(t sqlguard.Table) bool { return strings.EqualFold(t.Schema, schema) })
	})
	if empty >= 0 {
		where = "the schema " + strconv.Quote(wanted[empty])
	} else if len(tables) > 0 {
		return nil
	}
	schemas, err := server.Schemas(ctx)
	if err != nil {
		return err
	}
	if len(schemas) == 0 {
		return errors.New("the account may read no table in this database: check its name and the grants")
	}
	return fmt.Errorf("%s has no table that the account may read; give --schema one of %q", where, schemas)
}

// Open connects to the database that rawURL names. Schemas, which are for a server, replace the connection's own.
func Open(ctx context.Context, rawURL string, schemas ...string) (*Engine, error) {
	scheme, rest, _ := strings.Cut(rawURL, ":")
	switch scheme = strings.ToLower(scheme); scheme {
	case "sqlite", "sqlite3", "duckdb":
		if len(schemas) > 0 {
			return nil, errors.New("--schema is for a server: a file's tables are all read")
		}
		return openFile(ctx, scheme, rest)
	}
	server, ok := servers[scheme]
	if !ok || !strings.HasPrefix(rest, "//") {
		return nil, errors.New("a database URL starts with sqlite:, duckdb:, postgres://, mysql://, trino:// or trino+https://")
	}
	u, err := parse(rawURL)
	if err != nil {
		return nil, err
	}
	e, err := server.open(ctx, u, schemas)
	if err != nil {
		return nil, withoutSecrets(err, u)
	}
	return e, nil
}

func openFile(ctx context.Context, scheme, rest string) (*Engine, error) {
	path := strings.TrimPrefix(rest, "//")
	if authority, _, _ := strings.Cut(path, "/"); path == "" || path != rest && strings.Contains(authority, "@") {
		return nil, errors.New("this URL takes a path and nothing else, as in " + scheme + ":warehouse.db")
	}
	if scheme != "duckdb" {
		e, err := sqlite.Open(path)
		if err != nil {
			return nil, err
		}
		return &Engine{Engine: e, closer: e}, nil
	}
	if !slices.Contains(sql.Drivers(), "duckdb") {
		return nil, errors.New("this program was built without DuckDB, which is large: build it with -tags duckdb")
	}
	e, err := duckdb.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	return &Engine{Engine: e, closer: e}, nil
}

// parse never quotes the URL, as net/url's errors do. It refuses an @ after the
// host: that is a password with a raw / ? or # in it, part of which would be
// taken for the host and the rest sent there.
func parse(rawURL string) (*url.URL, error) {
	u, err := url.Parse(rawURL)
	_, rest, _ := strings.Cut(rawURL, "//")
	end := strings.IndexAny(rest, "/?#")
	if err != nil || end >= 0 && strings.Contains(rest[end:], "@") || strings.Contains(rest, "#") {
		return nil, errors.New("the database URL is malformed; in a name or password, write / as %2F, ? as %3F, # as %23, @ as %40 and % as %25")
	}
	return u, nil
}

// A scrubbedError reads without secrets, and still matches what it wraps.
type scrubbedError struct {
	message string
	cause   error
}

func (e scrubbedError) Error() string        { return e.message }
func (e scrubbedError) Is(target error) bool { return errors.Is(e.cause, target) }

// withoutSecrets removes what a driver or a server may have echoed of u.
func withoutSecrets(err error, u *url.URL) error {
	password, _ := u.User.Password()
	secrets := []string{password}
	for key, values := range u.Query() {
		if slices.ContainsFunc([]string{"pass", "token", "secret", "credential", "key"}, func(word string) bool {
			return strings.Contains(strings.ToLower(key), word)
		}) {
			secrets = append(secrets, values...)
		}
	}
	message := err.Error()
	for _, secret := range secrets {
		if secret == "" {
			continue
		}
		quoted := strconv.Quote(secret)
		for _, spelling := range []string{quoted[1 : len(quoted)-1], secret, url.QueryEscape(secret), url.PathEscape(secret), url.User(secret).String()} {
			message = strings.ReplaceAll(message, spelling, "xxxxx")
		}
	}
	return scrubbedError{message, err}
}
