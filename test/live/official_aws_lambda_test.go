//go:build live

package live

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

// lambdaUploads stands in front of moto's Lambda and keeps the code that passes, since moto gives back only its hash.
type lambdaUploads struct {
	url    string
	byHash sync.Map // From CodeSha256 to the bytes of a zip file.
}

func keepLambdaUploads(t *testing.T, moto stack.Moto) *lambdaUploads {
	t.Helper()
	target, err := url.Parse(moto.URL)
	noError(t, err)
	uploads, proxy := new(lambdaUploads), httputil.NewSingleHostReverseProxy(target)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body) // Moto will refuse what is cut short.
		request.Body = io.NopCloser(bytes.NewReader(body))
		var upload struct {
			Code    struct{ ZipFile []byte } // of a create
			ZipFile []byte                   // of an update
		}
		_ = json.Unmarshal(body, &upload)                          // Most requests have no body.
		code := slices.Concat(upload.Code.ZipFile, upload.ZipFile) // One of them is empty.
		sum := sha256.Sum256(code)
		uploads.byHash.Store(base64.StdEncoding.EncodeToString(sum[:]), code)
		proxy.ServeHTTP(w, request)
	}))
	t.Cleanup(server.Close)
	uploads.url = server.URL
	return uploads
}

// wantCode checks a file in the code that a Lambda function has now, as want checks an answer.
func (r *remote) wantCode(function, file string, texts ...string) {
	r.t.Helper()
	call := restCall("lambda", "/2015-03-31/functions/"+function+"/configuration")
	var config struct{ CodeSha256 string }
	noError(r.t, json.Unmarshal([]byte(r.ask(call)), &config))
	upload, _ := r.uploads.byHash.Load(config.CodeSha256)
	code, _ := upload.([]byte)
	archive, err := zip.NewReader(bytes.NewReader(code), int64(len(code)))
	noError(r.t, err)
	content, err := fs.ReadFile(archive, file)
	noError(r.t, err)
	for _, text := range texts {
		wantText(r.t, function+"'s "+file, string(content), strings.ReplaceAll(text, "EDITION", r.edition))
	}
}
