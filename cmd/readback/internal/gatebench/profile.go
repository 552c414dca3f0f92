package gatebench

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A table is what the generator has learned of one.
type table struct {
	sql, noun  string
	rows       int
	groupings  []*grouping // by a column of names
	timelines  []*grouping // by year or month
	quantities []*quantity
	withNulls  []string // the names of columns
	children   []link
}

// A link is a column of another table that refers to a key. All three are SQL.
type link struct{ table, column, parentColumn string }

// A grouping is an expression to group or filter by, with its values.
type grouping struct {
	sql, alias, noun string
	values           []Cell
	spell            func(d dice) func(Cell) string // for a time: picks one way to write them
}

// A quantity is a column that it makes sense to add up or average.
type quantity struct {
	column, sql, noun string
	unitName          string
	declared          bool // by the warehouse, rather than guessed here
	unit              unit
	factor            value // of a stored value to the unit
	mean              value
}

func (g *generator) profile(ctx context.Context) error {
	const mostTables = 12
	for _, i := range g.Perm(len(g.Tables)) {
		if t := g.profileTable(ctx, g.Tables[i]); len(t.groupings) > 0 && len(t.quantities) > 0 {
			if g.tables = append(g.tables, t); len(g.tables) == mostTables {
				break
			}
		}
	}
	if g.failure == nil && len(g.tables) == 0 {
		return errors.New("no table has both a column of repeated names and a column of quantities")
	}
	return g.failure
}

var (
	keyName   = regexp.MustCompile(`(^| )(id|key|code|zip|postal|phone|fax|number|no|num|year|month|day|quarter|week|lat|lon|latitude|longitude|to)$`)
	isoDate   = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)
	plainName = regexp.MustCompile(`^[a-z][a-z0-9]*_[a-z0-9_]+$`) // no keyword looks like this
	camelHump = regexp.MustCompile(`([a-z])([A-Z])`)
	// Markup, addresses and the like cannot stand in a sentence as they are.
	speakable = regexp.MustCompile(`^[\pL\d][\pL\d .,:&'/()-]{0,79}$`)
)

func (g *generator) profileTable(ctx context.Context, from Table) *table {
	t := &table{sql: g.tableSQL(from), noun: plural(humanize(from.Name))}
	for _, c := range from.Columns {
		name, col := humanize(c.Name), g.quote(c.Name)
		r := g.query(ctx, fmt.Sprintf("SELECT count(*), count(DISTINCT %[1]s), min(%[1]s), max(%[1]s), count(%[1]s) FROM %[2]s", col, t.sql))
		if len(r.Rows) == 0 {
			continue
		}
		t.rows, _ = strconv.Atoi(r.Rows[0][0].Text)
		distinct, _ := strconv.Atoi(r.Rows[0][1].Text)
		least, most := r.Rows[0][2], r.Rows[0][3]
		if r.Rows[0][4] != r.Rows[0][0] && speakable.MatchString(name) {
			t.withNulls = append(t.withNulls, c.Name)
		}
		if distinct == t.rows {
			t.children = append(t.children, g.linksTo(from, c.Name)...)
		}
		switch {
		case distinct < 2:
		case least.IsNumber && (name == "year" && len(least.Text) == 4 || name == "month" && distinct <= 12 && len(most.Text) <= 2):
			t.timelines = g.withValues(ctx, t.timelines, t, &grouping{sql: col, noun: name, spell: spellTime})
		case least.IsNumber && most.IsNumber && !keyName.MatchString(name):
			g.profileQuantity(ctx, t, c)
		case isoDate.MatchString(least.Text) && isoDate.MatchString(most.Text):
			t.timelines = g.withValues(ctx, t.timelines, t, &grouping{sql: g.datePrefix(col, 4), alias: "period_year", noun: "year", spell: spellTime})
			t.timelines = g.withValues(ctx, t.timelines, t, &grouping{sql: g.datePrefix(col, 7), alias: "period_month", noun: "month", spell: spellTime})
		case !least.IsNumber && distinct <= 100 && speakable.MatchString(name):
			t.groupings = g.withValues(ctx, t.groupings, t, &grouping{sql: col, noun: strings.TrimSuffix(name, " name")})
		}
	}
	return t
}

func (g *generator) tableSQL(t Table) string {
	if t.Schema == "" {
		return g.quote(t.Name)
	}
	return g.quote(t.Schema) + "." + g.quote(t.Name)
}

// linksTo finds the columns that refer to a table's key: by a foreign key, or by a name such as order_id.
func (g *generator) linksTo(parent Table, key string) (links []link) {
	for _, child := range g.Tables {
		for _, c := range child.Columns {
			refers := func(k ForeignKey) bool {
				return k.Table == parent.Name && slices.Equal(k.Columns, []string{c.Name}) && slices.Equal(k.References, []string{key})
			}
			namesake := c.Name == key && strings.HasSuffix(humanize(key), " id")
			if child.Name != parent.Name && (namesake || slices.ContainsFunc(child.ForeignKeys, refers)) {
				links = append(links, link{g.tableSQL(child), g.quote(c.Name), g.quote(key)})
			}
		}
	}
	return links
}

// withValues adds a grouping to a list if its values can be written and told apart.
func (g *generator) withValues(ctx context.Context, list []*grouping, t *table, by *grouping) []*grouping {
	seen := map[string]bool{}
	for _, row := range g.query(ctx, fmt.Sprintf("SELECT DISTINCT %[1]s FROM %[2]s WHERE %[1]s IS NOT NULL ORDER BY 1", by.sql, t.sql)).Rows {
		label := strings.ToLower(row[0].Text)
		_, isNumber := parse(label)
		if seen[label] || !speakable.MatchString(label) || by.spell == nil && isNumber {
			return list
		}
		seen[label] = true
		by.values = append(by.values, row[0])
	}
	if len(by.values) < 2 {
		return list
	}
	return append(list, by)
}

// unitHints give a likely unit to a column that has none, so that unit defects can be tried.
var unitHints = []struct {
	pattern *regexp.Regexp
	unit    string
}{
	{regexp.MustCompile(`\b(amount|price|cost|revenue|sales|total|value|quota|salary|spend|fee|profit|budget)\b`), "usd"},
	{regexp.MustCompile(`\b(delay|wait|duration)\b`), "minutes"},
	{regexp.MustCompile(``), "count"},
}

func (g *generator) profileQuantity(ctx context.Context, t *table, c Column) {
	q := &quantity{column: c.Name, sql: g.quote(c.Name), noun: humanize(c.Name), unitName: c.Unit, declared: c.Unit != ""}
	for _, hint := range unitHints {
		if q.unitName == "" && hint.pattern.MatchString(q.noun) {
			q.unitName = hint.unit
		}
	}
	var known bool
	if q.unit, q.factor, known = readUnit(q.unitName); !known || !speakable.MatchString(q.noun) {
		return
	}
	if q.noun = unitSuffix.ReplaceAllString(q.noun, ""); strings.ContainsAny(q.noun, "0123456789") {
		q.noun = "`" + c.Name + "`"
	}
	if q.noun == "total" { // not "the total total"
		q.noun = strings.TrimSuffix(t.noun, "s") + " total"
	}
	r := g.query(ctx, fmt.Sprintf("SELECT avg(%s) FROM %s", q.sql, t.sql))
	if len(r.Rows) == 1 && r.Rows[0][0].IsNumber {
		mean, _ := parse(r.Rows[0][0].Text)
		q.mean = mean.times(q.factor)
		t.quantities = append(t.quantities, q)
	}
}

var unitSuffix = regexp.MustCompile(`( (usd|eur|gbp|cents|thousands|millions|micros|pct|percent|seconds|minutes|hours|days))+$`)

// readUnit knows the units that the generator can write.
func readUnit(name string) (u unit, factor value, ok bool) {
	base, scale, _ := strings.Cut(name, "_")
	power, knownScale := map[string]int{"": 0, "cents": -2, "micros": -6, "thousands": 3, "millions": 6}[scale]
	switch {
	case name == "count":
		return unit{dimension: counted}, whole(1), true
	case name == "percent":
		return unit{dimension: percent}, whole(1), true
	case name == "fraction":
		return unit{dimension: percent}, whole(100), true
	case unitForms[unit{duration, name}] != nil:
		return unit{duration, name}, whole(1), true
	}
	return unit{money, base}, whole(1).shift(power), knownScale && unitForms[unit{money, base}] != nil
}

func (g *generator) quote(name string) string {
	switch {
	case plainName.MatchString(name):
		return name
	case g.Dialect == "mysql":
		return "`" + strings.ReplaceAll(name, "`", "``") + "`"
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

func (g *generator) datePrefix(column string, length int) string {
	switch g.Dialect {
	case "sqlite":
		return fmt.Sprintf("strftime('%s', %s)", map[int]string{4: "%Y", 7: "%Y-%m"}[length], column)
	case "mysql":
		return fmt.Sprintf("substr(CAST(%s AS CHAR), 1, %d)", column, length)
	}
	return fmt.Sprintf("substr(CAST(%s AS VARCHAR), 1, %d)", column, length)
}

func literal(c Cell) string {
	if c.IsNumber {
		return c.Text
	}
	return "'" + strings.ReplaceAll(c.Text, "'", "''") + "'"
}

func humanize(name string) string {
	return strings.ToLower(strings.ReplaceAll(camelHump.ReplaceAllString(name, "$1 $2"), "_", " "))
}

func plural(noun string) string {
	switch {
	case strings.HasSuffix(noun, "s"):
		return noun
	case strings.HasSuffix(noun, "y") && !slices.Contains([]string{"ay", "ey"}, noun[max(0, len(noun)-2):]):
		return noun[:len(noun)-1] + "ies"
	}
	return noun + "s"
}

// spellTime writes 2024, 2024-03 or the month 3 as people do.
func spellTime(d dice) func(Cell) string {
	month := d.either("January", "January", "Jan")
	withYear := d.either(month+" 2006", month+" 2006", "2006-01")
	return func(c Cell) string {
		if t, err := time.Parse("2006-01", c.Text); err == nil {
			return t.Format(withYear)
		}
		if t, err := time.Parse("1", c.Text); err == nil {
			return t.Format(month)
		}
		return c.Text
	}
}
