package readback

import (
	"slices"

	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/semantic"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

func (p *prober) Repeats(result int, column evidence.Source) bool {
	in, tables := p.tablesOf(result)
	at := slices.IndexFunc(tables, func(table semantic.TableInfo) bool { return isTable(table.Name, column.Table) })
	if at < 0 {
		return true
	}
	e, table, q := p.entries[result], tables[at], probeSQL{dialect: in.current.Dialect()}
	isUnique := func(where []string, atLeast units.Value) bool {
		name := q.name(column.Column)
		rows, err := in.probe(p.ctx, "SELECT count("+name+"), count(DISTINCT "+name+"), count(*)"+q.from(table.Name, where), q.args)
		if err != nil || len(rows) != 1 {
			return false
		}
		all, _ := rows[0][2].Value()
		return rows[0][0].Equal(rows[0][1]) && all.Cmp(atLeast) >= 0
	}
	if isUnique(nil, units.Value{}) {
		return false
	}
	where := q.comparisons(e.filters, table)
	keyed, _ := in.current.Catalog().Describe(p.ctx, semantic.Access{Viewer: in.viewer}, table.Name)
	for _, other := range tables {
		keys := slices.DeleteFunc(slices.Clone(keyed.ForeignKeys), func(key semantic.KeyInfo) bool { return !isTable(key.Table, other.Name) })
		if other.Name == table.Name || len(keys) != 1 || len(keys[0].Columns) != 1 || len(keys[0].References) != 1 {
			continue
		}
		if theirs := q.comparisons(e.filters, other); theirs != nil {
			where = append(where, q.name(keys[0].Columns[0])+" IN (SELECT "+q.name(keys[0].References[0])+q.from(other.Name, theirs)+")")
		}
	}
	// A filter may be on another mention of the table. The probe then has fewer rows than were counted.
	return where == nil || !isUnique(where, e.mostCounted(column.Table))
}

// mostCounted returns the greatest total among the columns that count a table's rows.
func (e *entry) mostCounted(table string) (most units.Value) {
	for i, o := range e.judged.Origins {
		if o.Statistic != evidence.Count || len(o.Sources) != 1 || o.Sources[0].Table != table {
			continue
		}
		var total units.Value
		for _, row := range e.read.rows {
			n, _ := row[i].Value()
			total = total.Add(n)
		}
		if total.Cmp(most) > 0 {
			most = total
		}
	}
	return most
}

// comparisons repeats the filters that all of a statement's rows meet, and that set a column of the table against plain values.
func (q *probeSQL) comparisons(filters []sqlguard.Filter, table semantic.TableInfo) (conditions []string) {
	for _, f := range filters {
		if compared, _ := f.Sides(); !f.Whole || f.Computed || compared.Op != "column" || !isTable(table.Name, f.Source.Table) {
			continue
		}
		name := q.name(f.Source.Column)
		switch f.Op {
		case "is null", "is not null":
			conditions = append(conditions, name+" "+f.Op)
		case "in":
			conditions = append(conditions, q.among(f.Source.Column, f.Values))
		case "not in":
			conditions = append(conditions, "NOT "+q.among(f.Source.Column, f.Values))
		case "between", "not between":
			conditions = append(conditions, name+" "+f.Op+" "+q.bind(f.Values[0])+" AND "+q.bind(f.Values[1]))
		case "=", "<>", "<", "<=", ">", ">=", "like", "not like":
			if len(f.Values) == 1 {
				conditions = append(conditions, name+" "+f.Op+" "+q.bind(f.Values[0]))
			}
		}
	}
	return conditions
}
