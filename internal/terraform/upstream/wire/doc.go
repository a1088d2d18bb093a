// Package wire declares the messages of the Terraform plugin protocol.
//
// terraform-plugin-go keeps its own stubs internal, and a second copy under their
// proto package would panic at start in a program that links a provider in.
package wire

//go:generate go build -o protoc-gen-go google.golang.org/protobuf/cmd/protoc-gen-go
//go:generate protoc --plugin=protoc-gen-go -I../../../.. --go_out=../../../.. --go_opt=paths=source_relative internal/terraform/upstream/wire/wire.proto
//go:generate rm protoc-gen-go
