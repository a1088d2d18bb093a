// Usage: node run.js PROGRAM EDITION up|preview
// Runs a program of this folder on the stack in the working directory, and prints the engine's events as JSON.
// Each program has two editions, "first" and "second", which differ as a program does before and after an edit.
const { LocalWorkspace } = require("@pulumi/pulumi/automation");

async function main(name, edition, operation) {
    const program = async () => require(`./${name}.js`)(edition);
    const stack = await LocalWorkspace.selectStack(
        { projectName: "project", stackName: "test", program },
        { workDir: process.cwd() },
    );
    await stack[operation]({ onEvent: event => console.log(JSON.stringify(event)) });
}

main(...process.argv.slice(2));
