package cli

import (
	"errors"
	"flag"
	"strconv"
	"time"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/readback"
)

// declareCalendar adds the flags that say what "last month" and "FY27" mean.
func declareCalendar(flags *flag.FlagSet, c *readback.Calendar) {
	flags.Func("now", "`time` that \"last month\" is counted from, as 2026-03-15T09:00:00Z (default the catalog's as_of, or the clock)", func(s string) error {
		if c.Now.UnmarshalText([]byte(s)) != nil {
			return errors.New("want a time such as 2026-03-15T09:00:00Z")
		}
		return nil
	})
	flags.Func("time-zone", "IANA `name` of the zone in which days begin (default the catalog's, or that of --now, or UTC)", func(s string) error {
		c.TimeZone = s
		_, err := period.LoadZone(s)
		return err
	})
	flags.Func("fiscal-year-start", "first `month` of the fiscal year, from 1 to 12 (default the catalog's, or 1)", func(s string) error {
		month, err := strconv.Atoi(s)
		if err != nil || month < 1 || month > 12 {
			return errors.New("want a month from 1 to 12")
		}
		c.FiscalYearStart = time.Month(month)
		return nil
	})
}
