package audit

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/readbackgo/readback-go/internal/words"
)

// isVariant reports whether a stored value is another way to write one that was
// sought in a column. One changed letter is not: Iceland is not Ireland.
func isVariant(sought, stored, column string) bool {
	a, b := stems(sought), stems(stored)
	if len(a) == 0 || len(b) == 0 {
		return false
	}
	joinedA, joinedB := strings.Join(words.Texts(sought), ""), strings.Join(words.Texts(stored), "")
	switch {
	case slices.Equal(a, b), joinedA == joinedB, areSynonyms(joinedA, joinedB):
		return true
	case strings.ContainsFunc(sought, unicode.IsDigit):
		return len(a) < len(b) && slices.Equal(a, b[:len(a)]) // a day, for a time on it
	case len(a) < len(b) && containsRun(b, a): // won, for Closed Won
		return !slices.ContainsFunc(b, func(word string) bool { return isContrast(word) && !slices.Contains(a, word) })
	case len(a) > len(b) && slices.Equal(b, a[:len(b)]): // Gold plan, for Gold
		return len(b) > 1 || all(a[1:], func(word string) bool { return slices.Contains(stems(column), word) })
	case len(a) > 1 && strings.HasPrefix(joinedB, joinedA): // Delta Airlines, for Delta Air Lines Network
		return true
	}
	return isSlip(joinedA, joinedB) || abbreviates(sought, stored) || abbreviates(stored, sought)
}

// synonyms are the names that databases give to one state, without their spaces.
var synonyms = [][]string{
	{"overdue", "pastdue", "delinquent"},
	{"cancelled", "canceled", "churned", "terminated"},
	{"complete", "completed", "done", "finished"},
	{"closed", "resolved"},
	{"success", "successful", "succeeded"},
	{"failed", "failure"},
	{"rejected", "denied", "declined"},
	{"approved", "accepted"},
	{"inprogress", "ongoing"},
	{"noshow", "missed"},
	{"yes", "y", "true"},
	{"no", "n", "false"},
}

func areSynonyms(a, b string) bool {
	return slices.ContainsFunc(synonyms, func(names []string) bool { return slices.Contains(names, a) && slices.Contains(names, b) })
}

// stems returns a value's words, without endings, doubled letters or leading zeros.
func stems(text string) (list []string) {
	for _, word := range words.Texts(text) {
		switch {
		case word == "and": // also written &
		case strings.ContainsFunc(word, unicode.IsDigit):
			list = append(list, strings.TrimLeft(word, "0"))
		case len(word) > 3:
			list = append(list, string(slices.Compact([]rune(words.Stem(word)))))
		default:
			list = append(list, word)
		}
	}
	return list
}

func containsRun(list, run []string) bool {
	for i := range len(list) - len(run) + 1 {
		if slices.Equal(list[i:i+len(run)], run) {
			return true
		}
	}
	return false
}

// contrasts make another thing of the words beside them: not started, New Mexico.
var contrasts = stems("not non no new north south east west partially partly")

func isContrast(stem string) bool { return slices.Contains(contrasts, stem) }

// isSlip reports whether two long words differ by two letters swapped, or one left out.
func isSlip(a, b string) bool {
	const shortest = 6
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(a) < shortest {
		return false
	}
	i := 0
	for i < len(a) && a[i] == b[i] {
		i++
	}
	if len(a) < len(b) {
		return i > 0 && a[i:] == b[i+1:]
	}
	return i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
}

var code = regexp.MustCompile(`^[A-Z][A-Z0-9]{0,2}$`)

// abbreviates reports whether short is the initials of long: UK, or USA for United States and for US.
func abbreviates(short, long string) bool {
	short = strings.ReplaceAll(short, ".", "")
	if !code.MatchString(short) || len(short) < 2 {
		return false
	}
	initials := long
	if !code.MatchString(long) {
		initials = ""
		for _, word := range filter(words.Texts(long), func(word string) bool { return word != "of" && word != "and" }) {
			initials += strings.ToUpper(word[:1])
		}
		if initials == short {
			return true
		}
	}
	return len(initials) == 2 && len(short) == 3 && short[:2] == initials || len(initials) == 3 && initials[:2] == short
}

var (
	numberedCode = regexp.MustCompile(`^([A-Z]+[-_]?)?[0-9]+$`)
	longCode     = regexp.MustCompile(`^[A-Z][A-Z0-9]{0,4}$`)
)

// isOtherNotation reports whether hardly a stored value has the form of one that was sought:
// a name among codes or numbers, or a code among names.
func isOtherNotation(sought string, stored []string) bool {
	const fewestNames = 5 // among fewer, a short name may merely be missing
	isName := func(v string) bool {
		return len(v) > 3 && strings.ContainsFunc(v, unicode.IsLower) && !startsDate.MatchString(v)
	}
	mostly := func(test func(string) bool) bool { return 10*len(filter(stored, test)) >= 9*len(stored) }
	switch {
	case len(stored) == 0:
		return false
	case mostly(code.MatchString):
		return strings.ContainsFunc(sought, unicode.IsLower) && len(sought) > len(filter(stored, code.MatchString)[0])
	case all(stored, numberedCode.MatchString):
		return !strings.ContainsFunc(sought, unicode.IsDigit)
	case all(stored, longCode.MatchString):
		return isName(sought) && all(stored, func(v string) bool { return len(v) < len(sought) })
	}
	return len(sought) == 2 && code.MatchString(sought) && len(stored) >= fewestNames && mostly(isName)
}
