"""Holds muss.proto to the released schema, and plays blue-1 with that schema alone. Its argument is the world."""

import socket
import sys
from pathlib import Path

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from muss import muss_pb2


def declarations(messages, enums, scope=""):
    """Each field and each value of an enum, with all that decides how it is named and encoded."""
    for enum in enums:
        yield from ((scope, enum.name, value.name, value.number) for value in enum.value)
    for message in messages:
        for field in message.field:
            oneof = message.oneof_decl[field.oneof_index].name if field.HasField("oneof_index") else None
            yield scope, message.name, field.name, field.number, field.type, field.type_name, field.label, oneof
        yield from declarations(message.nested_type, message.enum_type, f"{scope}.{message.name}")


released = descriptor_pb2.FileDescriptorProto.FromString(Path("stored/link/muss.descriptor").read_bytes())
current = descriptor_pb2.FileDescriptorProto.FromString(muss_pb2.DESCRIPTOR.serialized_pb)
lost = set(declarations(released.message_type, released.enum_type))
lost -= set(declarations(current.message_type, current.enum_type))
assert not lost, lost

pool = descriptor_pool.DescriptorPool()
pool.Add(released)
ToWorld = message_factory.GetMessageClass(pool.FindMessageTypeByName("muss.ToWorld"))
FromWorld = message_factory.GetMessageClass(pool.FindMessageTypeByName("muss.FromWorld"))

host, port = sys.argv[1].rsplit(":", 1)
link = socket.create_connection((host, int(port)))
link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
incoming = link.makefile("rb")


def send(**frame):
    body = ToWorld(**frame).SerializeToString()
    link.sendall(len(body).to_bytes(4, "big") + body)


def receive():
    length = incoming.read(4)
    assert length, "the world closed the link"
    return FromWorld.FromString(incoming.read(int.from_bytes(length, "big")))


send(hello={"version": 1, "node": {"names": ["blue-1"]}})
has_seen = False
while not (frame := receive()).match_end.last:
    assert not frame.HasField("refusal"), frame
    if frame.HasField("briefing"):
        assert frame.briefing.setting.members[0].name == "blue-1"
        send(ready={"match_number": frame.briefing.match_number})
    if frame.HasField("percepts"):
        batch = frame.percepts
        has_seen |= len(batch.percepts[0].sight.sightings) > 0
        text = '(tell :sender blue-1 :receiver all :content "<note/>")'
        answer = {"match_number": batch.match_number, "tick": batch.tick, "multicast_dead": True}
        answer["commands"] = [{"agent": 0, "forward": 1, "shoot": True}]
        answer["speeches"] = [{"agent": 0, "group": 0, "text": text}] if batch.tick == 3 else []
        send(commands=answer)
assert has_seen and frame.match_end.ended == "ticks"
