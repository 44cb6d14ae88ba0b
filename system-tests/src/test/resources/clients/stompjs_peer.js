// stompjs's side of StompJsTest, which runs in a page. What it says is in the array `said`.
({ scenario, url, login, passcode }) => {
  window.said = [];
  const say = (...values) => said.push(JSON.stringify(values));
  window.client = new StompJs.Client({
    brokerURL: url,
    connectHeaders: { login, passcode },
    reconnectDelay: 0,
  });

  const receipt = (id) => new Promise((resolve) => client.watchForReceipt(id, resolve));

  function confirmed(message) {
    const answer = receipt("sent");
    client.publish({ ...message, headers: { ...message.headers, receipt: "sent" } });
    return answer;
  }

  const take = (destination, count, headers) =>
    new Promise((resolve) => {
      const messages = [];
      const keep = (message) => messages.push(message) === count && resolve(messages);
      client.subscribe(destination, keep, headers);
    });

  const scenarios = {
    async send() {
      const destination = "/queue/send";
      const headers = { city: "a:b\nc", count: "-7", price: "1.5", urgent: "true" };
      headers["property-types"] = "count=int,price=double,urgent=boolean";
      client.publish({ destination, body: "Grüße €", headers });
      client.publish({ destination, binaryBody: new Uint8Array([0, 1, 255]) });
      const body = JSON.stringify({ name: "pear", count: 3, price: 0.25 });
      await confirmed({ destination, body, headers: { "body-type": "map" } });
      say("sent");
    },

    async receive() {
      const [text, data, map] = await take("/queue/receive", 3, { ack: "client" });
      const acknowledged = receipt("acknowledged");
      map.ack({ receipt: "acknowledged" });
      await acknowledged;
      const { city, count, price, urgent } = text.headers;
      say(text.body, city, ...[count, price, urgent].map((value) => JSON.parse(value)));
      say(...data.binaryBody);
      const fields = JSON.parse(map.body);
      say(fields.name, fields.count, fields.price);
    },

    async request() {
      const answers = take("/temp-queue/answers", 1);
      const headers = { "reply-to": "/temp-queue/answers" };
      client.publish({ destination: "/queue/request", body: "ping", headers });
      say((await answers)[0].body);
    },

    async reply() {
      const [{ headers, body }] = await take("/queue/reply", 1);
      await confirmed({
        destination: headers["reply-to"],
        body: body.toUpperCase(),
        headers: { "correlation-id": headers["message-id"] },
      });
      say("replied");
    },

    forbiddenSend: () => confirmed({ destination: "/queue/secret", body: "forged" }),

    forbiddenReceive: async () => say((await take("/queue/secret", 1))[0].body),

    follow: () =>
      new Promise(() =>
        client.subscribe("/topic/live.fx", ({ headers, body }) => {
          const named = Object.entries(headers)
            .filter(([name]) => name.startsWith("JMS_"))
            .map(([name, value]) => [name.replace(/^JMS_[A-Z]+_/, ""), value]);
          say({ ...Object.fromEntries(named), fields: JSON.parse(body || "{}") });
        }),
      ),
  };

  client.onConnect = () =>
    scenarios[scenario]()
      .catch((error) => say("failed", `${error}`))
      .then(() => client.deactivate());
  client.onStompError = ({ headers }) => say("refused", `${headers.code} ${headers.message}`);
  client.onWebSocketError = () => say("no socket");
  client.onWebSocketClose = () => (window.ended = true);
  client.activate();
}
