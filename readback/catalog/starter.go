package catalog

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/readbackgo/readback-go/readback/internal/sqltext"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// personalName matches the normalized names of columns that usually identify a person.
var personalName = regexp.MustCompile(`(^|_)(e_?mail(_address)?|phone(_number)?|mobile|fax|ssn|social_security_number|iban|card_number|` +
	`passport(_number)?|ip_address|birth_date|date_of_birth|dob)$`)

// commentSource is the source of a definition that was a comment in the database.
const commentSource = "database comment"

// Starter returns a catalog file to start from, as "readback catalog init" writes it. It
// lists every table and column, with their comments and the units and roles that the
// default rules give, and marks the columns whose names suggest that they are personal.
// Said, if given, has an entry for each table, with what else is known of it.
func Starter(tables []sqlguard.Table, said ...Table) []byte {
	rules, _ := units.NewRules(units.RulesConfig{}) // only a host's own rules can be at fault
	names := nameTables(tables)
	var out strings.Builder
	out.WriteString(starterHead)
	for i, t := range tables {
		var known Table
		if i < len(said) {
			known = said[i]
		}
		definition, source := starterDefinition(known.Definition, known.Source, t.Comment)
		fmt.Fprintf(&out, "  - name: %s\n    definition: %s\n    source: %s\n", scalar(names.of(t.Schema, t.Name)), definition, source)
		for _, line := range keyLines(known) {
			fmt.Fprintf(&out, "    %s\n", line)
		}
		// Those of the database are not declared again, so that they go when it drops them.
		for _, line := range keyLines(names.keys(t)) {
			fmt.Fprintf(&out, "    # from the database, %s\n", line)
		}
		out.WriteString("    columns:\n")
		for _, column := range t.Columns {
			var own Column
			if j := slices.IndexFunc(known.Columns, func(c Column) bool { return c.Name == column.Name }); j >= 0 {
				own = known.Columns[j]
			}
			guess, _ := rules.Match(t.Name, column.Name) // a rule that times out guesses nothing
			fmt.Fprintf(&out, "      - %s\n", starterColumn(column, guess, own))
		}
	}
	out.WriteString(starterTail)
	return []byte(out.String())
}

// starterDefinition returns two scalars.
func starterDefinition(definition, source, comment string) (string, string) {
	if comment = strings.TrimSpace(comment); definition == "" && comment != "" {
		definition, source = comment, commentSource
	}
	return scalar(definition), scalar(source)
}

// tableNames has each table's name in a file, by "table" and "schema.table" in lower case.
type tableNames map[string]string

// nameTables gives a bare name to the first table that has it, and the later ones their schemas.
func nameTables(tables []sqlguard.Table) tableNames {
	names := tableNames{}
	for _, t := range tables {
		bare, full := strings.ToLower(t.Name), qualified(t.Schema, t.Name)
		if _, taken := names[bare]; taken {
			names[strings.ToLower(full)] = full
		} else {
			names[bare], names[strings.ToLower(full)] = t.Name, t.Name
		}
	}
	return names
}

func qualified(schema, table string) string {
	if schema == "" {
		return table
	}
	return schema + "." + table
}

func (n tableNames) of(schema, table string) string {
	return n[strings.ToLower(qualified(schema, table))]
}

func (n tableNames) keys(t sqlguard.Table) Table {
	keys := Table{PrimaryKey: t.PrimaryKey, UniqueKeys: t.UniqueKeys}
	for _, key := range t.ForeignKeys {
		if other := n.of(key.Schema, key.Table); other != "" {
			keys.ForeignKeys = append(keys.ForeignKeys, ForeignKey{Columns: key.Columns, Table: other, References: key.References})
		}
	}
	return keys
}

func keyLines(t Table) (lines []string) {
	if t.PrimaryKey != nil {
		lines = append(lines, "primary_key: "+scalars(t.PrimaryKey))
	}
	if t.UniqueKeys != nil {
		lines = append(lines, "unique_keys: "+flowList(t.UniqueKeys, scalars))
	}
	if t.ForeignKeys != nil {
		lines = append(lines, "foreign_keys: "+flowList(t.ForeignKeys, func(key ForeignKey) string {
			return fmt.Sprintf("{columns: %s, table: %s, references: %s}", scalars(key.Columns), scalar(key.Table), scalars(key.References))
		}))
	}
	return lines
}

func starterColumn(column sqlguard.Column, guess units.Match, said Column) string {
	if column.Unit.Known() {
		guess.Unit = column.Unit
	}
	entry := "{name: " + scalar(column.Name)
	switch {
	case said.Personal || personalName.MatchString(units.Normalize(column.Name)):
		entry += ", personal: true"
	case guess.Unit != units.Unit{}:
		entry += ", unit: " + scalar(guess.Unit.String())
	case guess.Role == units.Key || guess.Role == units.Period:
		entry += ", role: " + guess.Role.String()
	case sqltext.IsNumeric(column.Type):
		entry += `, unit: ""`
	}
	if said.Definition != "" || strings.TrimSpace(column.Comment) != "" {
		definition, source := starterDefinition(said.Definition, said.Source, column.Comment)
		entry += ", definition: " + definition + ", source: " + source
	}
	if column.Values != nil {
		return entry + "}  # one of " + scalars(column.Values)
	}
	return entry + "}"
}

func scalars(texts []string) string { return flowList(texts, scalar) }

func flowList[T any](items []T, write func(T) string) string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = write(item)
	}
	return "[" + strings.Join(written, ", ") + "]"
}

var plainScalar = regexp.MustCompile(`^[A-Za-z_][\w.]*$`)

// scalar writes text so that YAML reads it back as that text.
func scalar(text string) string {
	if plainScalar.MatchString(text) && !strings.EqualFold(text, "null") {
		return text
	}
	return strconv.Quote(text)
}

const starterHead = `# What the tables mean. The units, roles and personal columns below are guesses
# from the names: correct them, fill in each empty unit (count, usd, percent,
# fraction, minutes...), then run "readback catalog check".
# A column also takes definition, source and synonyms. A definition is quoted
# only if it has a source.
version: 1
description: ""

tables:
`

const starterTail = `
# To answer questions with no model, name the things and define the measures:
#
# entities:
#   - {name: customer, table: customers, key: customer_id, label: name}
# datasets:
#   - name: orders
#     sql: SELECT o.total, o.placed_at, c.customer_id, c.name FROM orders o JOIN customers c ON c.customer_id = o.customer_id
#     dimensions: [customer]
#     date: placed_at
# measures:
#   - {name: revenue, from: orders, sql: sum(total), unit: usd, synonyms: [sales]}
#
# To limit the rows that a kind of viewer sees:
#
# scopes:
#   - {table: orders, viewer: customer, where: "customer_id = :viewer.id"}
#   - {table: "*", viewer: member, where: "tenant_id = :viewer.tenant"}
`
