package stack

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"testing"
)

// Steady returns the same moto behind a proxy that carries out each request of the AWS SDK only once.
//
// On a busy machine the SDK now and then closes its connection before it has read an answer, and sends the request
// again. Moto would then make a second object, or refuse. A test that makes hundreds of objects meets that often.
func (m Moto) Steady(t testing.TB) Moto {
	t.Helper()
	target, err := url.Parse(m.URL)
	check(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	var succeeded sync.Map // Answers, by the id that all attempts at one request share.

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		id := request.Header.Get("Amz-Sdk-Invocation-Id")
		answer := httptest.NewRecorder()
		if earlier, repeated := succeeded.Load(id); repeated {
			answer = earlier.(*httptest.ResponseRecorder)
		} else {
			request.Header.Del("Expect") // The recorder would take "100 Continue" for the answer.
			proxy.ServeHTTP(answer, request)
		}
		if id != "" && answer.Code < http.StatusMultipleChoices {
			succeeded.Store(id, answer)
		}
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = w.Write(answer.Body.Bytes()) // A client that has hung up will ask again.
	}))
	t.Cleanup(server.Close)
	return Moto{URL: server.URL}
}
