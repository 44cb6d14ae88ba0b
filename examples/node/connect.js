import rhea from "rhea";

/** Connects to amqp://USER:PASSWORD@HOST:PORT, or amqps://. Any error ends the program. */
export function connect(address = "amqp://localhost:7222") {
  const url = new URL(address);
  const connection = rhea.connect({
    transport: url.protocol === "amqps:" ? "tls" : "tcp",
    host: url.hostname,
    port: url.port || 7222,
    username: decodeURIComponent(url.username) || undefined,
    password: decodeURIComponent(url.password) || undefined,
    reconnect: false,
  });
  connection.on("connection_error", ({ error }) => fail(error ?? connection.error));
  connection.on("sender_error", ({ sender }) => fail(sender.error));
  connection.on("receiver_error", ({ receiver }) => fail(receiver.error));
  connection.on("rejected", ({ delivery }) => fail(delivery.remote_state.error));
  connection.on("disconnected", ({ error }) => fail(error));
  return connection;
}

function fail(error) {
  console.error(error?.description || error?.message || error?.code || "The link was lost.");
  process.exit(1);
}
