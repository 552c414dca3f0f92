package a2aserver_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2aclient/agentcard"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/a2aserver"
	"github.com/readbackgo/readback-go/readback/sample"
)

func Example() {
	ctx := context.Background()
	db := must(sample.Open(ctx))
	defer db.Close()
	gate := must(readback.New(readback.Config{Warehouse: db}))
	agent := must(a2aserver.New(a2aserver.Config{Gate: gate, Agents: []readback.Agent{counter.Answer}}))
	mux := http.NewServeMux()
	mux.Handle("/a2a", agent)
	mux.Handle(a2aserver.CardPath, agent)
	server := httptest.NewServer(mux)
	defer server.Close()

	// Another agent finds it by its card.
	client := must(a2aclient.NewFromCard(ctx, must(agentcard.DefaultResolver.Resolve(ctx, server.URL))))
	question := a2a.NewMessage(a2a.MessageRoleUser, a2a.NewTextPart("How many tenants are there?"))
	reply := must(client.SendMessage(ctx, &a2a.SendMessageRequest{Message: question})).(*a2a.Message)
	fmt.Println(reply.Parts[0].Text())
	fmt.Println(reply.Parts[1].Data().(map[string]any)["outcome"])
	// Output:
	// There are 3 tenants.
	// verified
}
