package answerlog_test

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/readbackgo/readback-go/internal/testserver"
	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/answerlog"
	"github.com/readbackgo/readback-go/sqlguard/postgres"
)

func TestNoAnswerIsReturnedOnceTheFileIsGone(t *testing.T) {
	for name, lose := range map[string]func(string) error{
		"deleted":             os.Remove,
		"its journal deleted": func(path string) error { return os.Remove(path + "-wal") },
		"rotated and replaced": func(path string) error {
			return errors.Join(os.Rename(path, path+".1"), os.WriteFile(path, nil, 0o600))
		},
	} {
		file := newFile(t)
		gate := newShop(t).gate(file.open(t), nil)
		ask(t, gate, ann, "1", honest)
		if err := lose(string(file)); err != nil {
			t.Fatal(err)
		}
		if answer, err := gate.Answer(t.Context(), readback.Request{Question: "Who?"}, says(byRegion, honest)); err == nil || answer.Text() != "" {
			t.Errorf("%s: got %q, %v", name, answer.Text(), err)
		}
	}
}

func TestManyWritersShareAFewConnections(t *testing.T) {
	db := store(testserver.StartPostgres(t).NewDatabase(t)).db(t)
	log := must(answerlog.OpenPostgres(t.Context(), db))
	gate := newShop(t).gate(nil, nil)
	var answers []readback.Answer
	for i := range 200 {
		answers = append(answers, ask(t, gate, ann, fmt.Sprint(i), honest))
	}
	var writers sync.WaitGroup
	for _, answer := range answers {
		writers.Go(func() {
			if err := log.Record(t.Context(), answer); err != nil || db.Stats().InUse > 8 {
				t.Errorf("got %v, with %d connections", err, db.Stats().InUse)
			}
		})
	}
	writers.Wait()
	if n := len(everything(t, log)); n != len(answers) {
		t.Errorf("%d entries", n)
	}
}

func TestTheZeroLogIsAnError(t *testing.T) {
	full := newFile(t).open(t)
	answer := ask(t, newShop(t).gate(full, nil), ann, "1", honest)
	for _, log := range []*answerlog.Log{nil, {}} {
		_, getting := log.Get(t.Context(), ann, "ab")
		_, pruning := log.Prune(t.Context(), time.Now())
		var auditing error
		for _, auditing = range log.Audit(t.Context(), answerlog.Filter{}) {
			break
		}
		_, rechecking := answerlog.Entry{ViewerDigest: everything(t, full)[0].ViewerDigest}.Recheck(t.Context(), nil, ann)
		for _, err := range []error{log.Record(t.Context(), answer), getting, pruning, auditing, rechecking} {
			if !errors.Is(err, readback.ErrConfig) {
				t.Errorf("got %v", err)
			}
		}
		if err := log.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestAQueryCannotReadTheLog(t *testing.T) {
	db := store(testserver.StartPostgres(t).NewDatabase(t)).db(t)
	must(answerlog.OpenPostgres(t.Context(), db))
	must(db.Exec("CREATE TABLE deals (amount_usd INTEGER)"))
	engine := must(postgres.Open(t.Context(), db))
	turn := must(must(readback.New(readback.Config{Warehouse: engine})).Begin(t.Context(), readback.Request{}))
	if _, err := turn.Query(t.Context(), "SELECT entry FROM public.readback_answers"); err == nil || len(must(engine.Tables(t.Context()))) != 1 {
		t.Errorf("got %v", err)
	}
}
