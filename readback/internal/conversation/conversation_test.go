package conversation

import "testing"

func TestATranscriptIsCarriedIfItsDraftWasShown(t *testing.T) {
	for shown, want := range map[string]Stage{"We won 74%.": Carried, "We won 75%.": "", "": ""} {
		var m Memory
		m.Keep(Transcript{Stage: Drafted, Draft: "We won 74%{=r1[0].won / r1[0].deals}."})
		m.Answered("The answer.", shown)
		if got := m.Load().Next("And?").Transcript.Stage; got != want {
			t.Errorf("after %q was shown, the stage is %q", shown, got)
		}
	}
}
