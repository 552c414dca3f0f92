// Package endpoint lets package provider use an SDK that it does not import.
package endpoint

import (
	"net/http"
	"time"

	"github.com/readbackgo/readback-go/readback"
)

// An Endpoint is a model, and how to reach it. An empty BaseURL means the vendor's own.
type Endpoint struct {
	BaseURL, Key, Model, System string
	Timeout                     time.Duration
	Client                      *http.Client
}

// Anthropic is nil unless the program imports provider/anthropic.
var Anthropic func(Endpoint) readback.Agent
