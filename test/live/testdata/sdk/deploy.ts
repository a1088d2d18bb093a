import { LocalWorkspace } from "@pulumi/pulumi/automation";
import * as chance from "./sdk/nodejs";

async function program() {
    const pet = new chance.Pet("pet", { length: 3, separator: "+" });
    const shuffle = new chance.Shuffle("shuffle", { inputs: [pet.id] });
    return { shuffled: shuffle.results };
}

async function main() {
    const stack = await LocalWorkspace.selectStack({ projectName: "project", stackName: "test", program });
    await stack.up();
}

main();
