// A FIFO topic that feeds a FIFO queue. AWS wants both names to end in .fifo, and the program gives neither.
const aws = require("@pulumi/aws");

module.exports = edition => {
    const queue = new aws.sqs.Queue("jobs", { fifoQueue: true, tags: { edition } });
    const topic = new aws.sns.Topic("events", { fifoTopic: true, displayName: `the ${edition} events` });
    new aws.sns.TopicSubscription("feed", { topic, protocol: "sqs", endpoint: queue.arn });
};
