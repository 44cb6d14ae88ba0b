// Connects the form, the broker and the grid.
import { Grid } from "./grid.js";
import { publishTicks } from "./ticks.js";

const form = document.querySelector("form");
const { url, topic, login, passcode, ticks } = form.elements;
const link = document.querySelector("#link");
const problem = document.querySelector("#problem");
const grid = new Grid(document.querySelector("table"), (text) => (problem.textContent = text));
let client;
let stopTicks;

function showLink(text) {
  link.textContent = text;
  link.classList.toggle("good", text === "Connected");
}

function updateTicks() {
  stopTicks?.();
  stopTicks = ticks.checked && client?.connected ? publishTicks(client) : undefined;
}

function follow() {
  const destination = `/topic/${topic.value}`;
  let refused = false;
  client?.deactivate({ force: true });
  grid.clear();
  problem.textContent = "";
  showLink("Connecting");

  const own = new StompJs.Client({
    brokerURL: url.value,
    connectHeaders: login.value ? { login: login.value, passcode: passcode.value } : {},
    reconnectDelay: 1000,
    connectionTimeout: 10_000,
    discardWebsocketOnCommFailure: true,
    onConnect() {
      refused = false;
      grid.clear(); // Stream ids start anew on each connection.
      problem.textContent = "";
      showLink("Connected");
      own.subscribe(destination, (message) => grid.apply(message));
      updateTicks();
    },
    onStompError({ headers }) {
      refused = true;
      problem.textContent = headers.message;
      // Trying again would only be refused again.
      if (["NOT_AUTHORIZED", "INVALID_DESTINATION"].includes(headers.code)) own.deactivate();
    },
    onWebSocketClose() {
      if (own !== client) return;
      updateTicks();
      grid.loseLink();
      showLink(own.active ? "Reconnecting" : "Not connected");
      // A browser does not tell a page why a WebSocket failed.
      if (!refused) {
        problem.textContent = `No link to ${own.brokerURL}. Is the broker running, and does its ws_origins admit ${location.origin}?`;
      }
    },
  });
  client = own;
  updateTicks();
  own.activate();
}

const query = new URLSearchParams(location.search);
url.value = query.get("url") ?? url.value;
topic.value = query.get("topic") ?? topic.value;
ticks.checked = !query.has("topic");

if (window.StompJs) {
  form.addEventListener("submit", follow);
  ticks.addEventListener("change", updateTicks);
  form.requestSubmit();
} else {
  problem.textContent = 'stompjs is missing. Run "npm ci" in this page\'s folder.';
}
