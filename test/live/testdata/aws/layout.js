// A resource for each rule of what the official plugin stores.
const aws = require("@pulumi/aws");
const { asset } = require("@pulumi/pulumi");

module.exports = () => {
    const vpc = new aws.ec2.Vpc("vpc", { cidrBlock: "10.4.0.0/16", tags: { own: "tag" } });
    new aws.ec2.SecurityGroup("group", {
        vpcId: vpc.id,
        egress: [{ protocol: "tcp", fromPort: 443, toPort: 443, cidrBlocks: ["10.4.0.0/16"] }],
    });
    new aws.vpc.SecurityGroupIngressRule("rule", {
        securityGroupId: vpc.defaultSecurityGroupId,
        ipProtocol: "-1",
        cidrIpv4: "10.4.1.0/24",
    });
    const role = new aws.iam.Role("role", {
        assumeRolePolicy: {
            Version: "2012-10-17",
            Statement: [{ Effect: "Allow", Principal: { Service: "ec2.amazonaws.com" }, Action: "sts:AssumeRole" }],
        },
    });
    new aws.iam.RolePoliciesExclusive("exclusive", { roleName: role.name, policyNames: [] });
    const bucket = new aws.s3.Bucket("Files");
    new aws.s3.BucketObjectv2("note.txt", { bucket, source: new asset.StringAsset("a note") });
};
