// Sends three orders over AMQP. Usage: node producer.js [URL]
import { once } from "node:events";
import { connect } from "./connect.js";

const connection = connect(process.argv[2]);
const sender = connection.open_sender("queue:examples.orders");

for (const [index, item] of ["apples", "pears", "plums"].entries()) {
  const number = index + 1;
  if (!sender.sendable()) await once(sender, "sendable");
  sender.send({ body: item, durable: true, application_properties: { number } });
  await once(sender, "accepted"); // A durable message is on disk by now.
  console.log(`Sent order ${number}: ${item}`);
}
connection.close();
