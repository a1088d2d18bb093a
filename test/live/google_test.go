//go:build live

package live

import (
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

// TestUnknownBlocksStayUnknown previews a bucket whose whole list of CORS rules comes from one not yet made.
// A preview calls no Google API, so the provider needs only a token of the right form.
func TestUnknownBlocksStayUnknown(t *testing.T) {
	t.Parallel()
	s := stack.New(t, stack.Trestle)
	s.Add(stack.Provider(t, "google"), "--include", "google_storage_bucket")
	s.Add(stack.Provider(t, "random"))
	s.Program(`
resources:
  offline:
    type: pulumi:providers:google
    defaultProvider: true
    properties: {project: test, accessToken: test}
  origin:
    type: random:Pet
  first:
    type: google:StorageBucket
    properties:
      location: US
      cors: [{origins: ["${origin.id}"], methods: [GET]}]
  second:
    type: google:StorageBucket
    properties:
      location: US
      cors:
        fn::select:
          - ${index.result}
          - - [{methods: [GET]}]
            - [{methods: [PUT]}, {methods: [POST]}]
  index:
    type: random:Integer
    properties: {min: 0, max: 1}
`)
	preview := s.Preview().Want(each("create", "origin", "index", "first", "second"))

	first, second := preview.Step("first").New, preview.Step("second").New
	wantEqual(t, "an unknown list of blocks in the inputs", second.Inputs["cors"], stack.Unknown)
	wantEqual(t, "an unknown list of blocks in the outputs", second.Outputs["cors"], stack.Unknown)
	wantEqual(t, "a known field beside an unknown one", first.Outputs.Get("cors.0.methods"), []any{"GET"})
	wantEqual(t, "an unknown field in a known block", first.Inputs.Get("cors.0.origins"), []any{stack.Unknown})
	wantEqual(t, "a default beside them", second.Outputs["storageClass"], "STANDARD")
}
