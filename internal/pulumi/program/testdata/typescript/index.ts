import * as pulumi from "@pulumi/pulumi";
import * as shop from "@pulumi/shop";
import { createAppTestEu } from "./modules/app-test-eu";
import { createNet, createNetPart2 } from "./modules/net";
import { toJSON } from "./helpers";

const config = new pulumi.Config();
// A reserved word.
// ${a} $${b} %{c} %d {d} `e` "f" 'g' \n */ // # <&>  é
const defaultValue = config.get("default") ?? "1.30";
const size = config.getNumber("size") ?? 1000000;
const open = config.requireBoolean("open");
const zones = config.getObject<string[]>("zones") ?? ["a", "b"];
const tags = config.getObject<Record<string, string>>("tags") ?? {
    team: "web",
};
const ports = config.requireObject<number[]>("ports");
const sites = config.requireObject<Record<string, { "max-size": number; names: string[] }>>("sites");
const password = config.requireSecret("password");
const logins = config.requireSecretObject<Record<string, string>>("logins");
const extra = config.requireSecretObject<any>("extra");
const document = config.requireSecret("document");
const account = config.requireSecret("account");
const grid = config.requireObject<string[][]>("grid");

const shopNorth = new shop.Provider("north", {
    region: `${pulumi.getStack()}-north`,
});

// module.net (part 1 of 2: it and the rest of the program each use resources of the other)
const net = createNet({ defaultValue, size, open, zones, ports, tags, shopNorth });

// module.app_test["eu"]
const appTestEu = createAppTestEu({
    cartNetMain: net.cartMain,
    size,
    open,
    zones,
    grid,
    logins,
    extra,
});

// module.net (part 2 of 2: it and the rest of the program each use resources of the other)
const netPart2 = createNetPart2({ cartAppTestEuMain: appTestEu.cartMain, sites });

const cartTexts = new shop.Cart("texts", {
    note: toJSON({
        limit: size,
        password: password,
    }),
    tags: {
        "${a} $${b} %{c} %d {d} `e` \"f\" 'g' \\n */ // # <&> \u2028é": "${a} $${b} %{c} %d {d} `e` \"f\" 'g' \\n */ // # <&> \u2028é",
        word: "no",
        lines: `#!/bin/sh
	echo "\${HOME}" \`id\`

exit
`,
        "lines\nin a key": "  indented\r\nand \\ hidden \u0000\n\n",
        script: `a \\
${defaultValue}
b`,
        document: document,
        account: account,
        size: `${size}`,
        quoted: pulumi.interpolate`A=${toJSON(password)} B=${toJSON(`v${defaultValue}`)}`,
        encoded: pulumi.output(pulumi.interpolate`é
${net.cartMain.id}`).apply(value => Buffer.from(value).toString("base64")),
        encodedOutput: pulumi.output(net.cartMain.note.apply(value => value!)).apply(value => Buffer.from(value).toString("base64")),
        user: logins.apply(value => value.admin),
    },
    extra: {
        "fn::readFile": ["12345678901234567890", 1e+21, -0.5, null, {}, []],
    },
});

const tillSpare0 = new shop.pay.Till("spare-0", {}, { dependsOn: net.beforeTillSpare });

const tillSpare1 = new shop.pay.Till("spare-1", {}, { dependsOn: net.beforeTillSpare });

// The first cart.
export const cart_id = net.cartMain.id;
const sizeOutput = [size, net.cartMain.note];
export { sizeOutput as size };
exports["late-note"] = pulumi.secret(netPart2.cartLate.note);
