// Package awsrules holds providers/aws to a written account of what Pulumi's own AWS package does beyond its schema.
//
// The tests read the tables of that account, rules.md, so they share no transcription with the mapping. They call the
// real plugin over the real provider. A proxy answers each read with the state that it was given, and no call leaves
// loopback. A few rules that show only in a remote object are tried on moto.
package awsrules
