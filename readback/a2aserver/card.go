package a2aserver

import (
	"cmp"
	"net/http"

	"github.com/a2aproject/a2a-go/v2/a2a"
)

const (
	textType = "text/plain"
	dataType = "application/json"
)

func withDefaults(card a2a.AgentCard, authenticates bool) a2a.AgentCard {
	card.Name, card.Version = cmp.Or(card.Name, "Readback"), cmp.Or(card.Version, "1")
	card.Description = cmp.Or(card.Description, "Answers questions about a database. Code has traced each number to the data.")
	card.Capabilities = a2a.AgentCapabilities{}
	card.DefaultInputModes, card.DefaultOutputModes = []string{textType}, []string{textType, dataType}
	if card.Skills == nil {
		card.Skills = []a2a.AgentSkill{{
			ID: "answer", Name: "Answer from data", Tags: []string{"analytics", "sql"},
			Description: "Ask in plain words. The reply has checked text, and a receipt for each number as data.",
		}}
	}
	if authenticates && card.SecuritySchemes == nil {
		card.SecuritySchemes = a2a.NamedSecuritySchemes{"bearer": a2a.HTTPAuthSecurityScheme{Scheme: "Bearer"}}
		card.SecurityRequirements = a2a.SecurityRequirementsOptions{{"bearer": {}}}
	}
	return card
}

// located gives a card with no address that of the request, whose Host the guard has allowed.
func located(card a2a.AgentCard, r *http.Request) *a2a.AgentCard {
	if card.SupportedInterfaces == nil {
		scheme := "http"
		if r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" {
			scheme = "https"
		}
		card.SupportedInterfaces = []*a2a.AgentInterface{a2a.NewAgentInterface(scheme+"://"+r.Host+"/a2a", a2a.TransportProtocolJSONRPC)}
	}
	return &card
}
