package spec

import "strings"

// Token is a token taken apart. The token aws:s3/bucket:Bucket has the package aws, the module s3 and the name Bucket.
type Token struct{ Package, Module, Name string }

// ParseToken takes a token apart. It drops what follows the module's last slash, which only names a file in the SDKs.
func ParseToken(token string) Token {
	pkg, rest, _ := strings.Cut(token, ":")
	module, name, _ := strings.Cut(rest, ":")
	if i := strings.LastIndexByte(module, '/'); i >= 0 {
		module = module[:i]
	}
	return Token{Package: pkg, Module: module, Name: name}
}
