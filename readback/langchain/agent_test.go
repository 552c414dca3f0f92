package langchain_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tmc/langchaingo/llms"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/langchain"
	"github.com/readbackgo/readback-go/readback/langchain/internal/providertest"
)

func agentOn(server *providertest.Server) readback.Agent {
	return langchain.Agent(server.Model, langchain.Config{Name: "first"})
}

func TestParallelCallsBesideProseEachGetTheirResult(t *testing.T) {
	everyWay(t, func(t *testing.T, p provider, ask asker) {
		server := p.Serve(t,
			reply{Thinking: "Maybe $8M.", Text: "It may be $399,000. Let me look.", Calls: []call{sql(wonSQL), sql(countSQL), {Name: "warehouses", Arguments: "{}"}}},
			reply{Text: honest})
		answer, shown, err := ask(request, agentOn(server))
		wantAnswer(t, must(answer, err), readback.Verified, honest)
		wantNotIn(t, shown, "399", "$8M", "function", "arguments")
		results := server.Requests()[1].Results
		if len(results) != 3 || answer.Author() != "first" {
			t.Fatalf("%s sent the results %q", answer.Author(), results)
		}
		wantIn(t, results[0], `"r1"`, "2050000")
		wantIn(t, results[1], `"r2"`, "17")
	})
}

func TestARepairIsToldItsDraftTheFeedbackAndTheResults(t *testing.T) {
	everyWay(t, func(t *testing.T, p provider, ask asker) {
		server := p.Serve(t, queries, reply{Text: wrong}, reply{Text: honest})
		answer, shown, err := ask(request, agentOn(server))
		wantAnswer(t, must(answer, err), readback.Repaired, honest)
		wantNotIn(t, shown, "399")
		said := server.Requests()[2].Said
		if len(said) != 3 || said[0] != question || said[1] != wrong {
			t.Fatalf("the repair was told %q", said)
		}
		wantIn(t, said[2], `"r1"`, answer.Reports()[0].Feedback())
	})
}

func TestABlankDraftIsNotSentBackBlank(t *testing.T) {
	everyWay(t, func(t *testing.T, p provider, ask asker) {
		answer, _, err := ask(request, agentOn(p.Serve(t, queries, reply{Text: " "}, reply{Text: honest})))
		wantAnswer(t, must(answer, err), readback.Repaired, honest)
	})
}

func TestRefusalsAndUnknownToolsGoBackToTheModel(t *testing.T) {
	everyWay(t, func(t *testing.T, p provider, ask asker) {
		bad := []call{sql("DELETE FROM deals"), {Name: "nothing", Arguments: "{}"}, {Name: "run_sql", Arguments: `{"sql":7}`}}
		server := p.Serve(t, reply{Calls: bad}, queries, reply{Text: honest})
		answer, _, err := ask(request, agentOn(server))
		wantAnswer(t, must(answer, err), readback.Verified, honest)
		for i := range bad {
			wantIn(t, server.Requests()[1].Results[i], `{"error":`)
		}
	})
}

func TestMalformedArgumentsAreNotSentBack(t *testing.T) {
	server := providertest.OpenAI.Serve(t, reply{Calls: []call{{Name: "run_sql", Arguments: `{"sql": "SELEKT`}}}, queries, reply{Text: honest})
	wantAnswer(t, must(gate.Answer(t.Context(), request, agentOn(server))), readback.Verified, honest)
	wantNotIn(t, server.Requests()[1].Body, "SELEKT")
}

func TestAFailingProviderPassesTheTurnOn(t *testing.T) {
	for _, status := range []int{http.StatusTooManyRequests, http.StatusInternalServerError} {
		everyWay(t, func(t *testing.T, p provider, ask asker) {
			failing := agentOn(p.Serve(t, queries, reply{Status: status}))
			answer, _, err := ask(request, failing, analyst.Answer)
			if wantAnswer(t, must(answer, err), readback.Verified, honest); answer.Author() != "second" {
				t.Errorf("the author is %q", answer.Author())
			}
			_, _, err = ask(request, failing)
			wantIn(t, fmt.Sprint(err), fmt.Sprint(status))
		})
	}
}

func TestAReplyAtTheTokenLimitIsNoDraftAndRunsNoCall(t *testing.T) {
	everyWay(t, func(t *testing.T, p provider, ask asker) {
		// Its one number agrees, so only the stop reason tells.
		_, _, err := ask(request, agentOn(p.Serve(t, queries, reply{Text: "Enterprise won $2.05M less than", AtLimit: true})))
		calling := p.Serve(t, reply{Calls: queries.Calls, AtLimit: true})
		_, _, callErr := ask(request, agentOn(calling))
		if !errors.Is(err, langchain.ErrCutOff) || !errors.Is(callErr, langchain.ErrCutOff) || len(calling.Requests()) != 1 {
			t.Errorf("got %v, and %v", err, callErr)
		}
	})
}

func TestAStreamThatEndsEarlyIsNoDraft(t *testing.T) {
	providertest.Each(t, func(t *testing.T, p provider) {
		server := p.Serve(t, queries, reply{Text: "Enterprise won $2.05M less than", Dropped: true})
		var err error
		for update, failure := range gate.Stream(t.Context(), request, agentOn(server)) {
			wantNotIn(t, update.Text, "2.05")
			err = failure
		}
		if err == nil {
			t.Error("the stream ended with an answer")
		}
	})
}

func TestEndlessCallsEndAtTheCeiling(t *testing.T) {
	for _, endless := range []call{sql(wonSQL), {Name: "nothing", Arguments: "{}"}, {Name: "run_sql", Arguments: `{"n":9007199254740992}`}} {
		providertest.Each(t, func(t *testing.T, p provider) {
			if _, err := gate.Answer(t.Context(), request, agentOn(p.Serve(t, reply{Calls: []call{endless}}))); !errors.Is(err, readback.ErrTooManyCalls) {
				t.Errorf("%v: got %v", endless, err)
			}
		})
	}
}

func TestNoToolIsGivenANumberThatAFloatRounded(t *testing.T) {
	everyWay(t, func(t *testing.T, p provider, ask asker) {
		var got []string
		req := readback.Request{Question: question, Tools: []readback.Tool{{Name: "order", Call: func(_ context.Context, args json.RawMessage) (string, error) {
			got = append(got, string(args))
			return "shipped", nil
		}}}}
		long := []string{`{"ids":[9007199254740993]}`, `{"rate":0.12345678901234567891}`}
		safe := []string{`{"id":"9007199254740993"}`, `{"id":9007199254740991}`, `{"rate":0.123456789012345}`}
		var calls []call
		for _, arguments := range slices.Concat(long, safe) {
			calls = append(calls, call{Name: "order", Arguments: arguments})
		}
		server := p.Serve(t, reply{Calls: calls}, reply{Text: "It has shipped."})
		if _, _, err := ask(req, agentOn(server)); err != nil {
			t.Fatal(err)
		}
		want := slices.Concat(long, safe)
		if p.Name == providertest.Anthropic.Name {
			want = safe
			wantIn(t, server.Requests()[1].Results[0], "Send it as a string")
		}
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("the tool was given %v, want %v", got, want)
		}
	})
}

func TestAFollowUpHasItsHistoryRedactedAndTheEarlierResults(t *testing.T) {
	providertest.Each(t, func(t *testing.T, p provider) {
		first := must(gate.Answer(t.Context(), request, analyst.Answer))
		server := p.Serve(t, reply{Text: "SMB won $275,000."})
		history := []llms.MessageContent{
			llms.TextParts(llms.ChatMessageTypeHuman, "I am ada@example.com. "+question), llms.TextParts(llms.ChatMessageTypeAI, honest),
		}
		agent := langchain.Agent(server.Model, langchain.Config{System: "Be brief.", History: history})
		answer := must(gate.Answer(t.Context(), readback.Request{Question: "And SMB, for bo@example.com?", Earlier: first.Turn()}, agent))
		wantAnswer(t, answer, readback.Verified, "SMB won $275,000.")
		sent := server.Requests()[0]
		wantNotIn(t, sent.Body, "example.com")
		wantIn(t, sent.Said[0], "[email-2]")
		wantIn(t, sent.Said[2], `"r1"`, "And SMB, for [email-1]?")
		wantIn(t, sent.System, "Be brief.\n\n"+answer.Turn().System())
		wantIn(t, fmt.Sprint(history), "ada@example.com") // the caller's own are not changed
	})
}

func TestOptionsCannotStreamPastTheGateOrForceEndlessCalls(t *testing.T) {
	everyWay(t, func(t *testing.T, p provider, ask asker) {
		var leaked strings.Builder
		server := p.Serve(t, queries, reply{Text: honest})
		options := []llms.CallOption{collect(&leaked), llms.WithToolChoice("required"), llms.WithN(3), llms.WithTemperature(0.25)}
		answer, _, err := ask(request, langchain.Agent(server.Model, langchain.Config{Options: options}))
		wantAnswer(t, must(answer, err), readback.Verified, honest)
		wantIn(t, server.Requests()[0].Body, `"temperature":0.25`)
		wantNotIn(t, server.Requests()[0].Body+leaked.String(), "tool_choice", `"n":3`, "Enterprise")
	})
}

func TestOnlyAFinishedReplyIsADraft(t *testing.T) {
	everyWay(t, func(t *testing.T, p provider, ask asker) {
		for _, reason := range []string{"error", "model_length", "abort", "something_new"} {
			if _, _, err := ask(request, agentOn(p.Serve(t, queries, reply{Text: honest, Reason: reason}))); !errors.Is(err, langchain.ErrCutOff) {
				t.Errorf("%s: got %v", reason, err)
			}
		}
		_, _, err := ask(request, agentOn(p.Serve(t, queries, reply{Text: honest, AtLimit: true, UsageInChoice: true})))
		if !errors.Is(err, langchain.ErrCutOff) {
			t.Errorf("with a usage chunk after the reason: got %v", err)
		}
		answer, _, err := ask(request, agentOn(p.Serve(t, queries, reply{Text: honest, UsageInChoice: true})))
		wantAnswer(t, must(answer, err), readback.Verified, honest)
	})
}
