package testserver

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

// MySQL is a running MySQL or MariaDB server, with one empty database named test.
type MySQL struct {
	Addr string // host:port
	DSN  string // an administrator's, in the form that go-sql-driver/mysql reads
}

// StartMariaDB starts MariaDB, in about three seconds.
func StartMariaDB(t testing.TB) *MySQL {
	t.Helper()
	install, daemon := findProgram("mariadb-install-db", "/usr/bin"), findProgram("mariadbd", "/usr/sbin")
	if install == "" || daemon == "" {
		missing(t, "mariadb", "or put MariaDB's mariadbd on PATH")
	}
	s := newSite(t, unprivileged())
	common := append(mysqlOptions(s), "--innodb-log-file-size=8M")
	must(t, s.run(install, append(common, "--skip-test-db")...))
	return serveMySQL(t, s, daemon, common)
}

// StartMySQL starts Oracle's MySQL, in about ten seconds. It has no time zone tables.
func StartMySQL(t testing.TB) *MySQL {
	t.Helper()
	// Not from PATH, where mysqld is often MariaDB's.
	daemon := filepath.Join(cmp.Or(os.Getenv("READBACK_MYSQL_HOME"), "/opt/readback/mysql"), "bin", "mysqld")
	if _, err := os.Stat(daemon); err != nil {
		missing(t, "mysql", "or name its folder in READBACK_MYSQL_HOME")
	}
	s := newSite(t, unprivileged())
	common := append(mysqlOptions(s), "--innodb-redo-log-capacity=32M", "--innodb-doublewrite=off", "--skip-log-bin")
	must(t, s.run(daemon, append(common, "--initialize-insecure")...))
	return serveMySQL(t, s, daemon, append(common, "--mysqlx=off"))
}

func mysqlOptions(s site) []string {
	return []string{"--no-defaults", "--datadir=" + s.path("data"), "--skip-name-resolve", "--innodb-flush-log-at-trx-commit=0"}
}

func serveMySQL(t testing.TB, s site, daemon string, options []string) *MySQL {
	t.Helper()
	port := strconv.Itoa(freePort(t))
	setUp := s.write(t, "init.sql", "CREATE DATABASE test CHARACTER SET utf8mb4;\n"+
		"CREATE USER admin IDENTIFIED BY '"+password+"';\nGRANT ALL ON *.* TO admin WITH GRANT OPTION;\n")
	server := s.start(t, os.Kill, daemon, append(options,
		"--bind-address=127.0.0.1", "--port="+port, "--socket="+s.path("socket"), "--init-file="+setUp)...)
	addr := "127.0.0.1:" + port
	await(t, func() error { return greeted(addr) }, server)
	return &MySQL{Addr: addr, DSN: fmt.Sprintf("admin:%s@tcp(%s)/test", password, addr)}
}

// greeted waits for the server's first byte: it listens before it is ready.
func greeted(addr string) error {
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = conn.Read(make([]byte, 1))
	return err
}
