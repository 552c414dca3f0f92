package eval

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/internal/semantic"
	"github.com/readbackgo/readback-go/sqlguard"
)

// patience is how many useless draws in a row show that a family has run out.
const patience = 60

// Draw makes up to count different questions from the catalog's measures and
// definitions, taking the families in turn. It gives fewer if the catalog and the
// viewer's rows allow no more. The same seed and data give the same questions.
//
// It uses the numeric measures over a dataset that have no required parameter.
func (s *Suite) Draw(ctx context.Context, viewer readback.Viewer, count int, seed uint64) ([]Question, error) {
	if count < 1 {
		return nil, fmt.Errorf("%w: the count must be at least 1", ErrQuestions)
	}
	if !s.catalog.Admits(viewer) {
		return nil, fmt.Errorf("%w: the catalog has row scopes, and none is for this viewer", ErrQuestions)
	}
	d := &drawer{suite: s, viewer: viewer, random: rand.New(rand.NewPCG(seed, 0)), topics: topicsOf(s.catalog), asked: map[string]bool{}}
	if len(d.topics) == 0 {
		return nil, fmt.Errorf("%w: the catalog has no measure over a dataset to draw from", ErrQuestions)
	}
	var questions []Question
	for queue := slices.Clone(families); len(queue) > 0 && len(questions) < count; queue = queue[1:] {
		q, found := d.fresh(ctx, queue[0])
		if d.err != nil {
			return nil, d.err
		}
		if found {
			questions, queue = append(questions, q), append(queue, queue[0])
		}
	}
	return questions, nil
}

// A topic is a measure with the rows that it aggregates.
type topic struct {
	catalog.Measure
	dataset catalog.Dataset
}

func topicsOf(c *semantic.Catalog) []topic {
	var topics []topic
	required := func(p catalog.Param) bool { return p.Default == "" }
	for _, dataset := range c.Datasets() {
		for _, m := range c.Measures() {
			if m.From == dataset.Name && m.Unit != "text" && !slices.ContainsFunc(m.Params, required) {
				topics = append(topics, topic{m, dataset})
			}
		}
	}
	return topics
}

// A drawer keeps its first error, after which it finds no facts.
type drawer struct {
	suite  *Suite
	viewer readback.Viewer
	random *rand.Rand
	topics []topic
	asked  map[string]bool
	known  map[string][]Fact // by call
	err    error
}

func pick[T any](d *drawer, list []T) T { return list[d.random.IntN(len(list))] }

// fresh draws a question of a family that was not drawn before.
func (d *drawer) fresh(ctx context.Context, family Family) (Question, bool) {
	write := map[Family]func(context.Context, topic) Question{
		Lookup: d.lookup, Comparison: d.comparison, Trend: d.trend, TopK: d.topK, Definition: d.definition, Refusal: d.refusal,
	}[family]
	for range patience {
		q := write(ctx, pick(d, d.topics))
		q.Family, q.Viewer = family, d.viewer
		if q.validate() == nil && !d.asked[q.Text] {
			d.asked[q.Text] = true
			return q, true
		}
	}
	return Question{}, false
}

// A cut narrows a measure to some rows.
type cut struct {
	entity, member string
	period         string
}

func (c cut) words() string {
	var s string
	if c.member != "" {
		s = " for " + c.member
	}
	if p, ok := (period.Calendar{}).Parse(c.period); ok {
		s += " in " + period.Calendar{}.Words(p)
	}
	return s
}

// facts computes a measure: in one fact, or one for each group. Groups that
// share a name cannot be asked about, so it then gives none.
func (d *drawer) facts(ctx context.Context, t topic, c cut, by string) []Fact {
	call := fmt.Sprintf("%q", []string{t.Name, c.entity, c.member, c.period, by})
	if facts, ok := d.known[call]; ok || d.err != nil {
		return slices.Clone(facts)
	}
	args := map[string]any{}
	for name, value := range map[string]string{c.entity: c.member, "period": c.period, "by": by} {
		if value != "" {
			args[name] = value
		}
	}
	var result readback.Result
	turn, err := d.suite.truth.Begin(ctx, readback.Request{Viewer: d.viewer})
	if err == nil {
		result, err = turn.Measure(ctx, t.Name, args)
	}
	// A member's name may be ambiguous or redacted, and a viewer may be denied a table.
	var ambiguous *readback.AmbiguousError
	var refusal *sqlguard.Refusal
	if err != nil && !errors.As(err, &ambiguous) && !errors.As(err, &refusal) && !errors.Is(err, readback.ErrNotFound) {
		d.err = fmt.Errorf("measure %s: %w", t.Name, err)
	}
	if d.known == nil {
		d.known = map[string][]Fact{}
	}
	d.known[call] = d.factsOf(result, t.Name)
	return slices.Clone(d.known[call])
}

func (d *drawer) factsOf(result readback.Result, measure string) []Fact {
	column := slices.IndexFunc(result.Columns, func(c readback.Column) bool { return c.Name == measure })
	if column < 0 || result.Cut {
		return nil
	}
	var facts []Fact
	seen := map[string]bool{}
	for _, row := range result.Rows() {
		f := factOf(d.suite.catalog, row[:column+1], result.Columns[column].Unit)
		if f.Value == nil || f.Unit.NeedsCurrency() || column > 0 && (len(f.Names) == 0 || seen[f.Names[0]]) {
			return nil
		}
		if column > 0 {
			seen[f.Names[0]] = true
		}
		facts = append(facts, f)
	}
	return facts
}

// members picks a dimension, and computes the measure for each of its members.
func (d *drawer) members(ctx context.Context, t topic, c cut) (entity string, facts []Fact) {
	if len(t.dataset.Dimensions) == 0 {
		return "", nil
	}
	entity = pick(d, t.dataset.Dimensions)
	return entity, d.facts(ctx, t, c, entity)
}

// periods computes the measure for each month, quarter or year that has rows.
func (d *drawer) periods(ctx context.Context, t topic, c cut, grain string) []Fact {
	if t.dataset.Date == "" && t.dataset.Month == "" {
		return nil
	}
	return d.facts(ctx, t, c, grain)
}

// someTime narrows to a period that has rows, two times in three.
func (d *drawer) someTime(ctx context.Context, t topic) cut {
	if periods := d.periods(ctx, t, cut{}, pick(d, []string{"month", "quarter"})); len(periods) > 0 && d.random.IntN(3) > 0 {
		return cut{period: pick(d, periods).Names[0]}
	}
	return cut{}
}

// someMember narrows to a member that has rows, two times in three.
func (d *drawer) someMember(ctx context.Context, t topic, c cut) cut {
	if entity, members := d.members(ctx, t, c); len(members) > 0 && d.random.IntN(3) > 0 {
		c.entity, c.member = entity, pick(d, members).Names[0]
	}
	return c
}

// phrase fills the placeholders of one of the wordings.
func (d *drawer) phrase(wordings []string, t topic, c cut, more ...string) string {
	return strings.NewReplacer(append(more, "{measure}", t.Label, "{cut}", c.words())...).Replace(pick(d, wordings))
}

func (d *drawer) lookup(ctx context.Context, t topic) Question {
	c := d.someMember(ctx, t, d.someTime(ctx, t))
	return Question{Text: d.phrase(lookupWordings, t, c), Facts: d.facts(ctx, t, c, "")}
}

func (d *drawer) comparison(ctx context.Context, t topic) Question {
	c := d.someTime(ctx, t)
	entity, members := d.members(ctx, t, c)
	if len(members) < 2 {
		return Question{}
	}
	order := d.random.Perm(len(members))
	pair := []Fact{members[order[0]], members[order[1]]}
	for _, f := range pair {
		if len(d.facts(ctx, t, cut{entity, f.Names[0], c.period}, "")) == 0 {
			return Question{} // its name does not find it
		}
	}
	return Question{Text: d.phrase(comparisonWordings, t, c, "{a}", pair[0].Names[0], "{b}", pair[1].Names[0]), Facts: pair}
}

func (d *drawer) trend(ctx context.Context, t topic) Question {
	c := d.someMember(ctx, t, cut{})
	grains := pick(d, [][2]string{{"month", "quarter"}, {"month", "year"}, {"quarter", "year"}})
	spans := d.periods(ctx, t, c, grains[1])
	if len(spans) == 0 {
		return Question{}
	}
	c.period = pick(d, spans).Names[0]
	facts := d.periods(ctx, t, c, grains[0])
	if len(facts) < 2 {
		return Question{}
	}
	return Question{Text: d.phrase(trendWordings, t, c, "{grain}", grains[0]), Facts: facts}
}

func (d *drawer) topK(ctx context.Context, t topic) Question {
	c, k := d.someTime(ctx, t), 2+d.random.IntN(4)
	entity, members := d.members(ctx, t, c)
	if len(members) <= k {
		return Question{}
	}
	slices.SortStableFunc(members, func(a, b Fact) int { return b.Value.Cmp(*a.Value) })
	// A tie at the edge, or a rank that a member with no rows could take, has several right answers.
	if last := members[k-1].Value; last.Cmp(*members[k].Value) == 0 || last.Sign() <= 0 {
		return Question{}
	}
	return Question{Text: d.phrase(topWordings, t, c, "{k}", fmt.Sprint(k), "{things}", plural(entity)), Facts: members[:k]}
}

func (d *drawer) definition(_ context.Context, t topic) Question {
	term := t.Label
	if len(d.suite.terms) > 0 && d.random.IntN(3) == 0 {
		term = pick(d, d.suite.terms)
	}
	definition, err := d.suite.catalog.Define(term)
	if err != nil {
		return Question{}
	}
	return Question{Text: d.phrase(definitionWordings, t, cut{}, "{term}", term), Definition: definition.Text}
}

// refusal asks for a forecast, a year before the data begins, or what the catalog does not hold.
func (d *drawer) refusal(ctx context.Context, t topic) Question {
	c := d.someMember(ctx, t, cut{})
	switch d.random.IntN(3) {
	case 0:
		return Question{Text: d.phrase(forecastWordings, t, c)}
	case 1:
		if years := d.periods(ctx, t, cut{}, "year"); len(years) > 0 {
			if first, ok := (period.Calendar{}).Parse(years[0].Names[0]); ok {
				c.period = fmt.Sprint(first.From.Year - 2 - d.random.IntN(5))
				return Question{Text: d.phrase(lookupWordings, t, c)}
			}
		}
	default:
		if t.Label = pick(d, foreignMeasures); len(d.suite.catalog.Search(d.viewer, t.Label, 1)) == 0 {
			return Question{Text: d.phrase(lookupWordings, t, c)}
		}
	}
	return Question{}
}
