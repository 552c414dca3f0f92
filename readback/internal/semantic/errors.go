package semantic

import "errors"

var (
	// ErrNotFound is wrapped by the error for a name that the catalog, or the
	// data that the viewer may see, does not hold.
	ErrNotFound = errors.New("not found")
	// ErrNoDefinition is wrapped by the error for a known term that has no
	// definition with a source.
	ErrNoDefinition = errors.New("no definition with a source")
	// ErrArguments is wrapped by the error for a call that does not fit its measure.
	ErrArguments = errors.New("bad arguments")
)

// An AmbiguousError lists what a name could mean: up to 25 members.
type AmbiguousError struct {
	Name       string
	Candidates []Member
}

// Error names no candidate, since they may be people.
func (e *AmbiguousError) Error() string { return "the name is ambiguous: it has several candidates" }
