package io.freshet.jms.internal.link;

/** Where a client has an address from, which decides the remedy when no broker is there. */
enum Origin {
  URL,
  CLUSTER;

  /** Ends a sentence that says that a host is unknown. */
  String ifUnknown() {
    return this == URL ? ": correct the URL." : "." + check();
  }

  /** Ends a sentence that says that nothing listens. */
  String ifAbsent() {
    return this == URL
        ? ": start one with \"freshet serve\", or correct the URL."
        : ". The cluster named that address, so its node is down or out of this client's reach.";
  }

  /** Follows a sentence that says that the address has the wrong scheme. */
  String ifOtherScheme(String spoken, String wanted) {
    return this == URL
        ? " Start the URL with %s://, or name the broker's %s:// port.".formatted(spoken, wanted)
        : check();
  }

  /** Follows a sentence that says that something else is there. */
  String check() {
    return this == URL
        ? " Check the URL's host and port."
        : " The cluster named that address: check its node, and that node's listen and"
            + " cluster_members.";
  }
}
