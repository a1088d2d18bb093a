//go:build live

package live

import (
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

func TestPostgreSQLFaults(t *testing.T) {
	t.Parallel()
	server := stack.StartPostgres(t)
	t.Run("replacements", func(t *testing.T) { testReplacingGrants(t, server) })
	t.Run("stale-1", func(t *testing.T) { testRetryOfFailedUpdate(t, server) })
}

func postgresStack(t *testing.T, server stack.Postgres) *stack.Stack {
	t.Helper()
	s := stack.New(t, stack.Trestle)
	s.Add(stack.Provider(t, "postgresql"))
	s.Pulumi("config", "set-all",
		"--plaintext", "postgresql:host=127.0.0.1", "--plaintext", "postgresql:port="+server.Port,
		"--plaintext", "postgresql:sslmode=disable", "--secret", "postgresql:password="+server.Password)
	return s
}

// testReplacingGrants replaces grants whose delete would revoke what their successor has just granted.
func testReplacingGrants(t *testing.T, server stack.Postgres) {
	server.Query(t, "postgres", `CREATE ROLE reader; CREATE ROLE member; CREATE ROLE team; CREATE ROLE guest;
		CREATE TABLE orders (); CREATE TABLE items (); CREATE SCHEMA later`)
	wantRows := func(t *testing.T, sql, want string) {
		t.Helper()
		wantEqual(t, sql, server.Query(t, "postgres", sql), want)
	}
	runReplacements(t, postgresStack(t, server),
		replacement{
			name: "order-4 a grant gains a table",
			resources: `
  grant:
    type: postgresql:Grant
    properties:
      {database: postgres, role: reader, schema: public, objectType: table, objects: [orders], privileges: [SELECT]}
`,
			edits: []string{"[orders]", "[orders, items]"},
			check: func(t *testing.T, run replaced) {
				run.wantOps(t, "grant", deleteFirst...)
				wantRows(t, "SELECT has_table_privilege('reader', 'orders', 'SELECT')", "t")
				wantRows(t, "SELECT has_table_privilege('reader', 'items', 'SELECT')", "t")
			},
		},
		replacement{
			name: "order-4 a membership gains the admin option",
			resources: `
  membership: {type: "postgresql:GrantRole", properties: {role: member, grantRole: team, withAdminOption: false}}
`,
			edits: []string{"false", "true"},
			check: func(t *testing.T, run replaced) {
				run.wantOps(t, "membership", deleteFirst...)
				wantRows(t, "SELECT admin_option FROM pg_auth_members WHERE member = 'member'::regrole", "t")
			},
		},
		replacement{
			name: "order-4 default privileges gain the grant option",
			resources: `
  defaults:
    type: postgresql:DefaultPrivileges
    properties:
      {database: postgres, role: guest, owner: postgres, schema: later, objectType: table, privileges: [SELECT],
       withGrantOption: false}
    options: {dependsOn: ["${grant}"]}
`,
			edits: []string{"false", "true"},
			check: func(t *testing.T, run replaced) {
				run.wantOps(t, "defaults", deleteFirst...)
				wantRows(t, "SELECT defaclacl FROM pg_default_acl", "{guest=r*/postgres}")
			},
		},
	)
}

// testRetryOfFailedUpdate gives a database an owner that does not exist. The provider answers with its error and with
// the planned values, so the state claims a change that the server refused.
func testRetryOfFailedUpdate(t *testing.T, server stack.Postgres) {
	const program = `
resources:
  shop: {type: "postgresql:Database", properties: {name: shop, owner: postgres}}
`
	owner := func() string {
		return server.Query(t, "postgres", "SELECT datdba::regrole FROM pg_database WHERE datname = 'shop'")
	}
	s := postgresStack(t, server)
	s.Program(program)
	s.Up()

	s.Program(edited(t, program, "owner: postgres", "owner: newcomer"))
	for _, attempt := range []string{"first", "second"} {
		up := s.Try("up")
		if up.Err == nil {
			t.Fatalf("the %s update succeeded, and the owner is %s", attempt, owner())
		}
		wantText(t, "the "+attempt+" failure", up.Messages(), `role "newcomer" does not exist`)
	}
	s.Preview().Want(each("update", "shop"))

	server.Query(t, "postgres", "CREATE ROLE newcomer")
	s.Up().Want(each("update", "shop"))
	wantEqual(t, "the owner", owner(), "newcomer")
	s.Preview().Want(nil)
}
