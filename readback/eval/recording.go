package eval

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"gopkg.in/dnaeon/go-vcr.v4/pkg/cassette"
	"gopkg.in/dnaeon/go-vcr.v4/pkg/recorder"
)

var (
	// ErrNotRecorded means that a replayed client made a request that the recording does not hold.
	ErrNotRecorded = errors.New("the recording has no such request: the questions, data, prompt or model have changed")
	// ErrRecording means that the file given to [Replay] is damaged, is no recording, or is of a newer version.
	ErrRecording = errors.New("unreadable recording")
)

// A Recording is an [http.RoundTripper] that keeps or repeats a model's traffic.
// Give it to the model's client. It is safe for parallel use.
//
// Its file is a go-vcr cassette of version 2. Of a request it holds the method,
// the last part of the path and the body; of a response, the status, the content
// type and, unless it is an error, the body. So it holds the data that the model
// saw, and no host, query or credential.
type Recording struct {
	vcr       *recorder.Recorder
	file      cassetteFile
	replaying bool
	endpoint  string
	answered  atomic.Bool
	missed    atomic.Bool
}

// Record passes requests on to a transport, or with nil to the default one.
// [Recording.Close] writes them to the file, which must not exist yet.
func Record(file string, transport http.RoundTripper) (*Recording, error) {
	if transport == nil {
		transport = http.DefaultTransport
	}
	r := &Recording{file: cassetteFile(file)}
	var err error
	r.vcr, err = recorder.New("recording", recorder.WithFS(r.file), recorder.WithMode(recorder.ModeRecordOnly), recorder.WithSkipRequestLatency(true),
		recorder.WithRealTransport(transport), recorder.WithHook(strip, recorder.BeforeSaveHook))
	if err != nil {
		return nil, err
	}
	// A bad path should show before the model is paid for.
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	return r, f.Close()
}

// Replay answers requests from a file, each recorded one once, and never uses the
// network. Any other request fails with [ErrNotRecorded], as do [Suite.Run] and
// [Recording.Close] after it.
func Replay(file string) (*Recording, error) {
	r := &Recording{file: cassetteFile(file), replaying: true}
	c, err := cassette.LoadWithFS("recording", r.file)
	if unreadable := (*fs.PathError)(nil); errors.As(err, &unreadable) {
		return nil, err
	}
	if errors.Is(err, cassette.ErrUnsupportedCassetteFormat) {
		return nil, fmt.Errorf("%w: %s is not of version %d, which is all that this release reads", ErrRecording, file, cassette.CassetteFormatVersion)
	}
	if err != nil || slices.Contains(c.Interactions, nil) { // the parser's error may quote the data
		return nil, fmt.Errorf("%w: %s is damaged, or is no recording", ErrRecording, file)
	}
	if len(c.Interactions) > 0 {
		r.endpoint = c.Interactions[0].Request.URL
	}
	r.vcr, err = recorder.New("recording", recorder.WithFS(r.file), recorder.WithMode(recorder.ModeReplayOnly), recorder.WithSkipRequestLatency(true),
		recorder.WithMatcher(matches))
	if err != nil {
		return nil, err
	}
	return r, nil
}

// Endpoint tells which API a replay is of: it is the last part of its first
// request's path, such as "/completions" or "/responses".
func (r *Recording) Endpoint() string { return r.endpoint }

// RoundTrip records or replays one request.
func (r *Recording) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Body != nil {
		defer request.Body.Close()
	}
	response, err := r.vcr.RoundTrip(request.Clone(request.Context())) // go-vcr changes what it is given
	if errors.Is(err, cassette.ErrInteractionNotFound) {
		r.missed.Store(true)
		if t, ok := request.Context().Value(trialKey{}).(*trial); ok {
			t.abort(ErrNotRecorded)
		}
		return nil, ErrNotRecorded
	}
	if err == nil && response.StatusCode < http.StatusBadRequest {
		r.answered.Store(true)
	}
	return response, err
}

// Close writes a new recording, or leaves no file if no request succeeded.
func (r *Recording) Close() error {
	switch {
	case r.missed.Load():
		return ErrNotRecorded
	case !r.replaying && !r.answered.Load():
		return os.Remove(string(r.file))
	}
	return r.vcr.Stop()
}

func endpoint(u *url.URL) string { return path.Join("/", path.Base(u.EscapedPath())) }

func matches(request *http.Request, recorded cassette.Request) bool {
	body, err := io.ReadAll(request.Body)
	request.Body = io.NopCloser(strings.NewReader(string(body)))
	return err == nil && request.Method == recorded.Method && endpoint(request.URL) == recorded.URL && sameRequest(recorded.Body, string(body))
}

// strip lists what to keep, so that a credential in a new place is dropped too.
func strip(i *cassette.Interaction) error {
	address, err := url.Parse(i.Request.URL)
	if err != nil {
		return errors.New("a request's URL cannot be read")
	}
	hide := credentialHider(i.Request.Headers, address)
	response := cassette.Response{Code: i.Response.Code, Body: hide.Replace(i.Response.Body), ContentLength: -1}
	if response.Code >= http.StatusBadRequest { // providers quote a part of a bad key
		response.Body = `{"error":{"message":"the body of an error is not recorded"}}`
	}
	response.Status = fmt.Sprint(response.Code, " ", http.StatusText(response.Code))
	response.Headers = http.Header{"Content-Type": {i.Response.Headers.Get("Content-Type")}}
	i.Request, i.Response = cassette.Request{Method: i.Request.Method, URL: endpoint(address), Body: hide.Replace(i.Request.Body)}, response
	return nil
}

var credentialName = regexp.MustCompile(`(?i)auth|key|token|secret|cookie|password|signature`)

// minCredential is the length below which a key is a placeholder, such as "none", and may be a word of the text.
const minCredential = 8

// credentialHider removes a request's credentials from a body that repeats them.
func credentialHider(header http.Header, address *url.URL) *strings.Replacer {
	password, _ := address.User.Password()
	var pairs []string
	for _, fields := range []map[string][]string{header, address.Query(), {"password": {password}}} {
		for name, values := range fields {
			for word := range strings.FieldsSeq(strings.Join(values, " ")) {
				if credentialName.MatchString(name) && len(word) >= minCredential {
					pairs = append(pairs, word, "[credential]")
				}
			}
		}
	}
	return strings.NewReplacer(pairs...)
}

// A cassetteFile gives go-vcr one file, under the user's name for it.
type cassetteFile string

func (f cassetteFile) ReadFile(string) ([]byte, error) { return os.ReadFile(string(f)) }

func (f cassetteFile) WriteFile(_ string, data []byte) error {
	return os.WriteFile(string(f), data, 0o600)
}

func (f cassetteFile) IsFileExists(string) bool {
	_, err := os.Stat(string(f))
	return err == nil
}
