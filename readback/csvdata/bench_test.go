//go:build unix

package csvdata_test

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/readbackgo/readback-go/readback/csvdata"
)

// BenchmarkImport loads 110 MB, and reports its CPU time as a multiple of what
// the sqlite3 shell's .import takes. CPU time holds on a busy machine.
func BenchmarkImport(b *testing.B) {
	if _, err := exec.LookPath("sqlite3"); err != nil {
		b.Skip("needs the sqlite3 shell")
	}
	for name, style := range map[string]struct{ day, amount string }{
		"plain":     {time.DateOnly, "%d%03d.%02d"},
		"formatted": {"1/2/2006", `"$%d,%03d.%02d"`},
	} {
		b.Run(name, func(b *testing.B) {
			path := writeOrders(b, style.day, style.amount)
			var ours, theirs time.Duration
			for b.Loop() {
				start := cpuTime(b)
				w, err := csvdata.Open(b.Context(), path, csvdata.Options{})
				if err != nil {
					b.Fatal(err)
				}
				ours += cpuTime(b) - start
				w.Close()
				shell := exec.CommandContext(b.Context(), "sqlite3", filepath.Join(b.TempDir(), "db"), ".import --csv '"+path+"' orders")
				if out, err := shell.CombinedOutput(); err != nil {
					b.Fatalf("%v: %s", err, out)
				}
				theirs += shell.ProcessState.UserTime() + shell.ProcessState.SystemTime()
			}
			b.ReportMetric(ours.Seconds()/float64(b.N), "cpu-s/op")
			b.ReportMetric(ours.Seconds()/theirs.Seconds(), "x-sqlite3")
		})
	}
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func writeOrders(b *testing.B, dayLayout, amountFormat string) string {
	file, err := os.Create(filepath.Join(b.TempDir(), "orders.csv"))
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	w, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	regions := []string{"North", "South", "East", "West", "Central Europe"}
	fmt.Fprintln(w, "id,placed,region,customer,sku,quantity,amount,discount")
	for id, size := 1, 0; size < 110e6; id++ {
		day := time.Date(2023, 1, random.IntN(1000), 0, 0, 0, 0, time.UTC).Format(dayLayout)
		amount := fmt.Sprintf(amountFormat, 1+random.IntN(9), random.IntN(1000), random.IntN(100))
		n, _ := fmt.Fprintf(w, "%d,%s,%s,Customer %d,SKU-%05d,%d,%s,0.%02d\n",
			id, day, regions[random.IntN(len(regions))], random.IntN(50_000), random.IntN(20_000), 1+random.IntN(20), amount, random.IntN(30))
		size += n
	}
	if err := w.Flush(); err != nil { // reports any earlier failure too
		b.Fatal(err)
	}
	return file.Name()
}
