package testserver

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"syscall"
	"testing"
)

// Postgres is a running PostgreSQL server. It asks for passwords.
type Postgres struct {
	Addr      string // host:port
	site      site
	psql      string
	databases atomic.Int32
}

// StartPostgres starts a server, in about a second.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	initdb := findProgram("initdb", "/usr/lib/postgresql/*/bin")
	if initdb == "" {
		missing(t, "postgres", "or put PostgreSQL's initdb on PATH")
	}
	return startPostgres(t, initdb)
}

// StartPostgres18 starts a server with the functions and syntax that Debian's lacks.
// It skips the test unless READBACK_FULL=1.
func StartPostgres18(t testing.TB) *Postgres {
	t.Helper()
	SkipUnlessFull(t)
	initdb := filepath.Join(cmp.Or(os.Getenv("READBACK_POSTGRES18_HOME"), "/opt/readback/postgres18"), "bin", "initdb")
	if _, err := os.Stat(initdb); err != nil {
		missing(t, "postgres18", "or name PostgreSQL 18's folder in READBACK_POSTGRES18_HOME")
	}
	return startPostgres(t, initdb)
}

func startPostgres(t testing.TB, initdb string) *Postgres {
	t.Helper()
	bin, port := filepath.Dir(initdb), strconv.Itoa(freePort(t))
	s := newSite(t, unprivileged())
	must(t, s.run(initdb, "--pgdata=data", "--username=admin", "--pwfile="+s.write(t, "password", password),
		"--auth=scram-sha-256", "--encoding=UTF8", "--locale=C", "--no-sync"))
	server := s.start(t, syscall.SIGQUIT, filepath.Join(bin, "postgres"), "-D", "data", "-p", port,
		"--listen_addresses=127.0.0.1", "--unix_socket_directories=", "--fsync=off")
	p := &Postgres{Addr: "127.0.0.1:" + port, site: s, psql: filepath.Join(bin, "psql")}
	await(t, func() error { return p.exec("SELECT 1") }, server)
	return p
}

// StartPooler starts PgBouncer in front of the server, and returns its host:port. It pools
// by transaction, and takes its two connections to each database in turn. It skips the test
// unless READBACK_FULL=1.
func (p *Postgres) StartPooler(t testing.TB) string {
	t.Helper()
	SkipUnlessFull(t)
	program := findProgram("pgbouncer", "/usr/sbin")
	if program == "" {
		missing(t, "pgbouncer", "or put pgbouncer on PATH")
	}
	s, port := newSite(t, unprivileged()), freePort(t)
	host, serverPort, _ := net.SplitHostPort(p.Addr)
	s.write(t, "users", `"admin" "`+password+`"`+"\n")
	pooler := s.start(t, os.Kill, program, s.write(t, "pgbouncer.ini", fmt.Sprintf(poolerConfig, host, serverPort, port)))
	addr := fmt.Sprint("127.0.0.1:", port)
	await(t, func() error {
		conn, err := net.Dial("tcp", addr)
		if err != nil {
			return err
		}
		return conn.Close()
	}, pooler)
	return addr
}

const poolerConfig = `[databases]
* = host=%s port=%s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = transaction
default_pool_size = 2
server_round_robin = 1
`

// NewDatabase creates an empty database, and returns a superuser's URL for it.
func (p *Postgres) NewDatabase(t testing.TB) string {
	t.Helper()
	name := fmt.Sprint("test", p.databases.Add(1))
	must(t, p.exec("CREATE DATABASE "+name))
	return p.url(name)
}

func (p *Postgres) url(database string) string {
	return fmt.Sprintf("postgres://admin:%s@%s/%s?sslmode=disable", password, p.Addr, database)
}

func (p *Postgres) exec(statement string) error {
	return p.site.run(p.psql, "--no-psqlrc", "--command="+statement, p.url("postgres"))
}
