package readback

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/semantic"
	"github.com/readbackgo/readback-go/readback/internal/sqltext"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// maxProbes bounds how often a turn asks the warehouse what a name or a time means, and maxProbeKeys the labels in one question.
const maxProbes, maxProbeKeys = 32, 100

// A prober is the judge's [evidence.Warehouse]. Its queries pass the guard, within the viewer's scope.
type prober struct {
	turn    *Turn
	entries []*entry
	// ctx is that of the check in hand.
	ctx context.Context
}

// warehouseOf returns the turn on a result's warehouse, if the result was a query of it.
func (p *prober) warehouseOf(result int) (*Turn, bool) {
	recipe := p.entries[result].recipe
	in, err := p.turn.In(recipe.Warehouse)
	return in, err == nil && recipe.runs()
}

// tablesOf returns those that a result read.
func (p *prober) tablesOf(result int) (in *Turn, read []semantic.TableInfo) {
	in, ok := p.warehouseOf(result)
	if !ok || p.turn.policy.Mode == Observe { // observing makes no extra query
		return nil, nil
	}
	return in, slices.DeleteFunc(in.current.Catalog().Tables(in.viewer), func(table semantic.TableInfo) bool {
		return !slices.ContainsFunc(p.entries[result].judged.Tables, func(name string) bool { return isTable(name, table.Name) })
	})
}

func isTable(a, b string) bool {
	return a == b || strings.HasSuffix(a, "."+b) || strings.HasSuffix(b, "."+a)
}

func (p *prober) Schema(result int) (amounts, labels []evidence.Source) {
	in, ok := p.warehouseOf(result)
	if !ok || p.entries[result].measure != nil {
		return nil, nil
	}
	for _, table := range in.current.Catalog().Tables(in.viewer) {
		name := table.Name[strings.LastIndex(table.Name, ".")+1:]
		amounts = append(amounts, evidence.Source{Table: name})
		for _, column := range table.Columns {
			if !isText(column, "") && column.Role != units.Period || column.Role == units.Key {
				amounts = append(amounts, evidence.Source{Table: name, Column: column.Name})
			} else {
				labels = append(labels, evidence.Source{Table: name, Column: column.Name})
			}
		}
	}
	return amounts, labels
}

var (
	textType = regexp.MustCompile(`(?i)^(n?(var)?char|character|(tiny|medium|long|ci)?text|string|bpchar|clob)(\s|\(|$)`)
	timeType = regexp.MustCompile(`(?i)^(date|timestamp)`)
)

func isText(column semantic.ColumnInfo, dialect sqlguard.Dialect) bool {
	return textType.MatchString(column.Type) || column.Type == "" && dialect == sqlguard.SQLite
}

func (p *prober) Ranges(result, by, of int) (ranges []evidence.Range) {
	in, tables := p.tablesOf(result)
	e := p.entries[result]
	filters := e.wholeFilters()
	if of >= 0 && of < len(e.outputs) {
		filters = append(filters, calculated(&evidence.Origin{}, e.outputs[of])...)
	}
	for _, table := range tables {
		q := probeSQL{dialect: in.current.Dialect()}
		key, where := "NULL", q.conditions(filters, table)
		if by >= 0 {
			source, ok := e.plainSource(by)
			if !ok || !isTable(table.Name, source.Table) || len(e.read.rows) > maxProbeKeys {
				continue
			}
			var keys []units.Cell
			for _, row := range e.read.rows {
				keys = append(keys, row[by])
			}
			key, where = q.name(source.Column), append(where, q.among(source.Column, keys))
		}
		columns := slices.DeleteFunc(slices.Clone(table.Columns), func(c semantic.ColumnInfo) bool {
			return !isText(c, q.dialect) && (by >= 0 || c.Role != units.Period && !timeType.MatchString(c.Type))
		})
		sql := "SELECT " + key
		for _, c := range columns {
			sql += ", min(" + q.name(c.Name) + "), max(" + q.name(c.Name) + ")"
		}
		if sql += q.from(table.Name, where); by >= 0 {
			sql += " GROUP BY " + key
		}
		if len(columns) == 0 {
			continue
		}
		rows, _ := in.probe(p.ctx, sql, q.args) // with no answer, the data vouches for nothing
		for _, row := range rows {
			row = redactCells(p.turn.marks, row)
			for i, c := range columns {
				ranges = append(ranges, evidence.Range{Key: row[0], Column: c.Name, Least: row[2*i+1], Greatest: row[2*i+2]})
			}
		}
	}
	return ranges
}

// plainSource returns the source column that a result's column just repeats.
func (e *entry) plainSource(column int) (sqlguard.Source, bool) {
	if column >= len(e.outputs) {
		return sqlguard.Source{}, false
	}
	calculation := e.outputs[column].Calculation()
	return calculation.Source, calculation.Op == "column"
}

func (p *prober) Find(result int, text string) []evidence.Source { return p.find(result, text, nil) }

func (p *prober) Keeps(result int, text string) bool {
	_, tables := p.tablesOf(result)
	return len(tables) == 0 || len(p.find(result, text, p.entries[result].wholeFilters())) > 0
}

// wholeFilters returns the filters that every row behind the result meets.
func (e *entry) wholeFilters() []sqlguard.Filter {
	return slices.DeleteFunc(slices.Clone(e.filters), func(f sqlguard.Filter) bool { return !f.Whole })
}

// find returns the columns that have a text, on the rows that meet some filters. In doubt it returns one with no name.
func (p *prober) find(result int, text string, filters []sqlguard.Filter) (found []evidence.Source) {
	if len(p.turn.aliases(text)) > 0 {
		return []evidence.Source{{}}
	}
	in, tables := p.tablesOf(result)
	for _, table := range tables {
		q := probeSQL{dialect: in.current.Dialect()}
		var names, tests []string
		for _, c := range table.Columns {
			if isText(c, q.dialect) {
				names = append(names, c.Name)
				tests = append(tests, "max(CASE WHEN "+q.hasWord(c.Name, text)+" THEN 1 ELSE 0 END)")
			}
		}
		if tests == nil {
			continue
		}
		// One pattern for each column rules out most rows, at a fraction of the cost.
		var holds []string
		for _, name := range names {
			holds = append(holds, q.like(name, "%"+text+"%"))
		}
		where := append([]string{"(" + strings.Join(holds, " OR ") + ")"}, q.conditions(filters, table)...)
		rows, err := in.probe(p.ctx, "SELECT "+strings.Join(tests, ", ")+q.from(table.Name, where), q.args)
		if err != nil || len(rows) != 1 {
			return []evidence.Source{{}}
		}
		for i, cell := range rows[0] {
			if cell.String() == "1" {
				found = append(found, evidence.Source{Table: table.Name, Column: names[i]})
			}
		}
	}
	return found
}

// probe runs a query at most once a turn.
func (t *Turn) probe(ctx context.Context, sql string, args []units.Cell) ([][]units.Cell, error) {
	key := t.current.Name() + "\x00" + sql + "\x00" + strings.Join(cellTexts(args), "\x00")
	t.mu.Lock()
	rows, known := t.probed[key]
	spent := len(t.probed) >= maxProbes
	t.mu.Unlock()
	switch {
	case known:
		return rows, nil
	case spent:
		return nil, ErrUnavailable
	}
	result, err := t.access(t.current).Query(ctx, sql, args...)
	if err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.probed == nil {
		t.probed = map[string][][]units.Cell{}
	}
	t.probed[key] = result.Rows
	return result.Rows, nil
}

// probeSQL writes a probe, and gathers its arguments.
type probeSQL struct {
	dialect sqlguard.Dialect
	args    []units.Cell
}

func (q *probeSQL) name(name string) string { return sqltext.Name(q.dialect, name) }

func (q *probeSQL) bind(value units.Cell) string {
	q.args = append(q.args, value)
	return sqltext.Placeholder(q.dialect, len(q.args))
}

func (q *probeSQL) from(table string, conditions []string) string {
	var path []string
	for part := range strings.SplitSeq(table, ".") {
		path = append(path, q.name(part))
	}
	if conditions == nil {
		return " FROM " + strings.Join(path, ".")
	}
	return " FROM " + strings.Join(path, ".") + " WHERE " + strings.Join(conditions, " AND ")
}

func (q *probeSQL) among(column string, values []units.Cell) string {
	var places []string
	for _, v := range values {
		places = append(places, q.bind(v))
	}
	return q.name(column) + " IN (" + strings.Join(places, ", ") + ")"
}

// hasWord tests for a cell that is the text, or begins or ends with it as a word.
func (q *probeSQL) hasWord(column, text string) string {
	var tests []string
	for _, pattern := range []string{text, text + " %", text + ",%", "% " + text} {
		tests = append(tests, q.like(column, pattern))
	}
	return strings.Join(tests, " OR ")
}

// like matches a pattern in either case.
func (q *probeSQL) like(column, pattern string) string {
	bound := q.bind(units.TextCell(pattern))
	if q.dialect == sqlguard.SQLite { // whose LIKE ignores case just as far as its lower() would
		return q.name(column) + " LIKE " + bound
	}
	return "lower(" + q.name(column) + ") LIKE lower(" + bound + ")"
}

// conditions repeats those of a statement's filters that compare a column of the table with plain values.
func (q *probeSQL) conditions(filters []sqlguard.Filter, table semantic.TableInfo) (conditions []string) {
	for _, f := range filters {
		has := func(c semantic.ColumnInfo) bool {
			return c.Name == f.Source.Column && c.Role != units.Period && !timeType.MatchString(c.Type)
		}
		// A key that two tables share, such as rep_id, restricts both.
		applies := isTable(table.Name, f.Source.Table) || strings.HasSuffix(strings.ToLower(f.Source.Column), "_id")
		if compared, _ := f.Sides(); f.Computed || compared.Op != "column" || !applies || !slices.ContainsFunc(table.Columns, has) {
			continue
		}
		switch f.Op {
		case "=", "in":
			conditions = append(conditions, q.among(f.Source.Column, f.Values))
		case "<>", "not in":
			conditions = append(conditions, "NOT "+q.among(f.Source.Column, f.Values))
		case "like", "not like":
			conditions = append(conditions, q.name(f.Source.Column)+" "+f.Op+" "+q.bind(f.Values[0]))
		}
	}
	return conditions
}
