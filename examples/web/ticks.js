const IMAGE = "1";
const UPDATE = "2";

const stocks = [
  ["ALDR", "Alder Timber", 42.15],
  ["BRCK", "Brackwater Ports", 118.4],
  ["CNDR", "Cinder Glassworks", 27.62],
  ["DLTA", "Delta Reed Paper", 64.08],
  ["EDDY", "Eddy Turbines", 203.75],
  ["FNWK", "Fenwick Bakeries", 15.93],
  ["GRSE", "Gorse Orchard Foods", 88.2],
  ["HRON", "Heron Optics", 151.37],
].map(([key, name, open]) => ({ key, name, open, last: open, volume: 0 }));

const change = ({ last, open }) => (last / open - 1) * 100;
const round = (number) => Number(number.toFixed(2));

/** Publishes invented prices, and a chain that ranks them. Returns a function that stops it. */
export function publishTicks(client) {
  const send = (topic, type, fields, headers) =>
    client.publish({
      destination: `/topic/${topic}`,
      headers: { JMS_METAFLUENT_MSG_TYPE: type, ...headers },
      body: JSON.stringify(fields),
    });

  const quote = (stock, type, more) =>
    send(
      `live.examples.${stock.key}`,
      type,
      { ...more, LAST: round(stock.last), CHANGE_PCT: round(change(stock)), VOLUME: stock.volume },
      { "field-types": "LAST=double,CHANGE_PCT=double" }, // Or 100.0 would arrive as an int.
    );

  const rank = () => {
    const keys = [...stocks].sort((a, b) => change(b) - change(a)).map((stock) => stock.key);
    send("chain.live.examples.MOVERS", IMAGE, { KEYS: keys.join("\n") });
  };

  const trade = () => {
    const stock = stocks[Math.floor(Math.random() * stocks.length)];
    stock.last *= 1 + (Math.random() - 0.5) / 200;
    stock.volume += 100 * Math.ceil(Math.random() * 9);
    quote(stock, UPDATE);
  };

  stocks.forEach((stock) => quote(stock, IMAGE, { NAME: stock.name }));
  rank();
  const timers = [
    setInterval(() => client.connected && trade(), 120),
    setInterval(() => client.connected && rank(), 2000),
  ];
  return () => timers.forEach(clearInterval);
}
