package main

import (
	"encoding/base64"

	"example.com/pulumi-shop/sdk/go/shop"
	"example.com/pulumi-shop/sdk/go/shop/pay"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
)

type sitesConfig struct {
	MaxSize float64  `json:"max-size" pulumi:"max-size"`
	Names   []string `json:"names" pulumi:"names"`
}

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		cfg := config.New(ctx, "")
		// A reserved word.
		// ${a} $${b} %{c} %d {d} `e` "f" 'g' \n */ // # <&>  é
		defaultValue := "1.30"
		if _, err := cfg.Try("default"); err == nil {
			defaultValue = cfg.Require("default")
		}
		size := 1000000.0
		if _, err := cfg.Try("size"); err == nil {
			size = cfg.RequireFloat64("size")
		}
		open := cfg.RequireBool("open")
		var zones []string
		if _, err := cfg.Try("zones"); err == nil {
			cfg.RequireObject("zones", &zones)
		} else {
			zones = []string{"a", "b"}
		}
		var tags map[string]string
		if _, err := cfg.Try("tags"); err == nil {
			cfg.RequireObject("tags", &tags)
		} else {
			tags = map[string]string{
				"team": "web",
			}
		}
		var ports []float64
		cfg.RequireObject("ports", &ports)
		var sites map[string]sitesConfig
		cfg.RequireObject("sites", &sites)
		password := cfg.RequireSecret("password")
		var logins map[string]string
		cfg.RequireSecretObject("logins", &logins)
		var extra any
		cfg.RequireSecretObject("extra", &extra)
		document := cfg.RequireSecret("document")
		account := cfg.RequireSecret("account")
		var grid [][]string
		cfg.RequireObject("grid", &grid)

		shopNorth, err := shop.NewProvider(ctx, "north", &shop.ProviderArgs{
			Region: pulumi.Sprintf("%v-north", ctx.Stack()),
		})
		if err != nil {
			return err
		}

		// module.net (part 1 of 2: it and the rest of the program each use resources of the other)
		net, err := createNet(ctx, netArgs{
			defaultValue: defaultValue,
			size:         size,
			open:         open,
			zones:        zones,
			ports:        ports,
			tags:         tags,
			shopNorth:    shopNorth,
		})
		if err != nil {
			return err
		}

		// module.app_test["eu"]
		appTestEu, err := createAppTestEu(ctx, appTestEuArgs{
			cartNetMain: net.cartMain,
			size:        size,
			open:        open,
			zones:       zones,
			grid:        grid,
			logins:      logins,
			extra:       extra,
		})
		if err != nil {
			return err
		}

		// module.net (part 2 of 2: it and the rest of the program each use resources of the other)
		netPart2, err := createNetPart2(ctx, netPart2Args{cartAppTestEuMain: appTestEu.cartMain, sites: sites})
		if err != nil {
			return err
		}

		_, err = shop.NewCart(ctx, "texts", &shop.CartArgs{
			Note: pulumi.JSONMarshal(pulumi.Map{
				"limit":    pulumi.Float64(size),
				"password": password,
			}),
			Tags: pulumi.StringMap{
				"${a} $${b} %{c} %d {d} `e` \"f\" 'g' \\n */ // # <&> \u2028é": pulumi.String("${a} $${b} %{c} %d {d} `e` \"f\" 'g' \\n */ // # <&> \u2028é"),
				"word":            pulumi.String("no"),
				"lines":           pulumi.String("#!/bin/sh\n\techo \"${HOME}\" `id`\n\nexit\n"),
				"lines\nin a key": pulumi.String("  indented\r\nand \\ hidden \x00\n\n"),
				"script": pulumi.Sprintf(`a \
%v
b`, defaultValue),
				"document": document,
				"account":  account,
				"size":     pulumi.JSONMarshal(size),
				"quoted":   pulumi.Sprintf("A=%v B=%v", pulumi.JSONMarshal(password), pulumi.JSONMarshal(pulumi.Sprintf("v%v", defaultValue))),
				"encoded": pulumi.Sprintf(`é
%v`, net.cartMain.ID()).ToStringOutput().ApplyT(func(value string) string {
					return base64.StdEncoding.EncodeToString([]byte(value))
				}).(pulumi.StringOutput),
				"encodedOutput": net.cartMain.Note.Elem().ToStringOutput().ApplyT(func(value string) string {
					return base64.StdEncoding.EncodeToString([]byte(value))
				}).(pulumi.StringOutput),
				"user": pulumi.ToSecret(logins["admin"]).(pulumi.StringOutput),
			},
			Extra: pulumi.Map{
				"fn::readFile": pulumi.Array{
					pulumi.String("12345678901234567890"),
					pulumi.Float64(1e+21),
					pulumi.Float64(-0.5),
					pulumi.Any(nil),
					pulumi.Map{},
					pulumi.Array{},
				},
			},
		})
		if err != nil {
			return err
		}

		_, err = pay.NewTill(ctx, "spare-0", nil, pulumi.DependsOn(net.beforeTillSpare))
		if err != nil {
			return err
		}

		_, err = pay.NewTill(ctx, "spare-1", nil, pulumi.DependsOn(net.beforeTillSpare))
		if err != nil {
			return err
		}

		// The first cart.
		ctx.Export("cart_id", net.cartMain.ID())
		ctx.Export("size", pulumi.Array{pulumi.Float64(size), net.cartMain.Note})
		ctx.Export("late-note", pulumi.ToSecret(netPart2.cartLate.Note))
		return nil
	})
}
