import { LocalWorkspace } from "@pulumi/pulumi/automation";

// Prints what a preview of the adopted program would do.
async function main() {
    const program = async () => void (await import("./index"));
    const stack = await LocalWorkspace.selectStack({ projectName: "project", stackName: "test", program }, { workDir: "." });
    console.log(JSON.stringify((await stack.preview()).changeSummary));
}

main();
