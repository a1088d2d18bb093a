// Package fetch is Trestle's one HTTP client. It retries, limits the size of an answer, and gives up on a server that
// goes silent. It sends a token only to the host that the token is for, and its errors show no secret part of a URL.
package fetch

import (
	"context"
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

// The failures after which a caller may look elsewhere.
var (
	ErrNotFound    = errors.New("not found")
	ErrUnreachable = errors.New("cannot fetch")
)

// authError is a server's answer that it wants a token, or another one.
type authError struct{ error }

// busyError is a server's answer that says how long to wait before the next request.
type busyError struct {
	error
	wait time.Duration
}

func (e busyError) Unwrap() []error {
	return []error{e.error, &backoff.RetryAfterError{Duration: e.wait}}
}

// maxWait is the longest pause that a server may ask for. After a longer one, a deployment would seem to hang.
const maxWait = 2 * time.Minute

// requestRetries is how often a failed request is made again.
func requestRetries() uint { return numberFromEnv("TF_REGISTRY_DISCOVERY_RETRY", 2) }

// get calls read with a successful response. If the transfer breaks, it calls read again with a new one.
// The token, if there is one, goes to that URL's host alone.
func get(ctx context.Context, target *url.URL, token string, retries uint, read func(*http.Response) error) error {
	_, err := backoff.Retry(ctx, func() (any, error) {
		err := getOnce(ctx, target, token, read)
		asked, _ := errors.AsType[busyError](err)
		if err != nil && !errors.Is(err, ErrUnreachable) || asked.wait > maxWait {
			err = backoff.Permanent(err)
		}
		return nil, err
	}, backoff.WithMaxElapsedTime(0), backoff.WithMaxTries(1+retries))
	return err
}

func getOnce(ctx context.Context, target *url.URL, token string, read func(*http.Response) error) error {
	// A large package may take long, so the limit is on silence and not on the whole transfer.
	timeout := time.Duration(max(1, numberFromEnv("TF_REGISTRY_CLIENT_TIMEOUT", 30))) * time.Second
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(timeout, func() { cancel(fmt.Errorf("no answer for %s", timeout)) })
	defer watchdog.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return fmt.Errorf("%s is not a valid URL", Display(target))
	}
	request.Header.Set("User-Agent", "Trestle/"+version.Version)
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := (&http.Client{CheckRedirect: checkRedirect}).Do(request)
	if err != nil {
		return unreachable(target, errors.Unwrap(err)) // The outer error would show the URL's query.
	}
	defer response.Body.Close()

	switch code := response.StatusCode; {
	case code == http.StatusOK:
		response.Body = watchedBody{response.Body, target, func() { watchdog.Reset(timeout) }}
		return read(response)
	case code == http.StatusNotFound:
		return fmt.Errorf("%s was %w", Display(target), ErrNotFound)
	case code == http.StatusTooManyRequests || code >= http.StatusInternalServerError:
		return busy(target, response)
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return authError{fmt.Errorf("%s answered %s", Display(target), response.Status)}
	}
	return fmt.Errorf("%s answered %s", Display(target), response.Status)
}

// busy returns the error for a server that cannot answer now. Its Retry-After header may give seconds or a date.
func busy(target *url.URL, response *http.Response) error {
	header := response.Header.Get("Retry-After")
	var wait time.Duration
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(header); err == nil {
		wait = time.Until(date)
	}
	if wait <= 0 {
		return unreachable(target, errors.New(response.Status))
	}
	cause := fmt.Errorf("%s; it asks to try again in %s", response.Status, wait.Round(time.Second))
	return busyError{unreachable(target, cause), wait}
}

// checkRedirect is stricter than net/http, which passes a token on to subdomains and other ports.
func checkRedirect(next *http.Request, via []*http.Request) error {
	next.Header.Del("Referer") // It has the query, which may hold a signature.
	switch first := via[0].URL; {
	case len(via) >= 10:
		return errors.New("too many redirects")
	case first.Scheme == "https" && next.URL.Scheme != "https":
		return fmt.Errorf("refused a redirect to %s, which is not https", Display(next.URL))
	case next.URL.Host != first.Host:
		next.Header.Del("Authorization")
	}
	return nil
}

// watchedBody restarts the timeout at each read. It also marks a failed read as ErrUnreachable, so that a broken
// connection is retried and a full disk is not.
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
	return fmt.Errorf("%w %s: %w", ErrUnreachable, Display(target), cause)
}

// Display leaves out the parts of a URL that may hold a secret.
func Display(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

func numberFromEnv(variable string, fallback uint) uint {
	if n, err := strconv.ParseUint(os.Getenv(variable), 10, 16); err == nil {
		return uint(n)
	}
	return fallback
}
