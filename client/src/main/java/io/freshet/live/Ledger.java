package io.freshet.live;

import static com.metafluent.jms.common.DynamicDataConventions.MSG_TYPE_PROPERTY_NAME;
import static com.metafluent.jms.common.DynamicDataConventions.STATE_PROPERTY_NAME;
import static com.metafluent.jms.common.DynamicDataConventions.TEXT_PROPERTY_NAME;

import com.metafluent.jms.common.DynamicDataConventions.MsgType;
import com.metafluent.jms.common.DynamicDataConventions.StateCode;
import io.freshet.jms.Freshet;
import jakarta.jms.CompletionListener;
import jakarta.jms.DeliveryMode;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageProducer;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.Session;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * What a publisher has published, and the sending that keeps the broker in step with it.
 *
 * <p>An item is changed and its message sent under one lock, which repeating the images also takes.
 * So a repeated image holds every earlier change, and every later one follows it. Answers never
 * take the lock, since its holder may be waiting for them.
 */
final class Ledger {
  /** Reads and changes items, and sends what has changed. */
  interface Change {
    void make() throws JMSException;
  }

  private static final String CONNECTION_LOST = "CONNECTION_LOST";

  private final Session session;
  private final MessageProducer producer;
  private final Refusals refusals;
  private final Window window = new Window();
  private final ReentrantLock lock = new ReentrantLock();

  /**
   * By topic. A deleted item stays until the broker has answered, in case that must be repeated.
   */
  private final Map<String, Item> items = new ConcurrentHashMap<>();

  /** Grows when the link is lost and when it is back. */
  private final AtomicLong epoch = new AtomicLong();

  private volatile boolean repairDue;
  private volatile boolean keep;
  private volatile @Nullable JMSException ending;

  Ledger(Session session, Refusals refusals) throws JMSException {
    this.session = session;
    this.refusals = refusals;
    producer = session.createProducer(null);
    producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
  }

  void setKeep(boolean newKeep) {
    keep = newKeep;
  }

  void change(Change change) throws JMSException {
    try {
      lock.lockInterruptibly();
    } catch (InterruptedException e) {
      throw Window.interrupted(e);
    }
    try {
      JMSException ended = ending;
      if (ended != null) {
        throw new IllegalStateException(ended.getMessage(), ended.getErrorCode());
      }
      change.make();
    } finally {
      lock.unlock();
    }
  }

  /** The item of a topic, unless there is none or its stream has ended. */
  @Nullable Item find(String topic) {
    Item item = items.get(topic);
    return item == null || Picture.ends(item.state) ? null : item;
  }

  Item findOrAdd(String topic) throws JMSException {
    Item item = find(topic);
    return item == null ? add(topic) : item;
  }

  private Item add(String topic) throws JMSException {
    Item item = new Item(topic, session.createTopic(topic));
    items.put(topic, item);
    return item;
  }

  /** Whether the broker has all that was said of the item, as far as is known. */
  boolean isInStep(Item item) {
    return item.imageEpoch == epoch.get();
  }

  /** Throws unless a message can hold these fields. */
  MapMessage message(Map<String, Object> fields) throws JMSException {
    MapMessage message = session.createMapMessage();
    for (Map.Entry<String, Object> field : fields.entrySet()) {
      try {
        message.setObject(field.getKey(), field.getValue());
      } catch (MessageFormatException e) {
        throw new MessageFormatException("Field " + field.getKey() + ": " + e.getMessage());
      }
    }
    return message;
  }

  /** Sends a change that the item already has, as an image if the broker could not merge it. */
  void sendUpdate(Item item, Map<String, Object> changes, MapMessage message) throws JMSException {
    if (!isInStep(item)) {
      sendWhole(item);
    } else if (!changes.isEmpty()) {
      sendOrMarkStale(item, MsgType.UPDATE, message, Window.sizeBytes(changes));
    }
  }

  void sendWhole(Item item) throws JMSException {
    if (!item.hasImage()) {
      sendStatus(item, item.state, item.text);
      return;
    }
    Map<String, Object> image = item.image();
    MapMessage message = message(image);
    setState(message, item.state, item.text);
    if (keep) {
      message.setBooleanProperty(Freshet.LIVE_KEEP, true);
    }
    item.imageEpoch = epoch.get();
    sendOrMarkStale(item, MsgType.IMAGE, message, Window.sizeBytes(image));
  }

  void setStatus(String topic, StateCode state, String text) throws JMSException {
    Item item = Picture.ends(state) ? add(topic) : findOrAdd(topic);
    item.state = state;
    item.text = text;
    if (state == StateCode.OK && !isInStep(item)) {
      sendWhole(item);
    } else {
      sendStatus(item, state, text);
    }
  }

  void setStatusOfAll(String table, StateCode state, String text) throws JMSException {
    List<Item> shown = items.values().stream().filter(Item::hasImage).toList();
    if (Picture.ends(state) || !shown.stream().allMatch(this::isInStep)) {
      // One status would miss the rows that the broker does not know as this publisher's, and a
      // deletion is remembered until its own answer comes.
      for (Item item : shown) {
        setStatus(item.name, state, text);
      }
      return;
    }
    for (Item item : shown) {
      item.state = state;
      item.text = text;
    }
    sendStatus(new Item(table, session.createTopic(table)), state, text);
  }

  private void sendStatus(Item item, StateCode state, String text) throws JMSException {
    MapMessage message = session.createMapMessage();
    setState(message, state, text);
    send(item, MsgType.STATUS, message, Window.sizeBytes(Map.of(TEXT_PROPERTY_NAME, text)));
  }

  private static void setState(Message message, StateCode state, String text) throws JMSException {
    message.setByteProperty(STATE_PROPERTY_NAME, state.value());
    message.setStringProperty(TEXT_PROPERTY_NAME, text);
  }

  /** The broker never sees a message that the client refuses, and would go on showing OK. */
  private void sendOrMarkStale(Item item, MsgType type, MapMessage message, long sizeBytes)
      throws JMSException {
    try {
      send(item, type, message, sizeBytes);
    } catch (ResourceAllocationException e) {
      try {
        sendStatus(item, StateCode.STALE, "The publisher could not send a change.");
      } catch (JMSException again) {
        e.addSuppressed(again);
      }
      throw e;
    }
  }

  private void send(Item item, MsgType type, MapMessage message, long sizeBytes)
      throws JMSException {
    message.setByteProperty(MSG_TYPE_PROPERTY_NAME, type.value());
    boolean entered = false;
    try {
      window.enter(sizeBytes);
      entered = true;
      producer.send(item.topic, message, new Answer(item, type, sizeBytes));
    } catch (JMSException | RuntimeException e) {
      item.imageEpoch = Item.NEVER;
      if (entered) {
        window.cancel(sizeBytes);
      }
      throw e;
    }
  }

  /** Waits until the broker has answered all that was published, repeating what a link lost. */
  void flush() throws JMSException {
    do {
      change(this::repair);
      window.awaitAnswers();
    } while (repairDue);
    refusals.check();
  }

  /** The broker may lose its rows now, so each one's next message is an image. */
  void onLinkLost() {
    repairDue = true; // A flush may come before the news that the link is back.
    epoch.incrementAndGet();
  }

  /** Sends everything again. */
  void onLinkRestored() {
    repairDue = true;
    epoch.incrementAndGet();
    try {
      change(this::repair);
    } catch (JMSException e) {
      // The connection has ended or was closed, which the application hears of or knows.
    }
  }

  private void repair() throws JMSException {
    if (!repairDue) {
      return;
    }
    repairDue = false;
    // The broker drops a status for a row that has no image, unless a chain or a subscriber wants
    // it.
    List<Item> imagesFirst =
        items.values().stream().sorted(Comparator.comparing(item -> !item.hasImage())).toList();
    for (Item item : imagesFirst) {
      try {
        sendWhole(item);
      } catch (ResourceAllocationException e) {
        refusals.onRefused(item.name, e);
      } catch (JMSException e) {
        repairDue = true;
        throw e;
      }
    }
  }

  /** From now on, every change throws with this reason. */
  void end(JMSException reason) {
    ending = reason;
  }

  /** Hears what became of one message. */
  private final class Answer implements CompletionListener {
    private final Item item;
    private final boolean isUpdate;
    private final boolean deletes;
    private final long sizeBytes;
    private final long sentEpoch = epoch.get();

    Answer(Item item, MsgType type, long sizeBytes) {
      this.item = item;
      this.isUpdate = type == MsgType.UPDATE;
      this.deletes = item.state == StateCode.CLOSED;
      this.sizeBytes = sizeBytes;
    }

    @Override
    public void onCompletion(Message message) {
      forgetIfDeleted();
      window.leave(sizeBytes);
    }

    @Override
    public void onException(Message message, Exception cause) {
      JMSException failure = cause instanceof JMSException e ? e : new JMSException("" + cause);
      item.imageEpoch = Item.NEVER;
      if (CONNECTION_LOST.equals(failure.getErrorCode())) {
        repairDue = true;
      } else {
        forgetIfDeleted();
        // A new broker may refuse a change to what it never had, and the image is on its way.
        if (!isUpdate || sentEpoch == epoch.get()) {
          refusals.onRefused(item.name, failure);
        }
      }
      window.leave(sizeBytes);
    }

    private void forgetIfDeleted() {
      if (deletes) {
        items.remove(item.name, item);
      }
    }
  }
}
