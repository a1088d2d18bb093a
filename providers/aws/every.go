package main

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle"
)

// bucketV2 keeps the inputs that it had in version 6 of the package.
const bucketV2 = "aws:s3/bucketV2:BucketV2"

// addRegionAndTags writes into a resource's inputs what it takes from the provider's config.
func addRegionAndTags(_ context.Context, r trestle.InputsRequest) (trestle.Properties, error) {
	if r.Token == bucketV2 {
		return r.Inputs, nil
	}
	// A few resources had a region with another meaning before all got one. Theirs is deprecated.
	region := r.Attribute("region")
	if region.Input && !region.Deprecated && r.Inputs["region"] == nil && as[string](r.Config["region"]) != "" {
		r.Inputs["region"] = r.Config["region"]
	}
	if r.SDKv2 && r.Attribute("tags").Input && r.Attribute("tags_all").Input {
		r.Inputs["tagsAll"] = allTags(r.Inputs["tags"], r.Config)
	}
	return r.Inputs, nil
}

// allTags returns the provider's default tags under the resource's own, without those that the provider ignores.
func allTags(own any, config trestle.Properties) any {
	if v, _ := reveal(own); v == (trestle.Unknown{}) {
		return v
	}
	defaults := as[trestle.Properties](config["defaultTags"])["tags"]
	all := trestle.Properties{}
	for _, tags := range []any{defaults, own} {
		for key, value := range as[trestle.Properties](tags) {
			if value != nil {
				all[key] = value
			}
		}
	}

	ignored := as[trestle.Properties](config["ignoreTags"])
	maps.DeleteFunc(all, func(key string, _ any) bool {
		isKey := func(v any) bool { return key == as[string](v) }
		isPrefix := func(v any) bool { return strings.HasPrefix(key, as[string](v)) }
		return key == "__defaults" || // Old stacks have this list inside maps too.
			slices.ContainsFunc(as[[]any](ignored["keys"]), isKey) ||
			slices.ContainsFunc(as[[]any](ignored["keyPrefixes"]), isPrefix)
	})
	return markedLike(all, own, defaults, config["defaultTags"])
}
