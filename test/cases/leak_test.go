package cases

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/test/script"
)

// areSecret checks, for each path among the outputs, whether a secret mark covers all of its value.
func areSecret(t *testing.T, outputs obj, want map[string]bool) {
	t.Helper()
	for path, wantSecret := range want {
		if _, isSecret := prop.Unwrap(at(t, outputs, path)); isSecret != wantSecret {
			t.Errorf("%s is secret: %v, want %v", path, isSecret, wantSecret)
		}
	}
}

func TestCopiesOfSecrets(t *testing.T) {
	t.Parallel()

	const password = " cafe\u0301 \"" + planted + "\"/~~?\n"
	const received = " caf\u00e9 \"" + planted + "\"/~~?\n"
	for name, copied := range map[string]obj{
		"trimmed":     {"text": received[1 : len(received)-1]},
		"in NFC":      {"text": "<" + received + ">"},
		"inside JSON": {"text": jsonOf(obj{"password": received})},
		"URL-encoded": {"text": "boxes.test/?p=" + url.QueryEscape(received)},
		"in base64":   {"text": base64.StdEncoding.EncodeToString([]byte("u:" + received + "@"))},
		"base64url":   {"text": base64.RawURLEncoding.EncodeToString([]byte("abc:" + received))},
		"a map key":   {"keys": obj{received: "1"}},
		"a number":    {"count": 4821},
	} {
		scenario(t, "leak-3 "+name, func(t *testing.T) {
			w := newWorld(t, box(block{
				"password": str, "pin": num, "size": num, "other": str.Computed(),
				"text": str.Computed(), "keys": script.MapOf(str).Computed(), "count": num.Computed(),
			}))
			w.provider.On(script.Create, set(copied))
			want := map[string]bool{"other": false}
			for output := range copied {
				want[output] = true
			}
			inputs := obj{"password": secret(password), "pin": secret(4821)}
			w.up(enginetest.Create, inputs)
			areSecret(t, w.outputs(), want)
			w.clean(inputs)
			w.refresh(enginetest.Same)
			areSecret(t, w.outputs(), want)
			w.up(enginetest.Update, with(inputs, obj{"size": 2}))
			w.discreet()
		})
	}

	scenario(t, "leak-4", func(t *testing.T) {
		w := newWorld(t, box(block{"tags": script.MapOf(str), "tags_all": script.MapOf(str).Computed()}))
		w.provider.On(script.Create, set(obj{"tags_all": obj{"pin": "ab12", "grade": "b", "team": "web"}}))
		inputs := obj{"tags": obj{"pin": secret("ab12"), "grade": secret("b"), "team": "web"}}
		w.up(enginetest.Create, inputs)
		areSecret(t, w.outputs(), map[string]bool{"tagsAll.pin": true, "tagsAll.grade": true, "tagsAll.team": false})
		w.clean(inputs)

		w.up(enginetest.Update, prop.Plain(inputs).(obj))
		equal(t, prop.HasSecret(w.outputs()), false)
	})

	scenario(t, "leak-5", func(t *testing.T) {
		provider := box(block{"url": str.Computed(), "owner": str.Computed(), "size": num})
		provider.Config = block{"token": str, "password": str.Sensitive()}
		provider.DataSources = map[string]block{"demo_login": {"url": str.Computed()}}
		provider.On(script.Create, set(obj{"url": "boxes.test/?t=" + planted, "owner": "postgres"}))
		provider.On(script.ReadData, set(obj{"url": "boxes.test/?t=" + planted}))
		w := newWorld(t, provider)
		w.Config = obj{"token": secret(planted), "password": "postgres"}
		w.up(enginetest.Create, obj{})
		areSecret(t, w.outputs(), map[string]bool{"url": true, "owner": false})
		w.clean(obj{})
		areSecret(t, w.invoke("demo:index/getLogin:getLogin", obj{}), map[string]bool{"url": true})

		w.Config = obj{"token": secret("another token")}
		w.up(enginetest.Update, obj{"size": 2})
		w.discreet()
	})

	scenario(t, "leak-5 a copy that is stored in the clear becomes secret", func(t *testing.T) {
		provider := box(block{"url": str.Computed()})
		provider.Config = block{"token": str.Sensitive()}
		provider.On(script.Create, set(obj{"url": "boxes.test/?t=" + planted}))
		w := newWorld(t, provider)
		w.Config = obj{"token": planted}
		w.up(enginetest.Create, obj{})
		w.State.Outputs = prop.Plain(w.State.Outputs).(obj)
		w.up(enginetest.Update, obj{})
		w.applied()
		w.discreet()
		w.clean(obj{})
	})

	scenario(t, "leak-6", func(t *testing.T) {
		metadata := script.Single.Attribute(block{"values": str.Computed(), "chart": str.Computed()}).Computed()
		w := newWorld(t, box(block{"values": script.ListOf(str), "metadata": metadata}))
		w.provider.On(script.Create, set(obj{"metadata": obj{"values": `{"db":{"password":"abc"}}`, "chart": "greeter"}}))
		inputs := obj{"values": list{secret("name: greeter\ndb:\n  password: abc\n")}}
		w.up(enginetest.Create, inputs)
		areSecret(t, w.outputs(), map[string]bool{"metadata.values": true, "metadata.chart": false})
		w.clean(inputs)
	})

	scenario(t, "a sensitive output inside another output", func(t *testing.T) {
		w := newWorld(t, box(block{"token": str.Computed().Sensitive(), "url": str.Computed()}))
		w.provider.On(script.Create, set(obj{"token": planted, "url": "boxes.test/?t=" + planted}))
		w.up(enginetest.Create, obj{})
		w.discreet()
		w.refresh(enginetest.Same)
		w.discreet()
	})

	scenario(t, "an import marks the copies of its secret inputs", func(t *testing.T) {
		w := newWorld(t, box(block{"settings": str.Sensitive(), "url": str.Computed()}))
		w.provider.On(script.Read, set(obj{"settings": "key: " + planted, "url": "boxes.test/" + planted}))
		ok(t, w.tryImport("k9"))
		w.discreet()
		w.clean(w.inputs())
	})
}

const pemKey = "-----BEGIN KEY-----\nMIIEvQ" + planted + "\n" + planted + "AQC7VJ\n-----END KEY-----\n"

// blurt puts the input "key" into a log and onto standard output, and then crashes with it.
func blurt(c script.Call, _ *script.Reply) {
	fmt.Fprintln(os.Stderr, "[DEBUG] logging", c.Config["key"])
	// Standard output reaches the plugin in pieces, and this text is long enough for some key to lie across two.
	fmt.Print(strings.Repeat(fmt.Sprintln("printing", c.Config["key"]), 200))
	time.Sleep(200 * time.Millisecond) // A crash would lose what is still on its way.
	panic(fmt.Sprint("cannot parse ", c.Config["key"]))
}

func TestSecretsInMessages(t *testing.T) {
	t.Parallel()

	scenario(t, "leak-2 in an error", func(t *testing.T) {
		w := newWorld(t, box(block{"key": str}))
		w.provider.On(script.Create, refuse("cannot parse "+pemKey))
		err := errOf(w.tryUp(obj{"key": secret(pemKey)}))
		failed(t, err, "cannot parse [secret]")
		w.discreet(err)
	})

	scenario(t, "an error that quotes one word of a secret is not stored", func(t *testing.T) {
		w := newWorld(t, box(block{"policy": str}))
		w.provider.On(script.Create, func(_ script.Call, r *script.Reply) { r.Error = "no capability named swordfish" })
		stack := enginetest.Stack{Plugin: w.plugin()}
		result := stack.Up(t.Context(), func(c *enginetest.Context) error {
			_, err := c.Register(w.wanting(obj{"policy": secret("allow swordfish here")}))
			return err
		}, enginetest.Options{})
		failed(t, result.Err, "no capability named")
		contains(t, string(stack.Checkpoint), "initErrors")
		lacks(t, string(stack.Checkpoint), "swordfish")
	})

	scenario(t, "leak-2 in logs and a crash report", func(t *testing.T) {
		w := childWorld(t)
		logFile := filepath.Join(t.TempDir(), "provider.log")
		w.env = []string{"TF_LOG=DEBUG", "TF_LOG_PATH=" + logFile, faultVariable + "=blurt:create"}
		err := errOf(w.tryUp(obj{"key": secret(pemKey)}))
		failed(t, err, "panic: cannot parse")
		logged, readErr := os.ReadFile(logFile)
		ok(t, readErr)
		contains(t, string(logged), "logging", "printing", "[secret]")
		w.discreet(err, string(logged))
		lacks(t, string(logged), "hunter", "ter2")
	})

	for _, op := range []script.Op{script.Plan, script.Create, script.Read, script.Import, script.ReadData, script.Open} {
		scenario(t, "leak-7 "+string(op), func(t *testing.T) {
			fields := block{"token": str.Computed().Sensitive()}
			provider := box(fields)
			provider.DataSources = map[string]block{"demo_login": fields}
			provider.Ephemerals = map[string]block{"demo_login": {"token": str.Computed()}}
			provider.On(op, func(_ script.Call, r *script.Reply) {
				r.State["token"], r.Warning = planted, "keep "+planted+" safe"
			})
			w := newWorld(t, provider)
			switch op {
			case script.Read, script.Import:
				ok(t, w.tryImport("k9"))
			case script.ReadData:
				w.invoke("demo:index/getLogin:getLogin", obj{})
			case script.Open:
				w.invoke("demo:index/openLogin:openLogin", obj{})
			default:
				w.up(enginetest.Create, obj{})
			}
			contains(t, w.warnings(), "keep [secret] safe")
			w.discreet()
		})
	}

	scenario(t, "leak-7 an error quotes what only the plan had", func(t *testing.T) {
		w := newWorld(t, box(block{"token": str.Computed().Sensitive()}))
		w.provider.On(script.Plan, set(obj{"token": planted}))
		w.provider.On(script.Create, refuse("cannot use "+planted))
		failed(t, errOf(w.tryUp(obj{})), "cannot use [secret]")
	})

	scenario(t, "an argument that an open function echoes stays readable", func(t *testing.T) {
		provider := box(nil)
		provider.Ephemerals = map[string]block{"demo_lease": {"mount": str, "word": str.Computed()}}
		provider.On(script.Open, set(obj{"word": "swordfish"}))
		provider.On(script.Create, refuse("the database refused swordfish"))
		w := newWorld(t, provider)
		stack := enginetest.Stack{Plugin: w.plugin()}
		result := stack.Up(t.Context(), func(c *enginetest.Context) error {
			if _, err := c.Invoke("demo:index/openLease:openLease", obj{"mount": "database"}, ""); err != nil {
				return err
			}
			_, err := c.Register(w.wanting(obj{}))
			return err
		}, enginetest.Options{})
		contains(t, fmt.Sprint(result.Diagnostics), "the database refused [secret]")
	})
}
