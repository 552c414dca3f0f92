package trino

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"

	client "github.com/trinodb/trino-go-client/trino"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
)

// Estimate plans q, and gives the rows of its largest scan and the bytes of all
// of them. A table that its connector has no statistics for counts as zero.
func (e *Engine) Estimate(ctx context.Context, q sqlguard.Query) (sqlguard.Estimate, error) {
	return backend.Estimate(ctx, sqlguard.Trino, q, e.estimate)
}

func (e *Engine) estimate(ctx context.Context, s backend.Statement) (sqlguard.Estimate, error) {
	text, isQuery := capRows(s.SQL, e.server.Limits.Rows+1)
	if !isQuery {
		return sqlguard.Estimate{}, backend.Fault("refused: the statement is not a query")
	}
	execute, err := executeImmediate(text, arguments(s))
	if err != nil {
		return sqlguard.Estimate{}, err
	}
	result, err := e.query(ctx, backend.Statement{SQL: "EXPLAIN (TYPE IO, FORMAT JSON) " + execute})
	if err != nil {
		return sqlguard.Estimate{}, err
	}
	var described strings.Builder
	for _, row := range result.Rows {
		described.WriteString(row[0].String())
	}
	plan, err := backend.DecodePlan[ioPlan](described.String())
	var rows, bytes float64
	for _, table := range plan.InputTableColumnInfos {
		rows, bytes = max(rows, known(table.Estimate.OutputRowCount)), bytes+known(table.Estimate.OutputSizeInBytes)
	}
	return sqlguard.Estimate{Rows: backend.Whole(rows), Bytes: backend.Whole(bytes)}, err
}

// executeImmediate binds arguments as the driver would. Trino binds none to a prepared EXPLAIN.
func executeImmediate(text string, args []any) (string, error) {
	literals := make([]string, 1+len(args))
	for i, value := range append([]any{text}, args...) {
		var err error
		if literals[i], err = client.Serial(value); err != nil {
			return "", err
		}
	}
	if len(args) == 0 {
		return "EXECUTE IMMEDIATE " + literals[0], nil
	}
	return "EXECUTE IMMEDIATE " + literals[0] + " USING " + strings.Join(literals[1:], ", "), nil
}

type ioPlan struct {
	InputTableColumnInfos []struct {
		Estimate struct{ OutputRowCount, OutputSizeInBytes json.RawMessage }
	}
}

// known is zero for what Trino does not know, which it writes as the string "NaN".
func known(figure json.RawMessage) float64 {
	n, _ := strconv.ParseFloat(string(figure), 64)
	return n
}
