package cli

import "testing"

func TestEvidenceMayBeRecords(t *testing.T) {
	records := saveFile(t, "e.json", `[{"firm": "Acme", "sales": 5686, "rows": 2}, {"sales": 0.1, "firm": "Bolt"}]`)
	invoke(t, "", "check", "--evidence", records, "Acme had sales of 5,686.").expect(t, exitPassed)
	invoke(t, "", "check", "--evidence", records, "Bolt had sales of 5,686.").expect(t, exitRejected)
	invoke(t, "", "check", "--evidence", records, "--unit", "sales=eur", "Acme had sales of $5,686.").expect(t, exitRejected, "unit_mismatch")
	invoke(t, "", "check", "--evidence", saveFile(t, "e.json", `[[1, 2]]`), "5").expect(t, exitUsage, "list of records")
}

func TestAnOddCellNamesItsRemedy(t *testing.T) {
	args := []string{"check", "--data", saveFile(t, "t.csv", "name,laps\nAsh,10\nBo,DNF\nCy,20\n"), "--sql", "SELECT avg(laps) AS mean FROM t", "The mean is 15 laps."}
	invoke(t, "", args...).expect(t, exitUsage, "line 3, column laps", "--csv-null")
	invoke(t, "", append(args, "--csv-null", "DNF")...).expect(t, exitPassed)
}
