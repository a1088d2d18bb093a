// A static website, with an object for each file of a folder.
const fs = require("fs");
const path = require("path");
const aws = require("@pulumi/aws");
const pulumi = require("@pulumi/pulumi");

module.exports = edition => {
    const bucket = new aws.s3.Bucket("Site");
    new aws.s3.BucketWebsiteConfiguration("website", { bucket: bucket.id, indexDocument: { suffix: "index.html" } });
    const access = new aws.s3.BucketPublicAccessBlock("access", { bucket: bucket.id, blockPublicPolicy: false });
    new aws.s3.BucketPolicy("policy", {
        bucket: bucket.id,
        policy: {
            Version: "2012-10-17",
            Statement: [{
                Sid: edition,
                Effect: "Allow",
                Principal: "*",
                Action: "s3:*",
                Resource: [bucket.arn, pulumi.interpolate`${bucket.arn}/*`],
            }],
        },
    }, { dependsOn: access });

    const folder = path.join(__dirname, "site", edition);
    for (const file of fs.readdirSync(folder)) {
        new aws.s3.BucketObject(file, {
            bucket,
            source: new pulumi.asset.FileAsset(path.join(folder, file)),
            contentType: file.endsWith(".css") ? "text/css" : "text/html",
        });
    }
    new aws.s3.BucketV2("logs", {
        versionings: [{ enabled: true }],
        corsRules: [{ allowedMethods: ["GET"], allowedOrigins: [`${edition}.shop.example`] }],
    });
};
