package langchain

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/tmc/langchaingo/llms"

	"github.com/readbackgo/readback-go/readback"
)

// Config says how a model is called. The zero Config is enough.
type Config struct {
	// Name is the author of the model's drafts: see [readback.Answer.Author].
	Name string
	// System is the host's own prompt. It comes before the turn's.
	System string
	// History is the conversation before the question. Its text is redacted.
	History []llms.MessageContent
	// Options apply to every call. Their tools and streaming functions are
	// ignored: list tools in [readback.Request.Tools].
	Options []llms.CallOption
}

// Agent returns a tool loop on a model: it runs the calls that the model makes,
// in order, until the model writes an answer. Under [readback.Gate.Stream] it
// streams. It keeps no state, so one may serve many turns at once.
//
// It does not retry. A provider's error or [ErrCutOff] passes the turn to the next agent.
func Agent(model llms.Model, config Config) readback.Agent {
	config = config.clone()
	return func(ctx context.Context, attempt readback.Attempt) (readback.Draft, error) {
		question := llms.TextParts(llms.ChatMessageTypeHuman, attempt.Question)
		s := session{model: model, name: config.Name, options: config.Options}
		s.messages = config.conversation(attempt.Turn, []llms.MessageContent{question})
		return s.draft(ctx, attempt)
	}
}

func (c Config) clone() Config {
	c.History, c.Options = slices.Clone(c.History), slices.Clone(c.Options)
	return c
}

// A session is one turn's talk with a model.
type session struct {
	// losesReasons means that only a reply that is not streamed tells why it stopped.
	losesReasons bool

	model    llms.Model
	name     string
	messages []llms.MessageContent
	options  []llms.CallOption
	// tokens sums the counts that the provider reported, under its own names.
	tokens map[string]int
}

func (s *session) draft(ctx context.Context, attempt readback.Attempt) (readback.Draft, error) {
	messages, tools := briefed(s.messages, attempt), Tools(attempt.Tools)
	offer := func(o *llms.CallOptions) {
		// A tool choice that forces a call would never let the loop end.
		o.Tools, o.ToolChoice, o.Functions, o.FunctionCallBehavior = tools, nil, nil, ""
	}
	for {
		reply, err := s.generate(ctx, messages, attempt.Stream, offer)
		if err != nil {
			return readback.Draft{}, err
		}
		if len(reply.calls) == 0 {
			return readback.Draft{Text: reply.text, Author: s.name}, nil
		}
		exchange, err := runCalls(ctx, attempt.Tools, reply.calls) // fails at the turn's ceiling
		if err != nil {
			return readback.Draft{}, err
		}
		messages = append(messages, exchange...)
	}
}

// generate calls the model once. Whatever the options say, its text goes only to stream.
func (s *session) generate(ctx context.Context, messages []llms.MessageContent, stream io.Writer, extra ...llms.CallOption) (reply, error) {
	if s.model == nil {
		return reply{}, fmt.Errorf("%w: the model is nil", readback.ErrConfig)
	}
	streams := stream != nil && stream != io.Discard && !s.losesReasons
	contain := func(o *llms.CallOptions) {
		o.StreamingFunc, o.StreamingReasoningFunc = nil, nil
		if streams {
			o.StreamingFunc = textTo(stream)
		}
		// Choices are read as the parts of one reply.
		o.N, o.CandidateCount = min(o.N, 1), min(o.CandidateCount, 1)
	}
	response, err := generateMetered(ctx, s.model, messages, slices.Concat(s.options, extra, []llms.CallOption{contain})...)
	switch {
	case ctx.Err() != nil: // the OpenAI client hides the cause, or returns what it had
		return reply{}, ctx.Err()
	case err != nil:
		return reply{}, err
	case streams && lostReason(response):
		s.countTokens(response)
		s.losesReasons = true
		return s.generate(ctx, messages, stream, extra...)
	case cutOff(response):
		return reply{}, ErrCutOff
	}
	s.countTokens(response)
	return replyOf(response), nil
}

// countTokens reads one choice, since Anthropic's all repeat the same counts.
// It keeps only integers: the other entries hold unchecked text.
func (s *session) countTokens(response *llms.ContentResponse) {
	all := choices(response)
	if len(all) == 0 {
		return
	}
	if s.tokens == nil {
		s.tokens = map[string]int{}
	}
	for name, value := range all[0].GenerationInfo {
		switch n := value.(type) {
		case int:
			s.tokens[name] += n
		case int32:
			s.tokens[name] += int(n)
		}
	}
}
