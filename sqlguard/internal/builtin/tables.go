package builtin

import (
	"regexp"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// A catalog lists an engine's own tables. A name that ends in _ is a prefix.
type catalog struct{ schemas, tables []string }

var catalogs = [...]catalog{
	syntax.SQLite: {
		schemas: strings.Fields("temp"),
		tables:  strings.Fields("sqlite_ pragma_ dbstat bytecode tables_used fsdir zipfile carray fts3tokenize"),
	},
	syntax.Postgres: {
		schemas: strings.Fields("pg_ information_schema"),
		tables:  strings.Fields("pg_ readback_answers readback_log_version"), // the answer log holds every viewer's answers
	},
	syntax.MySQL: {
		schemas: strings.Fields("mysql information_schema performance_schema sys mysql_innodb_cluster_metadata"),
	},
	syntax.DuckDB: {
		schemas: strings.Fields("system temp information_schema pg_catalog"),
		tables:  strings.Fields("duckdb_ pragma_ sqlite_ pg_"),
	},
	syntax.Trino: {
		schemas: strings.Fields("system information_schema jmx"),
	},
}

// IsSystemTable reports whether a name is of one of the engine's own tables.
func IsSystemTable(d syntax.Dialect, path []syntax.Name) bool {
	c, last := &catalogs[d], len(path)-1
	for i := range path[:last] {
		// Some engines match these names loosely, as to case, accents and padding.
		if listed(c.schemas, strings.TrimSpace(strings.ToLower(strings.ToUpper(path[i].Key)))) {
			return true
		}
	}
	if d == syntax.MySQL && sequenceTable.MatchString(path[last].Key) {
		return true
	}
	// Trino's connectors show their files and snapshots as "orders$files".
	return listed(c.tables, path[last].Key) || d == syntax.Trino && strings.Contains(path[last].Key, "$")
}

// sequenceTable matches the tables of numbers that MariaDB has in every database.
var sequenceTable = regexp.MustCompile(`^seq_\d+_to_\d+`)

func listed(list []string, name string) bool {
	if name == "" {
		return false
	}
	first := name[0]
	for _, entry := range list {
		if entry[0] == first && (name == entry || entry[len(entry)-1] == '_' && strings.HasPrefix(name, entry)) {
			return true
		}
	}
	return false
}

var fileExtensions = strings.Fields(`arrow arrows avro blob csv db ddb duckdb fgb geojson gpkg gz json jsonl lance ndjson
	parquet shp sqlite tsv txt vortex xlsx zst`)

// IsFile reports whether DuckDB, finding no table of this name, would read a file.
func IsFile(path []syntax.Name) bool {
	for _, name := range path {
		if name.Quote == '\'' || strings.ContainsAny(name.Text, `./\:*?`) {
			return true
		}
	}
	return len(path) > 1 && slices.Contains(fileExtensions, path[len(path)-1].Key)
}

// DefaultSchema returns the schema that a name with none is in, unless the engine is told otherwise.
func DefaultSchema(d syntax.Dialect) string {
	switch d {
	case syntax.SQLite, syntax.DuckDB:
		return "main"
	case syntax.Postgres:
		return "public"
	default:
		return ""
	}
}
