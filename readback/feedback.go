package readback

import (
	"fmt"
	"strings"

	"github.com/readbackgo/readback-go/readback/internal/render"
)

const (
	maxFeedbackNumbers     = 12
	maxFeedbackSuggestions = 3
)

// Feedback tells a model what failed and why. It offers another figure only
// where the sentence can mean just one, and else asks for the formula. It is empty if the draft passed.
func (r Report) Feedback() string {
	if r.c == nil || r.Passed() {
		return ""
	}
	if r.c.problem != "" {
		return "Your answer was not shown: " + r.c.problem + "."
	}
	var out strings.Builder
	out.WriteString("Your answer was not shown, because these failed the check:\n")
	var lines []string
	more := 0
	for _, f := range r.c.findings {
		switch {
		case !fails(f):
		case len(lines) == maxFeedbackNumbers:
			more++
		default:
			lines = appendNew(lines, feedbackLine(r.c.finding(f)))
		}
	}
	out.WriteString(strings.Join(lines, ""))
	if more > 0 {
		fmt.Fprintf(&out, "- and %d more\n", more)
	}
	out.WriteString("Write the whole answer again. For each: cite its formula, correct it, query for it, or leave it out. Keep what passed as it is.")
	return out.String()
}

func feedbackLine(f Finding) string {
	line := fmt.Sprintf("- %.80q %s: %s.", f.Text, f.Status, strings.TrimSuffix(f.Reason, "."))
	if f.Pointer != "" {
		line = fmt.Sprintf("- At %.200s, %s", f.Pointer, line[len("- "):])
	}
	var figures []string
	for _, s := range f.Instead[:min(len(f.Instead), maxFeedbackSuggestions)] {
		if about := strings.Trim(s.About+", "+s.From, ", "); about != "" {
			s.Text += " (" + about + ")"
		}
		figures = append(figures, s.Text)
	}
	if figures != nil {
		line += " If that is what you meant, write " + strings.Join(figures, "; ") + "."
	}
	return render.OneLine(line) + "\n"
}
