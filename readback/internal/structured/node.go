package structured

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/readbackgo/readback-go/units"
)

// These bound the work, since a label is read again for each figure under it.
const (
	maxDepth      = 64
	maxValues     = 100_000
	maxLabelBytes = 512
	// maxNameBytes is the longest key that is searched for words such as "total".
	maxNameBytes = 64
)

type kind uint8

const (
	constant kind = iota // true, false or null
	number
	text
	array
	object
)

// A node is a JSON value, a key, or a part of a Mermaid chart, with its place in the draft.
type node struct {
	kind       kind
	start, end int
	// text is a string's value, or a number as written.
	text string
	// offsets has the place in the draft of each byte of text, and of its end. It is nil if text is unescaped, and starts at from.
	offsets []int
	from    int

	// A key is its own key, so that it has the pointer of its value.
	parent, key *node
	index       int
	// children of an object are sorted by key, so that the order in the draft decides nothing.
	children []*node

	// exempt names the rule by which it is no figure, and refusal says why a chart may not have it.
	exempt, refusal string
	// written is set once the transcript has it.
	written bool
	// failed is set for a key that may not be shown.
	failed bool
	// columns are the names that it stands under, if it is a figure.
	columns []string
	// twins are keys of other records, for which this one heads the column.
	twins []*node
}

// A SyntaxError says where a draft stops being JSON.
type SyntaxError struct {
	Offset int
	Reason string
}

func (e *SyntaxError) Error() string { return e.Reason }

// parse reads the JSON value in draft[start:end].
func parse(draft string, start, end int) (*node, error) {
	// The decoder's own message would quote the draft.
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(draft[start:end]+" "), new(json.RawMessage))); ok {
		if int(bad.Offset) > end-start {
			return nil, &SyntaxError{end, "it ends too soon"}
		}
		return nil, &SyntaxError{start + max(int(bad.Offset)-1, 0), "a character is out of place"}
	}
	p := parser{draft: draft[:end], at: start}
	return p.value(0)
}

// A parser finds the places of the values in valid JSON, which encoding/json does not give.
type parser struct {
	draft      string
	at, values int
}

func (p *parser) peek() byte {
	p.at = len(p.draft) - len(strings.TrimLeft(p.draft[p.at:], " \t\r\n,:"))
	return p.draft[p.at]
}

func (p *parser) value(depth int) (*node, error) {
	first := p.peek()
	n := &node{start: p.at, from: p.at}
	switch first {
	case '"':
		p.string(n)
	case '[', '{':
		if n.kind = array; first == '{' {
			n.kind = object
		}
		if err := p.children(n, depth); err != nil {
			return nil, err
		}
	default:
		p.at = len(p.draft) - len(strings.TrimLeft(p.draft[p.at:], "+-.0123456789Eaeflnrstu"))
		if n.text = p.draft[n.start:p.at]; first <= '9' {
			n.kind = number
		}
	}
	n.end = p.at
	return n, nil
}

func (p *parser) children(n *node, depth int) error {
	if depth == maxDepth {
		return &SyntaxError{p.at, fmt.Sprint("it nests more than ", maxDepth, " deep")}
	}
	seen := map[string]bool{}
	for p.at++; p.peek() != ']' && p.peek() != '}'; {
		if p.values++; p.values > maxValues {
			return &SyntaxError{p.at, fmt.Sprint("it has more than ", maxValues, " values")}
		}
		var key *node
		if n.kind == object {
			key = &node{start: p.at, parent: n}
			key.key = key
			if p.string(key); len(key.text) > maxLabelBytes {
				return &SyntaxError{key.start, fmt.Sprint("a key is longer than ", maxLabelBytes, " bytes")}
			}
			// Programs differ on which of two such keys counts, and Go's decoder ignores case.
			folded := strings.ToUpper(strings.ToLower(key.text))
			if seen[folded] {
				return &SyntaxError{key.start, "an object has the same key twice"}
			}
			seen[folded] = true
		}
		child, err := p.value(depth + 1)
		if err != nil {
			return err
		}
		child.parent, child.key, child.index = n, key, len(n.children)
		n.children = append(n.children, child)
	}
	p.at++
	if n.kind == object {
		slices.SortFunc(n.children, func(a, b *node) int { return strings.Compare(a.key.text, b.key.text) })
	}
	return nil
}

func (p *parser) string(n *node) {
	n.kind, n.from = text, p.at+1
	for p.at++; p.draft[p.at] != '"'; p.at++ {
		if p.draft[p.at] == '\\' {
			p.at++
		}
	}
	raw := p.draft[n.from:p.at]
	p.at++
	if n.text, n.end = raw, p.at; !strings.Contains(raw, `\`) && utf8.ValidString(raw) {
		return
	}
	_ = json.Unmarshal([]byte(p.draft[n.start:n.end]), &n.text) // it is known to be valid
	at := n.from
	for _, r := range n.text {
		n.offsets = append(n.offsets, slices.Repeat([]int{at}, utf8.RuneLen(r))...)
		_, size := utf8.DecodeRuneInString(p.draft[at:])
		if strings.HasPrefix(p.draft[at:], `\u`) {
			size = len(`\u0000`) * utf16.RuneLen(r)
		} else if p.draft[at] == '\\' {
			size = len(`\n`)
		}
		at += size
	}
	n.offsets = append(n.offsets, at)
}

// place returns where a byte of n's text lies in the draft.
func (n *node) place(i int) int {
	if n.offsets == nil {
		return n.from + i
	}
	return n.offsets[i]
}

// part returns a stretch of n's text as a node of its own.
func (n *node) part(k kind, from, to int) *node {
	p := &node{kind: k, start: n.place(from), end: n.place(to), from: n.place(from), text: n.text[from:to]}
	if n.offsets != nil {
		p.offsets = n.offsets[from : to+1]
	}
	return p
}

// name is n's key, or empty.
func (n *node) name() string {
	if n == nil || n.key == nil {
		return ""
	}
	return n.key.text
}

// get follows a path of keys, and returns nil where there is none.
func (n *node) get(path ...string) *node {
	for _, name := range path {
		if !n.is(object) {
			return nil
		}
		i, found := slices.BinarySearchFunc(n.children, name, func(c *node, name string) int { return strings.Compare(c.key.text, name) })
		if !found {
			return nil
		}
		n = n.children[i]
	}
	return n
}

func (n *node) is(k kind) bool { return n != nil && n.kind == k }

func (n *node) isKey() bool { return n.key == n }

func (n *node) isScalar() bool { return n.kind < array }

// isList reports whether n is an array of scalars.
func (n *node) isList() bool {
	return n.is(array) && len(n.children) > 0 && !slices.ContainsFunc(n.children, func(c *node) bool { return !c.isScalar() })
}

// walk visits n and what is in it, but nothing below a node for which visit returns false.
func (n *node) walk(visit func(*node) bool) {
	if n != nil && visit(n) {
		for _, child := range n.children {
			child.walk(visit)
		}
	}
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// step is the last part of n's JSON Pointer.
func (n *node) step() string {
	if n.key == nil {
		return strconv.Itoa(n.index)
	}
	return pointerEscapes.Replace(n.key.text)
}

// pointer stops short of a key that failed, which would show through it.
func (n *node) pointer() (pointer string) {
	for ; n.parent != nil; n = n.parent {
		if pointer = "/" + n.step() + pointer; n.key != nil && n.key.failed {
			pointer = ""
		}
	}
	return pointer
}

// wordsOf splits a key such as "totalWon" or "total_won", in lower case.
func wordsOf(key string) []string {
	return strings.FieldsFunc(units.Normalize(key), func(r rune) bool { return r == '_' })
}

// A set holds words.
type set map[string]bool

func setOf(words string) set {
	s := set{}
	for _, word := range strings.Fields(words) {
		s[word] = true
	}
	return s
}

// find returns the first word of a key that is in the set, or "".
func (s set) find(key string) string {
	if len(key) > maxNameBytes {
		return ""
	}
	for _, word := range wordsOf(key) {
		if s[word] {
			return word
		}
	}
	return ""
}

// covers reports whether every word of a key is in the set.
func (s set) covers(key string) bool {
	return len(key) <= maxNameBytes && !slices.ContainsFunc(wordsOf(key), func(word string) bool { return !s[word] })
}
