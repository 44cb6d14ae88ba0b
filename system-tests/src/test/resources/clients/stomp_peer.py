"""stomp.py's side of StompPyContract. Arguments: SCENARIO PORT USER PASSWORD VERSION"""

import json
import queue
import sys

import stomp

scenario, port, user, password, version = sys.argv[1:]
frames = queue.Queue()


def say(*values):
    print(json.dumps(values, separators=(",", ":"), ensure_ascii=False))


class Refused(Exception):
    pass


class Listener(stomp.ConnectionListener):
    def on_connected(self, frame):
        frames.put(frame)

    on_message = on_receipt = on_error = on_connected


def expect(command):
    frame = frames.get()
    if frame.cmd == "ERROR":
        raise Refused(f"{frame.headers['code']} {frame.headers['message']}")
    assert frame.cmd == command, frame
    return frame


def answer(verb, frame, **headers):
    if version == "1.1":
        verb(frame.headers["message-id"], frame.headers["subscription"], **headers)
    else:
        verb(frame.headers["ack"], **headers)


def send():
    types = "count=int,price=double,urgent=boolean"
    properties = {"city": "a:b\nc", "count": -7, "price": 1.5, "urgent": "true"}
    connection.send("/queue/send", "Grüße €", headers={**properties, "property-types": types})
    connection.send("/queue/send", bytes([0, 1, 255]), "application/octet-stream")
    fields = json.dumps({"name": "pear", "count": 3, "price": 0.25})
    connection.send("/queue/send", fields, headers={"body-type": "map"}, receipt="last")
    expect("RECEIPT")
    say("sent")


def receive():
    connection.subscribe("/queue/receive", "1", ack="client")
    text, data, fields = (expect("MESSAGE") for _ in range(3))
    answer(connection.ack, fields)
    typed = (json.loads(text.headers[name]) for name in ("count", "price", "urgent"))
    say(text.body.decode(), text.headers["city"], *typed)
    say(*data.body)
    say(*(json.loads(fields.body)[name] for name in ("name", "count", "price")))


def request():
    connection.subscribe("/temp-queue/answers", "1")
    connection.send("/queue/request", "ping", headers={"reply-to": "/temp-queue/answers"})
    say(expect("MESSAGE").body.decode())


def reply():
    connection.subscribe("/queue/reply", "1")
    asked = expect("MESSAGE")
    headers = {"correlation-id": asked.headers["message-id"]}
    connection.send(asked.headers["reply-to"], asked.body.upper(), headers=headers)
    say("replied")


def forbiddenSend():
    connection.send("/queue/secret", "forged", receipt="forged")
    expect("RECEIPT")


def forbiddenReceive():
    connection.subscribe("/queue/secret", "1")
    say(expect("MESSAGE").body.decode())


def follow():
    connection.subscribe("/topic/live.fx", "1")
    while True:
        frame = expect("MESSAGE")
        named = {n.split("_", 2)[2]: v for n, v in frame.headers.items() if n.startswith("JMS_")}
        say({**named, "fields": json.loads(frame.body or "{}")})


def transact():
    connection.subscribe("/queue/unmoved", "1", ack="client-individual")
    for attempt, end in enumerate([connection.abort, connection.commit], start=1):
        frame = expect("MESSAGE")
        transaction = connection.begin()
        connection.send("/queue/moved", f"{frame.body.decode()} {attempt}", transaction=transaction)
        answer(connection.ack, frame, transaction=transaction)
        end(transaction)
        say(frame.headers["delivery-count"])


kind = {"1.1": stomp.Connection11, "1.2": stomp.Connection12}[version]
connection = kind([("127.0.0.1", int(port))], auto_decode=False)
connection.set_listener("peer", Listener())
try:
    connection.connect(user, password)
    assert expect("CONNECTED").headers["version"] == version
    globals()[scenario]()
    connection.send_frame("DISCONNECT", {"receipt": "bye"})
    expect("RECEIPT")
except Refused as refusal:
    say("refused", str(refusal))
