package answerlog_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/answerlog"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/internal/digest"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

func TestRecheck(t *testing.T) {
	const agree, stale, unavailable = readback.Agree, readback.Stale, readback.Unavailable
	const owners = "SELECT region, tenant, amount_usd FROM deals"
	withHostRows := func(ctx context.Context, a readback.Attempt) (readback.Draft, error) {
		must(a.Turn.Record(readback.Evidence{Columns: []string{"tickets"}, Rows: [][]any{{42}}}))
		return says(byRegion, "There are 42 tickets. West closed $1,200.")(ctx, a)
	}
	for _, c := range []struct {
		name, question, change string
		policy                 readback.Policy
		agent                  readback.Agent
		want                   answerlog.Verdict
		statuses               []readback.Status
	}{
		{name: "no change", want: answerlog.Holds, statuses: []readback.Status{agree, agree}},
		{name: "a figure changed", change: "UPDATE deals SET amount_usd = 750 WHERE region = 'East'", want: answerlog.Fails, statuses: []readback.Status{agree, stale}},
		{name: "the rows moved", change: "INSERT INTO deals VALUES ('North', 'alder', '', 5000)", want: answerlog.Holds, statuses: []readback.Status{agree, agree}},
		{name: "the figures swapped", change: "UPDATE deals SET amount_usd = 1900 - amount_usd", want: answerlog.Fails},
		{name: "the rows are gone", change: "DELETE FROM deals", want: answerlog.Fails},
		{name: "the table is gone", change: "DROP TABLE deals", want: answerlog.Unchecked, statuses: []readback.Status{unavailable, unavailable}},
		{name: "within the rounding", agent: says(byRegion, "West closed $1.2k."), change: "UPDATE deals SET amount_usd = amount_usd + 9", want: answerlog.Holds},
		{name: "the host's evidence", agent: withHostRows, want: answerlog.Unchecked, statuses: []readback.Status{unavailable, agree}},
		{name: "an identifier in the statement", agent: says("SELECT amount_usd FROM deals WHERE contact = 'kim@example.com'", "It was $1,200."), want: answerlog.Unchecked},
		{name: "quoted text", agent: says(owners, "West belongs to Alder."), change: "UPDATE deals SET amount_usd = 5", want: answerlog.Holds},
		{name: "quoted text changed", agent: says(owners, "West, of alder, closed $1,200."), change: "UPDATE deals SET tenant = 'cedar' WHERE region = 'West'", want: answerlog.Fails},
		{name: "quoted text changed rows", agent: says(owners, "West belongs to Alder."), change: "UPDATE deals SET tenant = iif(region = 'West', 'birch', 'alder')", want: answerlog.Fails, statuses: []readback.Status{stale}},
		{name: "other text changed", agent: says(owners, "West closed $1,200."), change: "UPDATE deals SET tenant = 'cedar'", want: answerlog.Holds},
		{name: "a paraphrase", agent: says(owners, "All is well."), want: answerlog.NoFigures},
		{name: "a paraphrase of rows that changed", agent: says(owners, "All is well."), change: "UPDATE deals SET tenant = 'cedar'", want: answerlog.Unchecked},
		{name: "refused, and changed", agent: says(byRegion, "West closed $9."), change: "UPDATE deals SET amount_usd = 5", want: answerlog.NoFigures},
		{name: "refused", agent: says(byRegion, "West closed $9."), want: answerlog.NoFigures},
		{name: "withheld", policy: readback.Policy{Mode: readback.Withhold}, agent: says(byRegion, "West closed $9. East closed $700."), want: answerlog.Holds},
		{name: "another locale", policy: readback.Policy{Locale: "de"}, agent: says(byRegion, "West: 1.200 $."), want: answerlog.Holds},
		{name: "the host's identifier", policy: readback.Policy{Identifiers: []string{"X9"}}, agent: says(byRegion, "West closed $1,200 on X9."), want: answerlog.Holds, statuses: []readback.Status{agree, readback.Exempt}},
		{name: "an assumption", question: "What if West grows 25%?", agent: says("SELECT amount_usd * 1.25 AS grown FROM deals WHERE region = 'West'", "West would close $1,500."), want: answerlog.Holds, statuses: []readback.Status{agree}},
	} {
		t.Run(c.name, func(t *testing.T) {
			log, shop := newFile(t).open(t), newShop(t)
			gate := shop.gate(log, nil)
			if c.agent == nil {
				c.agent = says(byRegion, honest)
			}
			must(gate.Answer(t.Context(), readback.Request{Question: c.question, Viewer: ann, Policy: &c.policy}, c.agent))
			if c.change != "" {
				must(shop.Exec(c.change))
			}
			check := must(everything(t, log)[0].Recheck(t.Context(), gate, ann))
			var statuses []readback.Status
			for _, f := range check.Findings {
				statuses = append(statuses, f.Status)
			}
			if check.Verdict != c.want || c.statuses != nil && !slices.Equal(statuses, c.statuses) {
				t.Errorf("got %s, want %s %v\n%+v", check.Verdict, c.want, c.statuses, check.Findings)
			}
			if all := everything(t, log); len(all) != 1 || all[0].Tries != 1 {
				t.Error("the check was recorded")
			}
		})
	}
}

func TestRecheckKeepsTheViewersScope(t *testing.T) {
	log, shop := newFile(t).open(t), newShop(t)
	scoped := shop.gate(log, &catalog.Spec{Scopes: []sqlguard.Scope{{Table: "deals", Viewer: "rep", Where: "tenant = :viewer.tenant"}}})
	must(scoped.Answer(t.Context(), readback.Request{Viewer: ann}, says("SELECT sum(amount_usd) AS won FROM deals", "We won $1,200.")))
	e := everything(t, log)[0]
	if check := must(e.Recheck(t.Context(), scoped, ann)); check.Verdict != answerlog.Holds {
		t.Errorf("in the same scope: %+v", check)
	}
	if check := must(e.Recheck(t.Context(), shop.gate(nil, nil), ann)); check.Verdict != answerlog.Unchecked || len(check.Results) > 0 {
		t.Errorf("with no scope: %+v", check)
	}
	if _, err := e.Recheck(t.Context(), scoped, bob); !errors.Is(err, readback.ErrOtherViewer) {
		t.Errorf("as another viewer: %v", err)
	}
}

func TestRecheckKeepsTheFormat(t *testing.T) {
	log, shop := newFile(t).open(t), newShop(t)
	gate := shop.gate(log, nil)
	request := readback.Request{Viewer: ann, Format: readback.JSON, Skip: []string{"/confidence"}}
	must(gate.Answer(t.Context(), request, says(byRegion, `{"closed": 1200, "region": "West", "confidence": 0.9}`)))
	e := everything(t, log)[0]
	if check := must(e.Recheck(t.Context(), gate, ann)); e.Format != readback.JSON || len(e.Skip) != 1 || check.Verdict != answerlog.Holds {
		t.Errorf("%+v: %+v", e, check)
	}
	must(shop.Exec("UPDATE deals SET amount_usd = 1900 - amount_usd"))
	if check := must(e.Recheck(t.Context(), gate, ann)); check.Verdict != answerlog.Fails {
		t.Errorf("with the figures swapped: %+v", check)
	}
}

func TestRecheckJudgesAStatementThatWasLeftAlone(t *testing.T) {
	log, shop := newFile(t).open(t), newShop(t)
	gate := shop.gate(log, nil)
	ask(t, gate, ann, "", "West closed the most.")
	e := everything(t, log)[0]
	e.Findings, e.Results[0].Quoted = nil, nil
	if check := must(e.Recheck(t.Context(), gate, ann)); check.Verdict != answerlog.Holds {
		t.Errorf("with no change: %+v", check)
	}
	must(shop.Exec("UPDATE deals SET amount_usd = 1900 - amount_usd"))
	if check := must(e.Recheck(t.Context(), gate, ann)); check.Verdict != answerlog.Fails || check.Findings[0].Status != readback.Untrue {
		t.Errorf("once East leads: %+v", check)
	}
}

func TestRecheckKnowsTheDigestOfRowsWithTheirIdentifiers(t *testing.T) {
	log, shop := newFile(t).open(t), newShop(t)
	gate := shop.gate(log, nil)
	must(gate.Answer(t.Context(), readback.Request{Viewer: ann}, says("SELECT contact FROM deals", "All is well.")))
	entry, rows := everything(t, log)[0], [][]units.Cell{{units.TextCell("kim@example.com")}, {units.TextCell("lee@example.com")}}
	entry.Results[0].Digest = digest.Of([]string{"contact"}, rows, rows, false) // as version 1 stored it
	if check := must(entry.Recheck(t.Context(), gate, ann)); check.Verdict != answerlog.NoFigures || check.Changed != nil {
		t.Errorf("got %s, with changes in %v", check.Verdict, check.Changed)
	}
}
