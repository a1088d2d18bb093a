import { LocalWorkspace } from "@pulumi/pulumi/automation";

const program = () => import("./index");
LocalWorkspace.selectStack({ projectName: "project", stackName: "test", program }, { workDir: "." }).then(s => s.up());
