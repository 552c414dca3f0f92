package gatebench

import (
	"regexp"
	"strings"
)

// A token is a piece of an answer that may know how to be wrong.
type token struct {
	text string
	// spoil tries once to give the token a defect. It is nil for plain words.
	spoil func(Defect) (string, bool)
}

// A phrase is some or all of an answer. It is nil where the data does not suit a phrasing.
type phrase []token

func words(s string) phrase { return phrase{{text: s}} }

func (p phrase) String() string {
	var b strings.Builder
	for _, t := range p {
		b.WriteString(t.text)
	}
	return b.String()
}

var (
	choicePattern = regexp.MustCompile(`\[([^\[\]]*)\]`)
	slotPattern   = regexp.MustCompile(`\{\d\}`)
)

// say picks one of a template's lines, and one of each [a|b] in it, and fills its slots {0} to {9}.
func (d dice) say(template string, slots ...phrase) phrase {
	line := strings.TrimLeft(pick(d, strings.Split(strings.Trim(template, "\n\t"), "\n")), "\t")
	line = choicePattern.ReplaceAllStringFunc(line, func(choices string) string {
		return pick(d, strings.Split(choices[1:len(choices)-1], "|"))
	})
	line = strings.ReplaceAll(line, "¶", "\n")
	var p phrase
	from := 0
	for _, at := range slotPattern.FindAllStringIndex(line, -1) {
		p = append(append(p, token{text: line[from:at[0]]}), slots[line[at[0]+1]-'0']...)
		from = at[1]
	}
	return append(p, token{text: line[from:]})
}

// choose settles a template's choices, so that several items can share its form.
func (d dice) choose(template string) string {
	return d.say(template, words("{0}"), words("{1}"), words("{2}"), words("{3}")).String()
}

func join(items []phrase, separator, last string) phrase {
	var p phrase
	for i, item := range items {
		switch {
		case i == 0:
		case i == len(items)-1:
			p = append(p, token{text: last})
		default:
			p = append(p, token{text: separator})
		}
		p = append(p, item...)
	}
	return p
}

func lines(items ...phrase) phrase { return join(items, "\n", "\n") }

// swapped is a word that is wrong, by one defect, when replaced with another.
func swapped(text string, defect Defect, wrong func() (string, bool)) phrase {
	return phrase{{text: text, spoil: func(d Defect) (string, bool) {
		if d != defect {
			return "", false
		}
		return wrong()
	}}}
}

// opposed picks from "rose/fell" pairs the first word or, if not up, the second.
func (d dice) opposed(up bool, pairs ...string) phrase { return d.contrary(Direction, up, pairs...) }

func (d dice) contrary(defect Defect, up bool, pairs ...string) phrase {
	right, wrong, _ := strings.Cut(pick(d, pairs), "/")
	if !up {
		right, wrong = wrong, right
	}
	return swapped(right, defect, func() (string, bool) { return wrong, true })
}

// spoiled returns the phrase with one token given a defect, if any can have it.
func (d dice) spoiled(p phrase, defect Defect) (string, bool) {
	const tries = 3
	for _, i := range d.Perm(len(p)) {
		for try := 0; try < tries && p[i].spoil != nil; try++ {
			if text, ok := p[i].spoil(defect); ok && text != p[i].text {
				return p[:i].String() + text + p[i+1:].String(), true
			}
		}
	}
	return "", false
}
