//go:build live

package live

import (
	"crypto/tls"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

const smallProgram = `
variables:
  publicKey:
    fn::invoke:
      function: tls:getPublicKey
      arguments: {privateKeyPem: "${key.privateKeyPem}"}
      return: publicKeyPem
outputs:
  publicKey: ${publicKey}
resources:
  pet:
    type: random:Pet
    properties: {length: 2}
  password:
    type: random:Password
    properties: {length: 24, special: false}
  key:
    type: tls:PrivateKey
    properties: {algorithm: ED25519}
  cert:
    type: tls:SelfSignedCert
    properties:
      privateKeyPem: ${key.privateKeyPem}
      validityPeriodHours: 24
      allowedUses: [server_auth]
      subjects: [{commonName: "${pet.id}"}]
  keyFile:
    type: local:SensitiveFile
    properties: {filename: out/key.pem, content: "${key.privateKeyPem}"}
  certFile:
    type: local:File
    properties: {filename: out/cert.pem, content: "${cert.certPem}"}
  deadline:
    type: time:Offset
    properties: {baseRfc3339: "2030-01-01T00:00:00Z", offsetDays: 1}
`

var smallResources = []string{"pet", "password", "key", "cert", "keyFile", "certFile", "deadline"}

func smallStack(t *testing.T, plugin stack.Plugin) *stack.Stack {
	t.Helper()
	s := stack.New(t, plugin)
	for _, name := range []string{"random", "tls", "local", "time"} {
		s.Add(stack.Provider(t, name))
	}
	return s
}

func TestSmallProviders(t *testing.T) {
	t.Parallel()
	s := smallStack(t, stack.Trestle)
	s.Program(smallProgram)

	preview := s.Preview().Want(each("create", smallResources...))
	wantEqual(t, "a default in the preview", preview.Step("pet").New.Outputs["separator"], "-")
	wantEqual(t, "a computed value in the preview", preview.Step("cert").New.Outputs["certPem"], stack.Unknown)
	if _, err := os.Stat(filepath.Join(s.Dir, "out")); err == nil {
		t.Error("the preview wrote files")
	}

	up := s.Up().Want(each("create", smallResources...))
	created := s.Decrypted()
	wantEqual(t, "the function's result", s.Outputs()["publicKey"], created.Named("key").Outputs.Get("publicKeyPem"))
	wantEqual(t, "the pet's inputs", created.Named("pet").Inputs, stack.Values{"length": 2.0})
	wantCertificate(t, s, created.Named("pet").ID)
	wantSecretsHidden(t, created, s.Checkpoint()+up.Output)
	s.Preview().Want(nil)
	s.Refresh().Want(nil)

	t.Log("Refresh finds a file gone, and up makes it again.")
	noError(t, os.Remove(filepath.Join(s.Dir, "out", "cert.pem")))
	s.Refresh().Want(each("delete", "certFile"))
	s.Up().Want(each("create", "certFile"))

	t.Log("One edit updates, and another replaces along with all that depends on it.")
	program := edited(t, smallProgram, "offsetDays: 1", "offsetDays: 2", "{length: 2}", "{length: 3}")
	s.Program(program)
	changes := stack.Changes{"deadline": "update", "pet": "replace", "cert": "replace", "certFile": "replace"}
	wantEqual(t, "the cause of the replacement", s.Preview().Want(changes).Step("pet").Keys, []string{"length"})
	s.Up().Want(changes)
	wantEqual(t, "the deadline", s.State().Named("deadline").Outputs["rfc3339"], "2030-01-03T00:00:00Z")
	wantEqual(t, "words in the pet's name", len(strings.Split(s.State().Named("pet").ID, "-")), 3)
	wantCertificate(t, s, s.State().Named("pet").ID)

	t.Log("Imported resources need no change under the program that import wrote.")
	const uuid = "aabbccdd-eeff-0011-2233-445566778899"
	generated := s.Import(
		stack.Import{Type: "random:index/uuid:Uuid", Name: "uuid", ID: uuid},
		stack.Import{Type: "random:index/integer:Integer", Name: "dice", ID: "4,1,6"},
		stack.Import{Type: "time:index/static:Static", Name: "epoch", ID: "2020-02-12T06:36:13Z"},
	)
	// The stack has the provider already, as in a run whose `get` would get guessed inputs.
	wantEqual(t, "the inputs as imported", s.State().Named("dice").Inputs, stack.Values{"min": 1.0, "max": 6.0})
	s.Program(program + strings.TrimPrefix(generated, "resources:"))
	s.Up().Want(nil)
	wantEqual(t, "the imported UUID", s.State().Named("uuid").Outputs["result"], uuid)
	wantEqual(t, "the imported integer's inputs", s.State().Named("dice").Inputs, stack.Values{"min": 1.0, "max": 6.0})
	wantEqual(t, "the imported year", s.State().Named("epoch").Outputs["year"], 2020.0)
	wantSecretsHidden(t, created, s.Checkpoint())

	s.Destroy().Want(each("delete", append([]string{"uuid", "dice", "epoch"}, smallResources...)...))
	wantEmptyFolder(t, filepath.Join(s.Dir, "out"))
}

// wantCertificate checks that the two files are a key and its certificate for this name.
func wantCertificate(t *testing.T, s *stack.Stack, name string) {
	t.Helper()
	pair, err := tls.X509KeyPair([]byte(s.Read("out/cert.pem")), []byte(s.Read("out/key.pem")))
	noError(t, err)
	wantEqual(t, "the certificate's subject", pair.Leaf.Subject.CommonName, name)
}

// wantSecretsHidden checks that text holds neither the password nor the private key of the small program.
func wantSecretsHidden(t *testing.T, decrypted stack.State, text string) {
	t.Helper()
	password, _ := decrypted.Named("password").Outputs.Get("result").(string)
	key, _ := decrypted.Named("key").Outputs.Get("privateKeyPem").(string)
	lines := strings.Split(key, "\n")
	if len(password) != 24 || len(lines) < 3 {
		t.Fatal("the state lacks the password or the key")
	}
	wantNoText(t, "what is stored or shown", text, password, lines[1], "PRIVATE KEY")
}

func wantEmptyFolder(t *testing.T, dir string) {
	t.Helper()
	left, err := os.ReadDir(dir)
	noError(t, err)
	if len(left) > 0 {
		t.Errorf("destroy left %v in %s", left, dir)
	}
}
