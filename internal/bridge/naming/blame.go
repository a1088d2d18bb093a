package naming

import (
	"regexp"
	"strings"
)

const (
	// refusalWords match how APIs say that a value is not acceptable.
	refusalWords = `(?i)invalid|not (a )?valid|validation|illegal|malformed|must |too (long|short)|exceeds|` +
		`not allowed|can only|pattern`
	// otherTrouble matches failures that use such words of something else than the request's values.
	otherTrouble = `(?i)dial tcp|x509|tls:|connection re|timeout|credential|security token|access key`
)

// MayBeRefused reports whether an API's error may be an objection to a name.
// That the error quotes the name is not enough, since most say which object they failed to create.
func MayBeRefused(name, errorText string) bool {
	rest := strings.ReplaceAll(errorText, name, "")
	has := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(rest) }
	return rest != errorText && has(refusalWords) && !has(otherTrouble)
}
