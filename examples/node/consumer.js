// Receives orders over AMQP until it is stopped. Usage: node consumer.js [URL]
import { connect } from "./connect.js";

const connection = connect(process.argv[2]);
const receiver = connection.open_receiver({ source: "queue:examples.orders", autoaccept: false });

receiver.on("message", ({ message, delivery }) => {
  console.log(`Received order ${message.application_properties?.number}: ${message.body}`);
  delivery.accept(); // A message that is not accepted comes again, so accept it after the work.
});
process.once("SIGINT", () => connection.close());
