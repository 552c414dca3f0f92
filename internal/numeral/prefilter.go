package numeral

import "strings"

// A prefilter passes over ordinary words at the cost of one lookup a byte. It stops
// at a digit, at a byte that is not plain ASCII, and at a word that opens like
// one that can start a number.
//
// It is a shift-or matcher whose patterns share a few buckets. A byte's mask has
// a bit for each bucket at each place of a pattern, clear if the byte may stand there.
type prefilter struct {
	masks    [256]uint64
	openings keySet // the first four letters, which a shared bucket may have mixed up
}

const (
	places  = 5 // what stands before a word, and its first four letters
	buckets = 64 / places

	// A clear bit of lastPlace says that a pattern has just matched.
	lastPlace = 1<<buckets - 1
)

// Patterns of unlike shape keep apart, or "cut" and "three" would let "the" in.
const (
	byteBucket  = 0 // for a digit or an unusual byte; then one each for words of 1, 2 and 3 letters
	runOnBucket = 4 // for three letters that more may follow: "tenfold"
	longBuckets = buckets - runOnBucket - 1
)

// seek returns the next place, from text[from] on, where a number could start.
func (p *prefilter) seek(text string, from int) int {
	space := p.masks[' ']
	state := space>>buckets | space
	state |= state >> (2 * buckets) // as after four spaces
	for i, c := range []byte(text[from:]) {
		if state = state>>buckets | p.masks[c]; ^state&lastPlace == 0 {
			continue
		}
		if start := wordStart(text, from, from+i); state&(1<<byteBucket) == 0 || p.opens(text, start) {
			return start
		}
	}
	if ^(state>>buckets|space)&lastPlace != 0 {
		return wordStart(text, from, len(text))
	}
	return len(text)
}

func wordStart(text string, floor, at int) int {
	for at > floor && isLetter(text[at-1]) {
		at--
	}
	return at
}

func (p *prefilter) opens(text string, at int) bool {
	k, size := keyOf(eightAt(text, at))
	return size < 0 || p.openings.has(k.opening())
}

func (p *prefilter) fill(entries []entry) {
	for i := range p.masks {
		p.masks[i] = 1<<(places*buckets) - 1
	}
	p.allow(byteBucket, "#")
	for _, e := range entries {
		if e.is(starters) {
			p.add(e)
		}
	}
}

func (p *prefilter) add(e entry) {
	word := folded(e.spelling) + " "
	word = word[:strings.IndexFunc(word, func(r rune) bool { return r < 'a' || r > 'z' })]
	p.openings.add(firstKey(word).opening())
	switch {
	case word == "": // its first byte stops the prefilter
	case len(word) >= places-1:
		p.allow(buckets-1-int(word[1])%longBuckets, " "+word[:places-1])
	case len(word) == len("ten") && e.is(joining) && !e.has(indefinite):
		p.allow(runOnBucket, " "+word)
		for c := 'a'; c <= 'z'; c++ {
			p.openings.add(firstKey(word + string(c)))
		}
	default:
		p.allow(len(word), " "+word+" ")
	}
}

// allow adds a pattern to a bucket. A short one may follow anything.
func (p *prefilter) allow(bucket int, pattern string) {
	for place, want := range []byte(strings.Repeat("*", places-len(pattern)) + pattern) {
		for c := range p.masks {
			if standsFor(want, byte(c)) {
				p.masks[c] &^= 1 << ((places-1-place)*buckets + bucket)
			}
		}
	}
}

// standsFor reports whether a byte of a pattern matches c.
func standsFor(want, c byte) bool {
	switch want {
	case '*':
		return true
	case '#':
		return isDigit(c) || !printable(c) && c != '\n'
	case ' ':
		return !isLetter(c)
	}
	return isLetter(c) && c|0x20 == want
}
