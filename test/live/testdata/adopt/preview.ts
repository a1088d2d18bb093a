import { LocalWorkspace } from "@pulumi/pulumi/automation";

// Prints what a preview of the adopted program would do.
async function main() {
    const program = async () => void (await import("./index"));
    const stack = await LocalWorkspace.selectStack({ projectName: "project", stackName: "test", program }, { workDir: "." });
    const result = await stack.preview({ diff: true });
    console.log(JSON.stringify(result.changeSummary));
    if (Object.keys(result.changeSummary).length > 1) {
        console.log(result.stdout);
    }
}

main();
