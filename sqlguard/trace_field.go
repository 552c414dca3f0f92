package sqlguard

import (
	"slices"
	"strings"
	"unicode"

	"github.com/readbackgo/readback-go/sqlguard/internal/flow"
)

var jsonExtractors = strings.Fields(`-> ->> #> #>> json_extract jsonb_extract json_value json_query json_extract_scalar json_extract_string
	json_extract_path json_extract_path_text jsonb_extract_path jsonb_extract_path_text jsonb_path_query_first`)

// part traces a function that gives a part of its first argument.
func (c *checker) part(name string, x *flow.Value, settings ...*flow.Value) *flow.Value {
	v := c.trace.Part(name, x, settings...)
	if !slices.Contains(jsonExtractors, name) {
		return v
	}
	var keys []string
	for _, setting := range settings {
		path, isText := setting.Text()
		if !isText && !setting.IsConstant() {
			return v
		}
		keys = append(keys, strings.FieldsFunc(path, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })...)
	}
	return c.field(v, x, slices.DeleteFunc(keys, func(key string) bool { return strings.Trim(key, "0123456789") == "" })...)
}

// field gives v, which is what the keys lead to in x, the unit of a column of
// their name: doc->'fee'->>'cents' has that of fee_cents.
func (c *checker) field(v, x *flow.Value, keys ...string) *flow.Value {
	i, ok := x.UnitSource()
	if !ok {
		return v
	}
	of := c.sources[i]
	if x.Sources != flow.Item(i) && of.column != "" { // x is a field too
		keys = append([]string{of.column}, keys...)
	}
	name := strings.Join(keys, "_")
	if len(name) > 256 {
		return v
	}
	v.TakeUnitOf(c.source(of.table, name))
	if namesCents(name) {
		v.InCents()
	}
	return note(c.record, v, fieldValue{x})
}

func namesCents(name string) bool {
	tail := name[max(0, len(name)-len("cents")):]
	return strings.EqualFold(tail, "cents") || strings.EqualFold(tail, "minor")
}
