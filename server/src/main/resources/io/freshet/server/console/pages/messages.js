// Browses a queue or subscription. It reads on request only, so that a message holds still.

import { get } from "../core/api.js";
import { bytes, count, time } from "../core/format.js";
import { usePoll } from "../core/poll.js";
import { amend } from "../core/route.js";
import { h, useState } from "../core/ui.js";
import { action, badge, Card, Loaded, Pairs } from "../parts/basics.js";
import { Query } from "../parts/inputs.js";
import { column, Table, useTrail } from "../parts/table.js";
import { move, retry } from "./backlog-changes.js";

const PAGE = 20;
const PREVIEW_CHARACTERS = 200;
const DUMPED_BYTES = 2048;

const property = (message, wanted) => message.properties.find(({ name }) => name === wanted)?.value;
const originOf = (message) => property(message, "JMS_FRESHET_ORIGIN");

function preview({ bodyType, text, fields }) {
  const whole =
    text ?? fields?.map(({ name, value }) => (name ? `${name}=${value}` : value)).join(", ");
  return whole == null ? badge(bodyType) : whole.slice(0, PREVIEW_CHARACTERS);
}

function hexDump(base64) {
  const all = atob(base64);
  const hex = (value, width) => value.toString(16).padStart(width, "0");
  const lines = [];
  for (let at = 0; at < Math.min(all.length, DUMPED_BYTES); at += 16) {
    const piece = all.slice(at, at + 16);
    const codes = [...piece].map((each) => hex(each.charCodeAt(0), 2)).join(" ");
    lines.push(`${hex(at, 4)}  ${codes.padEnd(47)}  ${piece.replace(/[^ -~]/g, ".")}`);
  }
  return lines.join("\n") + (all.length > DUMPED_BYTES ? "\n…" : "");
}

const typed = (fields) =>
  fields.map(({ name, type, value }, index) => [
    name ?? index,
    [String(value), " ", h("small.muted", null, type)],
  ]);

function Message({ message, target }) {
  const { messageId, text, base64, fields, properties, truncated } = message;
  const only = messageId && {
    selector: `JMSMessageID = '${messageId.replaceAll("'", "''")}'`,
    which: "this message",
    single: true,
  };
  const headers = [
    ["Id", messageId],
    ["Sent to", message.destination],
    ["Persistent", message.persistent ? "yes" : "no"],
    ["Priority", message.priority],
    ["Next delivery", `number ${message.deliveryCount}`],
    ["Expires", message.expiration ? time(message.expiration) : undefined],
    ["Due", message.deliveryTime > message.timestamp ? time(message.deliveryTime) : undefined],
    ["Correlation id", message.correlationId],
    ["Reply to", message.replyTo],
    ["Type", message.type],
  ];
  const part = (title, content, kind) => h("div", { class: kind }, h("h3", null, title), content);
  return h(
    "div.message",
    null,
    part("Headers", h(Pairs, { of: headers })),
    properties.length > 0 && part("Properties", h(Pairs, { of: typed(properties) })),
    message.bodyType !== "none" &&
      part(
        `Body: ${message.bodyType}${truncated ? ", of which this is the start" : ""}`,
        fields ? h(Pairs, { of: typed(fields) }) : h("pre", null, base64 ? hexDump(base64) : text),
        "whole",
      ),
    only &&
      h(
        "div.actions.whole",
        null,
        originOf(message) && action("Retry this one", () => retry(target, only)),
        action("Move this one", () => move(target, only)),
      ),
  );
}

export function Messages({ target, selector }) {
  const [round, setRound] = useState(0);
  const { first, pager } = useTrail(selector);
  const parameters = { ...target.own, selector, skip: first, limit: PAGE };
  const poll = usePoll(JSON.stringify([parameters, round]), 0, () =>
    get(target.routeTo("/messages"), parameters),
  );
  const rows = poll.data?.items ?? [];
  const dead = rows.some(originOf);
  const all = (noun) => ({
    selector,
    which: selector ? `each ${noun} that matches ${selector}` : `every ${noun} here`,
  });
  const columns = [
    column("#", (_, index) => count(first + index + 1), "number minor"),
    column("Sent", ({ timestamp }) => time(timestamp || undefined), "tight minor"),
    dead &&
      column(
        "Failed at",
        (each) => [originOf(each), badge(property(each, "JMS_FRESHET_REASON"))],
        "tight minor",
      ),
    column("Body", preview, "clipped"),
    column("Size", ({ sizeBytes }) => bytes(sizeBytes), "number"),
  ];
  const browse = (text) => {
    amend({ selector: text });
    setRound(round + 1);
  };
  return h(
    Card,
    {
      title: "Messages",
      actions: [
        h(Query, {
          label: "Selector",
          hint: "Selector, as region = 'EU'",
          verb: "Browse",
          value: selector,
          onSubmit: browse,
        }),
        rows.length > 0 && action("Move", () => move(target, all("waiting message"))),
        dead &&
          action("Retry dead letters", () => retry(target, all("dead letter")), {
            class: "solid",
          }),
      ],
    },
    h(Loaded, { poll }, ({ more, timedOut }) => [
      timedOut &&
        h(
          "p.problem",
          null,
          "The search ran out of time, so later messages may match too. Use freshet browse.",
        ),
      h(Table, {
        columns: columns.filter(Boolean),
        rows,
        rowKey: (message) => `${rows.indexOf(message)} ${message.messageId}`,
        detail: (message) => h(Message, { message, target }),
        none: `No ${selector ? "matching " : ""}message was waiting. Browse looks again.`,
      }),
      pager(rows.length, undefined, more && !poll.outdated),
    ]),
  );
}
