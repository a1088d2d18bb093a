from dataclasses import dataclass

import pulumi
import pulumi_shop as shop

from helpers import to_json


@dataclass
class NetResources:
    cart_main: shop.Cart
    before_till_spare: list[pulumi.Resource]


# module.net (part 1 of 2: it and the rest of the program each use resources of the other)
def create_net(
    default: str,
    size: float,
    open: bool,
    zones: list[str],
    ports: list[float],
    tags: dict[str, str],
    shop_north: shop.Provider,
) -> NetResources:
    # module.net.shop_cart.main
    cart_main = shop.Cart(
        "net-main",
        note=default,
        size=size,
        open=open,
        zones=zones,
        ports=ports,
        tags=tags,
        rules=[
            {
                "kind": "first",
                "window": {
                    "days": 30,
                },
            },
        ],
        opts=pulumi.ResourceOptions(
            provider=shop_north,
            ignore_changes=["tags[\"a.b\"]", "rules[*].kind"],
            delete_before_replace=False,
            protect=True,
            retain_on_delete=True,
        ),
    )

    till0 = shop.pay.Till("net-0")

    till1 = shop.pay.Till("net-1")

    till2 = shop.pay.Till("net-2")

    till3 = shop.pay.Till("net-3")

    before_till_spare = [till0, till1, till2, till3]

    return NetResources(cart_main=cart_main, before_till_spare=before_till_spare)


@dataclass
class NetPart2Resources:
    cart_late: shop.Cart


# module.net (part 2 of 2: it and the rest of the program each use resources of the other)
def create_net_part2(cart_app_test_eu_main: shop.Cart, sites: dict[str, dict]) -> NetPart2Resources:
    cart_late = shop.Cart(
        "net-late",
        note=to_json({
            "cart": cart_app_test_eu_main.id,
            "n": [1, None, True],
        }),
        size=sites["eu"]["max-size"],
        zones=sites["eu"]["names"],
    )

    return NetPart2Resources(cart_late=cart_late)
