// Package datatest shows what a file was loaded as, for the tests of each format.
package datatest

import (
	"context"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// Dump writes a result as "a|b / 1|'x'", quoting text.
func Dump(ctx context.Context, w sqlguard.Engine, sql string) (string, error) {
	guard, err := sqlguard.New(sqlguard.Config{Dialect: w.Dialect()})
	if err != nil {
		return "", err
	}
	q, err := guard.Check(sql)
	if err != nil {
		return "", err
	}
	result, err := w.Run(ctx, q)
	var names []string
	for _, c := range result.Columns {
		names = append(names, c.Name)
	}
	lines := []string{strings.Join(names, "|")}
	for _, row := range result.Rows {
		var cells []string
		for _, c := range row {
			switch c.Kind() {
			case units.Null:
				cells = append(cells, "NULL")
			case units.Number:
				cells = append(cells, c.String())
			default:
				cells = append(cells, "'"+c.String()+"'")
			}
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return strings.Join(lines, " / "), err
}
