package period

import (
	"fmt"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/internal/words"
)

func TestFind(t *testing.T) {
	for text, want := range map[string]string{
		"by 2026-03-31, then":                   "2026-03-31=2026.3.31-2026.3.31",
		"on September 4 , 1988":                 "September 4 , 1988=1988.9.4-1988.9.4",
		"2026-03-05T10:00:00Z":                  "2026-03-05T10:00:00Z=2026.3.5-2026.3.5",
		"2026-03-05 10:00:00":                   "2026-03-05 10:00:00=2026.3.5-2026.3.5",
		"on 3/4/2026":                           "3/4/2026=2026.3.4-2026.3.4=2026.4.3-2026.4.3",
		"am 31. März 2026":                      "31. März 2026=2026.3.31-2026.3.31",
		"January 1 and Apr 30, 2026":            "January 1=0.1.1-0.1.1 Apr 30, 2026=2026.4.30-2026.4.31",
		"in March 12 deals closed":              "March=0.3.1-0.3.31",
		"March 12.5% and May 1,200":             "March=0.3.1-0.3.31 May=0.5.1-0.5.31",
		"6 March deals":                         "March=0.3.1-0.3.31",
		"from 1 to 14 December":                 "1 to 14 December=0.12.1-0.12.14",
		"between the 1st and the 9th of May":    "1st and the 9th of May=0.5.1-0.5.9",
		"3 and 9 May":                           "9 May=0.5.9-0.5.9",
		"1–18 November 2026":                    "1–18 November 2026=2026.11.1-2026.11.18",
		"March 26–31":                           "March 26–31=0.3.26-0.3.31",
		"from March 26 to 31, 2026":             "March 26 to 31, 2026=2026.3.26-2026.3.31",
		"from 3 on May 5 to 12":                 "May 5=0.5.5-0.5.5",
		"from May 5 to 12 orders":               "May 5=0.5.5-0.5.5",
		"from May 5 to 12 June":                 "May 5=0.5.5-0.5.5 12 June=0.6.12-0.6.12",
		"10/25/50/75, 5/10/25/50":               "",
		"Mar 2026 (to the 15th)":                "Mar 2026=2026.3.1-2026.3.31 15th",
		"May peaked on the 15th":                "May=0.5.1-0.5.31 15th=0.5.15-0.5.15",
		"In May. On the 15th we won":            "May=0.5.1-0.5.31 15th",
		"on the 15th floor, to the 3rd-largest": "",
		"H2 2025, 2025-H2":                      "H2 2025=2025.7.1-2025.12.31 2025-H2=2025.7.1-2025.12.31",
		"by the end of 2024":                    "end of 2024=2024.1.1-2024.12.31",
		"at the end of Q2 2024":                 "at the end of Q2 2024=2024.4.1-2024.6.31=2024.6.1-2024.6.31=2024.6.30-2024.6.31",
		"at the end of the list":                "",
		"it may fall":                           "",
		"Q1 2026, 2025-Q4, 3Q24":                "Q1 2026=2026.1.1-2026.3.31 2025-Q4=2025.10.1-2025.12.31 3Q24=2024.7.1-2024.9.31",
		"the second half of 2024":               "second half of 2024=2024.7.1-2024.12.31",
		"the second deal":                       "",
		"FY24 and the 1990s":                    "FY24=2024.1.1-2024.12.31 1990s=1990.1.1-1999.12.31",
		"2010–11":                               "2010–11=2010.1.1-2011.12.31",
		"2010-11":                               "2010-11=2010.11.1-2010.11.31=2010.1.1-2011.12.31",
		"2026-02":                               "2026-02=2026.2.1-2026.2.31",
		"0.2024 or 2024.5 or 2024%":             "",
		"at 3pm or 3:30 p.m.":                   "3pm 3:30 p.m",
		"ran 3:41.68":                           "",
		"February 30, 2026":                     "February=0.2.1-0.2.31 2026=2026.1.1-2026.12.31",
	} {
		list := words.Split(text)
		var got []string
		for _, m := range Find(list) {
			s := text[list[m.First].Start:list[m.Last].End]
			for _, p := range m.Readings {
				s += fmt.Sprintf("=%d.%d.%d-%d.%d.%d", p.From.Year, p.From.Month, p.From.Day, p.To.Year, p.To.Month, p.To.Day)
			}
			got = append(got, s)
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("Find(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestComparisons(t *testing.T) {
	winter := Months(2025, 12, 12).Hull(Months(2026, 2, 2))
	for name, c := range map[string]struct{ got, want bool }{
		"a month with no year is in any": {winter.Contains(Months(0, 1, 1)), true},
		"but not outside the period":     {winter.Overlaps(Months(0, 6, 6)), false},
		"the same quarter, another year": {Quarter(2025, 1).Overlaps(Quarter(2026, 1)), false},
		"before April ends with March":   {Months(2026, 4, 4).Preceding().To == Quarter(2026, 1).To, true},
		"after a year starts the next":   {Years(2025, 2025).Following().From == Quarter(2026, 1).From, true},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %v", name, c.got)
		}
	}
}
