package answerlog

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/readbackgo/readback-go/internal/queue"
	"github.com/readbackgo/readback-go/readback"
)

var postgresDialect = dialect{
	// JSONB would refuse a question that holds a NUL.
	migrations: [][]string{firstSchema(`TEXT COLLATE "C"`, "TIMESTAMPTZ", "JSON")},
	// Not to_regclass, whose cache can miss a table that was made while this session waited for the lock.
	hasLog: `SELECT EXISTS (SELECT FROM pg_catalog.pg_tables
		WHERE tablename = 'readback_log_version' AND schemaname = ANY (current_schemas(false)))`,
	lockSchema:  `SELECT pg_advisory_xact_lock(hashtext('readback_answers'))`,
	lockRow:     ` FOR UPDATE`,
	makeDurable: `SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'`,
	isolation:   sql.LevelReadCommitted,
}

// OpenPostgres opens the log in the host's PostgreSQL, and makes its two tables
// in the connection's current schema if the search path has none. The guard
// refuses a statement that names them.
func OpenPostgres(ctx context.Context, db *sql.DB, options ...Option) (*Log, error) {
	if db == nil {
		return nil, fmt.Errorf("%w: the answer log's database is nil", readback.ErrConfig)
	}
	l := newLog(postgresDialect, options)
	l.db, l.queue = db, queue.New(queue.SizeFor(db))
	if err := l.prepare(ctx); err != nil {
		return nil, fmt.Errorf("opening the answer log: %w", err)
	}
	return l, nil
}
