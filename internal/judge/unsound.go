package judge

import (
	"slices"

	"github.com/readbackgo/readback-go/internal/formula"
)

// unsound returns how a term's statement computed it wrongly, or "".
func (c *check) unsound(f *figure, term formula.Term) string {
	if col := c.columnOf(term); col != nil {
		if col.Unweighted && c.says(f, "averages", "means", "rates", "unweighted", "simple") {
			return ""
		}
		return col.Unsound
	}
	origins := c.tables[term.Table].Origins
	if len(origins) == 0 || slices.ContainsFunc(origins, func(o Origin) bool { return o.Unsound == "" }) {
		return ""
	}
	return origins[0].Unsound
}
