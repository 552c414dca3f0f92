// Package wilson gives a rate's 95% Wilson score interval.
package wilson

import "math"

// A Rate is so many out of so many, with its interval.
type Rate struct {
	Hits  int     `json:"hits"`
	Total int     `json:"total"`
	Rate  float64 `json:"rate"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Of works out a rate and its interval. With no cases, the interval is 0 to 1.
func Of(hits, total int) Rate {
	if total == 0 {
		return Rate{High: 1}
	}
	const z = 1.959964
	n, p := float64(total), float64(hits)/float64(total)
	centre, margin := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	shrink := 1 + z*z/n
	return Rate{hits, total, p, min(p, max(0, (centre-margin)/shrink)), max(p, min(1, (centre+margin)/shrink))}
}
