// An RDS instance with its groups.
const aws = require("@pulumi/aws");
const pulumi = require("@pulumi/pulumi");

module.exports = async edition => {
    const zones = await aws.getAvailabilityZones({ state: "available" });
    const vpc = new aws.ec2.Vpc("vpc", { cidrBlock: "10.2.0.0/16" });
    const subnets = [0, 1].map(i => new aws.ec2.Subnet(`subnet${i}`, {
        vpcId: vpc.id,
        cidrBlock: `10.2.${i}.0/24`,
        availabilityZone: zones.names[i],
    }));
    const subnetGroup = new aws.rds.SubnetGroup("subnets", { subnetIds: subnets.map(subnet => subnet.id) });
    const parameters = new aws.rds.ParameterGroup("parameters", { family: "postgres16" });
    new aws.rds.Instance("orders", {
        engine: "postgres",
        engineVersion: "16.3",
        instanceClass: aws.rds.InstanceType.T3_Micro,
        allocatedStorage: 20,
        dbName: "shop",
        username: "clerk",
        password: pulumi.secret("planted-secret"),
        dbSubnetGroupName: subnetGroup.name,
        parameterGroupName: parameters.name,
        skipFinalSnapshot: true,
        tags: { edition },
    });
};
