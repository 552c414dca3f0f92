package readback

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/readbackgo/readback-go/internal/numeral"
)

// A Policy says how drafts are judged, and what happens to those that fail.
// The zero Policy enforces, infers claims, reads each cited result again, and
// reads numbers as English writes them.
type Policy struct {
	Mode Mode
	// Strict infers nothing: each figure needs a stated [Claim].
	Strict    bool
	Freshness Freshness
	// Identifiers are names with digits, such as "Model 3", that an answer may
	// use although neither the evidence nor the catalog holds them.
	Identifiers []string
	// Links are prefixes, such as "https://crm.example.com/deals/", of addresses
	// that an answer may link to. Any other is dropped, unless the evidence holds it.
	Links []string
	// Locale is a language tag, such as "de". It sets the separators and the
	// number words.
	Locale string
}

// A Mode says what happens to a draft that fails. In a flag or a file it is
// "enforce", "withhold" or "observe".
type Mode uint8

// The modes. A rollout takes them in reverse order.
const (
	// Enforce shows none of it.
	Enforce Mode = iota
	// Withhold shows it with each failing number replaced by "[unverified]".
	Withhold
	// Observe shows it as written, and only reports. Nothing is rewritten,
	// repaired or queried again, so a wrong number does reach the reader.
	Observe
)

var modeNames = names[Mode]{Enforce: "enforce", Withhold: "withhold", Observe: "observe"}

// String is the mode's name.
func (m Mode) String() string { return modeNames.of(m) }

// MarshalText writes the mode's name.
func (m Mode) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText reads a mode's name. Any other text is [ErrConfig].
func (m *Mode) UnmarshalText(text []byte) error { return modeNames.read(text, m) }

// Freshness says which read of the data a number must agree with. In a flag or
// a file it is "read_again" or "as_of_first_read".
type Freshness uint8

// The choices of freshness.
const (
	// ReadAgain runs each cited statement once more during the check.
	ReadAgain Freshness = iota
	// AsOfFirstRead is for data that moves by the second. Numbers are checked
	// against the rows that the agent saw, and the receipt says as of when.
	// Results carried from an earlier turn are still read again.
	AsOfFirstRead
)

var freshnessNames = names[Freshness]{ReadAgain: "read_again", AsOfFirstRead: "as_of_first_read"}

// String is the choice's name.
func (f Freshness) String() string { return freshnessNames.of(f) }

// MarshalText writes the choice's name.
func (f Freshness) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads a choice's name. Any other text is [ErrConfig].
func (f *Freshness) UnmarshalText(text []byte) error { return freshnessNames.read(text, f) }

// names spells each value of a setting.
type names[T ~uint8] []string

func (n names[T]) of(value T) string {
	if int(value) >= len(n) {
		return strconv.Itoa(int(value))
	}
	return n[value]
}

func (n names[T]) read(text []byte, into *T) error {
	i := slices.Index(n, string(text))
	if i < 0 {
		return fmt.Errorf("%w: use one of %s", ErrConfig, strings.Join(n, ", "))
	}
	*into = T(i)
	return nil
}

// policy is a Policy that was validated and copied.
type policy struct {
	Policy
	locale numeral.Locale
}

func newPolicy(p Policy) (policy, error) {
	if p.Mode > Observe || p.Freshness > AsOfFirstRead {
		return policy{}, fmt.Errorf("%w: the policy has an unknown mode or freshness", ErrConfig)
	}
	locale, err := numeral.ParseLocale(p.Locale)
	if err != nil {
		return policy{}, fmt.Errorf("%w: %w", ErrConfig, err)
	}
	p.Identifiers, p.Links = slices.Clone(p.Identifiers), slices.Clone(p.Links)
	return policy{p, locale}, checkLinkPrefixes(p.Links)
}

func (p policy) allows(identifier string) bool {
	return slices.ContainsFunc(p.Identifiers, func(s string) bool { return strings.EqualFold(s, identifier) })
}

func (p policy) readsAgain(e *entry) bool {
	return p.Mode != Observe && (p.Freshness == ReadAgain || e.carried)
}
