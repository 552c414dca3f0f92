package answerlog

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/internal/seal"
	"github.com/readbackgo/readback-go/redact"
)

// entryVersion is the "version" of an entry's JSON. Keys may be added under it, never changed.
const entryVersion = 1

// An Entry is one request, with the latest answer that it was given. Its JSON is
// the stored form, and a line of an export.
type Entry struct {
	Version int    `json:"version"`
	Key     string `json:"key"`
	// RequestID and Viewer have marks in place of identifiers, such as an email
	// address. ViewerDigest stands for the viewer as given.
	RequestID    string `json:"request_id,omitempty"`
	Viewer       Viewer `json:"viewer"`
	ViewerDigest string `json:"viewer_digest"`
	Question     string `json:"question"`
	Answer
	// Tries counts how often the request was answered.
	Tries int `json:"tries"`
	// Superseded has the answers that a retry replaced with another, oldest first.
	Superseded []Answer `json:"superseded,omitempty"`
}

// A Viewer is the stored form of a [readback.Viewer], and converts to one.
type Viewer struct {
	ID         string            `json:"id,omitempty"`
	Kind       string            `json:"kind,omitempty"`
	Tenant     string            `json:"tenant,omitempty"`
	Attributes map[string]string `json:"attributes,omitempty"`
}

// An Answer is the stored form of a [readback.Answer].
type Answer struct {
	At          time.Time          `json:"at"`
	Outcome     readback.Outcome   `json:"outcome"`
	Stamp       readback.Stamp     `json:"stamp"`
	Author      string             `json:"author"`
	Locale      string             `json:"locale,omitempty"`
	Calendar    readback.Calendar  `json:"calendar,omitzero"`
	Format      readback.Format    `json:"format,omitempty"`
	Skip        []string           `json:"skip,omitempty"`
	Text        string             `json:"text"`
	Assumptions []string           `json:"assumptions,omitempty"`
	Findings    []readback.Finding `json:"findings"`
	Choices     []readback.Choice  `json:"choices,omitempty"`
	// Results say how to read the turn's evidence again.
	Results []Result `json:"results,omitempty"`
	// Approvals are the host's decisions on the turn's statements. Their reasons and
	// estimates are not for a reader, so only [Log.Audit] gives them.
	Approvals []readback.Approval `json:"approvals,omitempty"`
	// Rejected has the failing numbers of each draft that failed. They are not
	// for a reader, so only [Log.Audit] gives them.
	Rejected [][]readback.Finding `json:"rejected,omitempty"`
}

// A Result is the recipe of the result that receipts call ID.
type Result struct {
	ID string `json:"id"`
	readback.Recipe
	// Quoted has the text cells that the answer repeats, grouped by row.
	Quoted [][]string `json:"quoted,omitempty"`
}

// IsFor reports whether the entry is that viewer's.
func (e Entry) IsFor(viewer readback.Viewer) bool { return e.ViewerDigest == viewerDigest(viewer) }

// Key is the key under which an answer is recorded. It derives from the viewer,
// the [readback.Request.ID] and the redacted question, so a retry has the same.
// Without an ID, only a request that gets the very same answer counts as a retry.
// The zero Answer has no key.
func Key(answer readback.Answer) string {
	e, _ := entryOf(answer)
	return e.Key
}

func entryOf(answer readback.Answer) (Entry, error) {
	turn := answer.Turn()
	if turn == nil {
		return Entry{}, fmt.Errorf("%w: the answer did not come from a turn", readback.ErrConfig)
	}
	stored, err := storedForm(answer)
	if err != nil {
		return Entry{}, err
	}
	marks := redact.Default().Session()
	e := Entry{
		Version: entryVersion, RequestID: marks.String(turn.RequestID()), Question: turn.Question(),
		Viewer: redactViewer(marks, turn.Viewer()), ViewerDigest: viewerDigest(turn.Viewer()),
		Answer: stored, Tries: 1,
	}
	if id := turn.RequestID(); id != "" {
		e.Key = digest("request", e.ViewerDigest, e.Question, id)
	} else {
		e.Key = digest("answer", e.ViewerDigest, e.Question, stored.fingerprint())
	}
	return e, nil
}

// storedForm goes through the answer's JSON, whose text is redacted even in the observing mode.
func storedForm(answer readback.Answer) (Answer, error) {
	data, err := json.Marshal(answer)
	if err != nil {
		return Answer{}, err
	}
	stored := Answer{At: time.Now().UTC().Truncate(time.Microsecond), Locale: answer.Turn().Policy().Locale, Calendar: answer.Turn().Calendar()}
	if err := json.Unmarshal(data, &stored); err != nil {
		return Answer{}, err
	}
	stored.Approvals = answer.Turn().Approvals()
	for _, r := range answer.Turn().Results() {
		result := Result{ID: r.ID, Recipe: r.Recipe()}
		if stored.showsDraft() && result.Kind != readback.HostSource {
			result.Quoted = quotedIn(answer.Plain(), r.Rows())
		}
		stored.Results = append(stored.Results, result)
	}
	for _, report := range answer.Reports() {
		if !report.Passed() {
			stored.Rejected = append(stored.Rejected, slices.DeleteFunc(report.Findings(), readback.Finding.OK))
		}
	}
	return stored, nil
}

func redactViewer(marks *redact.Session, v readback.Viewer) Viewer {
	for _, name := range slices.Sorted(maps.Keys(v.Attributes)) {
		v.Attributes[name] = marks.Value(name, v.Attributes[name])
	}
	return Viewer{marks.String(v.ID), marks.String(v.Kind), marks.String(v.Tenant), v.Attributes}
}

// Checked reports whether anything in the answer was held against evidence. If not, do not show it as verified.
func (a Answer) Checked() bool {
	return slices.ContainsFunc(a.Findings, func(f readback.Finding) bool { return f.Status != readback.Exempt })
}

// showsDraft reports whether the text is an agent's answer, and not a refusal or a question.
func (a Answer) showsDraft() bool {
	return slices.Contains([]readback.Outcome{readback.Verified, readback.Repaired, readback.Withheld, readback.Observed}, a.Outcome)
}

// fingerprint is the same for two answers that say the same from the same rows.
func (a Answer) fingerprint() string {
	fields := []string{string(a.Outcome), string(a.Stamp), a.Author, a.Text}
	for _, r := range a.Results {
		fields = append(fields, r.ID, r.SQL, r.Name, r.Digest)
	}
	for _, d := range a.Approvals {
		fields = append(fields, d.SQL, strings.Join(d.Args, "\n"), string(d.Action), d.By)
	}
	for _, c := range a.Choices {
		fields = append(fields, c.Entity, c.Key)
	}
	return digest(fields...)
}

// retried is the entry once its request has been answered again.
func (e Entry) retried(answer Answer) Entry {
	if e.fingerprint() != answer.fingerprint() {
		e.Superseded = append(e.Superseded, e.Answer)
	}
	e.Answer = answer
	e.Tries++
	return e
}

func (e Entry) forReader() Entry {
	e.Rejected, e.Approvals = nil, nil
	for i := range e.Superseded {
		e.Superseded[i].Rejected, e.Superseded[i].Approvals = nil, nil
	}
	return e
}

func viewerDigest(v readback.Viewer) string { return hash(seal.Fields("viewer") + seal.Identity(v)) }

func digest(fields ...string) string { return hash(seal.Fields(fields...)) }

// hash is stored, and so never changes.
func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

func decode(key string, data []byte) (Entry, error) {
	var e Entry
	err := json.Unmarshal(data, &e) // it reads the version even if another key has a new type
	if e.Version > entryVersion {
		return Entry{}, fmt.Errorf("%w: entry %.32s has version %d, and this release reads up to %d", ErrVersion, key, e.Version, entryVersion)
	}
	if err != nil || e.Version != entryVersion || e.Key != key { // err could quote the entry
		return Entry{}, fmt.Errorf("%w: %.32s", ErrDamaged, key)
	}
	return e, nil
}
