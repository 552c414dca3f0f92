// Package scratch builds a SQLite database in a temporary folder and opens it
// read-only, for data that does not arrive as a database.
package scratch

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	_ "github.com/mattn/go-sqlite3" // the writing connection; engines only read

	"github.com/readbackgo/readback-go/sqlguard/sqlite"
)

// A Database is an engine on a temporary file.
type Database struct {
	*sqlite.Engine
	dir string
}

// Build lets fill write a new database, and opens it.
func Build(ctx context.Context, fill func(*sql.Tx) error, opts ...sqlite.Option) (*Database, error) {
	dir, err := os.MkdirTemp("", "readback-")
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "warehouse.db")
	if err := write(ctx, path, fill); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	engine, err := sqlite.Open(path, opts...)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return &Database{engine, dir}, nil
}

// Close closes the engine and deletes the file.
func (d *Database) Close() error { return errors.Join(d.Engine.Close(), os.RemoveAll(d.dir)) }

func write(ctx context.Context, path string, fill func(*sql.Tx) error) error {
	// The file dies with the process, so it needs no durability.
	db, err := sql.Open("sqlite3", path+"?_journal_mode=OFF&_synchronous=OFF")
	if err != nil {
		return err
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := fill(tx); err != nil {
		_ = tx.Rollback() // the file is about to be deleted
		return err
	}
	return tx.Commit()
}

// A Column is a name and a SQLite type.
type Column struct{ Name, Type string }

// CreateTable makes a table and returns the statement that inserts one row.
// The statement is closed with the transaction.
func CreateTable(ctx context.Context, tx *sql.Tx, name string, columns []Column) (*sql.Stmt, error) {
	definitions := make([]string, len(columns))
	for i, c := range columns {
		definitions[i] = quote(c.Name) + " " + c.Type
	}
	if _, err := tx.ExecContext(ctx, fmt.Sprintf("CREATE TABLE %s (%s)", quote(name), strings.Join(definitions, ", "))); err != nil {
		return nil, err
	}
	return tx.PrepareContext(ctx, fmt.Sprintf("INSERT INTO %s VALUES (?%s)", quote(name), strings.Repeat(", ?", len(columns)-1)))
}

func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
