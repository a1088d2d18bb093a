package stack

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"testing"
)

// A steadyProxy stands in front of moto, and has it carry out requests one at a time and each only once.
//
// The AWS SDK sends a request again in two cases that moto causes. Moto's threads share its data without locks, so
// requests that overlap can fail half done. And on a busy machine, the SDK can close its connection before it has read
// moto's answer. Moto would then make a second object, or refuse. A provider that really asks twice is not hidden,
// because its second request has an id of its own.
type steadyProxy struct {
	t    testing.TB
	moto http.Handler

	turn      sync.Mutex
	succeeded map[string]*httptest.ResponseRecorder // By the id that all attempts at one request share.
}

// startSteadyProxy runs the proxy until the test ends, and returns its URL.
func startSteadyProxy(t testing.TB, motoAddress string) string {
	server := httptest.NewServer(&steadyProxy{
		t:         t,
		moto:      httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: motoAddress}),
		succeeded: map[string]*httptest.ResponseRecorder{},
	})
	t.Cleanup(server.Close)
	return server.URL
}

func (p *steadyProxy) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	// Moto finishes a request even if the client hangs up, so the answer must be kept for the next attempt.
	whole := request.Clone(context.WithoutCancel(request.Context()))
	whole.Body = io.NopCloser(bytes.NewReader(body))
	whole.Header.Del("Expect") // The recorder would take "100 Continue" for the answer.

	answer := p.answer(whole)
	maps.Copy(w.Header(), answer.Header())
	w.WriteHeader(answer.Code)
	_, _ = w.Write(answer.Body.Bytes()) // A client that has hung up will ask again.
}

func (p *steadyProxy) answer(request *http.Request) *httptest.ResponseRecorder {
	p.turn.Lock()
	defer p.turn.Unlock()
	id := request.Header.Get("Amz-Sdk-Invocation-Id")
	if earlier, repeated := p.succeeded[id]; repeated {
		p.t.Logf("the AWS SDK repeated %s %s, which moto had carried out", request.Method, request.URL)
		return earlier
	}
	answer := httptest.NewRecorder()
	p.moto.ServeHTTP(answer, request)
	if id != "" && answer.Code < http.StatusMultipleChoices {
		p.succeeded[id] = answer
	}
	return answer
}
