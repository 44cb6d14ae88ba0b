"""Sends three orders over AMQP. Usage: producer.py [URL]"""

import sys

from proton import Message
from proton.utils import BlockingConnection

url = sys.argv[1] if len(sys.argv) > 1 else "amqp://localhost:7222"
connection = BlockingConnection(url)
try:
    sender = connection.create_sender("queue:examples.orders")
    for number, item in enumerate(["apples", "pears", "plums"], start=1):
        # send() returns once a durable message is on disk, and raises if it is refused.
        sender.send(Message(item, durable=True, properties={"number": number}))
        print(f"Sent order {number}: {item}")
finally:
    connection.close()
