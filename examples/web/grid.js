// The values of JMS_METAFLUENT_MSG_TYPE and JMS_METAFLUENT_STATE. The other types are updates.
const IMAGE = "1";
const STATUS = "3";
const STREAM_UPDATE = "4";
const STATES = { 1: "OK", 2: "STALE", 3: "INVALID", 4: "DENIED", 5: "CLOSED" };

const numbers = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 6 });

/** Shows a live collection in a table. All that arrives is set as text, and never as markup. */
export class Grid {
  #head;
  #body;
  #report;
  #rows = new Map(); // By stream id. The table itself keeps their order.
  #columns = [];
  #fractional = new Set();

  /** `report` is told what is wrong with the whole collection, and "" when nothing is. */
  constructor(table, report) {
    this.#head = table.tHead.rows[0];
    this.#body = table.tBodies[0];
    this.#report = report;
  }

  clear() {
    this.#rows.clear();
    this.#columns = [];
    this.#fractional.clear();
    this.#body.replaceChildren();
    this.#head.replaceChildren(element("th", "Key"), element("th", "State"));
  }

  loseLink() {
    for (const row of this.#rows.values()) {
      if (row.tr.dataset.state === "OK") this.#setState(row, "STALE", "The link is down.");
    }
  }

  apply(message) {
    const { headers } = message;
    const type = headers.JMS_METAFLUENT_MSG_TYPE;
    const id = headers.JMS_METAFLUENT_ID;
    const state = STATES[headers.JMS_METAFLUENT_STATE];
    const text = headers.JMS_METAFLUENT_TEXT ?? "";

    if (type === undefined) {
      this.#report(`${headers.destination} is not a live topic.`);
    } else if (id === undefined && type === STATUS) {
      this.#report(state === "OK" ? "" : `${state}: ${text}`);
    } else if (id === undefined) {
      this.#report(`${headers.destination} is a single row. Follow its table, or a chain.`);
    } else if (type === STREAM_UPDATE) {
      const { tr } = this.#rows.get(id) ?? this.#add(id, headers.JMS_FRESHET_KEY);
      const previous = this.#rows.get(headers.JMS_METAFLUENT_PREV_ID);
      if (previous) previous.tr.after(tr);
      else this.#body.prepend(tr);
    } else if (state === "CLOSED") {
      this.#rows.get(id).tr.remove();
      this.#rows.delete(id);
    } else {
      const row = this.#rows.get(id);
      const fields = new Map(type === STATUS ? [] : Object.entries(JSON.parse(message.body)));
      if (type === IMAGE || state === "INVALID" || state === "DENIED") {
        for (const name of row.fields.keys()) if (!fields.has(name)) fields.set(name, undefined);
      }
      fields.forEach((value, name) => this.#setField(row, name, value));
      if (type === IMAGE || type === STATUS) this.#setState(row, state, text);
    }
  }

  #add(id, key) {
    const tr = element("tr");
    tr.append(element("th", key), ...this.#columns.map(() => element("td")));
    tr.insertCell().append(element("span"));
    const row = { tr, fields: new Map() };
    this.#rows.set(id, row);
    return row;
  }

  #setState({ tr }, state, text) {
    tr.dataset.state = state;
    Object.assign(tr.lastChild.firstChild, {
      className: state === "OK" ? "badge good" : "badge",
      textContent: state,
      title: text,
    });
  }

  #setField(row, name, value) {
    const old = row.fields.get(name);
    if (value === old) return;
    row.fields.set(name, value);

    const numeric = typeof value === "number";
    const cell = row.tr.cells[this.#column(name, numeric)];
    if (numeric && !Number.isInteger(value)) this.#fractional.add(name);
    cell.textContent = numeric && this.#fractional.has(name) ? numbers.format(value) : value;
    cell.classList.toggle("number", numeric);
    if (old !== undefined) {
      const colour = !numeric ? "--changed" : value > old ? "--up" : "--down";
      cell.animate({ backgroundColor: [`var(${colour})`, "transparent"] }, 700);
    }
  }

  /** Returns the index of a field's cells. The first row to have a field adds its column. */
  #column(name, numeric) {
    if (!this.#columns.includes(name)) {
      this.#columns.push(name);
      const heading = element("th", name);
      heading.classList.toggle("number", numeric);
      this.#head.lastChild.before(heading);
      for (const { tr } of this.#rows.values()) tr.lastChild.before(element("td"));
    }
    return this.#columns.indexOf(name) + 1;
  }
}

function element(tag, textContent) {
  return Object.assign(document.createElement(tag), { textContent });
}
