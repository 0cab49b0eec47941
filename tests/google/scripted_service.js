// Firestore's Listen and Pub/Sub's Publish, from Google's own .proto files, saying only what a test tells them to.
import { join } from "node:path";

import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

const folders = ["@google-cloud/firestore", "@google-cloud/pubsub", "google-gax"];
const definitions = loadSync(["google/firestore/v1/firestore.proto", "google/pubsub/v1/pubsub.proto"], {
  includeDirs: folders.map((name) => join(import.meta.dirname, "node_modules", name, "build/protos")),
  bytes: String,
});

const streams = [];
const requests = [];
let publishCodes = [0];

function listen(call) {
  call.on("data", (request) => streams.push({ call, request, metadata: call.metadata.getMap() }));
}

function publish({ request }, answer) {
  const code = publishCodes.length > 1 ? publishCodes.shift() : publishCodes[0];
  requests.push({ ...request, code });
  if (code !== null) answer(code === 0 ? null : { code, details: "scripted" }, {});
}

export function start() {
  const server = new grpc.Server({ "grpc.max_receive_message_length": 10_000_000 });
  server.addService(definitions["google.firestore.v1.Firestore"], { listen });
  server.addService(definitions["google.pubsub.v1.Publisher"], { publish });
  return new Promise((resolve) =>
    server.bindAsync("127.0.0.1:0", grpc.ServerCredentials.createInsecure(), (_, port) => resolve(port)),
  );
}

export const opened = () => streams.map(({ request, metadata }) => ({ request, metadata }));
export const send = (stream, messages) => messages.forEach((message) => streams[stream].call.write(message));
export const fail = (stream, code) => void streams[stream].call.emit("error", { code, details: "scripted" });

/** A status for each coming request, and the last for all after. Null is no answer at all. */
export const answerWith = (codes) => void (publishCodes = codes);
export const published = (from) => requests.slice(from);
export const count = (type) =>
  requests
    .flatMap(({ code, messages }) => (code === 0 ? messages : []))
    .filter((m) => m.attributes.type === type).length;
