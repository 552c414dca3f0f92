package mcpserver

import "testing"

func TestACitedDraftComesBackAsTheTextToShow(t *testing.T) {
	h := newFixture(t).host(t, nobody)
	handle, rows := h.query(countReps)
	reps := "There are " + rows[0][0]
	cited := h.check(reps+"{=r1[0].reps} reps.", handle)
	if cited.expect(t, pass); cited.Text != reps+" reps." {
		t.Errorf("got %s", cited.raw)
	}
	broken := h.check(reps+"{=r1[0].reps reps.", handle)
	if broken.expect(t, "bad_claim"); broken.Text != "" {
		t.Errorf("got %s", broken.raw)
	}
}
