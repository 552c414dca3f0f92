package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.opentelemetry.io/otel/trace"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/answerlog"
)

var nobody readback.Request

func TestEveryRevisionOnEveryTransport(t *testing.T) {
	f := newFixture(t)
	reps := f.cell(t, nobody, countReps).String()
	for name, transport := range transports {
		for _, revision := range revisions {
			t.Run(name+"/"+revision, func(t *testing.T) {
				h := connect(t, transport(f.Server, t, nobody), revision, nil)
				if !strings.Contains(h.InitializeResult().Instructions, "handle") {
					t.Error("the instructions do not explain handles")
				}
				handle, rows := h.query(countReps)
				if rows[0][0] != reps {
					t.Errorf("rows %v, want %s", rows, reps)
				}
				h.check("There are "+reps+" reps.", handle).expect(t, pass)
				wrong := h.check("There are 977 reps.", handle)
				if wrong.expect(t, "disagree"); wrong.Text != "" || !strings.Contains(wrong.Feedback, reps) {
					t.Errorf("a rejection gives feedback and no text: %s", wrong.raw)
				}
				h.check("There are "+reps+" reps.").expect(t, "unclaimed")
			})
		}
	}
}

func TestAPipelineGetsItsAnswers(t *testing.T) {
	const in = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"sh"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"run_sql","arguments":{"sql":"` + countReps + `"}}}
`
	f := newFixture(t)
	for _, last := range []string{"", "not JSON\n"} {
		var out strings.Builder
		err := f.Serve(t.Context(), nobody, strings.NewReader(in+last), &out)
		if (err == nil) != (last == "") || !strings.Contains(out.String(), `"rows":[[`) {
			t.Errorf("ending in %q: error %v, output %s", last, err, &out)
		}
	}
}

func TestToolsAreTheTurnsInItsOrder(t *testing.T) {
	f := newFixture(t)
	var want, got []string
	for _, tool := range must(f.gate.Begin(t.Context(), nobody)).Tools() {
		want = append(want, tool.Name)
	}
	for _, tool := range must(f.host(t, nobody).ListTools(t.Context(), nil)).Tools {
		got = append(got, tool.Name)
		if a := tool.Annotations; !a.ReadOnlyHint || *a.DestructiveHint || *a.OpenWorldHint || tool.OutputSchema == nil || tool.Description == "" {
			t.Errorf("%s: %+v", tool.Name, tool)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("tools %v, want %v", got, want)
	}
}

func TestEveryToolTakesBadArguments(t *testing.T) {
	h := newFixture(t).host(t, nobody)
	for _, tool := range must(h.ListTools(t.Context(), nil)).Tools {
		h.call(tool.Name, nil)
		for _, bad := range []any{args{"nonsense": 1}, args{"sql": 1, "name": args{}, "handles": "x", "query": []int{1}}, []int{1}} {
			result := must(h.CallTool(t.Context(), &mcp.CallToolParams{Name: tool.Name, Arguments: bad}))
			if r := h.read(tool.Name, result); r.Error == "" && tool.Name != "warehouses" {
				t.Errorf("%s took %v: %s", tool.Name, bad, r.raw)
			}
		}
	}
	if _, err := h.CallTool(t.Context(), &mcp.CallToolParams{Name: "drop_table"}); err == nil {
		t.Error("an unknown tool is a protocol error")
	}
}

func TestOnlyASelectReachesTheWarehouse(t *testing.T) {
	f := newFixture(t)
	before := f.warehouse.Reads()
	if r := f.host(t, nobody).call("run_sql", args{"sql": "DELETE FROM deals"}); r.Code == "" || f.warehouse.Reads() != before {
		t.Errorf("%d reads: %s", f.warehouse.Reads()-before, r.raw)
	}
}

func TestLargeIntegersKeepTheirDigits(t *testing.T) {
	h := newFixture(t).host(t, nobody)
	handle, rows := h.query("SELECT count(*) AS reps, ? AS echo FROM reps WHERE ? - 9007199254740992 = 1", int64(9007199254740993), int64(9007199254740993))
	if rows[0][0] == "0" || rows[0][1] != "9007199254740993" {
		t.Errorf("rows %v", rows)
	}
	h.check("There are "+rows[0][0]+" reps.", handle).expect(t, pass)
}

func TestCacheHints(t *testing.T) {
	f := newFixture(t)
	for name, transport := range transports {
		for scope, req := range map[string]readback.Request{"public": nobody, "private": member("alder")} {
			h, ctx := connect(t, transport(f.Server, t, req), current, nil), t.Context()
			for _, result := range []mcp.CacheableResult{
				must(h.ListTools(ctx, nil)), must(h.ListResources(ctx, nil)), must(h.ListResourceTemplates(ctx, nil)),
				must(h.ReadResource(ctx, &mcp.ReadResourceParams{URI: "readback://catalog/main"})),
			} {
				if result.GetCacheScope() != scope || result.GetTTLMs() <= 0 {
					t.Errorf("%s: %T is %s for %d ms, want %s", name, result, result.GetCacheScope(), result.GetTTLMs(), scope)
				}
			}
		}
	}
}

// resources reads all that are listed, by URI.
func (h host) resources() map[string]string {
	texts := map[string]string{}
	for _, r := range must(h.ListResources(h.t.Context(), nil)).Resources {
		texts[r.URI] = must(h.ReadResource(h.t.Context(), &mcp.ReadResourceParams{URI: r.URI})).Contents[0].Text
	}
	return texts
}

func TestCatalogResources(t *testing.T) {
	h := newFixture(t).host(t, nobody)
	all := h.resources()
	for uri, want := range map[string]string{"": `"dialect":"sqlite"`, "/tables/deals": `"unit":"usd"`, "/measures/win_rate": "won or lost"} {
		if got := all["readback://catalog/main"+uri]; !strings.Contains(got, want) {
			t.Errorf("%q lacks %s: %s", uri, want, got)
		}
	}
	definition := must(h.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "readback://catalog/main/definitions/at%20risk"}))
	if !strings.Contains(definition.Contents[0].Text, "below 70%") {
		t.Errorf("definition: %s", definition.Contents[0].Text)
	}
	if _, err := h.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "readback://catalog/main/definitions/nothing"}); err == nil {
		t.Error("read an unknown term")
	}
}

func TestResourcesShowOnlyWhatTheViewerMayRead(t *testing.T) {
	const reps, deals = "readback://catalog/main/tables/reps", "readback://catalog/main/tables/deals"
	f := newFixture(t, byTenant)
	h := f.host(t, member("alder"))
	if all := h.resources(); all[reps] == "" || all[deals] != "" {
		t.Errorf("reps %q, deals %q", all[reps], all[deals])
	}
	if _, err := h.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: deals}); err == nil {
		t.Error("read a table that is not listed")
	}
	if all := f.host(t, nobody).resources(); len(all) > 0 {
		t.Errorf("with no viewer: %v", all)
	}
	if all := newFixture(t, measuresOnly).host(t, nobody).resources(); all[reps] != "" || len(all) == 0 {
		t.Errorf("with measures only: %v", all)
	}
}

func measuresOnly(c *readback.Config) { c.MeasuresOnly = true }

func TestTraceContextReachesEvents(t *testing.T) {
	var traces sync.Map
	f := newFixture(t, func(c *readback.Config) {
		c.OnEvent = func(ctx context.Context, e readback.Event) context.Context {
			span := trace.SpanContextFromContext(ctx)
			traces.Store(e.Kind, span.TraceID().String()+" "+span.TraceState().String())
			return ctx
		}
	})
	const id = "4bf92f3577b34da6a3ce929d0e0e4736"
	for name, transport := range transports {
		h := connect(t, transport(f.Server, t, nobody), current, nil)
		for parent, want := range map[any]string{"00-" + id + "-00f067aa0ba902b7-01": id + " a=b", "nonsense": trace.TraceID{}.String() + " ", 7: trace.TraceID{}.String() + " "} {
			traces.Clear()
			for tool, arguments := range map[string]args{"run_sql": {"sql": countReps}, "readback": {"draft": "Hello."}} {
				must(h.CallTool(t.Context(), &mcp.CallToolParams{Meta: mcp.Meta{"traceparent": parent, "tracestate": "a=b"}, Name: tool, Arguments: arguments}))
			}
			for _, kind := range []readback.EventKind{readback.ToolEvent, readback.QueryEvent, readback.CheckEvent} {
				if got, _ := traces.Load(kind); got != want {
					t.Errorf("%s, parent %v: the %s event has trace %q, want %q", name, parent, kind, got, want)
				}
			}
		}
	}
}

func TestReadbackIsAToolEventAroundItsQueryAndCheck(t *testing.T) {
	type parentKey struct{}
	var (
		mu    sync.Mutex
		ended []string
	)
	f := newFixture(t, func(c *readback.Config) {
		c.OnEvent = func(ctx context.Context, e readback.Event) context.Context {
			path, _ := ctx.Value(parentKey{}).(string)
			if !e.Done {
				return context.WithValue(ctx, parentKey{}, path+"/"+string(e.Kind)+":"+e.Name)
			}
			mu.Lock()
			defer mu.Unlock()
			ended = append(ended, strings.TrimSpace(path+" "+e.Failure))
			return ctx
		}
	})
	h := f.host(t, nobody)
	handle, _ := h.query(countReps)
	h.check("Hello.", handle).expect(t, pass)
	h.check("Hello.", "rb1_").expect(t, "bad_handle")
	want := []string{
		"/tool:run_sql/query:main", "/tool:run_sql",
		"/tool:readback/query:main", "/tool:readback/check:", "/tool:readback", "/tool:readback error",
	}
	mu.Lock()
	defer mu.Unlock()
	if !slices.Equal(ended, want) {
		t.Errorf("got %q", ended)
	}
}

func TestEachDraftIsLoggedBeforeItsVerdict(t *testing.T) {
	log := must(answerlog.Open(t.Context(), filepath.Join(t.TempDir(), "answers.db")))
	defer log.Close()
	f := newFixture(t, func(c *readback.Config) { c.OnAnswer = log.Record })
	req := member("alder")
	h := f.host(t, req)
	handle, rows := h.query(countReps)
	honest := "There are " + rows[0][0] + " reps."
	for _, draft := range []string{"There are 987 reps.", "There are 988 reps.", honest, honest} {
		h.call("readback", args{"draft": draft, "handles": []string{handle}, "question": "How many? Tell ann@example.com."})
	}
	var got []string
	for e, err := range log.List(t.Context(), req.Viewer, answerlog.Filter{OldestFirst: true}) {
		today := must(must(e, err).Recheck(t.Context(), f.gate, req.Viewer))
		got = append(got, fmt.Sprint(e.Question, "|", e.Outcome, "|", e.Author, "|", e.Tries, "|", today.Verdict))
	}
	const asked = "How many? Tell [email-1].|"
	if want := []string{asked + "refused|readback|1|no_figures", asked + "refused|readback|1|no_figures", asked + "verified|mcp|2|holds"}; !slices.Equal(got, want) {
		t.Errorf("logged %q", got)
	}

	log.Close()
	lost := h.check(honest, handle)
	if lost.expect(t, "not_recorded"); lost.Text != "" || strings.Contains(lost.raw, "closed") {
		t.Errorf("with no log: %s", lost.raw)
	}
}

func TestAPanicFailsOneRequest(t *testing.T) {
	var once sync.Once
	h := newFixture(t, func(c *readback.Config) {
		c.OnEvent = func(ctx context.Context, _ readback.Event) context.Context {
			once.Do(func() { panic("ann@example.com") })
			return ctx
		}
	}).host(t, nobody)
	if _, err := h.CallTool(t.Context(), &mcp.CallToolParams{Name: "warehouses"}); err == nil || strings.Contains(err.Error(), "ann@") {
		t.Errorf("error %v", err)
	}
	h.query(countReps)
}

func TestWrongConfiguration(t *testing.T) {
	f := newFixture(t)
	var errs []error
	for _, c := range []Config{{}, {Gate: f.gate, Key: []byte("short")}, {Gate: f.gate, HandleLife: -1}} {
		_, err := New(c)
		errs = append(errs, err)
	}
	for _, c := range []HTTPConfig{
		{Rate: -1}, {Burst: -1}, {MaxBodyBytes: -1}, {Origins: []string{"app.example"}}, {Hosts: []string{"mcp.example"}},
		{Hosts: []string{"mcp.example:443"}, Authenticate: tenantHeader},
	} {
		_, err := f.Handler(c)
		errs = append(errs, err)
	}
	errs = append(errs, f.Serve(t.Context(), readback.Request{Tools: []readback.Tool{{Name: "own"}}}, strings.NewReader(""), io.Discard))
	for i, err := range errs {
		if !errors.Is(err, readback.ErrConfig) {
			t.Errorf("case %d: %v", i, err)
		}
	}
}

func TestAHeldStatementIsRefused(t *testing.T) {
	f := newFixture(t, func(c *readback.Config) {
		byTenant(c)
		c.Approve = func(context.Context, readback.Viewer, readback.Statement) (readback.Decision, error) {
			return readback.Decision{Action: readback.Hold}, nil
		}
	})
	f.host(t, member("alder")).call("run_sql", args{"sql": "SELECT count(*) FROM reps"}).expect(t, "not_approved")
}
