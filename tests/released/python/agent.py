"""Plays the external seats of drill.lua, with every name that the package gives an agent. Its argument is the world."""

import sys

import muss
import muss.kqml
from muss import muss_pb2

met = set()


def check_state(me: muss.Agent) -> None:
    assert me.time == me.tick / me.setting.tick_rate and me.setting.rules.shot_damage == 1
    assert (me.x, me.z, me.facing) == (me.percept.x, me.percept.z, me.percept.facing)
    assert (me.health, me.ammo) == (me.percept.health, me.percept.ammo)
    assert 0 <= me.random.random() < 1
    me.memory["ticks"] = me.memory.get("ticks", 0) + 1
    assert me.memory["ticks"] == me.tick + 1
    assert me.command == muss_pb2.Command(agent=me.number)

    society: muss.Society = me.society
    assert society.members[me.number].name == me.name and society.side(me.number) == "humans"
    assert [society.associations[group] for group in society.lineage(me.number)] == ["blue", "humans"]
    assert society.is_superior(society.numbers["captain"], me.number)


def listen(me: muss.Agent) -> None:
    for message in me.messages:
        if message.performative == "propose":
            assert message.sender == "captain" and message.is_for("pupil") and message.text("reply-with") == "p2"
            assert message.element.get("post") == "north" and message.parameters["priority"] == "7"
            me.reply(message, "accept", muss.kqml.xml("swap", post="north"))
            met.add("messages")
    if me.order is not None:
        met.add(me.order.tag)
    for name in ["enemies", "friends", "sightings", "sounds", "help_call", "destination"]:
        if getattr(me, name):
            met.add(name)


def think(me: muss.Agent) -> None:
    if me.name == "chief":
        me.command.forward, me.command.right, me.command.look, me.command.pitch = 0.1, 0.1, 180, 0
        me.command.jump = me.command.crouch = me.command.shoot = me.command.strike = me.tick == 5
        if me.tick > 30 and me.walk_to(muss.Place(8, -12)):
            met.add("arrival")
        if any(message.element is not None and message.element.tag == "note" for message in me.messages):
            met.add("note")
        if me.help_call:
            met.add("help_call")
        return
    check_state(me)
    listen(me)
    if me.tick == 10:
        me.say("tell", "<note/>", "chief", association="humans", reply_with="n1")
        me.say("tell", muss.kqml.xml("help", pos_x=0, pos_z=0), association="humans")
        me.call_for_help()
    for enemy in me.enemies:
        assert enemy == muss.Contact("foe", enemy.x, enemy.y, enemy.z, enemy.velocity_x, enemy.velocity_z, False)
        assert me.distance_to(enemy) > 0 and -180 <= me.heading_to(enemy) <= 180
        me.aim_at(enemy)
        me.report(enemy)


outcomes = muss.play(think, ["pupil", "chief"], association=None, world=sys.argv[1], key=None, patience=None, wait=60)
assert [(outcome.ended, outcome.winner) for outcome in outcomes] == [("time_limit", None)]
assert isinstance(outcomes[0], muss.Outcome) and issubclass(muss.Error, Exception)
wanted = "enemies friends sightings sounds help_call destination messages hold attack go-to arrival note"
assert met == set(wanted.split()), met

forward = muss.Message.parse('(forward :sender desk :content (tell :sender henri :content "<aid/>"))')
assert forward.enclosed == muss.Message("tell", {"sender": "henri", "content": "<aid/>"})
assert muss.Message.parse(str(forward)).enclosed.element.tag == "aid"
