package semantic

import (
	"encoding/json"
	"strings"

	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/internal/argument"
	"github.com/readbackgo/readback-go/units"
)

// jsonSchema is the part of JSON Schema that every model provider accepts.
type jsonSchema struct {
	Type        string                `json:"type"`
	Description string                `json:"description,omitempty"`
	Enum        []string              `json:"enum,omitempty"`
	Items       *jsonSchema           `json:"items,omitempty"`
	Properties  map[string]jsonSchema `json:"properties,omitzero"`
	Required    []string              `json:"required,omitempty"`
}

// A parameter is an argument that a measure takes.
type parameter struct {
	name     string
	schema   jsonSchema
	required bool
}

// MeasureSchema returns the JSON Schema of a measure's arguments, whose
// description is that of the measure. It is nil if there is no such measure.
func (c *Catalog) MeasureSchema(name string) json.RawMessage {
	m := c.measures[name]
	if m == nil {
		return nil
	}
	definition, _ := sourced(m.Definition, m.Source)
	schema := jsonSchema{Type: "object", Description: sentences(m.Label+" ("+m.Unit+").", definition), Properties: map[string]jsonSchema{}}
	for _, arg := range c.argumentsOf(m) {
		schema.Properties[arg.name] = arg.schema
		if arg.required {
			schema.Required = append(schema.Required, arg.name)
		}
	}
	encoded, _ := json.Marshal(schema) // strings alone cannot fail
	return encoded
}

func (c *Catalog) argumentNames(m *measure) []string {
	var names []string
	for _, arg := range c.argumentsOf(m) {
		names = append(names, arg.name)
	}
	return names
}

func (c *Catalog) argumentsOf(m *measure) []parameter {
	var args []parameter
	for _, p := range m.Params {
		args = append(args, parameter{p.Name, schemaOf(p), p.Default == ""})
	}
	d := m.dataset
	if d == nil {
		return args
	}
	add := func(name string, schema jsonSchema) { args = append(args, parameter{name: name, schema: schema}) }
	for _, entity := range d.Dimensions {
		add(entity, listOf("Keep only these, by name or key.", nil))
	}
	if len(d.Filters) > 0 {
		add("only", listOf("Keep only the rows that meet all of these.", d.filterNames()))
	}
	if d.isDated() {
		add("period", listOf("Keep only these, such as "+periodExamples+".", nil))
	} else if d.Period != "" {
		add("period", listOf("The measure is known only for this.", []string{d.Period}))
	}
	if len(m.groupings()) > 0 {
		add("by", listOf("Give a row for each of these.", m.groupings()))
	}
	if len(m.Bands) > 0 {
		add("band", jsonSchema{Type: "string", Description: "Keep only the rows in this band.", Enum: m.bandNames()})
	}
	for _, comparison := range argument.Comparisons {
		add(comparison.Arg, jsonSchema{Type: "number", Description: "Keep only values " + spaced(comparison.Arg) + " this" + unitHint(m.unit) + "."})
	}
	add(orderParam.Name, schemaOf(orderParam))
	add(limitParam.Name, schemaOf(limitParam))
	return args
}

func unitHint(u units.Unit) string {
	if u == units.Fraction {
		return ", as a fraction: 70% is 0.7"
	}
	return ", in " + u.String()
}

func listOf(description string, values []string) jsonSchema {
	return jsonSchema{Type: "array", Description: description, Items: &jsonSchema{Type: "string", Enum: values}}
}

// schemaOf repeats every constraint in words, since some providers drop the keywords.
func schemaOf(p catalog.Param) jsonSchema {
	s := jsonSchema{Type: "string", Enum: p.Values}
	notes := []string{p.Description}
	switch p.Type {
	case catalog.Integer, catalog.Number, catalog.Boolean:
		s.Type, s.Enum = string(p.Type), nil
	case catalog.Date:
		notes = append(notes, "As YYYY-MM-DD.")
	case catalog.Text:
	default:
		notes = append(notes, "The name or key of one "+spaced(string(p.Type))+".")
	}
	for _, note := range [][2]string{{"One of", strings.Join(p.Values, ", ")}, {"At least", p.Min}, {"At most", p.Max}, {"Defaults to", p.Default}} {
		if note[1] != "" {
			notes = append(notes, note[0]+" "+note[1]+".")
		}
	}
	s.Description = sentences(notes...)
	return s
}

func sentences(texts ...string) string {
	return strings.Join(strings.Fields(strings.Join(texts, " ")), " ")
}
