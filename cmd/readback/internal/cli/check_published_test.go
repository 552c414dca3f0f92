package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func sharedData(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join("..", "..", "..", "shared", "data", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("needs the data set %s in a folder named shared/data beside the repository", name)
	}
	return path
}

func TestPublishedFigures(t *testing.T) {
	const (
		wonByRep   = `(SELECT rep_id, sum(deal_value) AS won FROM deals WHERE stage = 'Closed Won' GROUP BY rep_id)`
		attainment = `SELECT r.segment, sum(w.won) AS won, sum(r.quota_q1_2026) AS quota, 100.0 * sum(w.won) / sum(r.quota_q1_2026) AS attainment
			FROM reps r LEFT JOIN ` + wonByRep + ` w ON w.rep_id = r.rep_id GROUP BY r.segment`
		below = `SELECT sum(CASE WHEN 1.0 * coalesce(w.won, 0) / r.quota_q1_2026 < 0.7 THEN 1 ELSE 0 END) AS reps_below, count(*) AS reps
			FROM reps r LEFT JOIN ` + wonByRep + ` w ON w.rep_id = r.rep_id`
		pipeline = `SELECT sum(deal_value) AS open_pipeline, sum(CASE WHEN close_date <= '2026-03-31' THEN deal_value END) AS closing
			FROM deals WHERE stage NOT IN ('Closed Won', 'Closed Lost')`
	)
	for _, c := range []struct {
		data, sql, answer string
		altered           map[string]string
	}{
		{
			"sales", attainment, "Attainment was 58.6% for Enterprise ($2,050,000 of $3,500,000), 56.4% for Mid-Market and 58.5% for SMB.",
			map[string]string{"58.6": "58.7", "2,050,000": "2,150,000", "3,500,000": "3,400,000", "56.4": "54.6", "58.5": "58.6"},
		},
		{"sales", below, "7 of 10 reps are below 70%.", map[string]string{"7 of": "6 of", "of 10": "of 11", "70%": "60%"}},
		{
			"sales", pipeline, "Open pipeline is $4,311,000, with $1,301,000 of it closing by 2026-03-31.",
			map[string]string{"4,311,000": "4,131,000", "1,301,000": "1,310,000", "2026-03-31": "2026-06-30"},
		},
		{
			"flights", "SELECT carrier, sum(arr_flights) AS flights FROM delays GROUP BY carrier ORDER BY flights DESC LIMIT 3",
			"DL had 770,527 flights.", map[string]string{"770,527": "770,528", "DL": "AA"},
		},
		{
			"chinook/chinook.sqlite", "SELECT BillingCountry, sum(Total) AS sales FROM Invoice GROUP BY 1 ORDER BY 2 DESC LIMIT 3",
			"The USA led with $523.06 in sales, ahead of Canada at $303.96.", map[string]string{"523.06": "523.60", "303.96": "195.10"},
		},
	} {
		t.Run(c.answer, func(t *testing.T) {
			args := []string{"check", "--data", sharedData(t, c.data), "--sql", c.sql}
			invoke(t, c.answer, args...).expect(t, exitPassed)
			for right, wrong := range c.altered {
				invoke(t, strings.Replace(c.answer, right, wrong, 1), args...).expect(t, exitRejected)
			}
		})
	}
}
