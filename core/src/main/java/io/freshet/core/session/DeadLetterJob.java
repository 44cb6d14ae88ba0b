package io.freshet.core.session;

import io.freshet.core.backlog.Backlog;
import io.freshet.core.backlog.DeadLetters;
import io.freshet.core.backlog.Return;
import io.freshet.core.ids.IdSet;
import io.freshet.core.ledger.Definition;
import io.freshet.core.port.Count;
import io.freshet.core.routing.Destinations;
import io.freshet.wire.MessageEdits;
import io.freshet.wire.Stamp;

/** Moves dead letters. Their queue takes them whatever its bounds, since they have no other. */
record DeadLetterJob(DeadLetters.Lot lot, IdSet ids, Destinations destinations)
    implements Mover.Job {
  @Override
  public Backlog from() {
    return lot.from();
  }

  @Override
  public Count count() {
    return Count.DEAD_LETTERED;
  }

  @Override
  public void handle(long id, byte[] message, Mover.Means means) {
    Definition origin = from().definition();
    byte[] letter = MessageEdits.stamped(message, Stamp.REASON, lot.reason().label());
    letter = MessageEdits.stamped(letter, Stamp.ORIGIN, origin.source().address().toString());
    letter = MessageEdits.stamped(letter, Stamp.ORIGIN_SUBSCRIPTION, origin.subscriptionLabel());
    means.move(id, message, letter, destinations.namedQueue(lot.target()), false);
  }

  @Override
  public void onUnreadable(long id, String reason) {
    from().withhold(id);
  }

  @Override
  public void onDone() {
    from()
        .exits()
        .giveBack(ids, Return.UNSEEN); // Any that are left belong to a backlog that has closed.
  }
}
