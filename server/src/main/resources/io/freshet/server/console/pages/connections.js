// What clients have open: connections, consumers and prepared XA branches.

import { admin, change } from "../core/api.js";
import { count, rate, time } from "../core/format.js";
import { perSecond } from "../core/poll.js";
import { amend } from "../core/route.js";
import { h } from "../core/ui.js";
import { action, badge, Card, code, destinationLink, Page, Tabs } from "../parts/basics.js";
import { ask, outcome } from "../parts/dialog.js";
import { Filter } from "../parts/inputs.js";
import { column, List } from "../parts/table.js";

const rowKey = ({ id }) => id;

function deed(verb, method, route, title, text, done) {
  const run = () => change(method, route).then(outcome(done));
  return action(verb, () => ask({ title, text, verb, danger: true, run }), { class: "danger" });
}

const consumerColumns = (poll) => {
  const before = new Map(poll.before.data?.items.map(({ id, delivered }) => [id, delivered]));
  return [
    column("Destination", ({ destination, mode, subscription }) => [
      destinationLink(destination),
      mode !== "plain" && badge(subscription ?? mode),
    ]),
    column("User", ({ user }) => user, "minor"),
    column("Connection", ({ connection }) => connection, "minor"),
    column("Selector", ({ selector }) => code(selector), "minor"),
    column("Delivered", ({ delivered }) => count(delivered), "number minor"),
    column(
      "Out/s",
      ({ id, delivered }) => rate(perSecond(poll, delivered, before.get(id))),
      "number minor",
    ),
    column("In hand", ({ outstanding }) => count(outstanding), "number"),
    column(
      "",
      ({ id, destination }) =>
        deed(
          "Close",
          "DELETE",
          admin`consumers/${id}`,
          `Close this consumer of ${destination}?`,
          "What it has not acknowledged is delivered again.",
          "Closed the consumer.",
        ),
      "buttons",
    ),
  ];
};

export const Consumers = ({ parameters }) =>
  h(List, {
    path: admin`consumers`,
    parameters,
    columns: consumerColumns,
    rowKey,
    none: "There is no such consumer.",
  });

const CONNECTION_COLUMNS = [
  column("Id", ({ id }) => id, "tight minor"),
  column("User", ({ user }) => user, "tight"),
  column("Client id", ({ clientId }) => clientId, "minor"),
  column("From", ({ peer }) => peer),
  column("Since", ({ openedAt }) => time(openedAt), "tight minor"),
  column("Sessions", ({ sessions }) => count(sessions), "number minor"),
  column("Consumers", ({ consumers }) => count(consumers), "number minor"),
  column(
    "",
    ({ id, user }) =>
      deed(
        "Close",
        "DELETE",
        admin`connections/${id}`,
        `Close this connection of ${user}?`,
        "Its open transactions roll back, and what it has not acknowledged is delivered again.",
        "Closed the connection.",
      ),
    "buttons",
  ),
];

export const SomeConnections = ({ ids }) =>
  h(List, {
    path: admin`connections`,
    parameters: { ids: ids.join(",") },
    columns: CONNECTION_COLUMNS,
    rowKey,
    none: "They have closed.",
  });

const WARNING =
  "This decides in place of the transaction manager. Its other resources may decide otherwise.";

const BRANCH_COLUMNS = [
  column("Branch", ({ id }) => code(id)),
  column("User", ({ user }) => user),
  column(
    "",
    ({ id }) => [
      deed(
        "Commit",
        "POST",
        admin`branches/${id}/commit`,
        "Commit this branch?",
        WARNING,
        "Committed.",
      ),
      deed(
        "Roll back",
        "POST",
        admin`branches/${id}/rollback`,
        "Roll back this branch?",
        WARNING,
        "Rolled back.",
      ),
    ],
    "buttons",
  ),
];

const TABS = [
  ["", "Connections"],
  ["consumers", "Consumers"],
  ["branches", "XA branches"],
];

function content(tab, filter) {
  if (tab === "consumers") return h(Consumers, { parameters: { contains: filter } });
  if (tab === "branches") {
    return h(List, {
      path: admin`branches`,
      columns: BRANCH_COLUMNS,
      rowKey,
      none: "No prepared branch waits for a decision.",
    });
  }
  return h(List, {
    path: admin`connections`,
    parameters: { contains: filter },
    columns: CONNECTION_COLUMNS,
    rowKey,
    detail: ({ id }) => h(Consumers, { parameters: { connection: id } }),
    none: filter ? "No connection matches." : "No client is connected.",
  });
}

export function Connections({ path, name: tab = "", parameters: { contains } }) {
  const filter = h(Filter, {
    label: "Filter",
    value: contains,
    onChange: (text) => amend({ contains: text }),
  });
  return h(
    Page,
    { title: "Connections", actions: tab !== "branches" && filter },
    h(Tabs, { under: path, tabs: TABS, chosen: tab }),
    h(Card, null, content(tab, contains)),
  );
}
