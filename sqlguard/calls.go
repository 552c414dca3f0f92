package sqlguard

import (
	"slices"

	"github.com/readbackgo/readback-go/sqlguard/internal/bypass"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

func init() { bypass.BuiltinCalls = Query.builtinCalls }

// builtinCalls returns the calls in q.SQL that the guard allowed because it took
// them for the engine's own. Only the engine can tell whether they are.
func (q Query) builtinCalls() ([]*syntax.Expr, error) {
	if q.guard == nil {
		return nil, nil
	}
	var parser syntax.Parser
	statement, err := parser.Parse(q.guard.dialect, q.sql)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(statement.Calls, func(call *syntax.Expr) bool {
		inScope := slices.ContainsFunc(q.scopeTexts, func(s syntax.Span) bool { return s.Start <= call.Pos && call.Pos < s.End })
		return inScope || len(call.Path) > 1 || q.guard.vouched[call.Path[0].Key]
	}), nil
}
