// A DynamoDB table with an index and an item.
const aws = require("@pulumi/aws");

module.exports = edition => {
    const table = new aws.dynamodb.Table("scores", {
        billingMode: "PAY_PER_REQUEST",
        hashKey: "player",
        attributes: [{ name: "player", type: "S" }, { name: "game", type: "S" }],
        globalSecondaryIndexes: [{ name: "byGame", hashKey: "game", projectionType: "ALL" }],
        ttl: { attributeName: "expires", enabled: true },
        tags: { [edition]: "edition" },
    });
    new aws.dynamodb.TableItem("item", {
        tableName: table.name,
        hashKey: table.hashKey,
        item: JSON.stringify({ player: { S: "one" }, game: { S: `the ${edition} game` } }),
    });
};
