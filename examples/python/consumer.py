"""Receives orders over AMQP until it is stopped. Usage: consumer.py [URL]"""

import sys

from proton.utils import BlockingConnection

url = sys.argv[1] if len(sys.argv) > 1 else "amqp://localhost:7222"
connection = BlockingConnection(url)
try:
    receiver = connection.create_receiver("queue:examples.orders", credit=100)
    while True:
        message = receiver.receive(timeout=None)
        try:
            number = int((message.properties or {}).get("number", 0))
        except ValueError:
            receiver.reject()  # It becomes a dead letter, and does not come again.
            continue
        print(f"Received order {number}: {message.body}", flush=True)
        # A message that is not accepted comes again, so accept it after the work.
        receiver.accept()
except KeyboardInterrupt:
    pass
finally:
    connection.close()
