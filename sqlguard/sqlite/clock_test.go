package sqlite_test

import (
	"testing"
	"time"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

func TestAStatementCanReadTheClock(t *testing.T) {
	before := units.Int(time.Now().Unix())
	result, err := unguarded(openScript(t, "CREATE TABLE deals (amount)", sqlguard.Limits{}), "SELECT unixepoch('now')")
	if err != nil {
		t.Fatal(err)
	}
	if now, _ := result.Rows[0][0].Value(); now.Cmp(before) < 0 {
		t.Errorf("it is %v, and was %v before", now, before)
	}
}
