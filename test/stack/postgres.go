package stack

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Postgres is a real PostgreSQL server on loopback, with the superuser "postgres".
type Postgres struct {
	Port, Password string

	psql string
}

// StartPostgres runs an empty server until the test ends.
func StartPostgres(t testing.TB) Postgres {
	t.Helper()
	bin, err := filepath.EvalSymlinks(Tool(t, "postgres/bin"))
	check(t, err)
	server := Postgres{Port: freePort(t), Password: "superuser-password", psql: filepath.Join(bin, "psql")}
	//nolint:usetesting // The parent of t.TempDir is closed to the user that the server may have to run as.
	dir, err := os.MkdirTemp("", "postgres")
	check(t, err)
	t.Cleanup(func() { check(t, os.RemoveAll(dir)) })
	check(t, os.WriteFile(filepath.Join(dir, "password"), []byte(server.Password), 0o644))
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(bin, name), args...)
		cmd.Dir, cmd.Env = dir, OfflineEnv(dir)
		dropRoot(t, cmd)
		return cmd
	}

	initdb := command("initdb", "--pgdata=data", "--username=postgres", "--pwfile=password", "--auth=scram-sha-256", "--no-sync")
	if output, err := initdb.CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}
	serve(t, command("postgres", "-D", "data", "-h", "127.0.0.1", "-p", server.Port, "-k", "", "-F"), func() error {
		_, err := server.TryQuery("postgres", server.Password, "postgres", "SELECT 1")
		return err
	})
	return server
}

// Query runs SQL as the superuser and returns the rows, a line each with "|" between columns.
func (p Postgres) Query(t testing.TB, database, sql string) string {
	t.Helper()
	rows, err := p.TryQuery("postgres", p.Password, database, sql)
	if err != nil {
		t.Fatalf("%s: %v\n%s", sql, err, rows)
	}
	return rows
}

// TryQuery logs in as any user and runs SQL. It returns the rows or the server's complaint.
func (p Postgres) TryQuery(user, password, database, sql string) (string, error) {
	cmd := exec.Command(p.psql, "--no-psqlrc", "--no-align", "--tuples-only", "--command", sql)
	cmd.Env = []string{"PGHOST=127.0.0.1", "PGPORT=" + p.Port, "PGUSER=" + user, "PGPASSWORD=" + password, "PGDATABASE=" + database}
	output, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(output)), err
}
