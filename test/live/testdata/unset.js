// Passes on an output that is unset, and exports what the program sees of it.
// Usage: node unset.js preview|up PLUGIN VERSION PARAMETER
const pulumi = require("@pulumi/pulumi");
const { LocalWorkspace } = require("@pulumi/pulumi/automation");

const [operation, baseProviderName, baseProviderVersion, base64Parameter] = process.argv.slice(2);

async function program() {
    // This is what a generated SDK does.
    const random = pulumi.runtime.registerPackage({
        baseProviderName, baseProviderVersion, baseProviderDownloadUrl: "",
        packageName: "random", packageVersion: "0.0.0", base64Parameter,
    });
    const pet = (name, prefix) => new pulumi.CustomResource("random:index/pet:Pet", name, { prefix }, {}, false, random);
    const first = pet("first", undefined);
    pet("second", first.prefix);
    return { seen: first.prefix.apply(String) };
}

async function main() {
    const stack = await LocalWorkspace.selectStack({ projectName: "project", stackName: "test", program });
    const result = await stack[operation]();
    console.log(JSON.stringify(result.changeSummary ?? result.outputs.seen.value));
}

main();
