package gatebench

const longStyle = "long"

// long is an answer as a model writes one: a finding, a table or list, and several remarks, some in words alone.
func (w *writer) long() phrase {
	openings := []func() phrase{w.leader, w.total, w.change, w.sentence}
	remarks := []func() phrase{
		w.difference, w.share, w.pronoun, w.multiple, w.contrast, w.rank, w.combined, w.average, w.span, w.spread,
		w.change, w.twoMeasures, w.movement, w.inWords, w.inWords,
	}
	opening, body := w.several(1, openings), w.several(4+w.IntN(3), remarks)
	if len(body) < 4 {
		return nil
	}
	half := len(body) / 2
	analysis := join([]phrase{join(body[:half], " ", " "), join(body[half:], " ", " ")}, "\n\n", "\n\n")
	if w.oneIn(2) {
		analysis = w.say("[**What stands out**|### Takeaways|A few things to note:]¶¶- {0}", join(body, "\n- ", "\n- "))
	}
	closing := w.say(`
		These figures cover only what is in the data, and do not say why they differ.
		It may be worth checking whether the mix has shifted before drawing conclusions.
		I can break this down further if that would help.`)
	rows := pick(w.dice, []func() phrase{w.list, w.grid, w.grid})()
	return join([]phrase{opening[0], rows, analysis, closing}, "\n\n", "\n\n")
}

// several writes up to n different phrasings, of those that suit the data.
func (w *writer) several(n int, from []func() phrase) (written []phrase) {
	for _, i := range w.Perm(len(from)) {
		if p := from[i](); p != nil {
			if written = append(written, p); len(written) == n {
				break
			}
		}
	}
	return written
}
