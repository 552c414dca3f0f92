package readback

import (
	"context"
	"errors"

	"github.com/readbackgo/readback-go/readback/internal/semantic"
	"github.com/readbackgo/readback-go/sqlguard"
)

// Errors to test for with [errors.Is]. A draft that fails its check is not an
// error but a [Report] or an [Outcome].
var (
	// ErrConfig means that a [Config], [Request] or call cannot work as given.
	ErrConfig = errors.New("readback: invalid configuration")
	// ErrUnavailable means that the warehouse did not answer, or not in time.
	ErrUnavailable = sqlguard.ErrUnavailable
	// ErrNotFound means that the turn has no such warehouse, measure, published
	// value or term, or that the viewer may see no member of that name.
	ErrNotFound = semantic.ErrNotFound
	// ErrNoDefinition means that a term is known, but has no definition with a source.
	ErrNoDefinition = semantic.ErrNoDefinition
	// ErrArguments means that a call does not fit its measure.
	ErrArguments = semantic.ErrArguments
	// ErrMeasuresOnly means that free SQL was run although [Config.MeasuresOnly] is set.
	ErrMeasuresOnly = errors.New("readback: only measures may be queried")
	// ErrBadEvidence means that [Evidence] or a [Recipe] cannot be made into a result.
	ErrBadEvidence = errors.New("readback: unusable evidence")
	// ErrTooManyCalls ends an agent that goes on calling tools after it was
	// told that it had reached [Config.MaxCalls].
	ErrTooManyCalls = errors.New("readback: too many tool calls")
	// ErrNotApproved means that [Config.Approve] or [Turn.Decide] refused a statement.
	ErrNotApproved = errors.New("readback: the statement was not approved")
	// ErrHeld ends an agent whose statement waits for [Turn.Decide].
	ErrHeld = errors.New("readback: the statement is held for approval")
	// ErrOtherViewer means that [Request.Earlier] was another viewer's turn.
	ErrOtherViewer = errors.New("readback: the earlier turn belongs to another viewer")
	// ErrSeal means that a saved turn was altered, or was saved under another
	// key, for another viewer or by a later version.
	ErrSeal = errors.New("readback: the saved turn cannot be opened")
)

// An AmbiguousError says that a name fits several members. Find it with [errors.As].
type AmbiguousError struct {
	// Choices has up to 25 of them.
	Choices []Choice
}

// Error names none of the choices, since they may be people.
func (*AmbiguousError) Error() string { return "the name is ambiguous: it has several candidates" }

// failureOf classifies an error in one word that quotes nothing.
func failureOf(err error) string {
	if refusal, ok := errors.AsType[*sqlguard.Refusal](err); ok {
		return string(refusal.Code)
	}
	switch {
	case err == nil:
		return ""
	case errors.Is(err, ErrNotApproved):
		return "not_approved"
	case errors.Is(err, ErrHeld):
		return "held"
	case errors.Is(err, context.Canceled):
		return "canceled"
	case errors.Is(err, ErrUnavailable), errors.Is(err, context.DeadlineExceeded):
		return "unavailable"
	}
	return "error"
}

// A redactedError has the identity of its cause, and a message without identifiers.
type redactedError struct {
	message string
	cause   error
}

func (e *redactedError) Error() string { return e.message }
func (e *redactedError) Unwrap() error { return e.cause }
