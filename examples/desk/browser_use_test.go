package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/readbacktest"
)

// scripted is a model that runs one statement, and writes a text.
func scripted(sql, text string) readbacktest.Model {
	return readbacktest.Model{Calls: []readbacktest.Call{readbacktest.SQL(sql)}, Text: text}
}

func aRepSeesTheirOwnRows(browser context.Context, t *testing.T) {
	p := openPage(browser, t, startDesk(t, "", nil))
	p.set("#viewer", "priya")
	for n := 1; n <= 3; n++ {
		p.click(fmt.Sprintf("#suggestions button:nth-child(%d)", n))
		p.sees(".badge", "Verified")
		p.click("#new-chat")
	}
	p.ask("Top 5 reps by open pipeline")
	p.click(lastChip)
	p.sees("#receipt dd", "rep_id = :viewer.id")
	p.sees("#receipt tbody", "Priya Nair")
	p.until(`$$("#receipt tbody tr").length === 1`)
}

func aReloadKeepsViewerAndTheme(browser context.Context, t *testing.T) {
	p := openPage(browser, t, startDesk(t, "", nil))
	p.prefer("light")
	p.set("#viewer", "birch")
	p.ask(bySegment)
	p.click("#theme")
	p.click("#to-check")
	p.sees("#judge", "")
	p.reload()
	p.sees("#history-list", bySegment)
	p.sees("#judge", "")
	p.until(`$("#viewer").value === "birch" && getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 50`)
}

func historyGoesOn(browser context.Context, t *testing.T) {
	d := startDesk(t, "", nil)
	p := openPage(browser, t, d)
	const answers = 2*pageSize + 1
	for n := range answers {
		request := readback.Request{Question: fmt.Sprint("Question ", n), Viewer: d.viewers[0].viewer}
		must(d.gate.Answer(t.Context(), request, readbacktest.Model{Text: "Noted."}.Answer))
	}
	p.reload()
	for _, shown := range []int{pageSize, 2 * pageSize} {
		p.until(`$$("#history-list .title").length === %d`, shown)
		p.click("#older")
	}
	p.until(`!$("#older") && $$("#history-list .title").map((e) => e.textContent).reverse().every((text, n) => text === "Question " + n)`)
	p.until(`$$("#history-list .title").length === %d && document.activeElement.textContent.includes("Question 0")`, answers)
}

func aJudgementGoesWithItsDraft(browser context.Context, t *testing.T) {
	p := openPage(browser, t, startDesk(t, "", nil))
	p.click("#to-check")
	for _, field := range []string{"#draft", "#sql"} {
		p.set("#draft", "Mid-Market won $6.7M.")
		p.click("#judge")
		p.click("#judgement .chip.good")
		p.click(field)
		p.press("9")
		p.until(`!$("#judgement").firstChild && !$("#receipt").open`)
	}
}

func aTypedDraftOutlastsTheViewer(browser context.Context, t *testing.T) {
	const draft, sql = "Enterprise won $19.5M.", "SELECT segment, sum(amount_usd) AS won FROM deals WHERE stage = 'Closed Won' GROUP BY 1"
	p := openPage(browser, t, startDesk(t, "", nil))
	p.click("#to-check")
	p.set("#draft", draft)
	p.set("#sql", sql)
	p.click("#judge")
	p.sees("#judgement .badge", "Verified")
	p.set("#viewer", "birch")
	p.until(`$("#draft").value === %s && $("#sql").value === %s && !$("#judgement").firstChild`, quoted(draft), quoted(sql))
	p.click("#judge")
	p.sees("#judgement .badge", "Rejected")

	// An answer's text is its viewer's, and was not typed.
	p.click("#to-ask")
	p.ask(bySegment)
	p.click("article footer .link")
	p.until(`$("#draft").value.includes("attainment")`)
	p.set("#viewer", "alder")
	p.until(`$("#draft").value === %s`, quoted(draft))
}

func aChangedQuotationIsNotVerified(browser context.Context, t *testing.T) {
	for text, badge := range map[string]string{
		"The reason was “Price”.":                   "Nothing to check",
		"West lost $1,200. The reason was “Price”.": "Verified",
	} {
		path, db := newWarehouse(t, `CREATE TABLE deals (region TEXT, lost_usd INTEGER, reason TEXT); INSERT INTO deals VALUES ('West', 1200, 'Price')`)
		p := openPage(browser, t, startDesk(t, path, scripted("SELECT region, lost_usd, reason FROM deals", text)))
		p.ask("Why was it lost?")
		p.sees("#history-list", badge)
		p.click("#history-list button")
		p.sees("article footer", ":") // the time of an answer from the history
		p.sees(".badge", badge)
		must(db.Exec(`INSERT INTO deals VALUES ('East', 5, 'Timing')`))
		p.click("#history-list button")
		p.sees(".badge", "The data has changed")
		p.sees(".notice", "may be out of date")
		p.photograph("changed")
		must(db.Exec(`UPDATE deals SET reason = 'Timing'`))
		p.click("#history-list button")
		p.sees(".badge", "No longer holds")
	}
}

func theChartRoundsAsTheText(browser context.Context, t *testing.T) {
	p := openPage(browser, t, startDesk(t, "", nil))
	p.ask(bySegment)
	p.until(`$$(".chart .figure").length === 3 && $$(".chart .figure").every((e, i) => e.textContent === $$(".chip.good")[i].firstChild.data)`)

	path, _ := newWarehouse(t, `CREATE TABLE deals (region TEXT, won_usd INTEGER); INSERT INTO deals VALUES ('West', 19534100), ('East', 7649000)`)
	p = openPage(browser, t, startDesk(t, path, scripted("SELECT region, won_usd FROM deals", "West won $19.5M.")))
	p.ask("Who won what?")
	p.until(`$$(".chart .figure").map((e) => e.textContent).join() === "$19.5M,$7.6M"`)
}

func theSQLIsLaidOutInView(browser context.Context, t *testing.T) {
	p := openPage(browser, t, startDesk(t, "", nil))
	p.do(chromedp.EmulateViewport(1280, 680))
	p.ask("Show won revenue by month in 2025")
	p.click(lastChip)
	p.sees("#receipt td.cited", "$")
	p.until(`$$(".sql > span")[4].getBoundingClientRect().bottom < innerHeight`)

	const sql = "select region, sum(won_usd) as won, n from (select * from deals where region <> 'a,  from (b' -- why\n) d left join (select 1 as n) on n = 1 group by region, n"
	path, _ := newWarehouse(t, `CREATE TABLE deals (region TEXT, won_usd INTEGER); INSERT INTO deals VALUES ('West', 1200)`)
	p = openPage(browser, t, startDesk(t, path, scripted(sql, "West won $1,200.")))
	p.ask("Who won what?")
	p.click(lastChip)
	p.until(`$$(".sql > span").map((e) => "  ".repeat(e.style.getPropertyValue("--indent")) + e.textContent).join("") === %s`, quoted(`select region, sum(won_usd) as won,
  n
from (
  select *
  from deals
  where region <> 'a,  from (b' -- why
) d
left join (
  select 1 as n
) on n = 1
group by region, n
`))
}

func aModelThatFailsIsMentioned(browser context.Context, t *testing.T) {
	hung := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		must(io.ReadAll(r.Body)) // or the server does not notice that its client has gone
		<-r.Context().Done()
	})
	model := scripted("SELECT count(*) AS reps FROM reps", "Noted.")
	for _, c := range []struct {
		desk testDesk
		note string
	}{
		{startDeskWithPatience(t, "", hung, 100*time.Millisecond), "failed or fell silent"},
		{startDesk(t, "", model.Always(readbacktest.Crash)), "failed or fell silent"},
		{startDesk(t, "", model.Always(readbacktest.InventFigure)), "No draft of the model scripted passed"},
	} {
		p := openPage(browser, t, c.desk)
		p.ask(bySegment)
		p.sees(".notice", c.note)
		p.sees("article footer", "From the catalog")
		p.photograph("fallback")
	}
}

// The card is given, so that the page is tested with each kind of finding whatever the judge makes of a wording.
func everyKindOfFindingShows(browser context.Context, t *testing.T) {
	const card = `{"outcome": "refused", "stamp": "cannot_verify", "checked": true, "assumptions": ["90% is the answer's own proposal."],
		"html": "<p>West <mark data-finding=0>sold the most</mark>, and East <mark data-finding=1>rose every month</mark> to <mark data-finding=2>$900</mark>. Aim for <mark data-finding=3>90%</mark>.</p>",
		"findings": [
			{"text": "sold the most", "kind": "statement", "status": "agree", "receipt": {"from": "", "value": "", "unit": "",
				"cells": [{"result": "r1", "row": 0, "column": 1}], "sources": [{"result": "r1", "kind": "query", "sql": "SELECT region, won FROM deals"}]}},
			{"text": "rose every month", "kind": "statement", "status": "untrue", "reason": "it fell in May"},
			{"text": "$900", "status": "unsound", "reason": "the join repeats each deal"},
			{"text": "90%", "status": "exempt", "rule": "proposal"}],
		"rows": {"r1": {"columns": [{"name": "region"}, {"name": "won"}], "rows": [["West", "$1,200"], ["East", "$900"]]}}}`
	d, mux := startDesk(t, "", nil), http.NewServeMux()
	mux.Handle("/", d.handler())
	mux.HandleFunc("/api/check", func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, http.StatusOK, json.RawMessage(card)) })
	d.Server = httptest.NewServer(mux)
	t.Cleanup(d.Close)

	p := openPage(browser, t, d)
	p.click("#to-check")
	p.click("#judge")
	p.sees(".verdict", "2 of 3 checks failed")
	p.sees(".faults li:first-child", "The rows say otherwiseit fell in May")
	p.sees(".faults li:last-child", "Its query computed it wronglythe join repeats each deal")
	p.click(".prose .chip.caution")
	p.sees("#receipt dd", "own proposal")
	p.click(".prose .chip.words.good")
	p.sees("#receipt td.cited", "$1,200")
	p.photograph("findings")
	p.until(`!/undefined|Exact value/.test($("#receipt").textContent)`)
}

func anUnsoundQueryIsNamed(browser context.Context, t *testing.T) {
	path, _ := newWarehouse(t, `CREATE TABLE reps (rep TEXT, quota_usd INTEGER); INSERT INTO reps VALUES ('Ana', 500);
		CREATE TABLE deals (rep TEXT); INSERT INTO deals VALUES ('Ana'), ('Ana')`)
	p := openPage(browser, t, startDesk(t, path, nil))
	p.click("#to-check")
	p.set("#draft", "The total quota is $1,000.")
	p.set("#sql", "SELECT sum(quota_usd) AS quota FROM reps JOIN deals ON deals.rep = reps.rep")
	p.click("#judge")
	p.sees(".faults strong", "Its query computed it wrongly")
	p.sees(".faults p", "join")
}

func aChartThatTheModelWroteIsDrawn(browser context.Context, t *testing.T) {
	path, _ := newWarehouse(t, `CREATE TABLE deals (region TEXT, won_usd INTEGER); INSERT INTO deals VALUES ('West', 1950), ('East', 760)`)
	const draft = "West won $1,950.\n\n```vega-lite\n" +
		`{"mark": "bar", "title": "Won by region", "data": {"name": "r1"}, "encoding": {"x": {"field": "region"}, "y": {"field": "won_usd"}}}` +
		"\n```\n\n```chartjs\n" + `{"type": "bar", "data": {"labels": ["East"], "datasets": [{"label": "Won", "data": [760]}]}}` + "\n```"
	p := openPage(browser, t, startDesk(t, path, scripted("SELECT region, won_usd FROM deals", draft)))
	p.ask("Who won what?")
	p.until(`$$(".chart li").map((e) => e.textContent).join() === "West1950,East760,East760"`)
	p.photograph("written")
	p.click(".prose summary")
	p.click(".prose details .chip.good")
	p.sees("#receipt pre", "SELECT")
}
