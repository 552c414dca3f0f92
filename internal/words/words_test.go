package words

import (
	"strings"
	"testing"
)

func joined(list []Word) string {
	var texts []string
	for _, w := range list {
		texts = append(texts, w.Text)
	}
	return strings.Join(texts, " ")
}

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"São Paulo’s Q1":  "sao paulo 's q1",
		"OPP‑013, 27–26":  "opp - 013 , 27 - 26",
		"１\u200b٢ isn't":  "12 isn 't",
		"the '90s\nended": "the ' 90s \n ended",
		"北京a":             "北 京 a",
		"bad \xff byte":   "bad \xff byte",
	} {
		if got := joined(Split(text)); got != want {
			t.Errorf("Split(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestStem(t *testing.T) {
	seen := map[string]string{}
	for _, forms := range []string{"cancel cancelled canceled cancellations", "delay delays delayed", "house houses", "country countries", "loss losses", "close closed closing", "month monthly", "p1 p1s", "a320 a320s"} {
		list := strings.Fields(forms)
		for _, form := range list {
			if Stem(form) != Stem(list[0]) {
				t.Errorf("%s and %s have the stems %s and %s", form, list[0], Stem(form), Stem(list[0]))
			}
		}
		if other, ok := seen[Stem(list[0])]; ok {
			t.Errorf("%s and %s share a stem", list[0], other)
		}
		seen[Stem(list[0])] = list[0]
	}
}

func TestPluralAndSingularUndoEachOther(t *testing.T) {
	for one, many := range map[string]string{"deal": "deals", "city": "cities", "day": "days", "branch": "branches", "status": "statuses"} {
		if Plural(one) != many || Singular(many) != one {
			t.Errorf("%s: got %s and %s", one, Plural(one), Singular(many))
		}
	}
}
