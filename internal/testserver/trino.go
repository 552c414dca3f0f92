package testserver

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Trino is a running cluster of a coordinator and a worker, both of which run
// tasks. Its catalogs are memory and tpch. It asks for no password; the user
// admin may do anything, and any other may only read.
type Trino struct {
	Addr      string // the coordinator's host:port
	Metastore string // the folder that holds the hive catalog, if there is one
}

// TrinoNodes are the ids of the cluster's nodes.
var TrinoNodes = []string{"coordinator", "worker"}

const trinoAccess = `{"catalogs": [{"user": "admin", "allow": "all"}, {"allow": "read-only"}]}`

// StartTrino starts a cluster, in about half a minute. It skips the test under
// -short. READBACK_TRINO_HOME names the conda environment that holds Trino.
func StartTrino(t testing.TB) *Trino {
	t.Helper()
	return startTrino(t, "")
}

// StartTrinoWithHive also gives the cluster a catalog named hive, in local files.
func StartTrinoWithHive(t testing.TB) *Trino {
	t.Helper()
	return startTrino(t, t.TempDir())
}

func startTrino(t testing.TB, metastore string) *Trino {
	t.Helper()
	SkipUnlessFull(t) // a cluster takes minutes on two cores
	home := cmp.Or(os.Getenv("READBACK_TRINO_HOME"), "/opt/readback/trino")
	if _, err := os.Stat(filepath.Join(home, "opt/trino-server/lib")); err != nil {
		missing(t, "trino", "or set READBACK_TRINO_HOME to a conda environment with trino-server")
	}
	port := freePort(t)
	cluster := &Trino{Addr: fmt.Sprint("127.0.0.1:", port), Metastore: metastore}
	coordinator := cluster.startNode(t, home, TrinoNodes[0], port,
		"coordinator=true", "node-scheduler.include-coordinator=true",
		"access-control.config-files=etc/access.properties", "query.min-expire-age=30m")
	worker := cluster.startNode(t, home, TrinoNodes[1], freePort(t), "coordinator=false")
	await(t, cluster.complete, coordinator, worker)
	return cluster
}

func (c *Trino) startNode(t testing.TB, home, id string, port int, config ...string) process {
	t.Helper()
	s, installed := newSite(t, account{}), filepath.Join(home, "opt/trino-server")
	// Loading only the plugins in use saves most of the time to start.
	must(t, os.Mkdir(s.path("plugin"), 0o755))
	plugins := map[string]string{"memory": "", "tpch": ""}
	if c.Metastore != "" {
		plugins["hive"] = "hive.metastore=file\nhive.metastore.catalog.dir=file://" + c.Metastore
	}
	for plugin, settings := range plugins {
		must(t, os.Symlink(filepath.Join(installed, "plugin", plugin), s.path("plugin/"+plugin)))
		s.write(t, "etc/catalog/"+plugin+".properties", "connector.name="+plugin+"\n"+settings)
	}
	s.write(t, "etc/access.json", trinoAccess)
	s.write(t, "etc/access.properties", "access-control.name=file\nsecurity.config-file=etc/access.json")
	config = append(config, "node.id="+id, "node.environment=test",
		"node.bind-ip=127.0.0.1", "node.internal-address=127.0.0.1",
		fmt.Sprint("http-server.http.port=", port), "http-server.log.enabled=false", "discovery.uri=http://"+c.Addr)
	return s.start(t, os.Kill, filepath.Join(home, "bin/java"),
		"-Xmx2G", "-XX:+UseG1GC", "-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256M", "-XX:-UsePerfData",
		"-Djdk.attach.allowAttachSelf=true", "-Djava.io.tmpdir="+s.dir,
		"-Dconfig="+s.write(t, "etc/config.properties", strings.Join(config, "\n")),
		"-cp", filepath.Join(installed, "lib/*"), "io.trino.server.TrinoServer")
}

// complete returns nil once every node is active.
func (c *Trino) complete() error {
	const count = "SELECT count(*) FROM system.runtime.nodes WHERE state = 'active'"
	client := http.Client{Timeout: 30 * time.Second}
	request, err := http.NewRequest(http.MethodPost, "http://"+c.Addr+"/v1/statement", strings.NewReader(count))
	active := 0
	for err == nil {
		var page trinoPage
		if page, err = fetchPage(&client, request); err != nil {
			break
		}
		if len(page.Data) > 0 {
			active = page.Data[0][0]
		}
		if page.NextURI == "" {
			break
		}
		request, err = http.NewRequest(http.MethodGet, page.NextURI, nil)
	}
	if err == nil && active < len(TrinoNodes) {
		return errors.New("a node has not joined")
	}
	return err
}

type trinoPage struct {
	NextURI string
	Data    [][]int
}

func fetchPage(client *http.Client, request *http.Request) (page trinoPage, err error) {
	request.Header.Set("X-Trino-User", "admin")
	response, err := client.Do(request)
	if err != nil {
		return page, err
	}
	defer response.Body.Close()
	err = json.NewDecoder(response.Body).Decode(&page)
	return page, err
}
