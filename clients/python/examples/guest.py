"""Asks the facilitator of `rescue` for an aid post, with only pykqml and a UDP socket.

Usage: python guest.py ADDRESS:PORT, with the group that `muss status` gives for a world on this machine.
"""

import socket
import sys

from kqml import KQMLPerformative

ATTEMPTS = 10

group, port = sys.argv[1].split(":")
loopback = socket.inet_aton("127.0.0.1")
radio = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
radio.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
radio.bind((group, int(port)))
radio.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, socket.inet_aton(group) + loopback)
radio.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, loopback)
radio.settimeout(2)

question = KQMLPerformative("ask-one")
question.sets("content", "<aid/>")
request = KQMLPerformative("broker-one")
request.set("sender", "visitor")
request.set("reply-with", "q1")
request.set("content", question)

# Nothing repairs a guest's datagrams, so it asks again when the group falls silent.
for _ in range(ATTEMPTS):
    radio.sendto(request.to_string().encode(), (group, int(port)))
    try:
        while True:
            heard = KQMLPerformative.from_string(radio.recv(1200).decode())
            if heard.head() == "forward" and heard.gets("receiver") == "visitor":
                print(heard.gets("from"), "says", heard.get("content").gets("content"))
                sys.exit()
    except TimeoutError:
        continue
sys.exit("nobody answered")
