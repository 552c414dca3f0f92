// Package anthropic adds Anthropic's API to package provider. It is apart because
// the SDK is slow to compile. Import it as one does a database driver:
//
//	import _ "github.com/readbackgo/readback-go/readback/provider/anthropic"
package anthropic

import (
	"cmp"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/anthropicagent"
	"github.com/readbackgo/readback-go/readback/provider/internal/endpoint"
)

// maxTokens leaves room for thinking. The API requires a limit.
const maxTokens = 16_000

func init() { endpoint.Anthropic = connect }

func connect(e endpoint.Endpoint) readback.Agent {
	base := strings.TrimSuffix(strings.TrimRight(cmp.Or(e.BaseURL, "https://api.anthropic.com"), "/"), "/v1") // the client adds it
	client := anthropic.NewClient(option.WithBaseURL(base), option.WithAPIKey(e.Key), option.WithHTTPClient(e.Client), option.WithMaxRetries(0))
	params := anthropic.MessageNewParams{Model: e.Model, MaxTokens: maxTokens}
	if e.System != "" {
		params.System = []anthropic.TextBlockParam{{Text: e.System}}
	}
	return anthropicagent.Messages(client, params, anthropicagent.WithTimeout(e.Timeout))
}
