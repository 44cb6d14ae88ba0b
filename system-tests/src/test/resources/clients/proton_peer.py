"""Qpid Proton's side of ProtonTest. Arguments: SCENARIO PORT USER PASSWORD"""

import json
import sys

from proton import Message, ProtonException, int32
from proton.handlers import MessagingHandler, TransactionHandler
from proton.reactor import Container, DurableSubscription, Selector
from proton.utils import BlockingConnection, SyncRequestResponse

scenario, port, user, password = sys.argv[1:]
URL = f"amqp://{user}:{password}@127.0.0.1:{port}"


def say(*values):
    print(json.dumps(values, separators=(",", ":"), ensure_ascii=False))


def connect():
    container = Container()
    container.container_id = "reader" if scenario.endswith("Durable") else scenario
    return BlockingConnection(URL, container=container)


def send(connection):
    sender = connection.create_sender("queue:send")
    properties = {"city": "a:b\nc", "count": int32(-7), "price": 1.5, "urgent": True}
    sender.send(Message("Grüße €", durable=True, properties=properties))
    sender.send(Message(bytes([0, 1, 255]), durable=True, inferred=True))
    sender.send(Message({"name": "pear", "count": int32(3), "price": 0.25}, durable=True))
    say("sent")


def receive(connection):
    receiver = connection.create_receiver("queue:receive")
    text, data, fields = (receiver.receive() for _ in range(3))
    for _ in range(3):
        receiver.accept()
    say(text.body, *(text.properties[name] for name in ("city", "count", "price", "urgent")))
    say(*bytes(data.body))
    say(*(fields.body[name] for name in ("name", "count", "price")))


def request(connection):
    say(SyncRequestResponse(connection, "queue:request").call(Message("ping")).body)


def reply(connection):
    receiver = connection.create_receiver("queue:reply")
    asked = receiver.receive()
    answer = Message(asked.body.upper(), correlation_id=asked.id)
    connection.create_sender(asked.reply_to).send(answer)
    receiver.accept()
    say("replied")


def forbiddenSend(connection):
    connection.create_sender("queue:secret").send(Message("forged"))


def forbiddenReceive(connection):
    say(connection.create_receiver("queue:secret").receive().body)


def follow(connection):
    receiver = connection.create_receiver("topic:live.fx", credit=10)
    while True:
        message = receiver.receive()
        named = {name.split("_", 2)[2]: value for name, value in message.properties.items()}
        say({**named, "fields": message.body or {}})


def subscribe(connection):
    options = [DurableSubscription(), Selector("keep")]
    return connection.create_receiver("topic:news", name="paper", options=options)


def leaveDurable(connection):
    subscribe(connection)
    say("subscribed")


def resumeDurable(connection):
    receiver = subscribe(connection)
    say(receiver.receive().body)
    receiver.accept()
    receiver.close()


class Mover(MessagingHandler, TransactionHandler):
    """Moves a message to another queue in a transaction that aborts, then in one that commits."""

    def __init__(self):
        super().__init__(prefetch=0, auto_accept=False)
        self.attempt = 0

    def on_start(self, event):
        self.container = event.container
        self.connection = self.container.connect(URL, reconnect=False)
        self.receiver = self.container.create_receiver(self.connection, "queue:unmoved")
        self.sender = self.container.create_sender(self.connection, "queue:moved")
        self.container.declare_transaction(self.connection, handler=self)

    def on_transaction_declared(self, event):
        self.transaction = event.transaction
        self.attempt += 1
        self.receiver.flow(1)

    def on_message(self, event):
        self.transaction.send(self.sender, Message(f"{event.message.body} {self.attempt}"))
        self.transaction.accept(event.delivery)
        if self.attempt == 1:
            self.transaction.abort()
        else:
            self.transaction.commit()

    def on_transaction_aborted(self, event):
        say("aborted")
        self.container.declare_transaction(self.connection, handler=self)

    def on_transaction_committed(self, event):
        say("committed")
        self.connection.close()


if scenario == "transact":
    Container(Mover()).run()
else:
    try:
        opened = connect()
        globals()[scenario](opened)
        opened.close()
    except ProtonException as refusal:
        say("refused", str(refusal))
