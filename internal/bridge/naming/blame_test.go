package naming

import "testing"

func TestMayBeRefused(t *testing.T) {
	const name = "invalid-1a2b"
	for text, want := range map[string]bool{
		"creating Bucket (invalid-1a2b): InvalidBucketName: The specified bucket is not valid": true,
		"Value 'invalid-1a2b' failed to satisfy constraint: must have length less than 8":      true,
		"creating Bucket (invalid-1a2b): dial tcp 127.0.0.1:9: connect: connection refused":    false,
		"creating Bucket (invalid-1a2b): x509: certificate is not valid for any names":         false,
		"creating Bucket (invalid-1a2b): the security token in the request is invalid":         false,
		"creating Bucket (invalid-1a2b): 503 Service Unavailable":                              false,
		"the size must be positive": false,
	} {
		if got := MayBeRefused(name, text); got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
}
