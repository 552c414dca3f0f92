package sqlguard

import "errors"

// Every Refusal matches exactly one of these with errors.Is.
var (
	// ErrMalformed is for text that is not a correct query.
	ErrMalformed = errors.New("malformed SQL")
	// ErrUnsupported is for SQL that may be correct, but that the guard cannot vouch for.
	ErrUnsupported = errors.New("unsupported SQL")
	// ErrForbidden is for SQL that must not run.
	ErrForbidden = errors.New("forbidden SQL")
)

// A Code says why a statement was refused. Codes are stable; more may be added.
type Code string

// Malformed.
const (
	// CodeSyntax: "SELECT * FROM". Complete the statement.
	CodeSyntax Code = "syntax"
	// CodeUnknownTable: "SELECT 1 FROM dealz". The remedy names the nearest tables.
	CodeUnknownTable Code = "unknown_table"
	// CodeUnknownColumn: "SELECT amout FROM deals". The remedy names the nearest columns.
	CodeUnknownColumn Code = "unknown_column"
	// CodeArguments: "SELECT ?, ?" with one argument. Pass one for each parameter.
	CodeArguments Code = "arguments"
)

// Unsupported.
const (
	// CodeUnsupported: "SELECT * FROM t UNPIVOT (...)". Use plainer SQL.
	CodeUnsupported Code = "unsupported"
	// CodeTooLarge: over 256 KiB, or too wide to trace. Name fewer columns.
	CodeTooLarge Code = "too_large"
	// CodeTooDeep: nested over 200 deep. Flatten it with WITH.
	CodeTooDeep Code = "too_deep"
)

// Forbidden.
const (
	// CodeMultipleStatements: "SELECT 1; SELECT 2". Send one at a time.
	CodeMultipleStatements Code = "multiple_statements"
	// CodeNotSelect: "DELETE FROM t", "PRAGMA x", "SELECT 1 INTO t". Only read.
	CodeNotSelect Code = "not_select"
	// CodeLocking: "SELECT * FROM t FOR UPDATE". Drop the clause.
	CodeLocking Code = "locking"
	// CodeVariable: "SELECT @a := 1". Use WITH, or a window function.
	CodeVariable Code = "variable"
	// CodeExecutableComment: "SELECT /*! 1 */". Drop the comment.
	CodeExecutableComment Code = "executable_comment"
	// CodeFunction: "SELECT pg_sleep(9)". Use a function on the allow-list.
	CodeFunction Code = "function"
	// CodeSystemTable: "SELECT * FROM sqlite_master". Read the data's own tables.
	CodeSystemTable Code = "system_table"
	// CodeFile: "SELECT * FROM 'data.csv'". Name a table.
	CodeFile Code = "file"
	// CodeTable: a table outside Config.AllowTables. Use one inside it.
	CodeTable Code = "table"
	// CodeColumn: a column in Config.DenyColumns, or a * that holds one. Name the others.
	CodeColumn Code = "column"
	// CodeScope: a viewer or a table with no rule in Config.Scopes. The host must add one.
	CodeScope Code = "scope"
)

// A Refusal is the error for a statement that may not run. It may name a
// table, column or function, and never quotes a value.
type Refusal struct {
	Code    Code
	Offset  int    // in bytes, into the statement as given
	Message string // what is wrong
	Remedy  string // what to write instead
}

func (r *Refusal) Error() string {
	return r.Message + ". " + r.Remedy
}

// Unwrap returns ErrMalformed, ErrUnsupported or ErrForbidden.
func (r *Refusal) Unwrap() error {
	switch r.Code {
	case CodeSyntax, CodeUnknownTable, CodeUnknownColumn, CodeArguments:
		return ErrMalformed
	case CodeUnsupported, CodeTooLarge, CodeTooDeep:
		return ErrUnsupported
	default:
		return ErrForbidden
	}
}
