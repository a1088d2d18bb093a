package stack

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"testing"
)

// Moto is a stand-in for AWS on loopback. Tests can share one by keeping to a region and names of their own.
type Moto struct {
	URL string
}

// StartMoto runs moto until the test ends. Each setting is an environment variable, as KEY=value.
func StartMoto(t testing.TB, settings ...string) Moto {
	t.Helper()
	port := freePort(t)
	address := net.JoinHostPort("127.0.0.1", port)
	cmd := exec.Command(Tool(t, "env/bin/moto_server"), "--host", "127.0.0.1", "--port", port)
	cmd.Env = append(OfflineEnv(t.TempDir()), settings...)
	serve(t, cmd, func() error {
		conn, err := net.Dial("tcp", address)
		if err != nil {
			return err
		}
		return conn.Close()
	})
	return Moto{URL: startSteadyProxy(t, address)}
}

// Configure points a stack's default AWS provider at moto, for STS and these services.
func (m Moto) Configure(s *Stack, region string, services ...string) {
	s.t.Helper()
	args := []string{"config", "set-all", "--path"}
	for _, setting := range []string{
		"region=" + region, "skipMetadataApiCheck=true", "skipCredentialsValidation=true",
		"skipRequestingAccountId=true", "s3UsePathStyle=true",
	} {
		args = append(args, "--plaintext", "aws:"+setting)
	}
	for _, service := range append([]string{"sts"}, services...) {
		args = append(args, "--plaintext", "aws:endpoints[0]."+service+"="+m.URL)
	}
	s.Pulumi(args...)
}

// A Call is a request to an AWS service, in the service's own protocol.
type Call struct {
	Service, Region string
	Method, Path    string // POST and "/" when empty.
	Target          string // The operation of a JSON service, such as "AmazonSSM.GetParameter".
	Body            string // JSON, or a form such as "Action=DescribeVpcs".
}

// Do asks moto directly and returns its answer, whether that is a result or an error.
func (m Moto) Do(t testing.TB, call Call) string {
	t.Helper()
	return m.Ask(t, call).Body
}

// An Answer is moto's response to a Call.
type Answer struct {
	Status            int
	ContentType, Body string
}

// Ask is Do for a caller that needs more than the answer's body.
func (m Moto) Ask(t testing.TB, call Call) Answer {
	t.Helper()
	method := call.Method
	if method == "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(t.Context(), method, m.URL+call.Path, strings.NewReader(call.Body))
	check(t, err)
	request.Header.Set("Authorization", signature(call.Service, call.Region))
	if method == http.MethodPost {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	if strings.HasPrefix(call.Body, "{") {
		request.Header.Set("Content-Type", "application/x-amz-json-1.1")
		request.Header.Set("X-Amz-Target", call.Target)
	}
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	check(t, err)
	return Answer{Status: response.StatusCode, ContentType: response.Header.Get("Content-Type"), Body: string(body)}
}

// signature is where moto finds a request's service and region. It does not verify it.
func signature(service, region string) string {
	return fmt.Sprintf(
		"AWS4-HMAC-SHA256 Credential=test/20260101/%s/%s/aws4_request, SignedHeaders=host, Signature=0", region, service)
}
