//go:build live

package live

import (
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

func TestPostgreSQL(t *testing.T) {
	t.Parallel()
	server := stack.StartPostgres(t)
	s := stack.New(t, stack.Trestle)
	s.Add(stack.Provider(t, "postgresql"))
	s.Pulumi("config", "set-all",
		"--plaintext", "postgresql:host=127.0.0.1", "--plaintext", "postgresql:port="+server.Port,
		"--plaintext", "postgresql:sslmode=disable", "--secret", "postgresql:password="+server.Password)
	const program = `
resources:
  owner:
    type: postgresql:Role
    properties: {name: owner}
  app:
    type: postgresql:Role
    properties: {name: app, login: true, password: first-planted-secret, connectionLimit: 5}
  shop:
    type: postgresql:Database
    properties: {name: shop, owner: "${owner.name}"}
  grant:
    type: postgresql:Grant
    properties: {database: "${shop.name}", role: "${app.name}", objectType: database, privileges: [CONNECT, CREATE]}
`
	names := []string{"owner", "app", "shop", "grant"}
	// The server's own account: who owns the database, the role's limit, and whether it may create there.
	facts := func() string {
		return server.Query(t, "postgres", `SELECT datdba::regrole, rolconnlimit, has_database_privilege('app', 'shop', 'CREATE')
			FROM pg_database, pg_roles WHERE datname = 'shop' AND rolname = 'app'`)
	}
	logsIn := func(password string) bool {
		_, err := server.TryQuery("app", password, "shop", "SELECT 1")
		return err == nil
	}

	s.Program(program)
	s.Up().Want(each("create", names...))
	wantEqual(t, "the server after up", facts(), "owner|5|t")
	wantEqual(t, "logging in", logsIn("first-planted-secret"), true)
	s.Refresh().Want(nil)
	s.Preview().Want(nil)

	t.Log("Refresh finds what was changed in SQL, and up puts it back.")
	server.Query(t, "postgres", "ALTER ROLE app CONNECTION LIMIT 9; REVOKE CREATE ON DATABASE shop FROM app")
	s.Refresh().Want(each("update", "app", "grant"))
	wantEqual(t, "the refreshed limit", s.State().Named("app").Outputs["connectionLimit"], 9.0)
	wantEqual(t, "the refreshed privileges", s.State().Named("grant").Outputs["privileges"], []any{"CONNECT"})
	s.Up().Want(each("update", "app", "grant"))
	wantEqual(t, "the server after the repair", facts(), "owner|5|t")

	t.Log("A new password takes the old one's place.")
	s.Program(edited(t, program, "first", "second"))
	up := s.Up().Want(each("update", "app"))
	wantEqual(t, "logging in with the old password", logsIn("first-planted-secret"), false)
	wantEqual(t, "logging in with the new password", logsIn("second-planted-secret"), true)
	wantNoText(t, "what is stored or shown", s.Checkpoint()+up.Output, "planted-secret", server.Password)

	s.Destroy().Want(each("delete", names...))
	wantEqual(t, "what destroy left", server.Query(t, "postgres",
		"SELECT rolname FROM pg_roles WHERE rolname IN ('owner', 'app') UNION SELECT datname FROM pg_database WHERE datname = 'shop'"), "")
}
