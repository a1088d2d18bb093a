// A Route 53 zone with a record.
const aws = require("@pulumi/aws");

module.exports = edition => {
    const zone = new aws.route53.Zone("zone", { name: "shop.example" });
    new aws.route53.Record("www", {
        zoneId: zone.zoneId,
        name: "www.shop.example",
        type: aws.route53.RecordType.CNAME,
        ttl: 300,
        records: [`${edition}.shop.example`],
    });
};
