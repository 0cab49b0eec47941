// A subscriber, reading with Google's own client.
import { PubSub } from "@google-cloud/pubsub";

const messages = [];

/** Makes the topic, and a second subscription named "kept" that nothing here reads. */
export async function subscribe(projectId, name) {
  const [topic] = await new PubSub({ projectId }).createTopic(name);
  await topic.createSubscription("kept");
  const [subscription] = await topic.createSubscription("read");
  subscription.on("message", (message) => {
    messages.push({ attributes: message.attributes, data: message.data.toString() });
    message.ack();
  });
}

export const received = () => messages;
