package e2e

import (
	"database/sql"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/readbackgo/readback-go/internal/testserver"
	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/mysql"
	"github.com/readbackgo/readback-go/sqlguard/postgres"
	"github.com/readbackgo/readback-go/sqlguard/sqlite"
)

const fixture = `
DROP TABLE IF EXISTS deals;
CREATE TABLE deals (tenant TEXT, rep_id TEXT, rep_name TEXT, account TEXT, segment TEXT, stage TEXT,
	amount_usd INTEGER, contact TEXT, loss_reason TEXT);
INSERT INTO deals VALUES
	('alder', 'REP-01', 'Priya Nair',  'Northwind',  'Enterprise', 'won',  120000, 'ada@example.com', NULL),
	('alder', 'REP-02', 'Priya Raman', 'Harbor',     'SMB',        'won',   35000, 'bo@example.com',  NULL),
	('alder', 'REP-03', 'Tom Okafor',  'Ironbridge', 'SMB',        'lost',  18000, 'cy@example.com',  NULL),
	('alder', 'REP-03', 'Tom Okafor',  'Fulcrum',    'Enterprise', 'lost',  52000, 'di@example.com',  'Budget freeze'),
	('birch', 'REP-09', 'Tom Secret',  'Hidden Co',  'Enterprise', 'won',  777000, 'ed@example.com',  NULL)`

var (
	alder = readback.Viewer{ID: "ana", Kind: "customer", Tenant: "alder"}
	birch = readback.Viewer{ID: "ben", Kind: "customer", Tenant: "birch"}
)

// A database is the fixture on one engine.
type database struct {
	engine sqlguard.Engine
	writer *sql.DB
	// stop takes the database away from the engine.
	stop func() error
	// pool is the engine's, or for SQLite another on the same file.
	pool *sql.DB
}

// released reports whether the engine holds no connection out of its pool.
// SQLite's pool is private, but the file leaves WAL mode only once all are closed.
func (d database) released() bool {
	if d.engine.Dialect() != sqlguard.SQLite {
		return d.pool.Stats().InUse == 0
	}
	d.writer.SetMaxIdleConns(0)
	defer d.writer.SetMaxIdleConns(8)
	if d.stop() != nil {
		return false
	}
	_, err := d.writer.Exec("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE")
	return err == nil
}

// Each scenario runs on each engine, with the fixture loaded anew.
var scenarios = []struct {
	name string
	run  func(*testing.T, database)
}{
	{"read back sees only committed changes", readBackSeesOnlyCommittedChanges},
	{"as of mode passes under a constant writer", asOfModePassesUnderAConstantWriter},
	{"viewers in parallel see only their own rows", viewersInParallelSeeOnlyTheirOwnRows},
	{"a name from the question must not be another value in the data", aNameFromTheQuestionMustNotBeAnotherValueInTheData},
	{"a mark is bound as its original only with a vault", aMarkIsBoundAsItsOriginalOnlyWithAVault},
	{"SQL does not undo redaction", sqlDoesNotUndoRedaction},
	{"answers from the catalog", answersFromTheCatalog},
	{"amounts are in their own currency", amountsAreInTheirOwnCurrency},
	{"a measure is replayed and resumed", aMeasureIsReplayedAndResumed},
	{"concurrent turns with faults leak nothing", concurrentTurnsWithFaultsLeakNothing},
	{"each leak is seen without its defence", eachLeakIsSeenWithoutItsDefence},
}

func TestSQLite(t *testing.T) {
	path := filepath.Join(t.TempDir(), "deals.db")
	writer := connect(t, "sqlite3", "file:"+path+"?_journal_mode=WAL&_sync=OFF")
	runScenarios(t, writer, func(t *testing.T) database {
		engine := must(sqlite.Open(path))
		t.Cleanup(func() { engine.Close() })
		return database{engine: engine, stop: engine.Close, pool: writer}
	})
}

func TestPostgres(t *testing.T) {
	url := testserver.StartPostgres(t).NewDatabase(t)
	runScenarios(t, connect(t, "pgx", url), func(t *testing.T) database {
		reader := connect(t, "pgx", url)
		return database{engine: must(postgres.Open(t.Context(), reader)), stop: reader.Close, pool: reader}
	})
}

func TestMySQL(t *testing.T) {
	dsn := testserver.StartMySQL(t).DSN
	runScenarios(t, connect(t, "mysql", dsn), func(t *testing.T) database {
		reader := connect(t, "mysql", dsn)
		return database{engine: must(mysql.Open(t.Context(), reader)), stop: reader.Close, pool: reader}
	})
}

func runScenarios(t *testing.T, writer *sql.DB, open func(*testing.T) database) {
	for _, scenario := range scenarios {
		t.Run(scenario.name, func(t *testing.T) {
			reload(writer)
			db := open(t)
			db.writer = writer
			scenario.run(t, db)
		})
	}
}

func load(t *testing.T, driver, source string) *sql.DB {
	db := connect(t, driver, source)
	reload(db)
	return db
}

func reload(db *sql.DB) {
	for statement := range strings.SplitSeq(fixture, ";") {
		must(db.Exec(statement))
	}
}

func connect(t *testing.T, driver, source string) *sql.DB {
	db := must(sql.Open(driver, source))
	t.Cleanup(func() { db.Close() })
	db.SetMaxOpenConns(8)
	db.SetMaxIdleConns(8)
	return db
}

func (d database) gate(config readback.Config) *readback.Gate {
	config.Warehouse, config.Catalog = d.engine, must(catalog.Load("testdata/catalog.yaml"))
	return must(readback.New(config))
}

func (d database) begin(t *testing.T, config readback.Config, question string) *readback.Turn {
	return must(d.gate(config).Begin(t.Context(), readback.Request{Question: question, Viewer: alder}))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// wantStatus checks a draft, and compares the status of its last number.
func wantStatus(t *testing.T, turn *readback.Turn, text string, want readback.Status) readback.Finding {
	t.Helper()
	report := must(turn.Check(t.Context(), readback.Draft{Text: text}))
	findings := report.Findings()
	last := findings[len(findings)-1]
	if last.Status != want || report.Passed() != last.OK() {
		t.Fatalf("%q: want %s, got %s", text, want, must(report.MarshalJSON()))
	}
	return last
}
