// A Lambda function from an archive. The edit changes nothing but the content of one file in it.
const aws = require("@pulumi/aws");
const { asset } = require("@pulumi/pulumi");
const lambdaRole = require("./role.js");

module.exports = edition => {
    const role = lambdaRole();
    new aws.iam.RolePolicyAttachment("logging", { role, policyArn: aws.iam.ManagedPolicy.AWSLambdaBasicExecutionRole });
    const code = new asset.AssetArchive({
        "index.js": new asset.StringAsset(`exports.handler = async () => "the ${edition} answer";`),
        "site": new asset.FileArchive(`${__dirname}/site/first`),
    });
    new aws.lambda.Function("worker", {
        role: role.arn,
        runtime: aws.lambda.Runtime.NodeJS22dX,
        handler: "index.handler",
        code,
        environment: { variables: { LOG_LEVEL: "debug" } },
    });
};
