package catalog

import (
	"time"

	"github.com/readbackgo/readback-go/internal/yamlfile"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// A Spec is what a host says about its warehouse. Every part is optional.
// In a file, each key is the field's name in snake case.
type Spec struct {
	// Version is that of the file format. A file must give 1; Go values need not.
	Version     int
	Description string
	// AsOf is the date, as YYYY-MM-DD, that "this month" is counted from. Empty means today.
	AsOf string `yaml:"as_of"`
	// TimeZone is the IANA name of the zone in which days begin. Empty means UTC.
	TimeZone string `yaml:"time_zone"`
	// FiscalYearStart is the fiscal year's first month. FY27 is the one that
	// ends in 2027, unless FiscalYearNamedForStart is set.
	FiscalYearStart         time.Month `yaml:"fiscal_year_start"`
	FiscalYearNamedForStart bool       `yaml:"fiscal_year_named_for_start"`

	// Units are the host's own, and Rules go before the default rules.
	Units          []units.Definition
	Rules          []units.Rule
	NoDefaultRules bool `yaml:"no_default_rules"`

	// AllowTables and Functions are as in [sqlguard.Config].
	AllowTables []string `yaml:"allow_tables"`
	Functions   []string
	Scopes      []sqlguard.Scope
	// Viewers are those that the command line and an evaluation may name by ID.
	Viewers []sqlguard.Viewer

	Tables      []Table
	Definitions []Definition
	// Synonyms are groups of words or phrases that mean the same anywhere.
	Synonyms  [][]string
	Entities  []Entity
	Published []Published
	Datasets  []Dataset
	Measures  []Measure

	file  string
	lines yamlfile.Lines
}

// A Table adds to what the engine reports of a table or view.
type Table struct {
	Name string // "table" or "schema.table"
	// Definition is quoted only if it has a Source.
	Definition, Source string
	Synonyms           []string
	Columns            []Column

	// These add keys that the engine does not report, as for a file, a view or
	// Trino. They are trusted: a join on one is not checked against the data.
	PrimaryKey  []string     `yaml:"primary_key"`
	UniqueKeys  [][]string   `yaml:"unique_keys"`
	ForeignKeys []ForeignKey `yaml:"foreign_keys"`
}

// A ForeignKey says that some columns identify a row of another table.
type ForeignKey struct {
	Columns []string
	Table   string // "table" or "schema.table"
	// References are that table's columns. Empty means its primary key.
	References []string
}

// A Column adds to what the engine and the unit rules say of a column.
type Column struct {
	Name string
	// Unit, Role and Currency are as in [units.Rule], and overrule the rules.
	Unit     string
	Role     units.Role
	Currency string
	// Personal marks a column that identifies a person.
	// No statement may show it or filter on it.
	Personal bool
	// Definition is quoted only if it has a Source.
	Definition, Source string
	Synonyms           []string
}

// A Definition says what a term means, on the authority of its Source.
// Without one it is never quoted.
type Definition struct {
	Term     string   `json:"term"`
	Text     string   `json:"text"`
	Source   string   `json:"source"`
	Synonyms []string `json:"synonyms,omitempty"`
}

// An Entity is a kind of thing that people name: a rep, an airport, a stage.
// Its members are read from the data.
type Entity struct {
	Name     string
	Synonyms []string
	// Key is the column of Table that identifies a member,
	// and Label the one that names it, if that is another.
	Table, Key, Label string
	// Aliases gives a member's other names, by its key.
	Aliases map[string][]string
	// Size names the measure that "the biggest" of them means.
	Size string
	// NotAfter lists words that change what a member's name stands for. In a
	// table of arrivals, flights "from" an airport are not that airport's rows.
	NotAfter []string `yaml:"not_after"`
}

// A Published value is a figure that is on record, and not computed.
type Published struct {
	Name string
	// Label is how a sentence names it. Empty means Name, with spaces.
	Label    string
	Synonyms []string
	// Value is a plain decimal, in Unit.
	Value, Unit string
	// Rounding is what Value was rounded to, such as "0.1" or "1000".
	// Empty means its last written digit.
	Rounding string
	Period   string // such as 2025, 2025-Q4 or 2025-12; optional
	Source   string // required
	// Viewers lists the kinds of viewer that may see it. Empty means every
	// kind that has a scope, or everyone if there are no scopes.
	Viewers []string
}

// A Dataset is rows that measures aggregate, and the ways to cut them.
type Dataset struct {
	Name string
	// Table names the rows, or SQL selects them.
	Table, SQL string
	// Dimensions names entities. The rows have the Key and Label columns of each.
	Dimensions []string
	Filters    []Filter
	// Date, or Year and Month, are the columns that date a row. Period instead
	// says that all the rows are about one, such as 2026-Q1.
	Date, Year, Month, Period string
	// Words may stand in a question about any of its measures without changing
	// it: "flights", "operated".
	Words []string
}

// A Filter is a named condition on a dataset's rows, such as "open".
type Filter struct {
	Name     string
	Synonyms []string
	SQL      string
}

// A Measure is a figure or fact that the host defines once.
type Measure struct {
	Name string
	// Label is how a sentence names it. Empty means Name, with spaces.
	Label    string
	Synonyms []string
	// Definition is quoted only if it has a Source.
	Definition, Source string

	// With From, which names a dataset, SQL is an aggregate over its rows, and
	// callers may filter, group, order and bound it. Without, SQL is a whole
	// SELECT with a column named as the measure. Either may use a Param as :name.
	From, SQL string
	// Unit is that of the value, or "text" for a fact.
	Unit   string
	Params []Param
	// Assumptions make the stamp "assumption", and are listed with every answer.
	Assumptions []string

	// Only names filters of the dataset that always apply.
	Only []string
	// Parts names measures of the same rows that are returned beside this one.
	Parts []string
	// Better says what "best" means, if anything.
	Better Direction
	Bands  []Band
}

// A Direction says which of a measure's values are the better ones.
type Direction string

// The directions.
const (
	Higher Direction = "higher"
	Lower  Direction = "lower"
)

// A ParamType is one of the constants, or the name of an [Entity].
type ParamType string

// The built-in types of a parameter.
const (
	Text    ParamType = "text"
	Integer ParamType = "integer"
	Number  ParamType = "number"
	Date    ParamType = "date" // as YYYY-MM-DD
	Boolean ParamType = "boolean"
)

// A Param is a typed argument of a measure. It is required unless it has a Default.
type Param struct {
	Name string
	// Type may name an entity. The argument is then a name to look up.
	Type        ParamType
	Description string
	Default     string
	// Values, if not empty, lists all that are allowed.
	Values []string
	// Min and Max bound a number, inclusively.
	Min, Max string
}

// A Band names the members for which a measure lies in a range: reps "at risk".
type Band struct {
	Name     string
	Synonyms []string
	// By is the dimension whose members it sorts, unless a call gives another.
	By string
	// The bounds are plain decimals, in the measure's unit. Give at least one.
	Above      string
	AtLeast    string `yaml:"at_least"`
	Below      string
	AtMost     string `yaml:"at_most"`
	Assumption string
}
