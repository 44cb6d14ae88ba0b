// rhea's side of RheaTest. Arguments: SCENARIO PORT USER PASSWORD
import { on, once } from "node:events";
import { createRequire } from "node:module";

const rhea = createRequire(new URL("../../../../../examples/node/", import.meta.url))("rhea");
const [scenario, port, username, password] = process.argv.slice(2);
const connection = rhea.connect({ host: "127.0.0.1", port, username, password, reconnect: false });

const say = (...values) => console.log(JSON.stringify(values));

function refused(error) {
  say("refused", `${error.condition} ${error.description}`);
  process.exit();
}

connection.on("connection_error", ({ error }) => refused(error));
connection.on("sender_error", ({ sender }) => refused(sender.error));
connection.on("receiver_error", ({ receiver }) => refused(receiver.error));
connection.on("rejected", ({ delivery }) => refused(delivery.remote_state.error));

/** Sends as fast as credit allows, and waits until all are accepted. */
async function sendAll(address, messages) {
  const sender = connection.open_sender(address);
  const outcomes = on(sender, "accepted");
  for (const message of messages) {
    while (!sender.sendable()) await once(sender, "sendable");
    sender.send(message);
  }
  for (const _ of messages) await outcomes.next();
}

async function take(receiver, count) {
  const messages = [];
  for await (const [{ message }] of on(receiver, "message")) {
    if (messages.push(message) === count) return messages;
  }
}

const scenarios = {
  async send() {
    const application_properties = { city: "a:b\nc", count: -7, price: 1.5, urgent: true };
    await sendAll("queue:send", [
      { body: "Grüße €", durable: true, application_properties },
      { body: rhea.message.data_section(Buffer.from([0, 1, 255])), durable: true },
      { body: { name: "pear", count: rhea.types.wrap_int(3), price: 0.25 }, durable: true },
    ]);
    say("sent");
  },

  async receive() {
    const [text, data, { body }] = await take(connection.open_receiver("queue:receive"), 3);
    const { city, count, price, urgent } = text.application_properties;
    say(text.body, city, count, price, urgent);
    say(...data.body.content);
    say(body.name, body.count, body.price);
  },

  async request() {
    const receiver = connection.open_receiver({ source: { dynamic: true } });
    const answers = take(receiver, 1);
    await once(receiver, "receiver_open");
    await sendAll("queue:request", [{ body: "ping", reply_to: receiver.source.address }]);
    say((await answers)[0].body);
  },

  async reply() {
    const [asked] = await take(connection.open_receiver("queue:reply"), 1);
    const body = asked.body.toUpperCase();
    await sendAll({ target: {} }, [{ to: asked.reply_to, correlation_id: asked.message_id, body }]);
    say("replied");
  },

  forbiddenSend: () => sendAll("queue:secret", [{ body: "forged" }]),

  async forbiddenReceive() {
    say((await take(connection.open_receiver("queue:secret"), 1))[0].body);
  },

  async follow() {
    for await (const [{ message }] of on(connection.open_receiver("topic:live.fx"), "message")) {
      const named = Object.entries(message.application_properties).map(([name, value]) => [
        name.replace(/^JMS_[A-Z]+_/, ""),
        value,
      ]);
      say({ ...Object.fromEntries(named), fields: message.body ?? {} });
    }
  },

  async many() {
    const numbers = Array.from({ length: 2500 }, (_, number) => ({ body: `${number}` }));
    const queues = ["queue:left", "queue:right"];
    for (const queue of queues) await sendAll(queue, numbers);
    const taken = queues.map((source) =>
      take(connection.open_receiver({ source, credit_window: numbers.length }), numbers.length),
    );
    for (const messages of await Promise.all(taken)) say(messages.map(({ body }) => body).join());
  },
};

await scenarios[scenario]();
connection.close();
