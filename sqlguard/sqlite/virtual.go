//go:build cgo

package sqlite

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
)

// A virtual table keeps its data in shadow tables, such as notes_content for a
// full-text table notes. They hold its columns under other names, so no deny list
// or scope would cover them. They are not listed, and a statement cannot name them.

// shadowSuffixes lists each module's shadow tables. SQLite can tell only for
// modules that are linked. For any other, every table with the prefix counts.
var shadowSuffixes = map[string][]string{
	"fts3":      fts4Suffixes,
	"fts4":      fts4Suffixes,
	"fts5":      {"content", "data", "idx", "docsize", "config"},
	"rtree":     rtreeSuffixes,
	"rtree_i32": rtreeSuffixes,
	"geopoly":   rtreeSuffixes,
}

var (
	fts4Suffixes  = []string{"content", "segments", "segdir", "docsize", "stat"}
	rtreeSuffixes = []string{"node", "parent", "rowid"}
	// These modules show the words or the pages of other tables.
	revealing = regexp.MustCompile(`(?i)\b(fts4aux|fts5vocab|dbstat|sqlite_dbpage)\b`)
	// moduleName finds the module of a plainly written CREATE VIRTUAL TABLE.
	moduleName = regexp.MustCompile(`(?i)\busing\s+\W?(\w+)\W?\s*\(`)
)

const listStorage = `SELECT name, iif(rootpage, '', sql) FROM sqlite_schema WHERE type = 'table'`

// findShadows sets c.shadows, unless the schema is as it was the last time.
func (c *conn) findShadows(ctx context.Context) error {
	version, err := c.own(ctx, "PRAGMA schema_version")
	if err != nil || version[0][0].String() == c.schemaVersion {
		return err
	}
	tables, err := c.own(ctx, listStorage)
	if err != nil {
		return err
	}
	c.shadows = map[string]bool{}
	for _, row := range tables {
		name, definition := row[0].String(), row[1].String()
		if definition == "" {
			continue
		}
		if revealing.MatchString(definition) {
			c.shadows[strings.ToLower(name)] = true
			continue
		}
		for _, other := range tables {
			if isShadow(other[0].String(), name, definition) && other[1].String() == "" {
				c.shadows[strings.ToLower(other[0].String())] = true
			}
		}
		// A module reads its shadow tables on first use, which must not be in a guarded statement.
		if _, err := c.own(ctx, "SELECT 1 FROM "+backend.QuoteName(name)+" LIMIT 0"); err != nil && isOutage(err) {
			return err
		}
	}
	c.schemaVersion = version[0][0].String()
	return nil
}

func isShadow(name, virtual, definition string) bool {
	suffix, prefixed := strings.CutPrefix(strings.ToLower(name), strings.ToLower(virtual)+"_")
	if !prefixed {
		return false
	}
	if m := moduleName.FindStringSubmatch(definition); m != nil {
		if suffixes, known := shadowSuffixes[strings.ToLower(m[1])]; known {
			return slices.Contains(suffixes, suffix)
		}
	}
	return true
}
