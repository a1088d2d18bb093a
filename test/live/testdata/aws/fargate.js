// The components of awsx.classic: a VPC, a load balancer, and a Fargate service behind it.
const awsx = require("@pulumi/awsx").classic;

module.exports = edition => {
    const vpc = new awsx.ec2.Vpc("net", { cidrBlock: "10.3.0.0/16", numberOfNatGateways: 1 });
    const cluster = new awsx.ecs.Cluster("cluster", { vpc });
    const balancer = new awsx.lb.ApplicationLoadBalancer("front", { vpc, securityGroups: cluster.securityGroups });
    const listener = balancer.createListener("web", { port: 80 });
    const taskDefinition = new awsx.ecs.FargateTaskDefinition("task", {
        container: { image: `nginx:${edition}`, memory: 512, portMappings: [listener] },
    });
    new awsx.ecs.FargateService("app", {
        cluster,
        desiredCount: 2,
        waitForSteadyState: false, // Moto runs no containers.
        taskDefinition,
    });
};
