import * as pulumi from "@pulumi/pulumi";
import * as shop from "@pulumi/shop";

export interface NetArgs {
    defaultValue: string;
    size: number;
    open: boolean;
    zones: string[];
    ports: number[];
    tags: Record<string, string>;
    shopNorth: shop.Provider;
}

// module.net (part 1 of 2: it and the rest of the program each use resources of the other)
export function createNet({ defaultValue, size, open, zones, ports, tags, shopNorth }: NetArgs) {
    // module.net.shop_cart.main
    const cartMain = new shop.Cart("net-main", {
        note: defaultValue,
        size: size,
        open: open,
        zones: zones,
        ports: ports,
        tags: tags,
        rules: [
            {
                kind: "first",
                window: {
                    days: 30,
                },
            },
        ],
    }, {
        provider: shopNorth,
        ignoreChanges: ["tags[\"a.b\"]", "rules[*].kind"],
        deleteBeforeReplace: false,
        protect: true,
        retainOnDelete: true,
    });

    const till0 = new shop.pay.Till("net-0", {});

    const till1 = new shop.pay.Till("net-1", {});

    const till2 = new shop.pay.Till("net-2", {});

    const till3 = new shop.pay.Till("net-3", {});

    const beforeTillSpare = [till0, till1, till2, till3];

    return { cartMain, beforeTillSpare };
}

export interface NetPart2Args {
    cartAppTestEuMain: shop.Cart;
    sites: Record<string, { "max-size": number; names: string[] }>;
}

// module.net (part 2 of 2: it and the rest of the program each use resources of the other)
export function createNetPart2({ cartAppTestEuMain, sites }: NetPart2Args) {
    const cartLate = new shop.Cart("net-late", {
        note: pulumi.jsonStringify({
            cart: cartAppTestEuMain.id,
            n: [1, null, true],
        }),
        size: sites.eu["max-size"],
        zones: sites.eu.names,
    });

    return { cartLate };
}
