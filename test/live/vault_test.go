//go:build live

package live

import (
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

func TestReplacingInVault(t *testing.T) {
	t.Parallel()
	vault := stack.StartVault(t)
	newStack := func(t *testing.T) *stack.Stack {
		s := stack.New(t, stack.Trestle)
		s.Add(stack.Provider(t, "vault"), "--include", "vault_policy,vault_generic_secret,vault_mount")
		vault.Configure(s)
		return s
	}

	t.Run("policies", func(t *testing.T) {
		policies := overwritable{
			token: "vault:Policy", content: "policy",
			properties: `{name: KEY, policy: 'path "CONTENT" { capabilities = ["read"] }'}`,
			read:       func(t *testing.T, key string) string { return vault.Get(t, "/v1/sys/policies/acl/"+key) },
		}
		// No preset names this type: the evidence is the id, which is the unchanged path.
		mount := replacement{
			name:      "order-4 the id is an unchanged input",
			resources: "\n  mount: {type: \"vault:Mount\", properties: {path: team, type: kv, local: false}}\n",
			edits:     []string{"false", "true"},
			check: func(t *testing.T, run replaced) {
				run.wantOps(t, "mount", deleteFirst...)
				wantText(t, "Vault's mount", vault.Get(t, "/v1/sys/mounts/team"), `"local":true`)
			},
		}
		runReplacements(t, newStack(t), append(policies.askedReplacements(), mount)...)
	})

	t.Run("secrets", func(t *testing.T) {
		secrets := overwritable{
			token: "vault:GenericSecret", content: "dataJson",
			properties: `{path: secret/KEY, dataJson: '{"word":"CONTENT"}'}`,
			read:       func(t *testing.T, key string) string { return vault.Get(t, "/v1/secret/data/"+key) },
		}
		runReplacements(t, newStack(t), secrets.askedReplacements()...)
	})
}
