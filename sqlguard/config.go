package sqlguard

// Config says what a Guard accepts. Only Dialect is required.
type Config struct {
	Dialect Dialect
	// Schema lists the tables that exist; any other table or column is refused.
	// A name with no schema means the first table of that name. With no list,
	// every table but the engine's own is taken to exist.
	Schema []Table
	// AllowTables, if not empty, lists the only tables that may be read, as
	// "table" or "schema.table".
	AllowTables []string
	// DenyColumns lists columns that may not be read in any way, as
	// "table.column", "schema.table.column", or "column" for every table.
	DenyColumns []string
	// Functions adds to the dialect's allow-list, as "name" or "schema.name".
	// The host vouches that they only read, and respect its scopes. A database's
	// own function with a built-in one's name is called only if it is listed here.
	Functions []string
	// Scopes, if not empty, say which rows each kind of viewer sees. A table or
	// view with no rule for the viewer's kind cannot be read.
	Scopes []Scope
}

// A Scope is the rule for one table and one kind of viewer. Set Where or All.
type Scope struct {
	// Table is "table" or "schema.table". "*" stands for every table in the
	// Schema that has the columns of Where and no rule of its own, but no view.
	Table  string
	Viewer string // a Viewer's Kind
	// Where is the host's own SQL condition on the table's rows. It may use
	// :viewer.id, :viewer.tenant and :viewer.NAME for an attribute, which are
	// bound as text. Tables that it reads are not themselves scoped.
	Where string
	All   bool // every row
}

// A Viewer is who an answer is for. The host names it; a model never does.
type Viewer struct {
	ID         string
	Kind       string // picks the scopes: "rep", "manager"
	Tenant     string
	Attributes map[string]string
}

// A Dialect names the SQL that an engine reads.
type Dialect string

// The dialects. MySQL covers MariaDB.
const (
	SQLite   Dialect = "sqlite"
	Postgres Dialect = "postgres"
	MySQL    Dialect = "mysql"
	DuckDB   Dialect = "duckdb"
	Trino    Dialect = "trino"
)
