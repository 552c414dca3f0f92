package postgres

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// listOverloads finds which of some names a user's function on the search path
// has. An extension's functions are trusted: citext has its own max and replace.
// A name that is also a keyword comes back in quotes, as only then is it looked up.
const listOverloads = `
SELECT DISTINCT CASE WHEN p.proname IN (SELECT word FROM pg_get_keywords() WHERE catcode IN ('C', 'R'))
  THEN '"' || p.proname::text ELSE p.proname::text END
FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace
WHERE p.proname = ANY (string_to_array($1::text, ' ')::name[]) AND n.nspname <> 'pg_catalog' AND n.nspname = ANY (current_schemas(false))
  AND NOT EXISTS (SELECT FROM pg_depend d WHERE d.classid = 'pg_proc'::regclass AND d.objid = p.oid AND d.deptype = 'e')`

// pinCalls returns the statement with pg_catalog before each call that could
// otherwise reach a user's function: the server prefers whichever fits the arguments best.
func pinCalls(ctx context.Context, tx *sql.Tx, s backend.Statement) (string, error) {
	calls, err := s.BuiltinCalls()
	if len(calls) == 0 {
		return s.SQL, err
	}
	names := make([]string, len(calls))
	for i, call := range calls {
		names[i] = call.Path[0].Key
	}
	overloaded, err := backend.Strings(ctx, tx, listOverloads, strings.Join(names, " "))
	if err != nil {
		return "", err
	}
	var pinned strings.Builder
	at := 0
	for _, call := range calls {
		name := call.Path[0].Key
		if slices.Contains(overloaded, name) || slices.Contains(overloaded, `"`+name) && isLookedUp(call) {
			pinned.WriteString(s.SQL[at:call.Pos] + " pg_catalog.")
			at = call.Pos
		}
	}
	return pinned.String() + s.SQL[at:], nil
}

// isLookedUp reports whether a call of a keyword is an ordinary one, and not part of the grammar.
func isLookedUp(call *syntax.Expr) bool {
	name := call.Path[0]
	return name.Quote != 0 || (name.Key == "substring" || name.Key == "overlay") && call.Text == ""
}
