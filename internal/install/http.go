package install

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/trestle-dev/trestle/internal/version"
)

const maxDocumentSize = 16 << 20

var (
	errNotFound    = errors.New("not found")
	errUnreachable = errors.New("cannot fetch")
)

// get calls read with the body of a good response, again from the start if the transfer breaks.
// The token, if there is one, goes to that URL's host alone.
func get(ctx context.Context, target *url.URL, token string, read func(*http.Response) error) error {
	_, err := backoff.Retry(ctx, func() (any, error) {
		err := getOnce(ctx, target, token, read)
		if err != nil && !errors.Is(err, errUnreachable) {
			err = backoff.Permanent(err)
		}
		return nil, err
	}, backoff.WithMaxElapsedTime(0), backoff.WithMaxTries(1+numberFromEnv("TF_REGISTRY_DISCOVERY_RETRY", 2)))
	return err
}

func getOnce(ctx context.Context, target *url.URL, token string, read func(*http.Response) error) error {
	// A large package may take long, so the limit is on silence and not on the whole transfer.
	patience := time.Duration(max(1, numberFromEnv("TF_REGISTRY_CLIENT_TIMEOUT", 30))) * time.Second
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(patience, func() { cancel(fmt.Errorf("no answer for %s", patience)) })
	defer watchdog.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return fmt.Errorf("%s is not a valid URL", display(target))
	}
	request.Header.Set("User-Agent", "Trestle/"+version.Version)
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := (&http.Client{CheckRedirect: checkRedirect}).Do(request)
	if err != nil {
		return unreachable(target, errors.Unwrap(err)) // the wrapper would show the URL's query
	}
	defer response.Body.Close()

	switch code := response.StatusCode; {
	case code == http.StatusOK:
		response.Body = watchedBody{response.Body, target, func() { watchdog.Reset(patience) }}
		return read(response)
	case code == http.StatusNotFound:
		return fmt.Errorf("%s was %w", display(target), errNotFound)
	case code == http.StatusTooManyRequests || code >= http.StatusInternalServerError:
		return unreachable(target, errors.New(response.Status))
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return fmt.Errorf("%s answered %s; check the host's token, in a TF_TOKEN_ variable or from `tofu login`",
			display(target), response.Status)
	}
	return fmt.Errorf("%s answered %s", display(target), response.Status)
}

// checkRedirect is stricter than net/http, which passes a token on to subdomains and other ports.
func checkRedirect(next *http.Request, via []*http.Request) error {
	switch first := via[0].URL; {
	case len(via) >= 10:
		return errors.New("too many redirects")
	case first.Scheme == "https" && next.URL.Scheme != "https":
		return fmt.Errorf("refused a redirect to %s, which is not https", display(next.URL))
	case next.URL.Host != first.Host:
		next.Header.Del("Authorization")
	}
	return nil
}

// watchedBody reports each sign of life, and tells the network's failures from the disk's.
type watchedBody struct {
	io.ReadCloser
	from  *url.URL
	alive func()
}

func (b watchedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.alive()
	if err != nil && !errors.Is(err, io.EOF) {
		err = unreachable(b.from, err)
	}
	return n, err
}

func unreachable(target *url.URL, cause error) error {
	return fmt.Errorf("%w %s: %w", errUnreachable, display(target), cause)
}

// display leaves out the parts of a URL that may hold a secret.
func display(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

func numberFromEnv(variable string, fallback uint) uint {
	if n, err := strconv.ParseUint(os.Getenv(variable), 10, 16); err == nil {
		return uint(n)
	}
	return fallback
}

// getDocument also returns the URL that answered, against which links in the document resolve.
func getDocument(ctx context.Context, target *url.URL, token string) (data []byte, base *url.URL, err error) {
	err = get(ctx, target, token, func(response *http.Response) (err error) {
		base = response.Request.URL
		if data, err = readAtMost(response.Body, maxDocumentSize); err != nil && !errors.Is(err, errUnreachable) {
			return fmt.Errorf("%s: %w", display(target), err)
		}
		return err
	})
	return data, base, err
}

func getJSON(ctx context.Context, target *url.URL, token string, into any) (base *url.URL, err error) {
	data, base, err := getDocument(ctx, target, token)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return nil, fmt.Errorf("%s did not answer with the JSON that the protocol asks for: %w", display(target), err)
	}
	return base, nil
}

// link resolves a URL that the document at base holds under the key name.
func link(base *url.URL, name, reference string) (*url.URL, error) {
	target, err := base.Parse(reference)
	if err != nil || reference == "" || target.Scheme != "https" && target.Scheme != "http" {
		return nil, fmt.Errorf("%s gave no valid %s", display(base), name)
	}
	return target, nil
}

// promised marks the absence of a file that a source pointed to as a fault, not as a reason to look elsewhere.
func promised(err error) error {
	if errors.Is(err, errNotFound) {
		return errors.New(err.Error())
	}
	return err
}
