package readback

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/readback/internal/semantic"
)

const (
	maxListedTables = 100
	maxStatedClaims = 1000
)

// reservedNames are those of the tools that every turn has.
var reservedNames = []string{"warehouses", "search_catalog", "describe", "lookup", "run_sql", "published", "readback"}

// Tools lists the turn's tools in a fixed order: warehouses, search_catalog,
// describe, lookup, run_sql, published, one for each measure, the request's own,
// and readback. A turn with no warehouse has only the last two sorts.
func (t *Turn) Tools() Tools {
	if !t.begun() {
		return nil
	}
	var tools Tools
	if t.current != nil {
		tools = Tools{t.warehousesTool(), t.searchTool(), t.describeTool(), t.lookupTool()}
		if !t.gate.measuresOnly {
			tools = append(tools, t.sqlTool())
		}
		tools = t.appendMeasureTools(append(tools, t.publishedTool()))
	}
	for _, host := range t.hostTools {
		tools = append(tools, t.hostTool(host))
	}
	tools = append(tools, t.readbackTool())
	refuse := t.refuser()
	for i := range tools {
		tools[i].refuse = refuse
	}
	return tools
}

// inWarehouse is the argument that picks a warehouse.
type inWarehouse struct {
	Warehouse string `json:"warehouse"`
}

func (in inWarehouse) warehouseName() string { return in.Warehouse }

// warehouseTool makes a tool that works on one warehouse, which a model may name if there are several.
func warehouseTool[A interface{ warehouseName() string }](t *Turn, name, description string, input schema, output properties,
	handle func(context.Context, *Turn, A) (any, error),
) Tool {
	if len(t.warehouses) > 1 {
		input.Properties["warehouse"] = text("Default: " + t.current.Name())
	}
	tool := Tool{Name: name, Description: description, Schema: input.json(), OutputSchema: outputSchema(output), ReadOnly: true}
	return t.tool(tool, typed(func(ctx context.Context, args A) (any, error) {
		in, err := t.In(args.warehouseName())
		if err != nil {
			return nil, err
		}
		if !in.current.Catalog().Admits(t.viewer) {
			return nil, errNotAdmitted
		}
		return handle(ctx, in, args)
	}))
}

func (t *Turn) warehousesTool() Tool {
	type listed struct {
		Name        string   `json:"name"`
		Description string   `json:"description,omitempty"`
		Dialect     string   `json:"dialect"`
		Tables      []string `json:"tables,omitempty"`
		MoreTables  bool     `json:"more_tables,omitempty"`
	}
	tool := Tool{
		Name: "warehouses", Description: "List the warehouses, with their SQL dialects and tables.", ReadOnly: true,
		Schema: object(properties{}).json(), OutputSchema: outputSchema(properties{"warehouses": listOf(object(nil), "")}),
	}
	return t.tool(tool, func(context.Context, json.RawMessage) (any, error) {
		list := []listed{}
		for _, w := range t.warehouses {
			if !w.Catalog().Admits(t.viewer) {
				continue
			}
			l := listed{Name: w.Name(), Description: w.Description(), Dialect: string(w.Dialect())}
			for _, table := range w.Catalog().Tables(t.viewer) {
				if l.MoreTables = len(l.Tables) == maxListedTables; l.MoreTables || t.gate.measuresOnly {
					break
				}
				l.Tables = append(l.Tables, table.Name)
			}
			list = append(list, l)
		}
		return map[string]any{"warehouses": list}, nil
	})
}

func (t *Turn) searchTool() Tool {
	type args struct {
		inWarehouse
		Query string `json:"query"`
	}
	return warehouseTool(t, "search_catalog", "Find measures, tables, columns, published values and definitions by keywords.",
		object(properties{"query": text("A few keywords.")}, "query"), properties{"hits": listOf(object(nil), "")},
		func(ctx context.Context, t *Turn, a args) (any, error) {
			hits := append([]semantic.Hit{}, t.current.Catalog().Search(t.viewer, a.Query, 0)...)
			for i, hit := range hits {
				hits[i].Comment = t.marks.String(hit.Comment)
				t.allowQuoting(ctx, hit.Name, hit.Definition)
			}
			return map[string]any{"hits": hits}, nil
		})
}

// allowQuoting makes evidence of a definition that a model was shown, if it has a number to quote.
func (t *Turn) allowQuoting(ctx context.Context, term, definition string) {
	recorded := func(e *entry) bool { return e.recipe.Kind == DefinitionSource && e.recipe.Name == term }
	if len(numeral.Scan(definition, t.policy.locale)) > 0 && !slices.ContainsFunc(t.snapshot(), recorded) {
		_, _ = t.Define(ctx, term) // if it fails, the number stays unquotable
	}
}

func (t *Turn) describeTool() Tool {
	type args struct {
		inWarehouse
		Name string `json:"name"`
	}
	return warehouseTool(t, "describe", "Describe a table: its columns, units and example values. Or give the definition of a term.",
		object(properties{"name": text("A table or a term.")}, "name"), properties{"table": object(nil)},
		func(ctx context.Context, t *Turn, a args) (any, error) {
			if !t.gate.measuresOnly {
				if table, err := t.describe(ctx, a.Name); !errors.Is(err, ErrNotFound) {
					return map[string]any{"table": table}, err
				}
			}
			return oneResult(t.Define(ctx, a.Name))
		})
}

func (t *Turn) describe(ctx context.Context, name string) (semantic.TableInfo, error) {
	table, err := t.current.Catalog().Describe(ctx, t.access(t.current), name)
	if errors.Is(err, ErrNotApproved) { // the columns, without examples
		table, err = t.current.Catalog().Describe(ctx, semantic.Access{Viewer: t.viewer}, name)
	}
	if err != nil {
		return semantic.TableInfo{}, err
	}
	t.allowQuoting(ctx, table.Name, table.Definition)
	table.Comment = t.marks.String(table.Comment)
	for i, column := range table.Columns {
		table.Columns[i].Comment = t.marks.String(column.Comment)
		t.allowQuoting(ctx, table.Name+"."+column.Name, column.Definition)
		for i, example := range column.Examples {
			column.Examples[i] = t.marks.Value(column.Name, example)
		}
	}
	return table, nil
}

func (t *Turn) lookupTool() Tool {
	type args struct {
		inWarehouse
		Name   string `json:"name"`
		Entity string `json:"entity"`
	}
	var entities []string
	for _, entity := range t.current.Catalog().Entities() {
		entities = append(entities, entity.Name)
	}
	input := properties{"name": text("The name as the user wrote it."), "entity": text(strings.TrimSpace("Optional kind of thing. " + strings.Join(entities, ", ")))}
	return warehouseTool(t, "lookup", "Find the key that the data uses for a name. If it is ambiguous, ask the user which is meant.",
		object(input, "name"), properties{"name": text(""), "entity": text(""), "key": text(""), "label": text("")},
		func(ctx context.Context, t *Turn, a args) (any, error) {
			return t.Lookup(ctx, a.Entity, a.Name)
		})
}

func (t *Turn) sqlTool() Tool {
	type args struct {
		inWarehouse
		SQL    string `json:"sql"`
		Params []any  `json:"params"`
	}
	input := properties{"sql": text("One SELECT."), "params": listOf(text(""), "Optional text for its placeholders, such as a mark like [email-1].")}
	return warehouseTool(t, "run_sql", "Run one read-only SELECT. Aggregate in SQL: long results are cut.", object(input, "sql"), nil,
		func(ctx context.Context, t *Turn, a args) (any, error) {
			return oneResult(t.Query(ctx, a.SQL, a.Params...))
		})
}

func (t *Turn) publishedTool() Tool {
	type args struct {
		inWarehouse
		Name string `json:"name"`
	}
	return warehouseTool(t, "published", "Get an officially published figure. With no name, list them.",
		object(properties{"name": text("")}), properties{"names": listOf(text(""), "")},
		func(ctx context.Context, t *Turn, a args) (any, error) {
			if a.Name != "" {
				return oneResult(t.Published(ctx, a.Name))
			}
			names := []string{}
			for _, figure := range t.current.Catalog().PublishedValues(t.viewer) {
				names = append(names, figure.Name)
			}
			return map[string]any{"names": names}, nil
		})
}

// appendMeasureTools names each after its measure, with the warehouse's name in front if that one is taken.
func (t *Turn) appendMeasureTools(tools Tools) Tools {
	taken, output := map[string]bool{}, outputSchema(nil)
	for _, name := range reservedNames {
		taken[name] = true
	}
	for _, w := range t.warehouses {
		if !w.Catalog().Admits(t.viewer) {
			continue
		}
		in := &Turn{t.turnState, w}
		for _, measure := range w.Catalog().Measures() {
			tool := Tool{Name: measure.Name, Schema: w.Catalog().MeasureSchema(measure.Name), OutputSchema: output, ReadOnly: true}
			for taken[tool.Name] {
				tool.Name = w.Name() + "_" + tool.Name
			}
			taken[tool.Name] = true
			if tool.Description = "Governed measure: " + measure.Label + "."; measure.Source != "" {
				tool.Description += " " + measure.Definition
			}
			tools = append(tools, t.tool(tool, func(ctx context.Context, arguments json.RawMessage) (any, error) {
				return oneResult(in.gather(ctx, Recipe{Kind: MeasureSource, Name: measure.Name, Arguments: slices.Clone(arguments)}))
			}))
		}
	}
	return tools
}

func (t *Turn) readbackTool() Tool {
	type args struct {
		Claims []Claim `json:"claims"`
		Draft  string  `json:"draft"`
	}
	claim := object(properties{"text": text("The number as you write it: $2.05M"), "from": text("r1[0].won, or arithmetic: sum(r1.won)")}, "text", "from")
	tool := Tool{
		Name: "readback", Description: "Check a draft, with its citations, before you give it. One that passes comes back as the text to show.", ReadOnly: true,
		Schema:       object(properties{"claims": listOf(claim, "Replaces those stated before."), "draft": text("The answer, citing each worked-out figure: 74%{=r1[0].won / r1[0].deals}")}).json(),
		OutputSchema: outputSchema(properties{"verdict": text("pass, reject, or noted if there was no draft"), "feedback": text(""), "text": text("What to show, without citations")}),
	}
	return t.tool(tool, typed(func(ctx context.Context, a args) (any, error) {
		if len(a.Claims) > maxStatedClaims {
			return nil, errors.New("there are too many claims")
		}
		if a.Claims != nil {
			t.mu.Lock()
			t.stated = a.Claims
			t.mu.Unlock()
		}
		if a.Draft == "" {
			return map[string]string{"verdict": "noted"}, nil
		}
		report := t.newVerifier().check(ctx, Draft{Text: a.Draft})
		if report.Passed() {
			return map[string]string{"verdict": "pass", "text": report.redactedView().source()}, nil
		}
		return map[string]string{"verdict": "reject", "feedback": report.Feedback()}, nil
	}))
}

func oneResult(r Result, err error) (any, error) { return resultsOutput(r), err }
