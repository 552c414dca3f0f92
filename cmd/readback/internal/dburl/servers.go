package dburl

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"net/url"
	"os"
	"strings"
	"time"

	mysqldriver "github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	trinodriver "github.com/trinodb/trino-go-client/trino"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/mysql"
	"github.com/readbackgo/readback-go/sqlguard/postgres"
	"github.com/readbackgo/readback-go/sqlguard/trino"
)

// A server is a kind of database server: how to reach one, and its engine.
type server struct {
	connector func(*url.URL) (driver.Connector, error)
	engine    func(context.Context, *sql.DB, sqlguard.Limits, []string) (serverEngine, error)
}

type serverEngine interface {
	sqlguard.Engine
	Warnings() []string
	Schemas(context.Context) ([]string, error)
}

var (
	postgresServer = server{postgresConnector, func(ctx context.Context, db *sql.DB, l sqlguard.Limits, schemas []string) (serverEngine, error) {
		return postgres.Open(ctx, db, postgres.WithLimits(l), postgres.WithSchemas(schemas...))
	}}
	mysqlServer = server{mysqlConnector, func(ctx context.Context, db *sql.DB, l sqlguard.Limits, schemas []string) (serverEngine, error) {
		return mysql.Open(ctx, db, mysql.WithLimits(l), mysql.WithSchemas(schemas...))
	}}
	trinoServer = server{trinoConnector, func(ctx context.Context, db *sql.DB, l sqlguard.Limits, schemas []string) (serverEngine, error) {
		return trino.Open(ctx, db, trino.WithLimits(l), trino.WithSchemas(schemas...))
	}}

	servers = map[string]server{
		"postgres": postgresServer, "postgresql": postgresServer,
		"mysql": mysqlServer, "mariadb": mysqlServer,
		"trino": trinoServer, "trino+http": trinoServer, "trino+https": trinoServer,
	}
)

func (s server) open(ctx context.Context, u *url.URL, schemas []string) (*Engine, error) {
	limits, err := takeLimits(u)
	if err != nil {
		return nil, err
	}
	connector, err := s.connector(u)
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(connector)
	e, err := s.engine(ctx, db, limits, schemas)
	if err != nil {
		db.Close()
		return nil, err
	}
	return &Engine{Engine: e, closer: db, warnings: e.Warnings()}, nil
}

// takeLimits removes from u the one parameter that is not the driver's.
func takeLimits(u *url.URL) (limits sqlguard.Limits, err error) {
	const key = "readback_timeout"
	query := u.Query()
	if !query.Has(key) {
		return limits, nil
	}
	if limits.Timeout, err = time.ParseDuration(query.Get(key)); err != nil || limits.Timeout <= 0 {
		return limits, errors.New(key + " must be a length of time, such as 90s")
	}
	query.Del(key)
	u.RawQuery = strings.ReplaceAll(query.Encode(), "+", "%20") // PostgreSQL's URLs read + as itself
	return limits, nil
}

// postgresConnector also honours PGPASSWORD, ~/.pgpass and the rest, as psql does.
func postgresConnector(u *url.URL) (driver.Connector, error) {
	config, err := pgx.ParseConfig(u.String())
	if err != nil {
		return nil, err
	}
	// A named statement outlives its transaction, which a pooler such as PgBouncer does not allow.
	if !u.Query().Has("default_query_exec_mode") {
		config.DefaultQueryExecMode = pgx.QueryExecModeExec
	}
	return stdlib.GetConnector(*config), nil
}

func mysqlConnector(u *url.URL) (driver.Connector, error) {
	if u.Hostname() == "" {
		return nil, errors.New("a MySQL URL needs a host, as in mysql://user@host:3306/database")
	}
	// The DSN is parsed whole, since TLS takes the server's name from it.
	config, err := mysqldriver.ParseDSN("tcp(" + u.Host + ")/?" + u.Query().Encode())
	if err != nil {
		return nil, err
	}
	config.User, config.Passwd = u.User.Username(), password(u, "MYSQL_PWD")
	config.DBName = strings.TrimPrefix(u.Path, "/")
	config.Logger = &mysqldriver.NopLogger{}
	return mysqldriver.NewConnector(config)
}

func trinoConnector(u *url.URL) (driver.Connector, error) {
	if u.Hostname() == "" || u.User.Username() == "" {
		return nil, errors.New("a Trino URL needs a user and a host, as in trino://user@host:8080/catalog/schema")
	}
	dsn := *u
	dsn.Scheme = "http"
	if u.Scheme == "trino+https" {
		dsn.Scheme = "https"
		if secret := password(u, "TRINO_PASSWORD"); secret != "" {
			dsn.User = url.UserPassword(u.User.Username(), secret)
		}
	} else if _, ok := u.User.Password(); ok {
		return nil, errors.New("a password is sent to Trino only over TLS: use trino+https://")
	}
	// The driver would retry a mistyped address until the engine's timeout.
	if query := dsn.Query(); !query.Has("request_retry_timeout") {
		query.Set("request_retry_timeout", "3s")
		dsn.RawQuery = query.Encode()
	}
	return (&trinodriver.Driver{}).OpenConnector(dsn.String())
}

// password falls back on the variable that the server's own client reads, which
// keeps the password off the command line.
func password(u *url.URL, variable string) string {
	if secret, ok := u.User.Password(); ok {
		return secret
	}
	return os.Getenv(variable)
}
