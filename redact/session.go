package redact

import (
	"fmt"
	"log/slog"
	"slices"
	"sync"
)

// A Session redacts the texts of one turn: the same identifier gets the same
// mark throughout. It is safe for concurrent use. Get one from
// [Redactor.Session]; its memory grows with the distinct identifiers it meets.
type Session struct {
	redactor *Redactor
	mu       sync.Mutex
	// A function, because fmt prints through pointers in unexported fields.
	load func() *ledger
}

// Session starts a session with no marks.
func (r *Redactor) Session() *Session { return &Session{redactor: r} }

func (r *Redactor) sessionOf(book ledger) *Session {
	return &Session{redactor: r, load: func() *ledger { return &book }}
}

// ledger needs s.mu to be held.
func (s *Session) ledger() *ledger {
	if s.load == nil {
		book := new(ledger)
		s.load = func() *ledger { return book }
	}
	return s.load()
}

// Clone returns a session for a follow-up turn: it starts with the marks of s,
// and neither sees what the other adds.
func (s *Session) Clone() *Session {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.redactor.sessionOf(s.ledger().clone())
}

// String returns text with a mark in place of each identifier.
func (s *Session) String(text string) string { return s.after("", text) }

// Redact is like [Session.String], and also says what it replaced, in order.
func (s *Session) Redact(text string) (string, []Span) {
	spans := s.redactor.rules().locate("", text)
	out := s.replace(text, spans)
	return out, slices.DeleteFunc(spans, func(span Span) bool {
		return fold(text[span.Start:span.End]).text == span.Mark
	})
}

// Value redacts the value of a column, field or attribute. The key settles
// doubtful digits: under "started_ns" they are a time, under "card" a card.
func (s *Session) Value(key, text string) string {
	if s.redactor.rules().allowsKey(key) {
		return text
	}
	return s.after(keyContext(key), text)
}

// Mark returns a mark for a value that the caller knows to be an identifier, whatever
// it looks like. A kind that is not valid is taken as "value".
func (s *Session) Mark(kind Kind, value string) string {
	if !kind.valid() {
		kind = "value"
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ledger().mark(kind, value, s.redactor.rules().vault)
}

// after redacts text that follows the folded context.
func (s *Session) after(context, text string) string {
	return s.replace(text, s.redactor.rules().locate(context, text))
}

func (s *Session) replace(text string, spans []Span) string {
	if len(spans) == 0 {
		return text
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ledger().replace(text, spans, s.redactor.rules().vault)
}

// Issued reports whether this session gave out the mark.
func (s *Session) Issued(mark string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.ledger().entryMarked(mark)
	return e != nil && !e.foreign
}

// Original returns what a mark stands for, as it was first written. It reports
// false without [Config.Vault], and for a mark that this session did not give.
// Pass the result to a database as a bound parameter, and to nothing else.
func (s *Session) Original(mark string) (string, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e := s.ledger().entryMarked(mark); e != nil && e.original != "" {
		return e.original, true
	}
	return "", false
}

// Format prints no identifier, whatever the verb.
func (*Session) Format(f fmt.State, _ rune) { fmt.Fprint(f, "redact.Session") }

// LogValue logs no identifier.
func (*Session) LogValue() slog.Value { return slog.StringValue("redact.Session") }
