// The dialogs that change a queue, topic or subscription. `target` says which, and has its routes.

import { change, get } from "../core/api.js";
import { counted } from "../core/format.js";
import { go } from "../core/route.js";
import { ask, outcome } from "../parts/dialog.js";

function jsonObject(label, text) {
  try {
    const value = JSON.parse(text, (key, each, context) =>
      // As typed, so that 1.0 stays a double and a long keeps its digits.
      typeof each === "number" && context ? JSON.rawJSON(context.source) : each,
    );
    if (text.trim().startsWith("{")) return value;
  } catch {
    // The sentence below says more than a browser's does.
  }
  throw new Error(`${label} must be a JSON object, such as {"region": "EU", "amount": 12.5}.`);
}

export function send(target) {
  ask({
    title: `Send to ${target.name}`,
    verb: "Send",
    fields: [
      { name: "body", label: "Body", lines: 5 },
      { name: "kind", label: "Send it as", options: ["Text", "Map, from a JSON object"] },
      { name: "properties", label: "Properties", hint: 'A JSON object, such as {"region": "EU"}' },
      { name: "persistent", label: "Persistent", checked: true },
    ],
    async run({ body = "", kind, properties, persistent }) {
      const { messageId } = await change("POST", target.route("/messages"), {
        ...(kind === "Text" ? { text: body } : { fields: jsonObject("The body", body) }),
        properties: properties && jsonObject("Properties", properties),
        persistent: !!persistent,
      });
      return `Sent ${messageId}.`;
    },
  });
}

function contents(target, item) {
  if (item.kind === "wildcard")
    return `the waiting messages of every ${target.noun} that it matches`;
  const where = target.path === "topics" ? " in its subscriptions" : "";
  return `the messages that wait${where}, ${counted(item.pendingMessages, "message")} just now`;
}

export function purge(target, item) {
  ask({
    title: `Purge ${target.name}?`,
    text: `This deletes ${contents(target, item)}. It cannot be undone.`,
    verb: "Purge",
    danger: true,
    run: () =>
      change("POST", target.route("/purge")).then(
        ({ purged }) => `Purged ${counted(purged, "message")}.`,
      ),
  });
}

export function remove(target, item) {
  ask({
    title: `Delete ${target.name}?`,
    text:
      item.kind === "wildcard"
        ? "This deletes the entry. What it matches loses its properties, and keeps its messages."
        : `This deletes the ${target.noun} with ${counted(item.pendingMessages, "message")}, and closes its consumers. It cannot be undone.`,
    verb: "Delete",
    danger: true,
    async run() {
      const answer = await change("DELETE", target.route());
      go([target.path]);
      return outcome(`Deleted ${target.name}.`)(answer);
    },
  });
}

export function editProperties(target, item) {
  ask({
    title: `Properties of ${target.name}`,
    text: "These are its own. It also inherits from the wildcard entries that match it.",
    verb: "Save",
    fields: [
      {
        name: "set",
        label: "Properties",
        defaultValue: item.properties,
        hint: "Such as maxmsgs=10000,maxRedelivery=5",
      },
    ],
    run: ({ set = "" }) => change("PATCH", target.route(), { set }).then(outcome("Saved.")),
  });
}

function moved({ moved, left, reason }) {
  const rest = left ? ` ${counted(left, "message")} stayed: ${reason}` : "";
  return `Moved ${counted(moved, "message")}.${rest}`;
}

/** Senders may repeat an id, and the copies of one message share theirs. */
async function moveChosen(target, { selector, single }, given) {
  if (single) {
    const { items } = await get(target.routeTo("/messages"), { ...target.own, selector, limit: 2 });
    if (items.length > 1) {
      throw new Error("Several messages here have this id. Browse with a selector, and move those.");
    }
  }
  const limit = single ? 1 : undefined;
  return moved(await change("POST", target.route("/move"), { ...given, selector, limit }));
}

/** `choice` has a selector, `which` for what that picks in words, and `single` if it means one. */
export function retry(target, choice) {
  ask({
    title: "Retry dead letters?",
    text: `This sends ${choice.which} back to where it failed, to be delivered again.`,
    verb: "Retry",
    run: () => moveChosen(target, choice),
  });
}

export function move(target, choice) {
  ask({
    title: `Move from ${target.name}`,
    text: `This moves ${choice.which}.`,
    verb: "Move",
    fields: [{ name: "target", label: "To the queue", required: true }],
    run: (given) => moveChosen(target, choice, given),
  });
}
