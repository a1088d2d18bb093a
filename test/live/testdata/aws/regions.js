// Default tags, and a second region by a provider of its own and by a resource's `region`.
// The edit changes one default tag and removes another, and touches no resource.
const aws = require("@pulumi/aws");

module.exports = edition => {
    const provider = new aws.Provider("tokyo", {
        region: aws.Region.APNortheast1,
        defaultTags: { tags: edition === "first" ? { edition, firstOnly: "yes" } : { edition } },
        skipCredentialsValidation: true,
        skipMetadataApiCheck: true,
        skipRequestingAccountId: true,
    });
    const parameter = { type: "String", tags: { own: "tag" } };
    new aws.ssm.Parameter("home", { ...parameter, value: "at home" });
    new aws.ssm.Parameter("abroad", { ...parameter, value: "in Tokyo" }, { provider });
    new aws.ssm.Parameter("moved", { ...parameter, value: "in Seoul", region: "ap-northeast-2" }, { provider });
};
