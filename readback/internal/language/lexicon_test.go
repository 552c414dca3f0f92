package language

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"
)

func TestEachClassHasItsOwnName(t *testing.T) {
	for class, name := range classNames {
		if name == "" || slices.Index(classNames[:], name) != class {
			t.Errorf("class %d is named %q", class, name)
		}
	}
	if int(classCount) > 64*len(Classes{}) {
		t.Errorf("a set cannot hold %d classes", classCount)
	}
}

func TestEveryWordListLoads(t *testing.T) {
	names, err := fs.Glob(files, "words/*.txt")
	if err != nil || len(names) == 0 {
		t.Fatal(names, err)
	}
	for _, name := range names {
		code := strings.TrimSuffix(path.Base(name), ".txt")
		t.Run(code, func(t *testing.T) {
			text, err := files.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			for line := range strings.Lines(string(text)) {
				section, ok := strings.CutPrefix(strings.TrimSpace(line), "[")
				if section = strings.TrimSuffix(section, "]"); !ok || slices.Contains([]string{"synonyms", "contrasts", "ordinary", "aliases", "codes", "lengths"}, section) {
					continue
				}
				for class := range strings.SplitSeq(section, ", ") {
					if !slices.Contains(classNames[:], class) {
						t.Fatalf("[%s]: %q is no class", section, class)
					}
				}
			}
			if own, english := For(code+"-XX"), For("en"); code != "en" && len(own.words)+len(own.phrases) <= len(english.words)+len(english.phrases) {
				t.Error("it adds no word to English")
			}
		})
	}
}

func TestWordsGetTheirClasses(t *testing.T) {
	for _, c := range []struct {
		locale, word string
		class        Class
	}{{"en", "Rose", Up}, {"en-GB", "fell", Down}, {"de-CH", "für", Preposition}, {"de", "highest", Most}, {"xx", "median", Median}} {
		if !For(c.locale).Split(c.word)[0].Is(c.class) {
			t.Errorf("%s: %q is not of the class %q", c.locale, c.word, classNames[c.class])
		}
	}
}

func TestName(t *testing.T) {
	for name, want := range map[string]string{"dealValue": "deal value", "arr_del15": "arr del", "YoY_growth": "yoy growth", "USDAmount": "usd amount"} {
		var got []string
		for _, tok := range For("en").Name(name) {
			got = append(got, tok.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("Name(%q) = %q, want %q", name, got, want)
		}
	}
}
