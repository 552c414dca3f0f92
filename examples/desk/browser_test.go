package main

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/readbackgo/readback-go/readback/readbacktest"
)

const lastChip = "article:last-child .chip.good"

func TestInABrowser(t *testing.T) {
	browser := startChromium(t)
	for _, c := range []struct {
		name string
		test func(context.Context, *testing.T)
	}{
		{"keyboard", byKeyboardAlone}, {"viewers", choicesAndViewers}, {"draft", pastedDraft}, {"markup", markupStaysText},
		{"stream", streamingAndStopping}, {"failure", failuresShowAMessage}, {"looks", everySizeAndScheme},
		{"rep", aRepSeesTheirOwnRows}, {"reload", aReloadKeepsViewerAndTheme}, {"paging", historyGoesOn},
		{"editing", aJudgementGoesWithItsDraft}, {"switching", aTypedDraftOutlastsTheViewer}, {"quotation", aChangedQuotationIsNotVerified},
		{"chart", theChartRoundsAsTheText}, {"sql", theSQLIsLaidOutInView}, {"fallback", aModelThatFailsIsMentioned},
		{"written", aChartThatTheModelWroteIsDrawn}, {"findings", everyKindOfFindingShows}, {"unsound", anUnsoundQueryIsNamed},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(browser, t) })
	}
}

func byKeyboardAlone(browser context.Context, t *testing.T) {
	d := startDesk(t, "", nil)
	p := openPage(browser, t, d)
	tabTo := func(selector string) {
		for range 40 {
			p.press(kb.Tab)
			if must(chromedp.Run(p.ctx, chromedp.Evaluate[bool]("document.activeElement.matches('"+selector+"')"))) {
				return
			}
		}
		t.Fatalf("Tab never reaches %s", selector)
	}
	tabTo("#question")
	p.press(bySegment + kb.Enter)
	p.sees(".badge", "Verified, with assumptions")
	p.sees(".assumptions", "Only Closed Won deals count")
	p.until(`$$(".chip.good").length === 3 && $$(".ranking li").length === 3`)
	p.until(`$$(".prose li").every((li) => !/\d/.test([...li.childNodes].filter((n) => !n.classList).map((n) => n.data).join("")))`)

	tabTo(".prose li:nth-child(2) .chip")
	p.press(kb.Enter)
	p.sees("#receipt pre", "SELECT")
	p.until(`$$("#receipt td.cited").length === 1 && $(".prose li:nth-child(2)").textContent.includes($("#receipt tr:has(.cited) td").textContent)`)
	p.until(`Math.abs(parseFloat($("#receipt mark").textContent) - parseFloat($(".headline strong").textContent)) < 0.06`)
	p.press(kb.Escape)
	p.until(`!$("#receipt").open && document.activeElement.matches(".prose li:nth-child(2) .chip")`)

	p.until(`performance.getEntriesByType("resource").every((r) => r.name.startsWith(%s))`, quoted(d.URL+"/"))
	p.until(`!document.cookie && $$("button, input, select, textarea").every((e) => e.textContent || e.ariaLabel || e.labels.length)`)
}

func choicesAndViewers(browser context.Context, t *testing.T) {
	p := openPage(browser, t, startDesk(t, "", nil))
	p.ask("How is priya tracking against quota?")
	p.sees(".badge", "Needs a choice")
	p.until(`$$(".choices button").length === 2`)
	p.click(".choices button:last-child")
	p.sees(lastChip, "%")
	p.until(`$("article:last-child .prose").textContent.includes($(".choices button:last-child").firstChild.data)`)
	p.until(`$$("#history-list button").length === 2`)

	p.click(lastChip)
	p.sees(".viewer", "Demonstration")
	p.set("#viewer", "birch")
	p.sees("#history-list", "Nothing asked yet")
	p.until(`!/priya/i.test($$("#chat, #receipt, #evidence, #announcer").map((e) => e.textContent))`)
	p.ask(bySegment)
	p.click(lastChip)
	p.sees("#receipt dd", "tenant")

	p.set("#viewer", "analyst")
	p.reload()
	p.click("#history-list li:first-child button")
	p.sees("article footer", "checked again just now")
	p.sees("article .prose", "Priya")
}

func pastedDraft(browser context.Context, t *testing.T) {
	p := openPage(browser, t, startDesk(t, "", nil))
	p.click("#to-check")
	p.click("#judge")
	p.sees("#judgement .verdict", "Rejected2 of 4 checks failed")
	p.sees(".faults li:first-child", "$6.73M")
	p.sees(".faults li:last-child", "True of something else")

	p.set("#draft", "🎉 <b>Mid-Market</b> won $6.7M.")
	p.click("#judge")
	p.sees("#judgement .badge", "Verified")
	p.sees("#judgement .prose", "🎉 <b>Mid-Market</b> won $6.7M✓.")

	p.set("#sql", "DROP TABLE deals")
	p.click("#judge")
	p.sees("#judgement [role=alert]", "The guard refused")

	p.click("#to-ask")
	p.sees("#question", "")
	p.ask(bySegment)
	p.click("article footer .link")
	p.click("#judge")
	p.sees("#judgement .verdict", "3 figures read back")
}

func markupStaysText(browser context.Context, t *testing.T) {
	const markup = `<img src=x onerror="document.title='run'"><mark data-finding=x>`
	path, db := newWarehouse(t, `CREATE TABLE deals (region TEXT, won_usd INTEGER); INSERT INTO deals VALUES ('West', 1200), (?, 700)`, markup)
	p := openPage(browser, t, startDesk(t, path, readbacktest.Model{
		Calls: []readbacktest.Call{readbacktest.SQL(`SELECT region AS "<i>region</i>", won_usd FROM deals`)},
		Text:  "West won $1,200. `" + markup + "` " + markup + " [link](javascript:run) <script>run()</script>",
	}))
	p.ask(markup + " for kim@example.com")
	p.click(lastChip)
	for _, place := range []string{".question", ".prose", ".chart .label", "#receipt td", "#history-list .title"} {
		p.sees(place, markup)
	}
	p.sees("#receipt th", "<i>region</i>")
	p.sees(".question", "for [email-1]")
	p.until(`document.title !== "run" && !$(":is(main, dialog, aside) :is(img, script, a, i)")`)

	must(db.Exec(`UPDATE deals SET won_usd = 1350 WHERE region = 'West'`))
	p.click("#history-list button")
	p.sees(".badge", "No longer holds")
	p.click(".chip.bad")
	p.sees("#receipt", "$1,350")
}

// A pausingWriter waits before it writes a word.
type pausingWriter struct {
	http.ResponseWriter
	word          string
	proceed, gone <-chan struct{}
}

func (w pausingWriter) Write(data []byte) (int, error) {
	if strings.Contains(string(data), w.word) {
		w.ResponseWriter.(http.Flusher).Flush()
		select {
		case <-w.proceed:
		case <-w.gone:
		}
	}
	return w.ResponseWriter.Write(data)
}

func streamingAndStopping(browser context.Context, t *testing.T) {
	model := readbacktest.Model{
		Calls: []readbacktest.Call{readbacktest.SQL("SELECT count(DISTINCT tenant) AS tenants FROM reps")},
		Text:  "There are 3 tenants. Nothing more to add. Goodbye.",
		Chunk: len("There are 3 tenants. Nothing more to add."),
	}.Force(readbacktest.InventFigure)
	// The provider holds back the end of the repair, so that the page is seen part of the way.
	proceed := make(chan struct{})
	p := openPage(browser, t, startDesk(t, "", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := string(must(io.ReadAll(r.Body)))
		if strings.Contains(body, readbacktest.Invented) {
			w = pausingWriter{w, "Goodbye", proceed, r.Context().Done()}
		}
		r.Body = io.NopCloser(strings.NewReader(body))
		model.ServeHTTP(w, r)
	})))
	p.send("How many tenants are there?")
	p.sees("[aria-busy] .steps", "run_sqlr1, 1 row")
	p.sees("[aria-busy] .live", "There are 3 tenants.")
	p.sees("[aria-busy] .steps", "A draft failed the check")
	p.photograph("streaming")
	p.until(`!document.body.textContent.includes(%s)`, quoted(readbacktest.Invented))
	p.click("#stop")
	p.sees("[role=alert]", "Stopped")

	close(proceed)
	p.click("[role=alert] button")
	p.sees("article footer", "Written by scripted · mended after a rejection")
	p.sees(lastChip, "3")
}

func failuresShowAMessage(browser context.Context, t *testing.T) {
	d := startDesk(t, "", nil)
	p := openPage(browser, t, d)
	d.log.Close()
	p.send(bySegment)
	p.sees("article [role=alert]", "could not finish")
	p.until(`!/\d/.test($("article").textContent)`)
	d.Close()
	p.click("article [role=alert] button")
	p.sees("article [role=alert]", "not responding")
	p.photograph("failure")
}

func everySizeAndScheme(browser context.Context, t *testing.T) {
	for device, size := range map[string][2]int64{"desktop": {1360, 820}, "phone": {375, 760}} {
		p := openPage(browser, t, startDesk(t, "", nil))
		p.do(chromedp.EmulateViewport(size[0], size[1]))
		look := func(scene string) {
			t.Helper()
			for scheme, paper := range map[string]string{"light": "> 200", "dark": "< 50"} {
				p.prefer(scheme)
				p.until(`getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] %s`, paper)
				p.photograph(device + "-" + scene + "-" + scheme)
			}
			p.until(`$$("html, header, .scroller, #receipt-body").every((e) => e.scrollWidth <= e.clientWidth)`)
		}
		look("welcome")
		for _, scene := range [][2]string{
			{"declined", "What will revenue be next year?"}, {"choice", "How is Priya tracking against quota?"},
			{"series", "Show won revenue by month in 2025"}, {"ranking", "Top 5 reps by open pipeline"}, {"segments", bySegment},
		} {
			p.ask(scene[1])
			look(scene[0])
		}
		p.click(lastChip)
		p.sees("#receipt td.cited", "%")
		look("receipt")
		p.click("#close-receipt")
		if device == "phone" {
			p.click("#open-history")
			p.sees("#history-list", bySegment)
			look("history")
			p.press(kb.Escape)
		}
		p.click("#to-check")
		p.click("#judge")
		p.sees(".faults", "")
		look("draft")
		p.prefer("light")
		p.click("#theme")
		p.until(`getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 50`)
	}
}
