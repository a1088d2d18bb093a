// A REST API and an HTTP API in front of one Lambda function.
const aws = require("@pulumi/aws");
const pulumi = require("@pulumi/pulumi");
const lambdaRole = require("./role.js");

module.exports = edition => {
    const backend = new aws.lambda.CallbackFunction("backend", {
        role: lambdaRole(),
        callback: async () => ({ statusCode: 200 }),
    });

    const restApi = new aws.apigateway.RestApi("rest", { description: `the ${edition} REST API` });
    const orders = new aws.apigateway.Resource("orders", { restApi, parentId: restApi.rootResourceId, pathPart: "orders" });
    const method = new aws.apigateway.Method("method", {
        restApi,
        resourceId: orders.id,
        httpMethod: "GET",
        authorization: "NONE",
    });
    const proxy = new aws.apigateway.Integration("proxy", {
        restApi,
        resourceId: orders.id,
        httpMethod: method.httpMethod,
        type: "AWS_PROXY",
        integrationHttpMethod: "POST",
        uri: backend.invokeArn,
    });
    const deployment = new aws.apigateway.Deployment("deployment", { restApi, triggers: { edition } }, { dependsOn: proxy });
    new aws.apigateway.Stage("stage", { restApi, deployment, stageName: "live" });
    new aws.lambda.Permission("permission", {
        function: backend,
        action: "lambda:InvokeFunction",
        principal: "apigateway.amazonaws.com",
        sourceArn: pulumi.interpolate`${restApi.executionArn}/*/*`,
    });

    const http = new aws.apigatewayv2.Api("http", { protocolType: "HTTP" });
    const integration = new aws.apigatewayv2.Integration("integration", {
        apiId: http.id,
        integrationType: "AWS_PROXY",
        integrationMethod: "POST",
        integrationUri: backend.invokeArn,
        payloadFormatVersion: "2.0",
    });
    new aws.apigatewayv2.Route("route", {
        apiId: http.id,
        routeKey: `GET /${edition}`,
        target: pulumi.interpolate`integrations/${integration.id}`,
    });
};
