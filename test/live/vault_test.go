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
		s.Add(stack.Provider(t, "vault"), "--include", "vault_policy,vault_generic_secret,vault_mount,vault_kv_secret,vault_kv_secret_v2,"+
			"vault_pki_secret_backend_root_cert")
		vault.Configure(s)
		return s
	}

	t.Run("a secret changes its type", func(t *testing.T) {
		s := newStack(t)
		for _, secret := range []string{
			`{type: "vault:GenericSecret", properties: {path: secret/retyped, dataJson: '{"word":"kept"}'}}`,
			`{type: "vault:KvSecretV2", properties: {mount: secret, name: retyped, dataJson: '{"word":"kept"}'}}`,
		} {
			s.Program("resources: {secret: " + secret + "}")
			s.Up()
			wantText(t, "Vault's secret", vault.Get(t, "/v1/secret/data/retyped"), "kept")
		}
	})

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
		inside := replacement{
			name: "a secret that names its mount only in its path",
			resources: `
  short: {type: "vault:Mount", properties: {path: kv, type: kv, local: false}}
  inside: {type: "vault:KvSecret", properties: {path: kv/db, dataJson: '{"word":"kept"}'}, options: {dependsOn: ["${short}"]}}
`,
			edits: []string{"false", "true"},
			check: func(t *testing.T, _ replaced) { wantText(t, "Vault's secret", vault.Get(t, "/v1/kv/db"), "kept") },
		}
		moved := replacement{
			name: "a secret that moves to another mount",
			resources: `
  blue: {type: "vault:Mount", properties: {path: blue, type: kv, options: {version: "2"}}}
  green: {type: "vault:Mount", properties: {path: green, type: kv, options: {version: "2"}}}
  moved: {type: "vault:KvSecretV2", properties: {mount: "${blue.path}", name: db, dataJson: '{"word":"moved"}'}}
`,
			edits: []string{"${blue.path}", "${green.path}"},
			check: func(t *testing.T, run replaced) {
				run.wantOps(t, "moved", createFirst...)
				wantText(t, "Vault's secret", vault.Get(t, "/v1/green/data/db"), "moved")
			},
		}
		root := replacement{
			name: "a new root stays the mount's default issuer",
			resources: `
  pki: {type: "vault:Mount", properties: {path: pki, type: pki}}
  root: {type: "vault:PkiSecretBackendRootCert", properties: {backend: "${pki.path}", type: internal, commonName: first-ca, keyType: ec, keyBits: 256}}
`,
			edits: []string{"first-ca", "second-ca"},
			check: func(t *testing.T, _ replaced) {
				wantText(t, "Vault's default issuer", vault.Get(t, "/v1/pki/cert/ca"), "BEGIN CERTIFICATE")
			},
		}
		runReplacements(t, newStack(t), append(policies.askedReplacements(), mount, inside, moved, root)...)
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
