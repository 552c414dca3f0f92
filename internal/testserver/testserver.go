// Package testserver starts real database servers for tests, on loopback, from
// the programs that .ci/servers installs. Each is new and empty, and is stopped
// and removed when the test that started it ends; subtests can share it.
//
// Where the programs are missing the test is skipped, or with
// READBACK_REQUIRE_SERVERS=1 fails. The package imports no driver.
package testserver

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// startTimeout is generous: Trino is slow to start on a busy machine.
const startTimeout = 8 * time.Minute

// password is every administrator's. It guards nothing but test data.
const password = "test-admin-secret"

// full reports whether the variants of an engine are tested too: PostgreSQL 18, PgBouncer and Hive.
func full() bool { return os.Getenv("READBACK_FULL") == "1" }

// SkipUnlessFull ends the test of an engine's variant, unless READBACK_FULL=1.
func SkipUnlessFull(t testing.TB) {
	t.Helper()
	if !full() {
		t.Skip("runs with READBACK_FULL=1")
	}
}

// missing ends a test that needs a server that is not installed.
func missing(t testing.TB, name, hint string) {
	t.Helper()
	message := fmt.Sprintf("%s is not installed: run `.ci/servers %s` (%s)", name, name, hint)
	if os.Getenv("READBACK_REQUIRE_SERVERS") == "1" {
		t.Fatal(message)
	}
	t.Skip(message)
}

// findProgram returns the last file matching the pattern, else name from PATH,
// else "".
func findProgram(name, pattern string) string {
	if found, _ := filepath.Glob(filepath.Join(pattern, name)); len(found) > 0 {
		return found[len(found)-1]
	}
	path, _ := exec.LookPath(name)
	return path
}

func freePort(t testing.TB) int {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer l.Close()
	return l.Addr().(*net.TCPAddr).Port
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A site is a server's folder, and the account that its programs run as.
type site struct {
	dir     string
	account account
}

// newSite does not use t.TempDir, which another account cannot enter and whose
// name can be too long for a socket.
func newSite(t testing.TB, as account) site {
	t.Helper()
	dir, err := os.MkdirTemp("", "readback-server-")
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	must(t, as.own(dir))
	return site{dir, as}
}

func (s site) path(name string) string { return filepath.Join(s.dir, name) }

func (s site) write(t testing.TB, name, content string) string {
	t.Helper()
	path := s.path(name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func (s site) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = s.dir
	cmd.SysProcAttr = s.account.attributes()
	return cmd
}

func (s site) run(program string, args ...string) error {
	if out, err := s.command(program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", filepath.Base(program), err, out)
	}
	return nil
}

// A process is a running server.
type process struct {
	log    string
	exited chan struct{}
}

// start runs a server until the test ends, and then sends it stop.
func (s site) start(t testing.TB, stop os.Signal, program string, args ...string) process {
	t.Helper()
	p := process{log: s.path("server.log"), exited: make(chan struct{})}
	log, err := os.Create(p.log)
	must(t, err)
	defer log.Close()
	cmd := s.command(program, args...)
	cmd.Stdout, cmd.Stderr = log, log
	must(t, cmd.Start())
	go func() {
		_ = cmd.Wait() // a server that is stopped exits with an error
		close(p.exited)
	}()
	t.Cleanup(func() {
		if cmd.Process.Signal(stop) != nil {
			_ = cmd.Process.Kill() // it has gone, or this system has no such signal
		}
		<-p.exited
	})
	return p
}

// await polls until ready succeeds. It fails if one of the servers exits.
func await(t testing.TB, ready func() error, servers ...process) {
	t.Helper()
	deadline := time.Now().Add(startTimeout)
	for err := ready(); err != nil; err = ready() {
		for _, p := range servers {
			select {
			case <-p.exited:
				t.Fatalf("the server exited:\n%s", p.logTail())
			default:
			}
		}
		if time.Now().After(deadline) {
			t.Fatalf("the server did not start: %v\n%s", err, servers[0].logTail())
		}
		time.Sleep(200 * time.Millisecond)
	}
}

func (p process) logTail() []byte {
	log, _ := os.ReadFile(p.log)
	return log[max(0, len(log)-4000):]
}
