package provider_test

// These tests hold every adapter to the same behaviour. They are in one package
// because each program that links an SDK is slow to build.

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/budget"
	"github.com/readbackgo/readback-go/readback/internal/modeltest"
	"github.com/readbackgo/readback-go/readback/provider"
	_ "github.com/readbackgo/readback-go/readback/provider/anthropic"
	"github.com/readbackgo/readback-go/readback/readbacktest"
)

type reply = modeltest.Reply

const (
	key   = "sk-very-secret"
	wrong = "Enterprise won $2.05M. SMB won $399,000."
)

var (
	gate    = modeltest.Gate(readback.Config{})
	request = readback.Request{Question: "How much did each segment win?"}
	queries = modeltest.Query(modeltest.WonSQL)
	honest  = reply{Text: modeltest.Honest}
	backup  = readbacktest.Model{Name: "backup", Calls: []readbacktest.Call{readbacktest.SQL(modeltest.WonSQL)}, Text: modeltest.Honest}.Answer
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A trial is a test on one API, streamed or not.
type trial struct {
	*testing.T
	api      string
	streamed bool
	timeout  time.Duration
	// shown is all the text that streams have sent.
	shown string
}

func everyWay(t *testing.T, test func(*trial)) {
	for _, api := range []string{"openai", "openai-responses", "anthropic"} {
		for way, streamed := range map[string]bool{"whole": false, "streamed": true} {
			t.Run(api+"/"+way, func(t *testing.T) {
				t.Parallel()
				test(&trial{T: t, api: api, streamed: streamed})
			})
		}
	}
}

// model serves the replies, and fails the test if the server refuses a request.
func (t *trial) model(replies ...reply) (readback.Agent, *modeltest.Server) {
	server := modeltest.Serve(replies...)
	t.Cleanup(func() {
		if server.Close(); server.Refusals() != nil {
			t.Errorf("the server refused: %v", server.Refusals())
		}
	})
	return t.connect(server, "Be brief."), server
}

func (t *trial) connect(server *modeltest.Server, system string) readback.Agent {
	return must(provider.Open(provider.Config{
		Provider: t.api, BaseURL: server.URL, Model: "m", System: system, Timeout: t.timeout, Getenv: func(string) string { return key },
	})).Agent
}

func (t *trial) take(turn *readback.Turn, agents ...readback.Agent) (answer readback.Answer, err error) {
	if !t.streamed {
		return turn.Answer(t.Context(), agents...)
	}
	for update, failure := range turn.Stream(t.Context(), agents...) {
		answer, err, t.shown = update.Answer, failure, t.shown+update.Text
	}
	return answer, err
}

// answer takes a turn that must end with an outcome.
func (t *trial) answer(want readback.Outcome, turn *readback.Turn, agents ...readback.Agent) readback.Answer {
	t.Helper()
	answer, err := t.take(turn, agents...)
	if err != nil || answer.Outcome() != want {
		t.Fatalf("got %s (%v), want %s", answer.Outcome(), err, want)
	}
	return answer
}

func (t *trial) begin(req readback.Request) *readback.Turn { return must(gate.Begin(t.Context(), req)) }

func (t *trial) followUp(g *readback.Gate, earlier readback.Answer, question string) *readback.Turn {
	return must(g.Resume(t.Context(), readback.Request{Question: question}, must(earlier.Turn().Save())))
}

// sent checks that the last request has each part, or lacks it if it begins with "!".
func (t *trial) sent(server *modeltest.Server, parts ...string) {
	t.Helper()
	body := server.Requests()[len(server.Requests())-1]
	for _, part := range parts {
		if text, absent := strings.CutPrefix(part, "!"); strings.Contains(body, text) == absent {
			t.Errorf("want %q in %s", part, body)
		}
	}
}

// What shows that a request holds the model's own messages, or results retold as text.
const (
	signed = `"sig`
	retold = "Results so far"
)

func TestParallelCallsStayApart(t *testing.T) {
	everyWay(t, func(t *trial) {
		for _, oneIndex := range []bool{false, true} {
			calls := modeltest.Query(modeltest.WonSQL, modeltest.CountSQL)
			calls.Text, calls.OneIndex = "Let me look.", oneIndex
			agent, server := t.model(calls, reply{Text: modeltest.Honest + " There are 17 deals."})
			answer := t.answer(readback.Verified, t.begin(request), agent)
			if answer.Author() != "m" || len(answer.Findings()) != 3 || t.streamed && !strings.Contains(t.shown, "Let me look.") {
				t.Errorf("%s wrote %q, and showed %q", answer.Author(), answer, t.shown)
			}
			t.sent(server, "Be brief.", "Code checks every number", signed, "!stream_options")
		}
	})
}

func TestARepairKeepsTheMessages(t *testing.T) {
	everyWay(t, func(t *trial) {
		agent, server := t.model(queries, reply{Text: wrong}, honest)
		t.answer(readback.Repaired, t.begin(request), agent)
		t.sent(server, signed, wrong, "was not shown", "!"+retold)
		if strings.Contains(t.shown, "399") || strings.Contains(t.shown, "7,654") {
			t.Errorf("showed %q", t.shown)
		}
	})
}

func TestBlankRepliesAndBrokenCallsAreMended(t *testing.T) {
	everyWay(t, func(t *trial) {
		broken := reply{Calls: []modeltest.Call{{Name: "run_sql", Arguments: `{"sql": "SEL`}, {Name: "nothing", Arguments: "{}"}}}
		agent, server := t.model(broken, queries, reply{}, honest)
		t.answer(readback.Repaired, t.begin(request), agent)
		t.sent(server, "must be one JSON object", "no such tool", "it is empty")
	})
}

func TestAFollowUpKeepsTheMessages(t *testing.T) {
	everyWay(t, func(t *trial) {
		agent, server := t.model(queries, honest, reply{Text: "SMB won $275,000."}, reply{Text: "Enterprise won $2.05M."})
		first := t.answer(readback.Verified, t.begin(readback.Request{Question: "I am ada@example.com. Who won what?"}), agent)
		second := t.answer(readback.Verified, t.begin(readback.Request{Question: "And SMB?", Earlier: first.Turn()}), agent)
		t.answer(readback.Verified, t.followUp(modeltest.Gate(readback.Config{}), second, "And Enterprise?"), agent)
		t.sent(server, "I am [email-1]", signed, modeltest.Honest, "And SMB?", "And Enterprise?", "!"+retold, "!ada@")
	})
}

func TestFollowUpsOfOneTurnDoNotMix(t *testing.T) {
	everyWay(t, func(t *trial) {
		agent, server := t.model(queries, honest, honest, honest, honest, honest)
		first := t.answer(readback.Verified, t.begin(request), agent)
		var group sync.WaitGroup
		for i := range 4 {
			group.Go(func() {
				_, _ = gate.Answer(t.Context(), readback.Request{Question: fmt.Sprint("branch ", 'a'+i), Earlier: first.Turn()}, agent)
			})
		}
		group.Wait()
		for _, body := range server.Requests()[2:6] {
			if strings.Count(body, "branch ") != 1 {
				t.Errorf("sent %s", body)
			}
		}
	})
}

func TestAConversationThatCannotBeResentIsRetold(t *testing.T) {
	everyWay(t, func(t *trial) {
		// Another agent answered, so the model's last draft is not what the reader saw.
		agent, server := t.model(queries, reply{Text: wrong}, reply{Text: wrong}, honest, honest, reply{Text: "I cannot say."})
		answer := t.answer(readback.Verified, t.begin(request), agent, backup)
		answer = t.answer(readback.Verified, t.followUp(gate, answer, "Again?"), agent)
		t.sent(server, request.Question, modeltest.Honest, retold, "!399", "!"+signed)

		// The prompt has changed, and the reasoning was signed against the old one.
		agent = t.connect(server, "Be polite.")
		answer = t.answer(readback.Verified, t.followUp(gate, answer, "Once more?"), agent)
		t.sent(server, "Again?", retold, "!"+signed)

		// The viewer may no longer read the rows.
		narrow := modeltest.Gate(readback.Config{Warehouse: readbacktest.Stub{Schema: map[string][]string{"reps": {"name"}}}})
		t.answer(readback.Verified, t.followUp(narrow, answer, "Still?"), agent)
		t.sent(server, "Once more?", "!2050000")
	})
}

func TestAFailedReplyPassesTheTurnOn(t *testing.T) {
	for fault, want := range map[modeltest.Fault]string{
		modeltest.Refusal: "refused", modeltest.TokenLimit: "cut off", modeltest.OddReason: "cut off", modeltest.Dropped: "",
		modeltest.RateLimit: "slow down", modeltest.Mute: "silent", modeltest.Stall: "silent", modeltest.Trickle: "the model's",
	} {
		t.Run(string(fault), func(t *testing.T) {
			t.Parallel()
			everyWay(t, func(t *trial) {
				if want == "silent" || fault == modeltest.Trickle {
					t.timeout = 50 * time.Millisecond
				}
				failing := queries
				failing.Text, failing.Fault = "Hello", fault
				agent, _ := t.model(failing, failing)
				turn := t.begin(request)
				_, err := t.take(turn, agent)
				if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), key) {
					t.Errorf("got %v, want %q", err, want)
				}
				if turn.Results() != nil {
					t.Error("its call ran")
				}
				if answer := t.answer(readback.Verified, turn, agent, backup); answer.Author() != "backup" {
					t.Errorf("%s answered", answer.Author())
				}
			})
		})
	}
}

func TestAToolsErrorIsTheAgents(t *testing.T) {
	everyWay(t, func(t *trial) {
		endless := make([]reply, 12)
		for i := range endless {
			endless[i] = queries
		}
		agent, _ := t.model(endless...)
		turn := must(modeltest.Gate(readback.Config{MaxCalls: 1}).Begin(t.Context(), request))
		if _, err := t.take(turn, agent); !errors.Is(err, readback.ErrTooManyCalls) {
			t.Errorf("got %v", err)
		}
	})
}

// tally is a store for one tenant and day.
type tally struct{ tokens int64 }

func (s *tally) Add(_ context.Context, _, _ string, tokens int64) (int64, error) {
	s.tokens += tokens
	return s.tokens, nil
}

func TestABudgetStopsALoopMidway(t *testing.T) {
	everyWay(t, func(t *trial) {
		agent, server := t.model(queries, honest, queries, honest)
		store := &tally{}
		agent = budget.Daily{Tokens: 2*modeltest.Tokens + 1, Store: store}.Limit(agent)
		for _, want := range []string{"m", "backup", "backup"} {
			if got := t.answer(readback.Verified, t.begin(request), agent, backup).Author(); got != want {
				t.Errorf("%s answered, want %s", got, want)
			}
		}
		if store.tokens != 3*modeltest.Tokens || len(server.Requests()) != 3 {
			t.Errorf("%d requests cost %d", len(server.Requests()), store.tokens)
		}
	})
}

func TestOnlyARefusedRequestIsFree(t *testing.T) {
	everyWay(t, func(t *trial) {
		for _, r := range []reply{{Text: "Hello.", NoUsage: true}, {Text: "Hel", Fault: modeltest.TokenLimit}, {Fault: modeltest.RateLimit}} {
			agent, _ := t.model(r)
			store := &tally{}
			t.answer(readback.Verified, t.begin(request), budget.Daily{Tokens: 1e6, Store: store}.Limit(agent), backup)
			if free := store.tokens < 500; free != (r.Fault == modeltest.RateLimit) {
				t.Errorf("%+v cost %d", r, store.tokens)
			}
		}
	})
}

func TestAHeldCallGoesOnWhereItStopped(t *testing.T) {
	holdsCount := readback.Config{Approve: func(_ context.Context, _ readback.Viewer, s readback.Statement) (readback.Decision, error) {
		if s.SQL == modeltest.CountSQL {
			return readback.Decision{Action: readback.Hold}, nil
		}
		return readback.Decision{Action: readback.Allow}, nil
	}}
	everyWay(t, func(t *trial) {
		for action, want := range map[readback.Action]string{readback.Allow: "17", readback.Refuse: "Not today."} {
			agent, server := t.model(modeltest.Query(modeltest.WonSQL, modeltest.CountSQL), reply{Text: wrong}, honest)
			held := t.answer(readback.NeedsApproval, must(modeltest.Gate(holdsCount).Begin(t.Context(), request)), agent, backup)
			turn := t.followUp(modeltest.Gate(holdsCount), held, "")
			must(0, turn.Decide(turn.Held()[0].ID, readback.Decision{Action: action, By: "ada", Reason: "Not today."}))
			t.answer(readback.Repaired, turn, agent)
			t.sent(server, signed, "2050000", want, "!"+retold, `!\"r3\"`)
		}
	})
}
