// Package conversation holds what a turn remembers of the talk with a model. Its
// JSON is part of a saved turn: keys may be added, and none changed.
package conversation

import (
	"encoding/json"
	"slices"
	"sync"

	"github.com/readbackgo/readback-go/readback/internal/citation"
)

const (
	maxExchanges     = 20
	maxExchangeBytes = 64 << 10
	// maxCarriedBytes bounds the transcript that a follow-up starts with.
	maxCarriedBytes = 256 << 10
)

// Of is a func(*readback.Turn) *Memory. It is set by package readback, whose
// types cannot be named here.
var Of any

// State is a conversation, as one of its turns knows it.
type State struct {
	// Earlier are the turns before this one, as the reader saw them, but with their citations.
	Earlier []Exchange `json:"earlier,omitempty"`
	// Answer is what the reader got in this turn.
	Answer     string     `json:"answer,omitempty"`
	Transcript Transcript `json:"transcript,omitzero"`
}

// An Exchange is a question and its answer.
type Exchange struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
}

// A Transcript is one model's messages, in its API's own form. It only ever
// grows: providers sign a model's reasoning against all that came before it.
type Transcript struct {
	// Key is a digest of the parameters and tools that the messages were sent with.
	Key      string            `json:"key"`
	System   string            `json:"system"`
	Messages []json.RawMessage `json:"messages"`
	// Results are the ids of the results that the model has been given.
	Results []string `json:"results,omitempty"`
	Stage   Stage    `json:"stage"`
	// Calls are those of the last message, while Calling. Outputs answer the first of them.
	Calls   []Call   `json:"calls,omitempty"`
	Outputs []string `json:"outputs,omitempty"`
	// Draft is the text of the last message, once Drafted.
	Draft string `json:"draft,omitempty"`
}

// A Stage says where a transcript stopped.
type Stage string

// The stages.
const (
	Calling Stage = "calling" // at a tool's error, such as a held approval
	Drafted Stage = "drafted" // at a draft
	Shown   Stage = "shown"   // at a draft that became this turn's answer
	Carried Stage = "carried" // at the answer of the turn before
)

// A Call is a model's call of a tool. Its arguments are as written, and may be no JSON.
type Call struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// Next is the state in which the turn after this one begins. The transcript
// goes along only if it ends with what the reader saw.
func (s State) Next(question string) State {
	next := State{Earlier: s.Earlier}
	if s.Answer != "" && question != "" {
		next.Earlier = latest(append(slices.Clip(s.Earlier), Exchange{question, s.Answer}))
	}
	if s.Transcript.Stage == Shown && s.Transcript.size() <= maxCarriedBytes {
		next.Transcript = s.Transcript
		next.Transcript.Stage, next.Transcript.Draft = Carried, ""
	}
	return next
}

func latest(exchanges []Exchange) []Exchange {
	size := 0
	for i, e := range slices.Backward(exchanges) {
		if size += len(e.Question) + len(e.Answer); size > maxExchangeBytes || len(exchanges)-i > maxExchanges {
			return exchanges[i+1:]
		}
	}
	return exchanges
}

func (t Transcript) size() int {
	size := 0
	for _, message := range t.Messages {
		size += len(message)
	}
	return size
}

// A Memory guards a State. The zero Memory is empty.
type Memory struct {
	mu    sync.Mutex
	state State
}

// Load returns the state. Its slices may be appended to, but not changed.
func (m *Memory) Load() State {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.state
	s.Transcript.Messages, s.Transcript.Outputs = slices.Clip(s.Transcript.Messages), slices.Clip(s.Transcript.Outputs)
	return s
}

// Store replaces the state.
func (m *Memory) Store(s State) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.state = s
}

// Keep replaces the transcript.
func (m *Memory) Keep(t Transcript) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.state.Transcript = t
}

// Answered records the turn's answer, and the draft that it shows whole, if any, less its citations.
func (m *Memory) Answered(answer, draft string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.state.Answer = answer
	t := &m.state.Transcript
	switch written, _ := citation.Cut(t.Draft); {
	case draft != "" && written == draft:
		t.Stage = Shown
	case t.Stage == Shown:
		t.Stage = Drafted // the turn was answered again, by another agent
	}
}
