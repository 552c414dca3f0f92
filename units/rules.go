package units

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/readbackgo/readback-go/internal/yamlfile"
)

// A Rule gives a unit and a role to the columns whose names it matches.
// One that gives neither keeps later rules off those columns.
type Rule struct {
	// Column is a regular expression, sought in the column's [Normalize]d name.
	// Look-arounds are allowed. Anchor it to match an end: `_cents$`.
	Column string `yaml:"column"`
	// Table, if set, must likewise be found in the table's normalized name.
	Table string `yaml:"table,omitempty"`
	// Unit is a name that [Rules.ParseUnit] reads.
	Unit string `yaml:"unit,omitempty"`
	// Role is [Measure] if zero and there is a unit.
	Role Role `yaml:"role,omitempty"`
	// Currency says where the currency of a local unit is named: a column of
	// the same row, or "viewer.NAME" for an attribute of the viewer. If it is
	// empty, a column of currency codes is looked for.
	Currency string `yaml:"currency,omitempty"`
}

// A Definition adds a unit of the host's own.
type Definition struct {
	// Name is made of lower-case letters, digits and underscores.
	Name string `yaml:"name"`
	// Equals is a number and a unit, such as "42 gallons" or "1/3 hours".
	// If empty, the unit is a base of its own, and converts to no other.
	Equals string `yaml:"equals,omitempty"`
}

// RulesConfig is what [NewRules] compiles. The zero RulesConfig gives the default rules alone.
type RulesConfig struct {
	// Units may each use those before it.
	Units []Definition
	// Rules are tried in order, and then the default rules.
	Rules []Rule
	// NoDefaults leaves out the default rules, which know the names that leave
	// little doubt: _cents, _usd, _pct, _bps, _ms, _count, _id, year and their like.
	NoDefaults bool
	// Timeout bounds one pattern's work on one name. Zero is half a second.
	Timeout time.Duration
}

const defaultTimeout = 500 * time.Millisecond

// ErrSlowPattern is wrapped by the error for a pattern that ran out of time.
var ErrSlowPattern = errors.New("pattern is too slow")

// A RuleError is a fault in a rule or in the definition of a unit.
type RuleError struct {
	Path string // such as "rules[2].column"; "" for a file that cannot be read
	Line int    // in the file; 0 for Go values
	Err  error
}

func (e *RuleError) Error() string {
	if e.Line > 0 {
		return fmt.Sprintf("unit rules: line %d: %v", e.Line, e.Err)
	}
	return fmt.Sprintf("unit rules: %s: %v", e.Path, e.Err)
}

// Unwrap returns the cause.
func (e *RuleError) Unwrap() error { return e.Err }

// Rules tell a column's unit and role from its name. The zero Rules match nothing.
type Rules struct {
	rules []compiledRule
	own   map[string]Unit
	lines yamlfile.Lines
}

type compiledRule struct {
	column, table *regexp2.Regexp
	match         Match
}

// NewRules checks and compiles rules. Its errors are of type *[RuleError].
func NewRules(config RulesConfig) (*Rules, error) { return newRules(config, nil) }

const fileVersion = 1

// ParseRules reads rules from YAML, with the keys of [Definition] and [Rule]:
//
//	version: 1
//	units:
//	  - {name: seats}
//	rules:
//	  - {column: _income$, unit: usd}
//	no_default_rules: false
//
// Its errors are of type *[RuleError], and give the line.
func ParseRules(yaml []byte) (*Rules, error) {
	var file struct {
		Version    int          `yaml:"version"`
		Units      []Definition `yaml:"units"`
		Rules      []Rule       `yaml:"rules"`
		NoDefaults bool         `yaml:"no_default_rules"`
	}
	lines, fault := yamlfile.Decode(yaml, &file)
	if fault != nil && file.Version <= fileVersion { // a newer file is refused as such, and not for its new keys
		return nil, &RuleError{Line: fault.Line, Err: fault.Err}
	}
	if err := yamlfile.CheckVersion(file.Version, fileVersion); err != nil {
		return nil, &RuleError{Path: "version", Line: max(1, lines.Of("version")), Err: err}
	}
	return newRules(RulesConfig{Units: file.Units, Rules: file.Rules, NoDefaults: file.NoDefaults}, lines)
}

func newRules(config RulesConfig, lines yamlfile.Lines) (*Rules, error) {
	r := &Rules{own: map[string]Unit{}, lines: lines}
	for i, definition := range config.Units {
		if err := r.define(definition); err != nil {
			return nil, r.fault(fmt.Sprintf("units[%d]", i), err)
		}
	}
	if config.Timeout <= 0 {
		config.Timeout = defaultTimeout
	}
	for _, rule := range config.Rules {
		if err := r.add(rule, config.Timeout); err != nil {
			return nil, err
		}
	}
	if !config.NoDefaults {
		r.rules = slices.Concat(r.rules, defaultRules().rules)
	}
	return r, nil
}

func (r *Rules) fault(path string, err error) error {
	return &RuleError{Path: path, Line: r.lines.Of(path), Err: err}
}

func (r *Rules) define(d Definition) error {
	if d.Name == "" || d.Name != Normalize(d.Name) {
		return fmt.Errorf("a unit's name is made of lower-case letters, digits and underscores, unlike %q", d.Name)
	}
	// Hosts defined areas and energies before they were built in, and their own stand.
	_, isOwn := r.own[d.Name]
	if u, err := r.ParseUnit(d.Name); err == nil && (isOwn || u.Dimension() != Area && u.Dimension() != Energy) {
		return fmt.Errorf("%q is already a unit", d.Name)
	}
	if d.Equals == "" {
		r.own[d.Name] = base{d.Name, Other}.times(one)
		return nil
	}
	number, name, _ := strings.Cut(strings.TrimSpace(d.Equals), " ")
	factor, err := parseExact(number)
	if err != nil || factor.Sign() <= 0 || name == "" {
		return errors.New(`equals wants a positive number and a unit, such as "90 minutes"`)
	}
	of, err := r.ParseUnit(name)
	if err != nil {
		return err
	}
	p := of.Scaled(factor).parts()
	p.label = d.Name
	r.own[d.Name] = p.unit()
	return nil
}

func (r *Rules) add(rule Rule, timeout time.Duration) (err error) {
	path := fmt.Sprintf("rules[%d]", len(r.rules))
	c := compiledRule{match: Match{Role: rule.Role, Rule: rule, Index: len(r.rules)}}
	if c.column, err = compilePattern(rule.Column, timeout); err != nil {
		return r.fault(path+".column", err)
	}
	if rule.Table != "" {
		if c.table, err = compilePattern(rule.Table, timeout); err != nil {
			return r.fault(path+".table", err)
		}
	}
	if c.match.Unit, err = r.ParseUnit(rule.Unit); err != nil {
		return r.fault(path+".unit", err)
	}
	if rule.Currency != "" && !c.match.Unit.NeedsCurrency() {
		return r.fault(path+".currency", errors.New("currency goes with a local unit, such as local_minor"))
	}
	if c.match.Role == NoRole && c.match.Unit != (Unit{}) {
		c.match.Role = Measure
	}
	r.rules = append(r.rules, c)
	return nil
}

func compilePattern(pattern string, timeout time.Duration) (*regexp2.Regexp, error) {
	if pattern == "" {
		return nil, errors.New("a rule needs a column pattern")
	}
	compiled, err := regexp2.Compile(pattern, regexp2.IgnoreCase)
	if err != nil {
		return nil, err
	}
	compiled.MatchTimeout = timeout
	return compiled, nil
}

// ParseUnit is the package's [ParseUnit], with the host's own units too.
func (r *Rules) ParseUnit(name string) (Unit, error) { return parseUnit(name, r.own) }
