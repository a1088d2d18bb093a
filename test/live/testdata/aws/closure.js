// Lambda functions from closures, which the SDK's event mixins subscribe to a bucket, a topic and a schedule.
const aws = require("@pulumi/aws");
const lambdaRole = require("./role.js");

module.exports = edition => {
    const bucket = new aws.s3.Bucket("uploads");
    const handler = new aws.lambda.CallbackFunction("handler", {
        role: lambdaRole(),
        callback: async () => `the ${edition} answer about ${bucket.id.get()}`,
    });
    bucket.onObjectCreated("uploaded", handler, { filterPrefix: `${edition}/` });
    new aws.sns.Topic("news").onEvent("published", handler);
    // For a bare closure the SDK declares the role and its policies as well.
    aws.cloudwatch.onSchedule("nightly", "rate(1 day)", async () => "good night");

    // The SDK declares a bucket's notification when Node.js is about to exit, which is too late for an inline program.
    process.emit("beforeExit");
};
