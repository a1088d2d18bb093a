package bridge

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// ErrUnknownQuery is returned by List for a query that cannot run until its values are known.
var ErrUnknownQuery = errors.New("the query is not known yet")

// ListRequest asks for the existing objects of a resource type.
type ListRequest struct {
	Token string
	Query prop.Map // a value that is no string may be given as JSON text
	Limit int64    // none if zero
}

// List passes each object that matches the query to found, with an id that import accepts.
func (p *Provider) List(ctx context.Context, req ListRequest, found func(id, name string) error) error {
	member, err := p.source.Package.Lookup(req.Token, upstream.Resource)
	if err != nil {
		return err
	}
	if member.Query == nil {
		return fmt.Errorf("the provider cannot list %s (%s)", member.Token, member.TFName)
	}
	c, err := p.newCallAs(upstream.List, "", member, req.Query)
	if err != nil {
		return err
	}
	config, err := c.converter.Config(member.Query, parseTexts(member.Query, req.Query))
	if err == nil {
		err = c.terraform.Validate(ctx, config)
	}
	switch {
	case err != nil:
		return c.explain(err)
	case !tf.IsKnown(config):
		return ErrUnknownQuery
	case req.Limit < 1:
		req.Limit = math.MaxInt32
	}
	return c.explain(c.terraform.List(ctx, config, req.Limit, found))
}
