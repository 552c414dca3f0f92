package main

import (
	"database/sql"
	"path/filepath"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/readback/readbacktest"
)

const (
	churnSQL = `SELECT p.name plan, count(*) subs, count(canceled_on) canceled
		FROM subscriptions s JOIN plans p ON p.id = plan_id GROUP BY p.id ORDER BY p.id`
	citedChurn = "**Starter churns the most: 44%{=r1[0].canceled / r1[0].subs} of everyone who signed up has cancelled** (73 of 166). " +
		"Business is at 30%{=r1[2].canceled / r1[2].subs}, Team at 28%{=r1[1].canceled / r1[1].subs} and " +
		"Enterprise at just 8%{=r1[3].canceled / r1[3].subs} (2 of 26). Across all plans it's a third{=sum(r1.canceled) / sum(r1.subs)}. " +
		"These are lifetime figures, not monthly rates."
)

// subscriptions makes a SQLite file of four plans and their subscribers.
func subscriptions(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "shop.sqlite")
	db, err := sql.Open("sqlite3", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	_, err = db.Exec(`CREATE TABLE plans (id integer PRIMARY KEY, name text);
		CREATE TABLE subscriptions (id integer PRIMARY KEY, plan_id integer REFERENCES plans (id), canceled_on date);
		INSERT INTO plans VALUES (1, 'Starter'), (2, 'Team'), (3, 'Business'), (4, 'Enterprise');
		WITH sizes (plan_id, subs, canceled) AS (VALUES (1, 166, 73), (2, 150, 42), (3, 60, 18), (4, 26, 2)),
			numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 166)
		INSERT INTO subscriptions (plan_id, canceled_on)
		SELECT plan_id, iif(n <= canceled, '2025-06-30', NULL) FROM sizes JOIN numbers ON n <= subs`)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// askChurn chats about the shop with a model that streams its answer in pieces, which split the citations.
func askChurn(t *testing.T, answer string) string {
	model := readbacktest.Model{Calls: []readbacktest.Call{readbacktest.SQL(churnSQL)}, Text: answer}
	_, output := chatbot(t, nil, "Churn by plan?\n", "--data", subscriptions(t), "--base-url", serve(t, &model), "--model", "local")
	return output
}

func TestACitedAnswerIsShownCleanWithReceipts(t *testing.T) {
	out := askChurn(t, citedChurn)
	expect(t, 0, 0, out, "Starter churns the most: 44% [1] of everyone", "Business is at 30% [4], Team at 28% [5]", "a third [9].",
		"[1] r1[0].canceled / r1[0].subs = 0.4397", "[9] sum(r1.canceled) / sum(r1.subs) = ", "r1: SELECT p.name", "verified, written by local",
		"!{", "!}", "!withheld")
}

func TestAWrongCitedFigureIsNotShown(t *testing.T) {
	out := askChurn(t, strings.Replace(citedChurn, "30%", "39%", 1))
	expect(t, 0, 0, out, "could not verify", "!39%", "!{=")
}
