// Command pulumi-resource-shop is acme/shop as a compiled provider.
package main

import (
	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/sdkv2"
	"github.com/trestle-dev/trestle/test/manual/shop"
)

const mapping = `
name: shop
version: 2.0.0
resources: {shop_cart: {token: "shop:buy/cart:Cart"}}
`

func main() {
	trestle.Main(trestle.Provider{Mapping: []byte(mapping), Upstream: []trestle.Upstream{sdkv2.Provider(shop.SDK)}})
}
