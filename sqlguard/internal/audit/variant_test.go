package audit

import (
	"strings"
	"testing"
)

func TestVariants(t *testing.T) {
	for want, pairs := range map[bool]string{
		true: `won=Closed Won|closed_won=Closed Won|canceled=Cancelled|complete=completed|refunds=refund|Sao Paulo=São Paulo|
			UK=United Kingdom|United States=USA|US=USA|U.S.A.=USA|United States of America=United States|Gold plan=Gold|
			Delta Airlines=Delta Air Lines Network|mid market=Mid-Market|Enterprse=Enterprise|shpiped=shipped|
			3=03|2024-01-05=2024-01-05 00:00:00|rep-1=REP-01|ecommerce=E-Commerce|Rock & Roll=Rock And Roll|Q1=q1|
			past_due=Overdue|done=completed`,
		false: `Iceland=Ireland|Austria=Australia|Niger=Nigeria|Slovakia=Slovenia|paid=unpaid|active=inactive|West=Midwest|
			Mexico=New Mexico|started=not started|South Korea=North Korea|Gold Plus=Gold|REP-11=REP-01|2024-01-05=2024-01-15|
			2024-03-04=2024-04-03|Japan=Spain|TX=TN|2019=2020|Closed Pending=Closed Won|10=100|failed=done`,
	} {
		for pair := range strings.SplitSeq(pairs, "|") {
			sought, stored, _ := strings.Cut(strings.TrimSpace(pair), "=")
			if isVariant(sought, stored, "plan_name") != want {
				t.Errorf("%q for %q: want %v", sought, stored, want)
			}
		}
	}
}
