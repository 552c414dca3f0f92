package mysql

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	driver "github.com/go-sql-driver/mysql"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
)

// A session is a connection that serves one query.
type session struct {
	*sql.Conn
	id      uint64
	server  string // tells apart the servers behind one address
	version string
	running bool // the server may still be at work on the query
}

const serverName = "CONCAT(@@hostname, ':', @@port, ':', @@server_id)"

// inSession calls work in a read-only transaction with fixed settings. Closing
// the connection rolls it back.
func (e *Engine) inSession(ctx context.Context, work func(context.Context, *session) error) error {
	ctx, leave, err := e.server.Enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	conn, err := e.server.DB.Conn(ctx)
	if err != nil {
		return backend.Classify(ctx, err, isOutage)
	}
	c := &session{Conn: conn}
	if err = e.setUp(ctx, c); err == nil {
		err = work(ctx, c)
	}
	err = backend.Classify(ctx, err, isOutage)
	backend.Discard(conn)
	if c.running {
		e.kill(ctx, c)
	}
	return err
}

// An empty sql_mode is how the guard reads text: "x" is a string, a backslash
// escapes, and || is OR. ONLY_FULL_GROUP_BY changes no reading, and stops a wrong
// result. The server's defaults would round 1/30000 to 0.0000, and cut a
// GROUP_CONCAT short in silence.
const fixedSettings = `SET NAMES utf8mb4, time_zone = '+00:00', sql_auto_is_null = 0,
	div_precision_increment = 16, group_concat_max_len = 16777216, sql_select_limit = DEFAULT`

func (e *Engine) setUp(ctx context.Context, c *session) error {
	var mode string
	err := c.QueryRowContext(ctx, "SELECT CONNECTION_ID(), VERSION(), @@sql_mode, "+serverName+" LIMIT 1").Scan(&c.id, &c.version, &mode, &c.server)
	if err != nil {
		return err
	}
	kept := ""
	if strings.Contains(mode, "ONLY_FULL_GROUP_BY") {
		kept = "ONLY_FULL_GROUP_BY"
	}
	// Time alone bounds a recursive query. After 1,000 steps MySQL would fail it, and MariaDB end it as if it were done.
	timeout := fmt.Sprintf("max_execution_time = %d, cte_max_recursion_depth = 4294967295", e.server.Limits.Timeout.Milliseconds())
	if strings.Contains(c.version, "MariaDB") {
		timeout = fmt.Sprintf("max_statement_time = %.3f, max_recursive_iterations = 4294967295", e.server.Limits.Timeout.Seconds())
	}
	steps := []string{fixedSettings + ", sql_mode = '" + kept + "', " + timeout, "SET SESSION TRANSACTION READ ONLY", "START TRANSACTION READ ONLY"}
	if len(e.server.Schemas) > 0 {
		steps = slices.Insert(steps, 1, "USE `"+strings.ReplaceAll(e.server.Schemas[0], "`", "``")+"`")
	}
	for _, step := range steps {
		if _, err := c.ExecContext(ctx, step); err != nil {
			return err
		}
	}
	return nil
}

func (c *session) query(ctx context.Context, text string, args []any, l sqlguard.Limits) (sqlguard.Result, error) {
	if _, err := c.ExecContext(ctx, fmt.Sprint("SET sql_select_limit = ", l.Rows+1)); err != nil {
		return sqlguard.Result{}, err
	}
	// Preparing means one statement, even if the host's DSN allows several.
	stmt, err := c.PrepareContext(ctx, text)
	if err != nil {
		return sqlguard.Result{}, err
	}
	defer stmt.Close()
	queryCtx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	rows, err := stmt.QueryContext(queryCtx, args...) //nolint:rowserrcheck // Read checks it
	if err != nil {
		c.running = ctx.Err() != nil
		return sqlguard.Result{}, backend.WrongArguments(err)
	}
	defer rows.Close()
	result, err := backend.Read(ctx, rows, l, decoder)
	// A statement's own LIMIT overrides sql_select_limit, and closing rows would
	// read them all. Cancelling makes the driver hang up instead.
	if c.running = ctx.Err() != nil || result.Cut && rows.Next(); c.running {
		hangUp()
	}
	return result, err
}

// kill stops an abandoned query: a server does not notice that its client has
// gone until it has a row to send. If this fails, the timeout still holds.
func (e *Engine) kill(ctx context.Context, c *session) {
	ctx, cancel := backend.CleanUp(ctx)
	defer cancel()
	conn, err := e.server.DB.Conn(ctx)
	if err != nil {
		return
	}
	defer conn.Close()
	// On another server of a cluster, the id would be someone else's.
	if server, _ := backend.Strings(ctx, conn, "SELECT "+serverName); slices.Contains(server, c.server) {
		_, _ = conn.ExecContext(ctx, fmt.Sprint("KILL QUERY ", c.id)) // it may have ended already
	}
}

// outages are the server's errors that say nothing against the statement.
var outages = []uint16{
	1037, 1038, 1041, // out of memory
	1040, 1203, 1226, // too many connections
	1053,       // shutting down
	1205, 1213, // lock wait, deadlock
	1317, 1927, // killed
	1969, 3024, 1028, // timed out: MariaDB, MySQL, and either while sorting
}

func isOutage(err error) bool {
	var failure *driver.MySQLError
	if !errors.As(err, &failure) {
		return !backend.IsFault(err)
	}
	return slices.Contains(outages, failure.Number) || string(failure.SQLState[:2]) == "08"
}
