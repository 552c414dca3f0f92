package semantic

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/internal/argument"
	"github.com/readbackgo/readback-go/units"
)

// maxNameWords bounds the words of a name to look up, or of a text to find names in.
const maxNameWords = 64

// MaxCandidates is the most members that are offered for one name.
const MaxCandidates = 25

// A Member is one of an [Entity]: a rep, an airport.
type Member struct {
	Entity string
	Key    units.Cell
	Label  string
}

// Is reports whether m and other are the same member.
func (m Member) Is(other Member) bool { return m.Entity == other.Entity && m.Key.Equal(other.Key) }

func compareMembers(a, b Member) int {
	return cmp.Or(cmp.Compare(a.Entity, b.Entity), cmp.Compare(a.Label, b.Label), cmp.Compare(a.Key.String(), b.Key.String()))
}

// A fit is how well some words name a member.
type fit uint8

const (
	noFit   fit = iota
	inside      // words from the middle of its label
	leading     // the first words of its label, or of a part of it
	whole       // its key, its label or an alias
)

// Lookup returns the one member that a name means, among those that the viewer
// may see. An entity of "" stands for all of them. A whole key, label or alias
// beats some words of a label, and case and accents do not matter. The error is
// an *[AmbiguousError] if several fit equally, and wraps [ErrNotFound] if none does.
func (c *Catalog) Lookup(ctx context.Context, a Access, entity, name string) (Member, error) {
	entities, err := c.entitiesNamed(entity)
	if err != nil {
		return Member{}, err
	}
	sought := words.Texts(name)
	if len(sought) > maxNameWords {
		return Member{}, fmt.Errorf("name %w: it is too long", ErrNotFound)
	}
	var best candidates
	for _, e := range entities {
		members, err := c.roster(ctx, a, e, sought)
		if err != nil {
			return Member{}, err
		}
		for _, m := range members {
			if entity != "" && m.Key.String() == name {
				return m.Member, nil
			}
			best.offer(m, sought)
		}
	}
	switch members := best.sorted(); len(members) {
	case 0:
		return Member{}, fmt.Errorf("name %w among the rows that the viewer may see", ErrNotFound)
	case 1:
		return members[0], nil
	default:
		return Member{}, &AmbiguousError{Name: name, Candidates: members[:min(len(members), MaxCandidates)]}
	}
}

func (c *Catalog) entitiesNamed(name string) ([]*catalog.Entity, error) {
	if e := c.entities[name]; e != nil {
		return []*catalog.Entity{e}, nil
	}
	var entities []*catalog.Entity
	isIt := func(other string) bool { return termKey(other) == termKey(name) }
	for i, e := range c.spec.Entities {
		if name == "" || isIt(e.Name) || slices.ContainsFunc(e.Synonyms, isIt) {
			entities = append(entities, &c.spec.Entities[i])
		}
	}
	if len(entities) == 0 && name != "" {
		return nil, fmt.Errorf("entity %w: %s", ErrNotFound, argument.OneOf(slices.Sorted(maps.Keys(c.entities))))
	}
	return entities, nil
}

// candidates keeps the members that fit best. Partial fits are all as good as each other.
type candidates struct {
	members []Member
	fit     fit
	// partial means that members which were not read may fit as well.
	partial bool
}

func (c *candidates) offer(m listed, sought []string) {
	f := m.fit(sought)
	if f == noFit || c.fit == whole && f < whole {
		return
	}
	if f == whole && c.fit < whole {
		c.members = nil
	}
	c.members, c.fit = append(c.members, m.Member), max(c.fit, f)
	c.partial = f < whole && m.sure != nil && !slices.ContainsFunc(sought, func(word string) bool { return m.sure[word] })
}

func (c *candidates) sorted() []Member {
	if c.partial && len(c.members) == 1 {
		return nil // it would be a guess
	}
	slices.SortFunc(c.members, compareMembers)
	return c.members
}

// A Mention is a stretch of text that could name a member.
type Mention struct {
	Start, End int // bytes of the text
	// Whole means that it is all of a key, a label or an alias.
	Whole      bool
	Candidates []Member
}

// Mentions returns every stretch of text that could name a member that the
// viewer may see, in order. They may overlap. A part of a label counts only if
// it has a word that is not ordinary, and either leads the label or is
// capitalized in the text. ordinary takes a lower-case word, and may be nil.
func (c *Catalog) Mentions(ctx context.Context, a Access, text string, ordinary func(word string) bool) ([]Mention, error) {
	plain, texts := words.Plain(text), words.Texts(text)
	if len(plain) > maxNameWords {
		return nil, fmt.Errorf("catalog: a text of over %d words is too long to find names in", maxNameWords)
	}
	isTelling := func(word string) bool { return ordinary == nil || !ordinary(word) }
	telling := slices.DeleteFunc(slices.Clone(texts), func(word string) bool { return !isTelling(word) })
	var members []listed
	for i := range c.spec.Entities {
		some, err := c.roster(ctx, a, &c.spec.Entities[i], telling)
		if err != nil {
			return nil, err
		}
		members = append(members, some...)
	}
	var mentions []Mention
	for first := range plain {
		initial, _ := utf8.DecodeRuneInString(text[plain[first].Start:])
		possible := slices.DeleteFunc(slices.Clone(members), func(m listed) bool { return !m.hasWord(texts[first]) })
		for last := first; last < len(plain) && len(possible) > 0; last++ {
			name := texts[first : last+1]
			var best candidates
			for _, m := range possible {
				best.offer(m, name)
			}
			isPart := best.fit == leading || best.fit == inside && unicode.IsUpper(initial)
			if found := best.sorted(); len(found) > 0 && (best.fit == whole || isPart && slices.ContainsFunc(name, isTelling)) {
				mentions = append(mentions, Mention{plain[first].Start, plain[last].End, best.fit == whole, found})
			}
		}
	}
	return mentions, nil
}

// listed is a member with its names split into words.
type listed struct {
	Member
	names [][]string // its label, its key, then its aliases
	leads []bool     // which words of the label start it, or a part of it
	// sure holds the words for which every member was read. Nil means all words.
	sure map[string]bool
}

func list(e *catalog.Entity, key, label units.Cell) listed {
	m := listed{Member: Member{e.Name, key, label.String()}}
	if label.Kind() == units.Null {
		m.Label = key.String()
	}
	for _, name := range append([]string{m.Label, key.String()}, e.Aliases[key.String()]...) {
		m.names = append(m.names, words.Texts(name))
	}
	end := 0
	for i, word := range words.Plain(m.Label) {
		m.leads = append(m.leads, i == 0 || strings.ContainsAny(m.Label[end:word.Start], ":/("))
		end = word.End
	}
	return m
}

func (m listed) hasWord(word string) bool {
	return slices.ContainsFunc(m.names, func(name []string) bool { return slices.Contains(name, word) })
}

func (m listed) fit(sought []string) fit {
	if len(sought) == 0 {
		return noFit
	}
	if slices.ContainsFunc(m.names, func(name []string) bool { return slices.Equal(name, sought) }) {
		return whole
	}
	best := noFit
	for at := range words.Places(m.names[0], sought) {
		if best = inside; m.leads[at] {
			return leading
		}
	}
	return best
}
