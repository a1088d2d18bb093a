import { LocalWorkspace } from "@pulumi/pulumi/automation";
import * as chance from "@acme/chance";
import { Shuffle } from "@acme/chance/shuffle"; // Programs import paths in a package too.

async function program() {
    const pet = new chance.Pet("pet", { length: 3, separator: "+" });
    const shuffle = new Shuffle("shuffle", { inputs: [pet.id] });
    return { shuffled: shuffle.results };
}

async function main() {
    const stack = await LocalWorkspace.selectStack({ projectName: "project", stackName: "test", program });
    await stack.up();
}

main();
