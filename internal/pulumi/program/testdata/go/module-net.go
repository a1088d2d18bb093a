package main

import (
	"example.com/pulumi-shop/sdk/go/shop"
	"example.com/pulumi-shop/sdk/go/shop/pay"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

type netArgs struct {
	defaultValue string
	size         float64
	open         bool
	zones        []string
	ports        []float64
	tags         map[string]string
	shopNorth    *shop.Provider
}

type netResources struct {
	cartMain        *shop.Cart
	beforeTillSpare []pulumi.Resource
}

// module.net (part 1 of 2: it and the rest of the program each use resources of the other)
func createNet(ctx *pulumi.Context, args netArgs) (*netResources, error) {
	// module.net.shop_cart.main
	cartMain, err := shop.NewCart(ctx, "net-main", &shop.CartArgs{
		Note:  pulumi.String(args.defaultValue),
		Size:  pulumi.Float64(args.size),
		Open:  pulumi.Bool(args.open),
		Zones: pulumi.ToStringArray(args.zones),
		Ports: pulumi.Any(args.ports).ApplyT(convert[[]int]).(pulumi.IntArrayOutput),
		Tags:  pulumi.ToStringMap(args.tags),
		Rules: shop.CartRuleTypeArray{
			shop.CartRuleTypeArgs{
				Kind: pulumi.String("first"),
				Window: shop.CartRuleWindowArgs{
					Days: pulumi.Int(30),
				},
			},
		},
	},
		pulumi.Provider(args.shopNorth),
		pulumi.IgnoreChanges([]string{`tags["a.b"]`, "rules[*].kind"}),
		pulumi.DeleteBeforeReplace(false),
		pulumi.Protect(true),
		pulumi.RetainOnDelete(true),
	)
	if err != nil {
		return nil, err
	}

	till0, err := pay.NewTill(ctx, "net-0", nil)
	if err != nil {
		return nil, err
	}

	till1, err := pay.NewTill(ctx, "net-1", nil)
	if err != nil {
		return nil, err
	}

	till2, err := pay.NewTill(ctx, "net-2", nil)
	if err != nil {
		return nil, err
	}

	till3, err := pay.NewTill(ctx, "net-3", nil)
	if err != nil {
		return nil, err
	}

	beforeTillSpare := []pulumi.Resource{till0, till1, till2, till3}

	return &netResources{cartMain: cartMain, beforeTillSpare: beforeTillSpare}, nil
}

type netPart2Args struct {
	cartAppTestEuMain *shop.Cart
	sites             map[string]sitesConfig
}

type netPart2Resources struct {
	cartLate *shop.Cart
}

// module.net (part 2 of 2: it and the rest of the program each use resources of the other)
func createNetPart2(ctx *pulumi.Context, args netPart2Args) (*netPart2Resources, error) {
	cartLate, err := shop.NewCart(ctx, "net-late", &shop.CartArgs{
		Note: pulumi.JSONMarshal(pulumi.Map{
			"cart": args.cartAppTestEuMain.ID(),
			"n":    pulumi.Array{pulumi.Float64(1), pulumi.Any(nil), pulumi.Bool(true)},
		}),
		Size:  pulumi.Float64(args.sites["eu"].MaxSize),
		Zones: pulumi.ToStringArray(args.sites["eu"].Names),
	})
	if err != nil {
		return nil, err
	}

	return &netPart2Resources{cartLate: cartLate}, nil
}
