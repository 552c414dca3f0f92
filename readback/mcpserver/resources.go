package mcpserver

import (
	"context"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/readbackgo/readback-go/readback/internal/semantic"
)

const (
	catalogURI = "readback://catalog/"
	jsonType   = "application/json"
)

// An index lists a warehouse's catalog. Like every resource it holds no value
// from the data: one would come without a handle, and could not be cited.
type index struct {
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Dialect     string   `json:"dialect"`
	Tables      []string `json:"tables,omitempty"`
	Measures    []string `json:"measures,omitempty"`
	Entities    []string `json:"entities,omitempty"`
	Published   []string `json:"published,omitempty"`
}

// addResources registers as much of each catalog as the viewer may see.
func (c *caller) addResources() {
	for _, w := range c.overview.Warehouses() {
		if w := (*semantic.Warehouse)(w); w.Catalog().Admits(c.request.Viewer) {
			c.addCatalog(w)
		}
	}
}

func (c *caller) addCatalog(w *semantic.Warehouse) {
	catalog, viewer, base := w.Catalog(), c.request.Viewer, catalogURI+w.Name()
	all := index{Name: w.Name(), Description: catalog.Description(), Dialect: string(w.Dialect())}
	if measuresOnly := c.place(sqlTool) < 0; !measuresOnly {
		for _, table := range catalog.Tables(viewer) {
			all.Tables = append(all.Tables, table.Name)
			c.addResource(base+"/tables/"+url.PathEscape(table.Name), table.Name, table.Definition, table)
		}
	}
	for _, measure := range catalog.Measures() {
		all.Measures = append(all.Measures, measure.Name)
		c.addResource(base+"/measures/"+url.PathEscape(measure.Name), measure.Name, "Governed measure: "+measure.Label+".", catalog.MeasureSchema(measure.Name))
	}
	for _, entity := range catalog.Entities() {
		all.Entities = append(all.Entities, entity.Name)
	}
	for _, figure := range catalog.PublishedValues(viewer) {
		all.Published = append(all.Published, figure.Name)
	}
	c.addResource(base, w.Name(), "What the warehouse holds.", all)
	c.addDefinitions(base+"/definitions/", w)
}

func (c *caller) addResource(uri, name, description string, value any) {
	resource := &mcp.Resource{URI: uri, Name: name, Description: description, MIMEType: jsonType}
	c.protocol.AddResource(resource, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return resourceResult(value)
	})
}

func (c *caller) addDefinitions(base string, w *semantic.Warehouse) {
	template := &mcp.ResourceTemplate{URITemplate: base + "{term}", Name: w.Name() + " definition", Description: "What a term means, with its source.", MIMEType: jsonType}
	c.protocol.AddResourceTemplate(template, func(_ context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		term, err := url.PathUnescape(strings.TrimPrefix(req.Params.URI, base))
		if err != nil {
			return nil, mcp.ResourceNotFoundError(req.Params.URI)
		}
		definition, err := w.Catalog().Define(term)
		if err != nil {
			return nil, mcp.ResourceNotFoundError(req.Params.URI)
		}
		return resourceResult(definition)
	})
}

func resourceResult(value any) (*mcp.ReadResourceResult, error) {
	data, err := encode(value)
	if err != nil {
		return nil, err
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: string(data)}}}, nil
}
