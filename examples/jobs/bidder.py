"""The bidder of bidder.lua, with no library: it bids its distance for each job(NAME, X, Z), and walks there."""

import json
import math
import sys
from typing import Any

Json = dict[str, Any]

job: Json | None = None  # The accept-proposal that it is carrying out.
last_words: dict[tuple[str, str], Json] = {}  # Its answer to each award that is over.


def key(message: Json) -> tuple[str, str]:
    return message["sender"], message["conversation_id"]


def reply(message: Json, act: str, term: list[Any]) -> Json:
    return {"performative": act, "receiver": message["sender"], "term": term, "conversation_id": key(message)[1]}


def distance(message: Json, me: Json) -> float:
    return math.dist(message["term"][2:], (me["x"], me["z"]))


for line in sys.stdin:
    know = json.loads(line)
    me = know["self"]
    send = []
    for message in know["messages"]:
        if message["performative"] == "cfp" and job:
            send.append(reply(message, "refuse", message["term"]))
        elif message["performative"] == "cfp":
            send.append(reply(message, "propose", ["cost", distance(message, me)]))
        elif message["performative"] == "accept-proposal":
            # The manager repeats an award until it hears the last word, so only the first one is new work.
            if key(message) not in last_words and not job:
                job = message
                print(me["name"], "begins", message["term"][1], file=sys.stderr)
            elif job is None or key(message) != key(job):
                send.append(last_words.setdefault(key(message), reply(message, "failure", ["busy"])))
    if job and distance(job, me) <= 1:
        print(me["name"], "finishes", job["term"][1], file=sys.stderr)
        send.append(last_words.setdefault(key(job), reply(job, "inform", job["term"])))
        job = None
    elif job and know["time"] >= float(job["parameters"].get("reply-by", "inf")):
        last_words[key(job)] = reply(job, "failure", ["late"])
        job = None
    print(json.dumps({"goal": ["go-to", *job["term"][2:]] if job else "hold", "send": send}), flush=True)
