package cli

import (
	"context"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/cmd/readback/internal/dburl"
	"github.com/readbackgo/readback-go/internal/terminal"
	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/answerlog"
)

func init() {
	register(command{
		name:    "log list",
		summary: "List the answers in an answer log, newest first",
		example: "readback log list --log answers.db --outcome refused --since 24h",
		setup:   setupLogList,
	})
	register(command{
		name:    "log show",
		args:    "KEY",
		summary: "Show a stored answer with its receipts",
		example: "readback log show --log answers.db 3f9a1c",
		setup:   setupLogShow,
	})
	register(command{
		name:    "log export",
		summary: "Write stored answers as JSON Lines, oldest first",
		example: "readback log export --log answers.db --since 2026-03-01 > answers.jsonl",
		setup:   setupLogExport,
	})
	register(command{
		name:    "log check",
		args:    "[KEY]",
		summary: "Check stored answers again against today's data",
		example: "readback log check --log answers.db --data sales.db --catalog catalog.yaml",
		setup:   setupLogCheck,
	})
}

// A logSelection is the entries that the flags name.
type logSelection struct {
	place          string
	filter         answerlog.Filter
	viewer, tenant string
	limit          int
}

func declareLog(flags *flag.FlagSet) *logSelection {
	s := &logSelection{}
	flags.StringVar(&s.place, "log", "answers.db", "the log: a SQLite `file`, or a postgres:// URL")
	return s
}

var logOutcomes = []readback.Outcome{
	readback.Verified, readback.Repaired, readback.Refused, readback.Abstained,
	readback.NeedsChoice, readback.NeedsApproval, readback.Withheld, readback.Observed,
}

func declareLogFilter(flags *flag.FlagSet, limit int) *logSelection {
	s := declareLog(flags)
	flags.StringVar(&s.viewer, "viewer", "", "only the answers to the viewer with this `id`")
	flags.StringVar(&s.tenant, "tenant", "", "only the answers to viewers of this `tenant`")
	flags.IntVar(&s.limit, "limit", limit, "stop after this `number` of answers; 0 is no limit")
	flags.Func("outcome", fmt.Sprint("only this `outcome`: one of ", logOutcomes), func(text string) error {
		if s.filter.Outcome = readback.Outcome(text); !slices.Contains(logOutcomes, s.filter.Outcome) {
			return fmt.Errorf("want one of %s", logOutcomes)
		}
		return nil
	})
	flags.Func("since", "only from this `time`: a day in UTC, an RFC 3339 time, or an age such as 24h", setLogTime(&s.filter.Since))
	flags.Func("before", "only before this `time`", setLogTime(&s.filter.Before))
	return s
}

func setLogTime(t *time.Time) func(string) error {
	return func(text string) (err error) {
		if age, err := time.ParseDuration(text); err == nil && age >= 0 {
			*t = time.Now().Add(-age)
			return nil
		}
		for _, layout := range []string{time.DateOnly, time.RFC3339} {
			if *t, err = time.Parse(layout, text); err == nil {
				return nil
			}
		}
		return errors.New("want 2026-03-01, 2026-03-01T09:00:00Z or 24h")
	}
}

// openLog takes a file or a PostgreSQL URL.
func openLog(ctx context.Context, place string, options ...answerlog.Option) (log *answerlog.Log, closer io.Closer, err error) {
	if !strings.Contains(place, "://") {
		log, err = answerlog.Open(ctx, place, options...)
		return log, log, err
	}
	db, err := dburl.WithPostgres(ctx, place, func(ctx context.Context, db *sql.DB) (err error) {
		log, err = answerlog.OpenPostgres(ctx, db, options...)
		return err
	})
	return log, db, err
}

// each visits the entries. One that cannot be read is an error, after the rest have been visited.
func (s *logSelection) each(ctx context.Context, visit func(answerlog.Entry) error) error {
	if s.limit < 0 {
		return errors.New("--limit is negative")
	}
	log, closer, err := openLog(ctx, s.place, answerlog.ReadOnly())
	if err != nil {
		return err
	}
	defer closer.Close()
	var unread error
	seen := 0
	for e, err := range log.Audit(ctx, s.filter) {
		if err != nil {
			unread = errors.Join(unread, err)
			continue
		}
		if s.viewer != "" && !isForID(e, s.viewer) || s.tenant != "" && e.Viewer.Tenant != s.tenant {
			continue
		}
		if err := visit(e); err != nil {
			return err
		}
		if seen++; seen == s.limit {
			break
		}
	}
	return unread
}

// isForID also finds a viewer whose id is an identifier, and so was not stored.
func isForID(e answerlog.Entry, id string) bool {
	viewer := readback.Viewer(e.Viewer)
	viewer.ID = id
	return e.Viewer.ID == id || e.IsFor(viewer)
}

// one finds the entry whose key starts with the only operand.
func (s *logSelection) one(ctx context.Context, args []string) (answerlog.Entry, error) {
	if len(args) != 1 || args[0] == "" {
		return answerlog.Entry{}, errors.New("give one key, or the start of one, from 'readback log list'")
	}
	s.filter.KeyPrefix, s.limit = strings.ToLower(args[0]), 2
	var found []answerlog.Entry
	err := s.each(ctx, func(e answerlog.Entry) error {
		found = append(found, e)
		return nil
	})
	switch {
	case err != nil:
		return answerlog.Entry{}, err
	case len(found) == 0:
		return answerlog.Entry{}, errors.New("no answer has a key that starts so")
	case len(found) > 1:
		return answerlog.Entry{}, errors.New("several keys start so; give more of it")
	}
	return found[0], nil
}

func setupLogList(flags *flag.FlagSet) action {
	s := declareLogFilter(flags, 20)
	asJSON := flags.Bool("json", false, "print each entry as a line of JSON")
	return func(ctx context.Context, std Streams, _ []string) error {
		if *asJSON {
			return s.each(ctx, func(e answerlog.Entry) error { return writeJSONLine(std.Out, e) })
		}
		var entries []answerlog.Entry
		err := s.each(ctx, func(e answerlog.Entry) error {
			entries = append(entries, e)
			return nil
		})
		if len(entries) == 0 && err == nil {
			fmt.Fprintln(std.Err, "No answers.")
		}
		return errors.Join(err, writeLogTable(std.Out, entries))
	}
}

func setupLogExport(flags *flag.FlagSet) action {
	s := declareLogFilter(flags, 0)
	s.filter.OldestFirst = true
	return func(ctx context.Context, std Streams, _ []string) error {
		return s.each(ctx, func(e answerlog.Entry) error { return writeJSONLine(std.Out, e) })
	}
}

func setupLogShow(flags *flag.FlagSet) action {
	s := declareLog(flags)
	asJSON := flags.Bool("json", false, "print the entry as JSON")
	return func(ctx context.Context, std Streams, args []string) error {
		e, err := s.one(ctx, args)
		if err != nil {
			return err
		}
		if *asJSON {
			return writeJSON(std.Out, e)
		}
		_, err = io.WriteString(std.Out, describeEntry(terminal.PainterFor(std.Out), e))
		return err
	}
}
