package main

import (
	"example.com/pulumi-shop/sdk/go/shop"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

type appTestEuArgs struct {
	cartNetMain *shop.Cart
	size        float64
	open        bool
	zones       []string
	grid        [][]string
	logins      map[string]string
	extra       any
}

type appTestEuResources struct {
	cartMain *shop.Cart
}

// module.app_test["eu"]
func createAppTestEu(ctx *pulumi.Context, args appTestEuArgs) (*appTestEuResources, error) {
	// ${a} $${b} %{c} %d {d} `e` "f" 'g' \n */ // # <&>  é
	cartMain, err := shop.NewCart(ctx, "app_test-eu-main", &shop.CartArgs{
		Note: pulumi.Sprintf("%v${x} 100%%/%v/%v", args.cartNetMain.ID(), pulumi.JSONMarshal(args.size), pulumi.JSONMarshal(args.open)),
		Size: args.cartNetMain.Rules.Index(pulumi.Int(0)).Window().Days().Elem().ApplyT(convert[float64]).(pulumi.Float64Output),
		Zones: pulumi.StringArray{
			args.cartNetMain.Note.Elem(),
			args.cartNetMain.Tags.MapIndex(pulumi.String("team")),
			pulumi.String(args.zones[1]),
		},
		Rules: shop.CartRuleTypeArray{
			shop.CartRuleTypeArgs{
				Kind: pulumi.String(args.grid[0][1]),
				Window: shop.CartRuleWindowArgs{
					Days: pulumi.Int(int(args.size)),
				},
			},
		},
		Tags:  pulumi.ToSecret(args.logins).(pulumi.StringMapOutput),
		Extra: pulumi.ToSecret(args.extra),
	})
	if err != nil {
		return nil, err
	}

	return &appTestEuResources{cartMain: cartMain}, nil
}
