package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestGuardCommand(t *testing.T) {
	data := filepath.Join(t.TempDir(), "deals.csv")
	if err := os.WriteFile(data, []byte("region,amount,email\nWest,5,ann@example.com\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args     []string
		in, want string
		status   int
	}{
		{args: []string{"SELECT sum(amount) * 0.25 AS e FROM deals"}, want: "allowed\ntables: deals\n  e: from data, sum of deals.amount, assuming 0.25\n"},
		{args: []string{"--dialect", "postgres"}, in: "SELECT 'é'\nFROM é FOR UPDATE", want: "refused (forbidden, locking) at line 2, column 8", status: 1},
		{args: []string{"--data", data, "SELECT amout FROM deals"}, want: "The nearest are: amount", status: 1},
		{args: []string{"--data", data, "SELECT amount / 2 FROM deals"}, want: "unsound (integer_division): amount / 2 divides", status: 1},
		{args: []string{"--data", data, "SELECT amount / 5 FROM deals"}, want: "Ruled out by a query: a remainder"},
		{args: []string{"--json", "--data", data, "SELECT count(*) FROM deals WHERE region = 'west'"}, want: `the data has 'West'`, status: 1},
		{args: []string{"--data", data, "SELECT count(*) FROM deals WHERE email = 'ann'"}, want: `the data has '[email-1]'`, status: 1},
		{args: []string{"--data", data, "SELECT amount / ? FROM deals WHERE region = NULL"}, want: "unsound (null_comparison)", status: 1},
		{args: []string{"--json", "--deny-column", "t.pay", "SELECT * FROM t"}, want: `"column"`, status: 1},
		{args: []string{"--dialect", "oracle", "SELECT 1"}, status: 2},
		{args: []string{"--dialect", "oracle", "--jsonl"}, status: 2},
		{args: []string{"SELECT", "1"}, status: 2},
		{
			args: []string{"--jsonl"},
			in:   `{"id":1,"dialect":"mysql","sql":"SELECT @a"}` + "\n" + `{"id":2}` + "\n" + `{"id":3,"sql":"SELECT 1"}`,
			want: `variable","message":"variables are not allowed","class":"forbidden","offset":7,"remedy":"Use WITH or a window function instead."}` +
				"\n" + `{"id":2,"error":"the line has no \"sql\""}` + "\n" + `{"id":3,"allowed":true,`,
		},
	} {
		var out, errs strings.Builder
		status := Run(t.Context(), append([]string{"guard"}, c.args...), Streams{In: strings.NewReader(c.in), Out: &out, Err: &errs})
		if status != c.status || !strings.Contains(out.String(), c.want) {
			t.Errorf("%q: status %d\n%s%s", c.args, status, &out, &errs)
		}
	}
}
