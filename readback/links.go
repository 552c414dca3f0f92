package readback

import (
	"fmt"
	"net/url"
	"slices"
	"sync"

	"github.com/readbackgo/readback-go/readback/internal/render"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

func checkLinkPrefixes(prefixes []string) error {
	for _, prefix := range prefixes {
		if u, err := url.Parse(prefix); err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
			return fmt.Errorf("%w: each of the policy's Links must start with https:// or http:// and a host", ErrConfig)
		}
	}
	return nil
}

// allowedLinks tells which addresses an answer may keep. Any other could carry data away.
func (c *reportData) allowedLinks() func(address string) bool {
	held := sync.OnceValue(func() map[string]bool {
		addresses := map[string]bool{}
		for _, e := range c.entries {
			for _, text := range e.storedTexts() {
				for _, address := range render.Addresses(text) {
					addresses[address] = true
				}
			}
		}
		return addresses
	})
	return func(address string) bool {
		under := func(prefix string) bool { return render.HasPrefix(address, prefix) }
		return slices.ContainsFunc(c.turn.policy.Links, under) || held()[address]
	}
}

// storedTexts lists the text cells that the model could not have composed.
func (e *entry) storedTexts() (texts []string) {
	for j := range e.Columns {
		if e.recipe.Kind == QuerySource && (j >= len(e.outputs) || !isStored(e.outputs[j].Calculation())) {
			continue
		}
		for _, row := range e.judged.Rows {
			if row[j].Kind() == units.Text {
				texts = append(texts, row[j].String())
			}
		}
	}
	return texts
}

// isStored reports whether a value is always a cell of a table, whole.
func isStored(c sqlguard.Calculation) bool {
	switch c.Op {
	case "column":
		return true
	case "min", "max", "any_value", "first_value", "last_value", "coalesce", "case", "union":
		return !slices.ContainsFunc(c.Args, func(arg sqlguard.Calculation) bool { return !isStored(arg) })
	}
	return false
}
