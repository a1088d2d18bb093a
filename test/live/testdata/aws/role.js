const aws = require("@pulumi/aws");

// Declares a role that Lambda functions can run as.
module.exports = () => new aws.iam.Role("role", {
    assumeRolePolicy: aws.iam.assumeRolePolicyForPrincipal(aws.iam.Principals.LambdaPrincipal),
});
