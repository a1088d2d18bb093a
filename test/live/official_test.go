//go:build live

package live

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha1"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/trestle-dev/trestle/test/stack"
)

func TestOfficialPackagesAreReproduced(t *testing.T) {
	t.Parallel()
	s, trestle := mirroredStack(t), stack.Binary(t, "trestle")
	for name, sdkv2 := range map[string]int{"random": 0, "tls": 0, "postgresql": 15, "gitlab": 72} {
		published := stack.Official(t, name, "schema.json")
		runIn(t, s, trestle, "init", "hashicorp/"+name, "--like", published, "--dir", name)
		s.Write("ours.json", sdkProject{s, t}.trestle("schema", name+"/trestle.yaml"))
		runIn(t, s, trestle, "diff", published, "ours.json")
		mapping := s.Read(name + "/trestle.yaml")
		wantEqual(t, name+"'s resources with SDKv2's state", strings.Count(mapping, "sdkv2: true"), sdkv2)

		// For these packages the schema's evidence must lead where the metadata does.
		s.Write("empty.json", "{}")
		runIn(t, s, trestle, "init", "hashicorp/"+name, "--like", published, "--metadata", "empty.json", "--dir", name+"-alone")
		wantEqual(t, name+"'s mapping from the schema alone", s.Read(name+"-alone/trestle.yaml"), mapping)
	}
	for _, name := range []string{"random", "tls"} {
		s.Write("ours.json", sdkProject{s, t}.run(s.Env(), stack.Build(t, "examples/"+name), "-schema"))
		runIn(t, s, trestle, "diff", stack.Official(t, name, "schema.json"), "ours.json")
	}
}

func TestStockNodeSDKsDeploy(t *testing.T) {
	t.Parallel()
	s := mirroredStack(t)
	s.Install("random", "4.21.2", stack.Build(t, "examples/random"))
	s.Install("tls", "5.6.1", stack.Build(t, "examples/tls"))
	s.Setenv("NODE_PATH", stack.Tool(t, "node/node_modules"))
	runIn(t, s, "node", filepath.Join(stack.Root(), "test", "live", "testdata", "official", "deploy.js"))

	state, outputs := s.Decrypted(), s.Outputs()
	wantEqual(t, "the words in the pet's name", len(strings.Split(state.Named("pet").ID, ".")), 3)
	wantEqual(t, "the certificate's subject", outputs.Get("subject"), "CN="+state.Named("pet").ID)
	wantEqual(t, "the id of the bytes", state.Named("bytes").ID, state.Named("bytes").Outputs.Get("base64"))
	wantEqual(t, "the password's length", len(outputs.Get("password").(string)), 20)
	wantEqual(t, "whether the password is secret", state.Named("password").Outputs.Secret("result"), true)
	wantNoText(t, "the checkpoint", s.Checkpoint(), "PRIVATE KEY")
	s.Destroy().Want(each("delete", "pet", "password", "bytes", "key", "cert"))
}

func TestStockGoSDKDeploys(t *testing.T) {
	t.Parallel()
	s := mirroredStack(t)
	s.Install("random", "4.8.2", stack.Build(t, "examples/random"))
	noError(t, os.CopyFS(s.Dir, os.DirFS("testdata/official")))
	// The other dependencies are this repository's, which are compiled already. The SDK's own genproto would clash with them.
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join(stack.Root(), name))
		noError(t, err)
		s.Write(name, string(content))
	}
	buildIn(t, s.Dir, "go", "mod", "edit", "-module", "example.com/project", "-require", "github.com/pulumi/pulumi-random/sdk/v4@v4.8.2",
		"-require", "google.golang.org/genproto@v0.0.0-20260724162435-b2f20204f0df")
	buildIn(t, s.Dir, "go", "build", "-mod=mod", "-ldflags=-s -w", "-o", "deploy", ".")
	runIn(t, s, filepath.Join(s.Dir, "deploy"))
	outputs := s.Outputs()
	wantEqual(t, "the word's length", float64(len(outputs.Get("word").(string))), outputs.Get("length"))
}

// storedResource is an entry of testdata/official/stored.yaml.
type storedResource struct {
	Type, ID        string
	Inputs, Outputs map[string]any
}

// storeOfficial gives a stack the state that a package's official plugin left, and the program that made it.
func storeOfficial(t *testing.T, s *stack.Stack, pkg string, config map[string]any) map[string]storedResource {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P224(), rand.Reader)
	noError(t, err)
	der, err := x509.MarshalECPrivateKey(key)
	noError(t, err)
	keyPEM := string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: der}))
	text, err := os.ReadFile("testdata/official/stored.yaml")
	noError(t, err)
	var packages map[string]map[string]storedResource
	fill := strings.NewReplacer("$KEY", strconv.Quote(keyPEM), "$DIGEST", fmt.Sprintf(`"%x"`, sha1.Sum([]byte(strings.TrimSpace(keyPEM)))))
	noError(t, yaml.Unmarshal([]byte(fill.Replace(string(text))), &packages))

	const urn, providerID = "urn:pulumi:test::project::", "8f1c1d5e-0000-4000-8000-000000000000"
	root, provider := urn+"pulumi:pulumi:Stack::project-test", urn+"pulumi:providers:"+pkg+"::default"
	resources, program := []map[string]any{
		{"urn": root, "type": "pulumi:pulumi:Stack"},
		{"urn": provider, "type": "pulumi:providers:" + pkg, "custom": true, "id": providerID, "inputs": config, "outputs": config},
	}, map[string]any{}
	for name, r := range packages[pkg] {
		resources = append(resources, map[string]any{
			"urn": urn + r.Type + "::" + name, "type": r.Type, "custom": true, "id": r.ID, "parent": root, "provider": provider + "::" + providerID,
			"inputs": withSecrets(r.Inputs, storedSecret), "outputs": withSecrets(r.Outputs, storedSecret),
		})
		defaults, _ := r.Inputs["__defaults"].([]any)
		given := maps.Clone(r.Inputs)
		maps.DeleteFunc(given, func(key string, _ any) bool { return key == "__defaults" || slices.Contains(defaults, any(key)) })
		program[name] = map[string]any{"type": r.Type, "properties": withSecrets(given, func(v any) any { return map[string]any{"fn::secret": v} })}
	}
	s.Program(string(jsonOf(map[string]any{"resources": program})))
	var export map[string]any
	noError(t, json.Unmarshal([]byte(s.Pulumi("stack", "export")), &export))
	export["deployment"].(map[string]any)["resources"] = resources
	s.Write("state.json", string(jsonOf(export)))
	s.Pulumi("stack", "import", "--file", "state.json")
	return packages[pkg]
}

func jsonOf(v any) []byte {
	text, _ := json.Marshal(v) // It came from YAML or JSON.
	return text
}

func storedSecret(v any) any {
	return map[string]any{"4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", "plaintext": string(jsonOf(v))}
}

// withSecrets spells each {secret: VALUE} in v another way.
func withSecrets(v any, spell func(any) any) any {
	table, ok := v.(map[string]any)
	if secret, isSecret := table["secret"]; isSecret {
		return spell(secret)
	} else if !ok {
		return v
	}
	spelt := map[string]any{}
	for key, item := range table {
		spelt[key] = withSecrets(item, spell)
	}
	return spelt
}

func TestOfficialStateIsKept(t *testing.T) {
	t.Parallel()
	for pkg, changes := range map[string]stack.Changes{
		"random": nil,
		"tls":    each("update", "oldCert", "olderCert"), // As under OpenTofu, the key takes the place of its hash.
	} {
		t.Run(pkg, func(t *testing.T) {
			t.Parallel()
			s := mirroredStack(t)
			s.Install(pkg, "4.0.0", stack.Build(t, "examples/"+pkg))
			stored := storeOfficial(t, s, pkg, nil)
			s.Preview().Want(changes)
			s.Up("--refresh")
			s.Preview().Want(nil)
			state := s.Decrypted()
			for name, was := range stored {
				now := state.Named(name)
				wantEqual(t, name+"'s id", now.ID, was.ID)
				for _, output := range []string{"result", "results", "base64", "certPem", "privateKeyPemPkcs8"} {
					wantEqual(t, name+"."+output, now.Outputs.Get(output), withSecrets(was.Outputs[output], func(v any) any { return v }))
				}
			}
		})
	}
}

func TestOfficialSDKv2StateIsKept(t *testing.T) {
	t.Parallel()
	s, server := mirroredStack(t), stack.StartPostgres(t)
	server.Query(t, "postgres", `CREATE ROLE "app-1a2b3c4" LOGIN`)
	runIn(t, s, stack.Binary(t, "trestle"), "init", "hashicorp/postgresql", "--like", stack.Official(t, "postgresql", "schema.json"))
	dir := filepath.Join(s.Dir, "pulumi-postgresql")
	useCheckout(t, dir)
	buildIn(t, dir, "go", "build", "-ldflags=-s -w", "-o", "plugin", ".")
	s.Install("postgresql", "3.0.0", filepath.Join(dir, "plugin"))
	s.Setenv("PGSSLMODE", "disable")
	s.Setenv("PGPASSWORD", server.Password)
	s.Pulumi("config", "set-all", "--plaintext", "postgresql:host=127.0.0.1", "--plaintext", "postgresql:port="+server.Port)
	storeOfficial(t, s, "postgresql", map[string]any{"host": "127.0.0.1", "port": server.Port, "sslmode": "disable", "connectTimeout": "180"})

	s.Preview().Want(nil)
	s.Program(edited(t, s.Read("Main.yaml"), `"login":true`, `"login":true,"connectionLimit":4`))
	s.Up().Want(each("update", "app"))
	const limits = "SELECT rolname, rolconnlimit FROM pg_roles WHERE rolname LIKE 'app%'"
	wantEqual(t, "the server's roles", server.Query(t, "postgres", limits), "app-1a2b3c4|4")
	wantNoText(t, "__meta, whose layout must stay SDKv2's", fmt.Sprint(s.Decrypted().Named("app").Outputs.Get("__meta")), "private_state", "<nil>")
	s.Destroy().Want(each("delete", "app"))
	wantEqual(t, "the server's roles", server.Query(t, "postgres", limits), "")
}
