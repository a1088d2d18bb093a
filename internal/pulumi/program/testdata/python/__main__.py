import base64

import pulumi
import pulumi_shop as shop

from helpers import to_json
from modules.app_test_eu import create_app_test_eu
from modules.net import create_net, create_net_part2

config = pulumi.Config()
# A reserved word.
# ${a} $${b} %{c} %d {d} `e` "f" 'g' \n */ // # <&>  é
default = config.get("default", "1.30")
size = config.get_float("size", 1000000)
open = config.require_bool("open")
zones = config.get_object("zones", ["a", "b"])
tags = config.get_object("tags", {
    "team": "web",
})
ports = config.require_object("ports")
sites = config.require_object("sites")
password = config.require_secret("password")
logins = config.require_secret_object("logins")
extra = config.require_secret_object("extra")
document = config.require_secret("document")
account = config.require_secret("account")
grid = config.require_object("grid")

shop_north = shop.Provider(
    "north",
    region=pulumi.Output.format("{}-north", pulumi.get_stack()),
)

# module.net (part 1 of 2: it and the rest of the program each use resources of the other)
net = create_net(
    default=default,
    size=size,
    open=open,
    zones=zones,
    ports=ports,
    tags=tags,
    shop_north=shop_north,
)

# module.app_test["eu"]
app_test_eu = create_app_test_eu(
    cart_net_main=net.cart_main,
    size=size,
    open=open,
    zones=zones,
    grid=grid,
    logins=logins,
    extra=extra,
)

# module.net (part 2 of 2: it and the rest of the program each use resources of the other)
net_part2 = create_net_part2(cart_app_test_eu_main=app_test_eu.cart_main, sites=sites)

cart_texts = shop.Cart(
    "texts",
    note=to_json({
        "limit": size,
        "password": password,
    }),
    tags={
        "${a} $${b} %{c} %d {d} `e` \"f\" 'g' \\n */ // # <&> \u2028é": "${a} $${b} %{c} %d {d} `e` \"f\" 'g' \\n */ // # <&> \u2028é",
        "word": "no",
        "lines": """#!/bin/sh
	echo "${HOME}" `id`

exit
""",
        "lines\nin a key": "  indented\r\nand \\ hidden \x00\n\n",
        "script": pulumi.Output.format("a \\\n{}\nb", default),
        "document": document,
        "account": account,
        "size": to_json(size),
        "quoted": pulumi.Output.format(
            "A={} B={}",
            to_json(password),
            to_json(pulumi.Output.format("v{}", default)),
        ),
        "encoded": pulumi.Output.from_input(pulumi.Output.format(
            """é
{}""",
            net.cart_main.id,
        )).apply(lambda value: base64.b64encode(value.encode()).decode()),
        "encodedOutput": pulumi.Output.from_input(net.cart_main.note).apply(lambda value: base64.b64encode(value.encode()).decode()),
        "user": logins.apply(lambda value: value["admin"]),
    },
    extra={
        "fn::readFile": ["12345678901234567890", 1e+21, -0.5, None, {}, []],
    },
)

till_spare0 = shop.pay.Till(
    "spare-0",
    opts=pulumi.ResourceOptions(depends_on=net.before_till_spare),
)

till_spare1 = shop.pay.Till(
    "spare-1",
    opts=pulumi.ResourceOptions(depends_on=net.before_till_spare),
)

# The first cart.
pulumi.export("cart_id", net.cart_main.id)
pulumi.export("size", [size, net.cart_main.note])
pulumi.export("late-note", pulumi.Output.secret(net_part2.cart_late.note))
