//go:build live

package stack

import (
	"net/http"
	"strings"
	"testing"
)

func TestMotoCarriesOutARepeatedRequestOnce(t *testing.T) {
	moto := StartMoto(t)
	createBucket := func(requestID string) int {
		const body = "<CreateBucketConfiguration><LocationConstraint>eu-west-1</LocationConstraint></CreateBucketConfiguration>"
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPut, moto.URL+"/once", strings.NewReader(body))
		check(t, err)
		request.Header.Set("Authorization", signature("s3", "eu-west-1"))
		request.Header.Set("Amz-Sdk-Invocation-Id", requestID)
		response, err := http.DefaultClient.Do(request)
		check(t, err)
		defer response.Body.Close()
		return response.StatusCode
	}
	for _, attempt := range []struct {
		name, requestID string
		want            int
	}{
		{"the first request", "one", http.StatusOK},
		{"its second attempt", "one", http.StatusOK},
		{"another request for the same bucket", "two", http.StatusConflict},
	} {
		if got := createBucket(attempt.requestID); got != attempt.want {
			t.Errorf("%s: got status %d, want %d", attempt.name, got, attempt.want)
		}
	}
}
