// Package secrets is the one owner of what is secret. It has three operations:
//
//   - To mark a value is to make it a [prop.Secret], which the engine encrypts. See [Mark].
//   - To trace a secret is to find its copies in other values, in the usual encodings too. See [IDHolds].
//   - To redact a message is to put [Redacted] in place of each secret in it. See [Redactor].
//
// All three search with one matcher. docs/secrets.md gives the rules as users see them.
package secrets
