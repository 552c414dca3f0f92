package a2aserver_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2aclient/agentcard"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/a2aserver"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/readbacktest"
	"github.com/readbackgo/readback-go/readback/sample"
	"github.com/readbackgo/readback-go/sqlguard"
)

const (
	howMany    = "How many tenants are there?"
	tenantsSQL = "SELECT count(DISTINCT tenant) AS tenants FROM reps"
)

var counter = readbacktest.Model{
	Calls: []readbacktest.Call{readbacktest.SQL(tenantsSQL)},
	Write: func(rows [][]string) string { return "There are " + rows[0][0] + " tenants." },
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// serve gives the token "staff" every row, and any other the rows of the tenant that it names.
func serve(t *testing.T, config readback.Config, agent readback.Agent) string {
	db := must(sample.Open(t.Context()))
	t.Cleanup(func() { db.Close() })
	config.Warehouse, config.Catalog = db, &catalog.Spec{Scopes: []sqlguard.Scope{
		{Table: "reps", Viewer: "staff", All: true}, {Table: "reps", Viewer: "member", Where: "tenant = :viewer.tenant"},
	}}
	authenticate := func(r *http.Request) (readback.Request, error) {
		switch token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "); token {
		case "nobody":
			return readback.Request{}, errors.New("unknown token")
		case "staff":
			return readback.Request{Viewer: readback.Viewer{ID: token, Kind: "staff"}}, nil
		case "observer":
			return readback.Request{Viewer: readback.Viewer{ID: token, Kind: "staff"}, Policy: &readback.Policy{Mode: readback.Observe}}, nil
		default:
			return readback.Request{Viewer: readback.Viewer{ID: token, Kind: "member", Tenant: token}}, nil
		}
	}
	server := httptest.NewServer(must(a2aserver.New(a2aserver.Config{
		Gate: must(readback.New(config)), Agents: []readback.Agent{agent},
		HTTP: a2aserver.HTTPConfig{Authenticate: authenticate, MaxBodyBytes: 4096}, Logger: slog.New(slog.NewTextHandler(t.Output(), nil)),
	})))
	t.Cleanup(server.Close)
	return server.URL
}

// A peer is the SDK's client with a token. It keeps the last response as it came.
type peer struct {
	*a2aclient.Client
	t           *testing.T
	token, wire string
}

func connect(t *testing.T, url, token string) *peer {
	card := must(agentcard.DefaultResolver.Resolve(t.Context(), url))
	if _, ok := card.SecuritySchemes["bearer"].(a2a.HTTPAuthSecurityScheme); !ok {
		t.Fatalf("the card asks for no token: %+v", card)
	}
	p := &peer{t: t, token: token}
	p.Client = must(a2aclient.NewFromCard(t.Context(), card, a2aclient.WithJSONRPCTransport(&http.Client{Transport: p})))
	return p
}

func (p *peer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+p.token)
	response, err := http.DefaultTransport.RoundTrip(r)
	if err == nil {
		defer response.Body.Close()
		p.wire = string(must(io.ReadAll(response.Body)))
		response.Body = io.NopCloser(strings.NewReader(p.wire))
	}
	return response, err
}

type reply struct {
	text, context string
	Outcome       readback.Outcome
	Checked       bool
	Receipts      []struct {
		Text string
		readback.Receipt
	}
}

func (p *peer) send(ctx context.Context, contextID string, part *a2a.Part) (reply, error) {
	message := a2a.NewMessage(a2a.MessageRoleUser, part)
	message.ContextID, message.Metadata = contextID, map[string]any{"viewer": "staff"}
	result, err := p.SendMessage(ctx, &a2a.SendMessageRequest{Message: message})
	if err != nil {
		return reply{}, err
	}
	got := result.(*a2a.Message)
	r := reply{text: got.Parts[0].Text(), context: got.ContextID}
	return r, json.Unmarshal(must(json.Marshal(got.Parts[1].Data())), &r)
}

func (p *peer) ask(contextID, question string) reply {
	return must(p.send(p.t.Context(), contextID, a2a.NewTextPart(question)))
}

func TestTheViewerComesFromAuthentication(t *testing.T) {
	url := serve(t, readback.Config{}, counter.Answer)
	for token, want := range map[string]string{"staff": "3", "alder": "1"} {
		r := connect(t, url, token).ask("", howMany)
		if r.text != "There are "+want+" tenants." || len(r.Receipts) != 1 || !r.Checked {
			t.Fatalf("%s: %+v", token, r)
		}
		if got := r.Receipts[0]; got.Text != want || got.Value != want || !strings.Contains(got.Sources[0].SQL, "count(DISTINCT tenant)") {
			t.Errorf("%s: %+v", token, got)
		}
	}
	if _, err := connect(t, url, "nobody").send(t.Context(), "", a2a.NewTextPart(howMany)); err == nil {
		t.Error("an unknown token was admitted")
	}
}

func TestNoUncheckedTextLeaves(t *testing.T) {
	const invented = readbacktest.Invented
	hidden := counter
	hidden.Aside = "Perhaps " + invented
	hidden.Write = func([][]string) string { return "There are 3 [tenants](/" + invented + "). <!-- " + invented + " -->" }
	failing := func(context.Context, readback.Attempt) (readback.Draft, error) {
		return readback.Draft{}, errors.New(invented)
	}
	panicking := func(context.Context, readback.Attempt) (readback.Draft, error) { panic(invented) }
	for name, c := range map[string]struct {
		agent readback.Agent
		token string
		want  readback.Outcome // none means an error
	}{
		"invented":  {counter.Always(readbacktest.InventFigure).Answer, "staff", readback.Refused},
		"made up":   {counter.Always(readbacktest.MakeUpSQL).Answer, "staff", readback.Refused},
		"repaired":  {counter.Force(readbacktest.InventFigure).Answer, "staff", readback.Repaired},
		"in markup": {hidden.Answer, "staff", readback.Verified},
		"observed":  {counter.Always(readbacktest.InventFigure).Answer, "observer", ""},
		"an error":  {failing, "staff", ""},
		"a panic":   {panicking, "staff", ""},
	} {
		p := connect(t, serve(t, readback.Config{}, c.agent), c.token)
		r, err := p.send(t.Context(), "", a2a.NewTextPart(howMany))
		if r.Outcome != c.want || errors.Is(err, a2a.ErrInternalError) != (c.want == "") {
			t.Errorf("%s: %+v, %v", name, r, err)
		}
		if strings.Contains(strings.ReplaceAll(p.wire, ",", ""), "9876543") {
			t.Errorf("%s: %s", name, p.wire)
		}
	}
}

func TestAConversationIsOneViewers(t *testing.T) {
	url := serve(t, readback.Config{}, func(ctx context.Context, a readback.Attempt) (readback.Draft, error) {
		if a.Question == howMany {
			return counter.Answer(ctx, a)
		}
		return readback.Draft{Text: "There are 3 tenants."}, nil
	})
	staff := connect(t, url, "staff")
	context := staff.ask("", howMany).context
	if r := connect(t, url, "alder").ask(context, "Again?"); r.Outcome != readback.Refused {
		t.Errorf("another viewer: %+v", r)
	}
	if r := staff.ask("", "Again?"); r.Outcome != readback.Refused || r.Checked {
		t.Errorf("another context: %+v", r)
	}
	if r := staff.ask(context, "Again?"); r.Outcome != readback.Verified || r.context != context {
		t.Errorf("a follow-up: %+v", r)
	}
}

func TestOnlyTheHostApproves(t *testing.T) {
	answers := make(chan readback.Answer, 3)
	p := connect(t, serve(t, readback.Config{
		Approve: func(context.Context, readback.Viewer, readback.Statement) (readback.Decision, error) {
			return readback.Decision{Action: readback.Hold}, nil
		},
		OnAnswer: func(_ context.Context, a readback.Answer) error { answers <- a; return nil },
	}, counter.Answer), "staff")
	for range 2 {
		if r := p.ask("c", howMany); r.Outcome != readback.NeedsApproval || strings.Contains(p.wire, "SELECT") {
			t.Fatal(p.wire)
		}
	}
	turn := (<-answers).Turn()
	must(0, turn.Decide(turn.Held()[0].ID, readback.Decision{Action: readback.Allow, By: "ada"}))
	if r := p.ask("c", howMany); r.Outcome != readback.Verified || r.Receipts[0].Sources[0].Approval.By != "ada" {
		t.Error(p.wire)
	}
}

func TestHangingUpEndsTheAgent(t *testing.T) {
	ctx, hangUp := context.WithCancel(t.Context())
	ended := make(chan struct{})
	p := connect(t, serve(t, readback.Config{}, func(ctx context.Context, _ readback.Attempt) (readback.Draft, error) {
		defer close(ended)
		hangUp()
		<-ctx.Done()
		return readback.Draft{}, ctx.Err()
	}), "staff")
	if _, err := p.send(ctx, "", a2a.NewTextPart(howMany)); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	<-ended
}

func TestBadMessagesGetAReason(t *testing.T) {
	p := connect(t, serve(t, readback.Config{}, counter.Answer), "staff")
	for want, part := range map[error]*a2a.Part{
		a2a.ErrInvalidParams:          a2a.NewTextPart(" "),
		a2a.ErrUnsupportedContentType: a2a.NewDataPart(map[string]any{"sql": tenantsSQL}),
		a2a.ErrParseError:             a2a.NewTextPart(strings.Repeat("long ", 1000)),
	} {
		if _, err := p.send(t.Context(), "", part); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestConfigurationsThatCannotWork(t *testing.T) {
	agents := []readback.Agent{counter.Answer}
	gate := must(readback.New(readback.Config{NoWarehouse: true}))
	observing := must(readback.New(readback.Config{NoWarehouse: true, Policy: readback.Policy{Mode: readback.Observe}}))
	for i, c := range []a2aserver.Config{
		{Agents: agents}, {Gate: gate}, {Gate: observing, Agents: agents},
		{Gate: gate, Agents: agents, HTTP: a2aserver.HTTPConfig{Hosts: []string{"agent.example"}}},
	} {
		if _, err := a2aserver.New(c); !errors.Is(err, readback.ErrConfig) {
			t.Errorf("%d: %v", i, err)
		}
	}
}
