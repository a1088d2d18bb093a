package server

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

const (
	redacted = "[secret]"
	// minRedacted is the length below which hiding a secret's text would garble messages, and so give it away.
	minRedacted = 4
	logTimeout  = 5 * time.Second
)

// stderr is the process's own. A linked-in provider is given another as os.Stderr.
var stderr = os.Stderr

// user is the one way out for words meant for a person. It takes out every secret that the plugin has seen.
type user struct {
	mu       sync.Mutex
	address  string
	engine   *grpc.ClientConn
	said     map[[2]string]bool
	secrets  map[string]bool
	replacer *strings.Replacer // nil when secrets has grown since it was made
}

func (u *user) connect(address string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.address = cmp.Or(address, u.address)
}

func (u *user) close() {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.engine != nil {
		_ = u.engine.Close()
	}
}

// learn notes the secrets among properties.
func (u *user) learn(properties prop.Map) {
	texts := convert.SecretTexts(convert.Visible(properties))
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, text := range texts {
		if len(text) >= minRedacted && !u.secrets[text] {
			if u.secrets == nil {
				u.secrets = map[string]bool{}
			}
			u.secrets[text], u.replacer = true, nil
		}
	}
}

func (u *user) redact(text string) string {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.replacer == nil {
		var pairs []string
		longestFirst := func(a, b string) int { return cmp.Compare(len(b), len(a)) }
		for _, secret := range slices.SortedFunc(maps.Keys(u.secrets), longestFirst) {
			asJSON, _ := json.Marshal(secret)
			for _, quoted := range []string{strconv.Quote(secret), string(asJSON)} {
				pairs = append(pairs, quoted[1:len(quoted)-1], redacted)
			}
			pairs = append(pairs, secret, redacted, tf.NewString(secret), redacted)
		}
		u.replacer = strings.NewReplacer(pairs...)
	}
	return u.replacer.Replace(strings.ToValidUTF8(text, "\uFFFD"))
}

// sayOnce is say, unless the same has been said of that resource: providers repeat themselves at each step.
func (u *user) sayOnce(severity pulumirpc.LogSeverity, urn, text string) {
	u.mu.Lock()
	if u.said == nil {
		u.said = map[[2]string]bool{}
	}
	repeated := u.said[[2]string{urn, text}]
	u.said[[2]string{urn, text}] = true
	u.mu.Unlock()
	if !repeated {
		u.say(severity, urn, text)
	}
}

func (u *user) say(severity pulumirpc.LogSeverity, urn, text string) {
	text = u.redact(text)
	u.mu.Lock()
	if u.engine == nil && u.address != "" {
		u.engine, _ = grpc.NewClient("passthrough:///"+u.address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	}
	engine := u.engine
	u.mu.Unlock()

	ctx, cancel := context.WithTimeout(context.Background(), logTimeout)
	defer cancel()
	if engine != nil {
		if _, err := pulumirpc.NewEngineClient(engine).Log(ctx, &pulumirpc.LogRequest{Severity: severity, Urn: urn, Message: text}); err == nil {
			return
		}
	}
	_, _ = fmt.Fprintf(stderr, "%s: %s\n", strings.ToLower(severity.String()), text)
}

// progress has the engine show each line about a download.
type progress struct{ user *user }

func (p progress) Write(line []byte) (int, error) {
	p.user.say(pulumirpc.LogSeverity_INFO, "", strings.TrimSpace(string(line)))
	return len(line), nil
}

// providerLog takes the provider's logs to the file TF_LOG_PATH, or else to the engine's display.
type providerLog struct {
	user *user
	once sync.Once
	file *os.File
}

func (l *providerLog) Write(line []byte) (int, error) {
	l.once.Do(func() {
		l.file, _ = os.OpenFile(os.Getenv("TF_LOG_PATH"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	})
	_, err := cmp.Or(l.file, stderr).WriteString(l.user.redact(string(line)))
	return len(line), err
}
