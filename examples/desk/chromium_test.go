package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// startChromium finds the browser in $READBACK_CHROMIUM or on the PATH.
func startChromium(t *testing.T) context.Context {
	var path string
	for _, name := range []string{os.Getenv("READBACK_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		if path, _ = exec.LookPath(name); path != "" {
			break
		}
	}
	if path == "" {
		const hint = "Chromium is not installed: apt-get install chromium, or set READBACK_CHROMIUM to its path"
		if os.Getenv("READBACK_REQUIRE_SERVERS") == "1" {
			t.Fatal(hint)
		}
		t.Skip(hint)
	}
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(path), chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun}
	for _, flag := range []string{"disable-quic", "disable-background-networking", "disable-component-update", "disable-sync", "disable-dev-shm-usage"} {
		options = append(options, chromedp.Flag(flag, true))
	}
	if os.Geteuid() == 0 { // it does not start as root otherwise
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	browser, cancel := chromedp.NewContext(allocator)
	t.Cleanup(cancel)
	if err := chromedp.Do(browser, chromedp.Navigate("about:blank")); err != nil {
		t.Fatal(err)
	}
	return browser
}

// A page is a tab with the desk open. Any error in its console fails the test,
// and that includes a breach of the content security policy.
type page struct {
	*testing.T
	ctx context.Context
}

// provoked matches the failed requests that tests cause on purpose.
var provoked = regexp.MustCompile(`ERR_CONNECTION_REFUSED|status of 422`)

func openPage(browser context.Context, t *testing.T, d testDesk) page {
	tab, closeTab := chromedp.NewContext(browser)
	p := page{t, tab}
	p.do(chromedp.EmulateViewport(1360, 820))
	var listening sync.WaitGroup
	console := chromedp.Console(tab)
	listening.Go(func() {
		for message, err := range console {
			if text := fmt.Sprint(message); err == nil && !provoked.MatchString(text) {
				t.Errorf("console: %s", text)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		listening.Wait()
	})
	p.do(chromedp.Navigate(d.URL))
	p.sees("#history-list", "Nothing asked yet")
	return p
}

const patience = 30 * time.Second

func (p page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.Fatal(err)
	}
}

// until waits for a JavaScript expression to be true. It may use $ and $$ to select.
func (p page) until(format string, args ...any) {
	p.Helper()
	condition := fmt.Sprintf(format, args...)
	script := `(($, $$) => Boolean(` + condition + `))((s) => document.querySelector(s), (s) => [...document.querySelectorAll(s)])`
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		ok, err := chromedp.Run(p.ctx, chromedp.Evaluate[bool](script))
		if ok {
			return
		}
		if time.Now().After(deadline) {
			text, _ := chromedp.Run(p.ctx, chromedp.Evaluate[string](`document.body.innerText`))
			p.Fatalf("never true: %s (%v)\nThe page says:\n%s", condition, err, text)
		}
	}
}

func quoted(s string) []byte { return must(json.Marshal(s)) }

// sees waits for a visible element to hold a text.
func (p page) sees(selector, text string) {
	p.Helper()
	p.until(`$$(%s).some((e) => e.checkVisibility() && e.textContent.includes(%s))`, quoted(selector), quoted(text))
}

func (p page) click(selector string) {
	p.Helper()
	p.sees(selector, "")
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

// reload waits until the browser has heard of the page's newest address. Any sooner, it would load the one before.
func (p page) reload() {
	p.Helper()
	address := must(chromedp.Run(p.ctx, chromedp.Location()))
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		history := must(chromedp.Run(p.ctx, chromedp.NavigationEntries()))
		if history.Entries[history.CurrentIndex].URL == address {
			break
		}
		if time.Now().After(deadline) {
			p.Fatalf("the browser never recorded %s", address)
		}
	}
	p.do(chromedp.Reload())
}

func (p page) press(keys string) {
	p.Helper()
	p.do(chromedp.KeyEvent(keys))
}

func (p page) set(selector, value string) {
	p.Helper()
	p.until(`($(%s).value = %s, ["input", "change"].every((type) => $(%[1]s).dispatchEvent(new Event(type, {bubbles: true}))))`, quoted(selector), quoted(value))
}

// send submits a question, and ask also waits for its answer.
func (p page) send(question string) {
	p.Helper()
	p.set("#question", question)
	p.click("#send")
	p.until(`$("#question").value === ""`)
}

func (p page) ask(question string) {
	p.Helper()
	p.send(question)
	p.sees("article:last-child .badge", "")
}

func (p page) prefer(scheme string) {
	must(chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	}))
}

// photograph saves a screenshot in the folder $DESK_SCREENSHOTS, if that is set.
func (p page) photograph(name string) {
	if dir := os.Getenv("DESK_SCREENSHOTS"); dir != "" {
		must(0, os.WriteFile(filepath.Join(dir, name+".png"), must(chromedp.Run(p.ctx, chromedp.CaptureScreenshot())), 0o644))
	}
}
