package readback

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/readbackgo/readback-go/readback/internal/money"
	"github.com/readbackgo/readback-go/readback/internal/sqltext"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// unit follows the sources' units through the statement. Where each row has its
// own currency, it also gives the output that names it, and otherwise -1.
func (a analysis) unit(output sqlguard.Output) (unit units.Unit, currencyOutput int, err error) {
	var slow error
	unit, currencyOutput, err = a.meanings.amounts(a.outputs, a.filters, &slow).Unit(output)
	if slow != nil {
		return units.Unit{}, -1, slow
	}
	return unit, currencyOutput, err
}

// amounts describes a statement to the money package. It sets slow if a unit rule times out.
func (m meanings) amounts(outputs []sqlguard.Output, filters []sqlguard.Filter, slow *error) money.Statement {
	return money.Statement{
		Outputs: outputs, Filters: filters, Rows: m.rows, Held: m.currencies,
		Beside: func(source sqlguard.Source) []string { return m.catalog.ColumnNames(tableOf(source)) },
		Column: func(source sqlguard.Source) money.Column {
			meant := m.of(source)
			*slow = cmp.Or(*slow, meant.err)
			return meant.forMoney(source.Column)
		},
	}
}

// maxCurrencyProbes bounds those of one statement.
const maxCurrencyProbes = 3

// currenciesOf asks the warehouse which currencies a statement's amounts are in,
// where the statement does not show it. A total of one tenant's euros is sound.
func (t *Turn) currenciesOf(ctx context.Context, p plan) map[string][]string {
	if t.policy.Mode == Observe {
		return nil // it makes no extra query
	}
	var held map[string][]string
	filters := p.query.Filters()
	for i, column := range t.meanings(p.warehouse.Catalog(), nil).amounts(p.query.Outputs(), filters, new(error)).Doubts() {
		codes := []string{"?", ""} // in doubt there are several
		if i < maxCurrencyProbes {
			sql, args := distinctValues(p.warehouse.Dialect(), column, filters)
			if result, err := t.access(p.warehouse).Query(ctx, sql, args...); err == nil && !result.Cut {
				codes = money.Distinct(result.Rows, 0)
			}
		}
		if held == nil {
			held = map[string][]string{}
		}
		held[money.Key(column)] = codes
	}
	return held
}

// distinctValues selects a column's values in the rows that meet those of the
// filters that are plain equalities on its table.
func distinctValues(d sqlguard.Dialect, column sqlguard.Source, filters []sqlguard.Filter) (sql string, args []units.Cell) {
	var conditions []string
	for _, f := range filters {
		if !f.Whole || f.Computed || tableOf(f.Source) != tableOf(column) || !slices.Contains([]string{"=", "in"}, f.Op) {
			continue
		}
		if compared, _ := f.Sides(); compared.Op != "column" || len(f.Values) == 0 {
			continue
		}
		var places []string
		for _, value := range f.Values {
			args = append(args, value)
			places = append(places, sqltext.Placeholder(d, len(args)))
		}
		conditions = append(conditions, sqltext.Name(d, f.Source.Column)+" IN ("+strings.Join(places, ", ")+")")
	}
	sql = "SELECT DISTINCT " + sqltext.Name(d, column.Column) + " FROM "
	if column.Schema != "" {
		sql += sqltext.Name(d, column.Schema) + "."
	}
	if sql += sqltext.Name(d, column.Table); conditions != nil {
		sql += " WHERE " + strings.Join(conditions, " AND ")
	}
	return sql + " LIMIT " + strconv.Itoa(money.MostCodes), args
}
