import * as pulumi from "@pulumi/pulumi";
import * as shop from "@pulumi/shop";

export interface AppTestEuArgs {
    cartNetMain: shop.Cart;
    size: number;
    open: boolean;
    zones: string[];
    grid: string[][];
    logins: pulumi.Output<Record<string, string>>;
    extra: pulumi.Output<any>;
}

// module.app_test["eu"]
export function createAppTestEu({ cartNetMain, size, open, zones, grid, logins, extra }: AppTestEuArgs) {
    // ${a} $${b} %{c} %d {d} `e` "f" 'g' \n */ // # <&>  é
    const cartMain = new shop.Cart("app_test-eu-main", {
        note: pulumi.interpolate`${cartNetMain.id}\${x} 100%/${size}/${open}`,
        size: cartNetMain.rules.apply(value => value![0]!.window!.days!),
        zones: [
            cartNetMain.note.apply(value => value!),
            cartNetMain.tags.apply(value => value!.team!),
            zones[1],
        ],
        rules: [
            {
                kind: grid[0][1],
                window: {
                    days: size,
                },
            },
        ],
        tags: logins,
        extra: extra,
    });

    return { cartMain };
}
