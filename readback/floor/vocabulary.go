package floor

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/internal/semantic"
	"github.com/readbackgo/readback-go/units"
)

// maxPhraseWords bounds the length of a phrase that is matched as a whole.
const maxPhraseWords = 10

// grammar is english, by phrase. Only its words have plurals: "means" is no "mean".
var grammar = sync.OnceValue(func() map[string]sense {
	phrases := map[string]sense{}
	for s, list := range english {
		for phrase := range strings.SplitSeq(list, ",") {
			phrases[words.Fold(phrase)] = s
		}
	}
	return phrases
})

// A vocabulary is the words of one catalog, and the things that they name.
type vocabulary struct {
	phrases  map[string]sense // by their stems
	entities map[string]catalog.Entity
	askers   map[string]string // the entity that "who" or "where" asks for
	topics   []*topic
	calendar period.Calendar
}

// A name is concepts that must all be in a question, in any order.
type name []string

// A topic is something that can be asked for: a measure or a published value.
type topic struct {
	catalog.Measure
	unit    units.Unit
	dataset *catalog.Dataset // nil for a whole statement or a published value
	figure  *semantic.Figure
	parts   []*topic
	// dated, for a snapshot, is the same aggregate over the same rows with their dates.
	dated *topic

	names, neutral []name
	// dateVerbs name the date that a period is of: "closes" for close_date.
	dateVerbs      []name
	filters, bands map[string][]name
}

func newVocabulary(c *semantic.Catalog, a semantic.Access) *vocabulary {
	v := &vocabulary{phrases: map[string]sense{}, entities: map[string]catalog.Entity{}, askers: map[string]string{}, calendar: a.Calendar}
	for phrase, s := range grammar() {
		if s.kind == word {
			v.phrases[words.Key(phrase)] = s
		}
	}
	for _, group := range c.Synonyms() {
		v.addGroup(group, sense{kind: word, concept: words.Key(group[0])})
	}
	for _, e := range c.Entities() {
		v.addEntity(e)
	}
	v.addMeasures(c)
	for _, f := range c.PublishedValues(a.Viewer) {
		t := &topic{Measure: catalog.Measure{Name: f.Name, Label: f.Label}, unit: f.Unit, figure: &f}
		t.names = v.names(append(f.Synonyms, f.Name, f.Label))
		v.topics = append(v.topics, t)
	}
	return v
}

// addGroup gives phrases one sense. If one already has a concept, they join that.
func (v *vocabulary) addGroup(phrases []string, s sense) {
	for _, phrase := range phrases {
		if known, ok := v.phrases[words.Key(phrase)]; ok {
			s.concept = known.concept
			break
		}
	}
	for _, phrase := range phrases {
		v.phrases[words.Key(phrase)] = s
	}
	for key, known := range v.phrases {
		if known.concept == s.concept && s.arg != "" {
			v.phrases[key] = s
		}
	}
}

func (v *vocabulary) addEntity(e catalog.Entity) {
	v.entities[e.Name] = e
	phrases := []string{e.Name}
	for _, synonym := range e.Synonyms {
		if grammar()[words.Fold(synonym)].kind == asker {
			v.askers[words.Fold(synonym)] = e.Name
		} else {
			phrases = append(phrases, synonym)
		}
	}
	v.addGroup(phrases, sense{kind: word, arg: e.Name, concept: words.Key(e.Name)})
}

func (v *vocabulary) addMeasures(c *semantic.Catalog) {
	datasets := map[string]topic{}
	for _, d := range c.Datasets() {
		t := topic{dataset: &d, neutral: v.names(d.Words), dateVerbs: v.names(verbsOf(d.Date)), filters: map[string][]name{}}
		for _, f := range d.Filters {
			t.filters[f.Name] = v.names(append(f.Synonyms, f.Name))
		}
		datasets[d.Name] = t
	}
	for _, m := range c.Measures() {
		t := datasets[m.From]
		t.Measure, t.bands = m, map[string][]name{}
		t.unit, _ = c.Rules().ParseUnit(m.Unit) // a fact has none
		t.names = v.names(append(m.Synonyms, m.Name, withoutCounting(m.Label)))
		for _, band := range m.Bands {
			t.bands[band.Name] = v.names(append([]string{band.Name}, band.Synonyms...))
		}
		v.topics = append(v.topics, &t)
	}
	for _, t := range v.topics {
		for _, part := range t.Parts {
			t.parts = append(t.parts, v.measure(part))
		}
		if i := slices.IndexFunc(v.topics, t.isDatedBy); i >= 0 {
			t.dated, t.dateVerbs = v.topics[i], v.topics[i].dateVerbs
		}
	}
}

// isDatedBy reports whether t is a snapshot, and other gives the same figure with t's filters and a date.
func (t *topic) isDatedBy(other *topic) bool {
	if t.dataset == nil || t.isDated() || !other.isDated() || !t.hasRowsOf(other) {
		return false
	}
	sameFilter := func(a, b catalog.Filter) bool { return a.Name == b.Name && a.SQL == b.SQL }
	sameFigure := other.SQL == t.SQL && other.Unit == t.Unit && len(other.Only) == 0
	return sameFigure && slices.EqualFunc(t.dataset.Filters, other.dataset.Filters, sameFilter)
}

// verbsOf returns the forms of the verb in a date column's name, but none that the grammar has.
func verbsOf(column string) (verbs []string) {
	list := slices.DeleteFunc(words.Texts(spaced(units.Normalize(column))), func(word string) bool { return slices.Contains(dateNouns, word) })
	if len(list) != 1 {
		return nil
	}
	stem := words.Stem(list[0])
	for _, verb := range []string{list[0], stem, stem + "e", stem + "ed", stem + "ing"} {
		if _, taken := grammar()[verb]; !taken {
			verbs = append(verbs, verb, "due to "+verb, "set to "+verb, "expected to "+verb)
		}
	}
	return verbs
}

// withoutCounting leaves "number of" to the grammar, which reads it as "how many".
func withoutCounting(label string) string { return strings.TrimPrefix(label, "number of ") }

func (v *vocabulary) measure(name string) *topic {
	if i := slices.IndexFunc(v.topics, func(t *topic) bool { return t.Name == name }); i >= 0 {
		return v.topics[i]
	}
	return nil
}

func (v *vocabulary) names(phrases []string) []name {
	var names []name
	for _, phrase := range phrases {
		if n := v.name(words.Texts(phrase)); len(n) > 0 {
			names = append(names, n)
		}
	}
	return names
}

// name learns the words of a phrase. One that has words of the grammar in it,
// such as "on time" or "sales this week", means something only as a whole.
func (v *vocabulary) name(texts []string) name {
	whole := func() name {
		key := words.Key(strings.Join(texts, " "))
		v.phrases[key] = sense{kind: word, concept: key}
		return name{key}
	}
	if slices.ContainsFunc(v.calendar.Find(words.Split(strings.Join(texts, " "))), func(m period.Mention) bool { return m.Relative }) {
		return whole()
	}
	var concepts name
	learned := map[string]sense{}
	for at := 0; at < len(texts); {
		s, n := v.longest(texts[at:])
		switch stem := words.Singular(texts[at]); {
		case s.kind == word, s.kind == asker && s.concept != "":
			concepts = append(concepts, s.concept)
		case s.kind == howMuch && len(texts) > n:
			concepts = append(concepts, amountConcept)
		case n == 0:
			concepts, learned[stem] = append(concepts, stem), sense{kind: word, concept: stem}
		case n == 1 && slices.Contains(joiners, texts[at]), s.kind == howMany && len(texts) > n:
		default:
			return whole()
		}
		at += max(1, n)
	}
	maps.Copy(v.phrases, learned)
	return concepts
}

// longest returns the sense and length of the longest phrase that texts start
// with. The catalog's phrases beat the grammar's.
func (v *vocabulary) longest(texts []string) (sense, int) {
	for n := min(len(texts), maxPhraseWords); n > 0; n-- {
		phrase := strings.Join(texts[:n], " ")
		if s, ok := v.phrases[words.Key(phrase)]; ok {
			return s, n
		}
		if s, ok := grammar()[phrase]; ok {
			return s, n
		}
	}
	return sense{}, 0
}

// knows reports whether a word means something by itself, other than as a name.
func (v *vocabulary) knows(word string) bool {
	_, n := v.longest([]string{word})
	return n > 0 || isMonth(word)
}
