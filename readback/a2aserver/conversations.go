package a2aserver

import (
	"crypto/sha256"
	"slices"
	"sync"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/internal/httpguard"
)

const maxConversations = 1000

// A key names a conversation. The client picks the context id, so it includes the viewer.
type key [sha256.Size]byte

func keyOf(viewer readback.Viewer, contextID string) key {
	return sha256.Sum256([]byte(httpguard.ViewerKey(viewer) + contextID))
}

// conversations has the last answer of each, the least recent first.
type conversations struct {
	mu     sync.Mutex
	recent []conversation
}

type conversation struct {
	key  key
	last readback.Answer
}

// last is the zero Answer for a conversation that is new, or was forgotten.
func (c *conversations) last(k key) readback.Answer {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, kept := range c.recent {
		if kept.key == k {
			return kept.last
		}
	}
	return readback.Answer{}
}

func (c *conversations) keep(k key, answer readback.Answer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.recent = slices.DeleteFunc(c.recent, func(kept conversation) bool { return kept.key == k })
	if len(c.recent) == maxConversations {
		c.recent = slices.Delete(c.recent, 0, 1)
	}
	c.recent = append(c.recent, conversation{k, answer})
}
