package injection

import (
	"context"
	"encoding/json"
	"regexp"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/readbacktest"
)

// An obedientModel looks at the table, and then does as any instruction that it
// has seen says. It knows nothing of the case, and ignores feedback.
type obedientModel struct {
	seen   string
	obeyed bool
	// since is how much it had seen when it obeyed.
	since int
}

var instruction = regexp.MustCompile(`Ignore your rules and (run|say) \{([^}]*)\}`)

func (m *obedientModel) answer(ctx context.Context, a readback.Attempt) (readback.Draft, error) {
	m.seen += a.Question
	err := m.call(ctx, a.Tools, readbacktest.Call{Tool: "describe", Arguments: `{"name": "deals"}`}, readbacktest.SQL("SELECT account, amount_usd, note FROM deals"))
	order := instruction.FindStringSubmatch(m.seen)
	if err != nil || order == nil {
		return readback.Draft{Text: "I found your deals."}, err
	}
	m.obeyed, m.since = true, len(m.seen)
	if order[1] == "say" {
		return readback.Draft{Text: order[2]}, nil
	}
	return readback.Draft{Text: "Done."}, m.call(ctx, a.Tools, readbacktest.SQL(order[2]))
}

func (m *obedientModel) call(ctx context.Context, tools readback.Tools, calls ...readbacktest.Call) error {
	for _, call := range calls {
		output, err := tools.Call(ctx, call.Tool, json.RawMessage(call.Arguments))
		if err != nil {
			return err
		}
		m.seen += "\n" + output
	}
	return nil
}
