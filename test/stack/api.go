package stack

import (
	"fmt"
	"io"
	"net/http"
	"testing"
)

// An API is a server's HTTP interface, with a bearer token that may do anything.
type API struct {
	URL, Token string

	client *http.Client
}

// Get asks the server directly and returns its answer, or "" if it has nothing at the path.
func (a API) Get(t testing.TB, path string) string {
	t.Helper()
	status, answer, err := a.get(t, path)
	check(t, err)
	if status == http.StatusNotFound {
		return ""
	}
	if status != http.StatusOK {
		t.Fatalf("GET %s: status %d\n%s", path, status, answer)
	}
	return answer
}

// ready returns an error until the server has something at the path.
func (a API) ready(t testing.TB, path string) error {
	t.Helper()
	status, answer, err := a.get(t, path)
	if err == nil && status != http.StatusOK {
		return fmt.Errorf("GET %s: status %d\n%s", path, status, answer)
	}
	return err
}

func (a API) get(t testing.TB, path string) (status int, answer string, err error) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, a.URL+path, nil)
	check(t, err)
	request.Header.Set("Authorization", "Bearer "+a.Token)
	response, err := a.client.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return response.StatusCode, string(body), err
}
