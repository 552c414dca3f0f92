package cli

import (
	"errors"
	"flag"
	"net/url"
	"time"

	"github.com/readbackgo/readback-go/readback/eval"
	"github.com/readbackgo/readback-go/readback/provider"
)

const (
	modelTimeout = 5 * time.Minute
	responsesAPI = "openai-responses"
)

// modelFlags name a model behind an OpenAI-compatible endpoint. There is no
// default endpoint: the data goes only where the user says.
type modelFlags struct{ provider, baseURL, name, record, replay string }

func declareModel(flags *flag.FlagSet) *modelFlags {
	m := &modelFlags{}
	flags.StringVar(&m.baseURL, "base-url", "", "`URL` of an OpenAI-compatible endpoint; its key, if any, is read from OPENAI_API_KEY")
	flags.StringVar(&m.provider, "provider", "", "`name` of the API: openai, the default, or openai-responses for the Responses API on a server other than OpenAI's")
	flags.StringVar(&m.name, "model", "", "`name` of the model to score after the floor")
	flags.StringVar(&m.record, "record", "", "new `file` to keep the model's traffic in")
	flags.StringVar(&m.replay, "replay", "", "`file` to take the model's replies from, with no network")
	return m
}

func (m *modelFlags) validate() error {
	address, err := url.Parse(m.baseURL)
	switch {
	case *m == modelFlags{}:
		return nil
	case m.name == "":
		return errors.New("name the model with --model")
	case m.provider != "" && m.provider != "openai" && m.provider != responsesAPI:
		return errors.New("--provider is openai or openai-responses")
	case m.record != "" && m.replay != "":
		return errors.New("give --record or --replay, not both")
	case m.replay != "":
		return nil
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return errors.New("--model needs --replay, or a --base-url that begins with http:// or https://")
	case address.User != nil || address.RawQuery != "":
		return errors.New("--base-url takes no credentials or query: put the key in OPENAI_API_KEY")
	}
	return nil
}

// connect returns the model's agent, if one is named, and a function that closes its recording.
func (m *modelFlags) connect() (agents []eval.Contender, finish func() error, err error) {
	finish = func() error { return nil }
	if m.name == "" {
		return nil, finish, nil
	}
	config := provider.Config{Provider: m.provider, BaseURL: m.baseURL, Model: m.name, Timeout: modelTimeout}
	var recording *eval.Recording
	switch {
	case m.record != "":
		recording, err = eval.Record(m.record, nil)
	case m.replay != "":
		config.Provider, config.BaseURL, config.Getenv = "", "http://replay.invalid", func(string) string { return "" }
		if recording, err = eval.Replay(m.replay); err == nil && recording.Endpoint() == "/responses" {
			config.Provider = responsesAPI
		}
	}
	if err != nil {
		return nil, nil, err
	}
	if recording != nil {
		config.Transport, finish = recording, recording.Close
	}
	model, err := provider.Open(config)
	if err != nil {
		return nil, nil, errors.Join(err, finish())
	}
	return []eval.Contender{{Name: model.Name, Agent: model.Agent}}, finish, nil
}
