package secrets

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

const key = "-----BEGIN KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEF\nAASCBKcwggSjAgEAAoIBAQC7VJTU\nQw==\n-----END KEY-----\n"

func secret(v any) prop.Secret { return prop.Secret{Value: v} }

func redactorOf(v any) *Redactor {
	r := new(Redactor)
	r.Learn(nil, nil, prop.Map{"password": secret(v)})
	return r
}

func TestRedact(t *testing.T) {
	t.Parallel()
	const odd = `p"ss <w>/rd?~~`
	for name, row := range map[string]struct {
		secret     any
		text, want string
	}{
		"as it is":             {"hunter2", "bad hunter2!", "bad [secret]!"},
		"trimmed":              {key, "bad " + strings.TrimSpace(key), "bad [secret]"},
		"one line":             {key, "[DEBUG] AASCBKcwggSjAgEAAoIBAQC7VJTU", "[DEBUG] [secret]"},
		"a short last line":    {key, "[DEBUG] Qw==", "[DEBUG] [secret]"},
		"not a common line":    {key, "want -----BEGIN KEY-----", "want -----BEGIN KEY-----"},
		"quoted by Go":         {odd, fmt.Sprintf("%q", odd), `"[secret]"`},
		"quoted twice":         {odd, fmt.Sprintf("%q", fmt.Sprintf("%q", odd)), `"\"[secret]\""`},
		"in Go's JSON":         {odd, `"p\"ss \u003cw\u003e/rd?~~"`, `"[secret]"`},
		"in a query":           {odd, "?p=" + url.QueryEscape(odd), "?p=[secret]"},
		"in a URL's password":  {odd, url.UserPassword("u", odd).String() + "@h", "u:[secret]@h"},
		"in base64":            {"hunter2", "aHVudGVyMg==", "[secret]"},
		"in NFC":               {"cafe\u0301-42", "caf\u00e9-42", "[secret]"},
		"a number":             {4821.0, "pin 4821", "pin [secret]"},
		"a map's key":          {prop.Map{"hunter2": true}, "labels.hunter2", "labels.[secret]"},
		"a document's value":   {"user: admin\npass: hunter2", "admin, hunter2", "admin, [secret]"},
		"a URL's password":     {"pg://u:hunter2@h/db", "bad hunter2", "bad [secret]"},
		"two that overlap":     {[]any{"abc123", "123xyz"}, "abc123xyz", "[secret]"},
		"a word":               {"test", "the latest test, testing", "the latest [secret], testing"},
		"a word after escapes": {"test", `"a\ntest"`, `"a\n[secret]"`},
		"too short":            {"abc", "abc", "abc"},
	} {
		if got := redactorOf(row.secret).Redact(row.text); got != row.want {
			t.Errorf("%s: got %q, want %q", name, got, row.want)
		}
	}
}

func TestRedactBase64AtEachOffset(t *testing.T) {
	t.Parallel()
	const password = "~~~hunter2???>>>"
	for _, alphabet := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
		for _, user := range []string{"a:", "ab:", "abc:"} {
			text := alphabet.EncodeToString([]byte(user + password + "@host"))
			before, after, found := strings.Cut(redactorOf(password).Redact(text), Redacted)
			// What is left stands for the user and the host, with the characters that they share with the password.
			if !found || len(before) > 6 || len(after) > 10 {
				t.Errorf("%s became %s%s%s", text, before, Redacted, after)
			}
		}
	}
}

func TestRedactSparesWhatIsPublic(t *testing.T) {
	t.Parallel()
	r := new(Redactor)
	r.Learn(nil, NewConfig(nil, prop.Map{"region": "us-east-1"}), prop.Map{
		"user": "postgres", "password": secret("postgres"),
		"note": "hunter2", "token": secret("hunter2"),
		"env": secret(prop.Map{"REGION": "us-east-1", "KEY": "swordfish"}),
	})
	got := r.Redact("postgres hunter2 us-east-1 swordfish REGION")
	if want := "postgres [secret] us-east-1 [secret] REGION"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// TestGrowth is not parallel, because it counts what the whole process allocates.
func TestGrowth(t *testing.T) {
	// With eight times the job, linear work is 8 times as much, and quadratic work 64 times.
	const factor, limit = 8, 20
	for name, row := range map[string]struct {
		size int
		work func(size int)
	}{
		"grow-3 each resource has a secret and a warning": {40, func(size int) {
			r := new(Redactor)
			for i := range size {
				password := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, i)))[:20]
				r.Learn(nil, nil, prop.Map{"password": secret(password)})
				if got := r.Redact("weak: " + password); got != "weak: "+Redacted {
					t.Fatalf("got %q", got)
				}
			}
		}},
		"grow-3 one repetitive secret": {12_500, func(size int) {
			password := strings.Repeat("a", size) + "b"
			if got := redactorOf(password).Redact(strings.Repeat("a", size) + password); got != Redacted {
				t.Fatalf("got %d bytes", len(got))
			}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			small := allocatedBytes(func() { row.work(row.size) })
			large := allocatedBytes(func() { row.work(factor * row.size) })
			t.Logf("%.0f bytes, then %.0f", small, large)
			if large > limit*small {
				t.Errorf("%d times the job allocated %.0f times as much", factor, large/small)
			}
		})
	}

	t.Run("grow-3 each chunk of a repetitive text is followed once", func(t *testing.T) {
		var m matcher
		m.add([]string{strings.Repeat("a", 100_000) + "b"})
		text, compared := strings.Repeat("a", 200_000), 0
		for match := range m.find(text) {
			compared += match.end - match.start
		}
		if compared > 2*chunkSize*len(text) {
			t.Errorf("compared %d bytes of a text of %d", compared, len(text))
		}
	})

	t.Run("properties without secrets cost nothing", func(t *testing.T) {
		r, properties := new(Redactor), prop.Map{"name": "web", "ports": []any{80.0}}
		allocations := testing.AllocsPerRun(10, func() {
			r.Learn(nil, nil, properties)
			MarkState(nil, properties, nil, properties)
		})
		if allocations > 0 {
			t.Errorf("%v allocations", allocations)
		}
	})
}
