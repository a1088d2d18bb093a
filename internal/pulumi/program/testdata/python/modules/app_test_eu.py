from dataclasses import dataclass

import pulumi
import pulumi_shop as shop

from helpers import to_json


@dataclass
class AppTestEuResources:
    cart_main: shop.Cart


# module.app_test["eu"]
def create_app_test_eu(
    cart_net_main: shop.Cart,
    size: float,
    open: bool,
    zones: list[str],
    grid: list[list[str]],
    logins: pulumi.Output[dict[str, str]],
    extra: pulumi.Output[object],
) -> AppTestEuResources:
    # ${a} $${b} %{c} %d {d} `e` "f" 'g' \n */ // # <&>  é
    cart_main = shop.Cart(
        "app_test-eu-main",
        note=pulumi.Output.format(
            "{}${{x}} 100%/{}/{}",
            cart_net_main.id,
            to_json(size),
            to_json(open),
        ),
        size=cart_net_main.rules.apply(lambda value: value[0].window.days),
        zones=[
            cart_net_main.note,
            cart_net_main.tags.apply(lambda value: value["team"]),
            zones[1],
        ],
        rules=[
            {
                "kind": grid[0][1],
                "window": {
                    "days": size,
                },
            },
        ],
        tags=logins,
        extra=extra,
    )

    return AppTestEuResources(cart_main=cart_main)
