import math
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import PATIENCE, wait_for

import muss
from muss.link import ask_status
from muss.tuner import Tuner

EXAMPLES = Path(__file__).parent.parent / "examples"
TEAM = {
    "team.lua": """return {
      time_limit = 20,
      society = { { name = "blue", ranks = { captain = 2, soldier = 1 } } },
      agents = {
        { name = "captain", association = "blue", rank = params.rank or "captain", at = { 20, 0 }, brain = "boss.lua" },
        { name = "Zoë", association = "blue", rank = "soldier", brain = "external" },
        { name = "bob", association = "blue", rank = "soldier", at = { -5, 0 }, brain = params.bob or "idle" },
      },
    }""",
    "boss.lua": """return function(know)
      if know.time < 1 then return { say = { "help" } } end
      if know.time > 8 then return { say = { "order go-to 0 25" } } end
    end""",
}
RUN = "run team.lua --headless"


def dutiful(me):
    if me.destination:
        me.walk_to(me.destination)


def place(agent):
    return agent["position"][::2]


def test_it_answers_a_help_call_and_then_obeys_an_order(start):
    run, track = start(RUN, TEAM), {}

    def think(me):
        dutiful(me)
        track[int(me.time)] = (me.x, me.z)

    assert muss.play(think, world=run.address) == [muss.Outcome("time_limit", None)]
    summary = run.summary()
    assert math.dist(track[7], (20, 0)) < 3.5
    assert math.dist(place(summary["agents"]["Zoë"]), (0, 25)) < 2.5
    assert summary["radio"]["by_multicast"] > 0
    assert "python brain.py" in run.log


def test_an_equals_order_is_refused(start):
    run = start(f"{RUN} --set rank=soldier --sniff", TEAM)
    muss.play(dutiful, world=run.address)
    assert math.dist(place(run.summary()["agents"]["Zoë"]), (20, 0)) < 3.5
    assert any("sorry" in line and "Zoë" in line for line in run.log.splitlines())


def test_rust_agents_hear_it(start):
    run = start(f"{RUN} --set rank=soldier", TEAM)
    heard = []

    def think(me):
        if me.tick == 5:
            me.say("ask-one", "<position/>", "bob", reply_with="q1")
        heard.extend(message for message in me.messages if message.text("in-reply-to") == "q1")

    muss.play(think, world=run.address)
    assert [(message.sender, message.element.get("pos_x")) for message in heard] == [("bob", "-5.0")]


def test_the_digest_repeats_however_the_radio_travels(start, monkeypatch):
    def play(options):
        run = start(f"{RUN} {options}", TEAM)
        muss.play(dutiful, world=run.address)
        return run.summary()

    summaries = [play(""), play(""), play("--radio link"), play("--in-process")]
    monkeypatch.setattr(Tuner, "take", lambda *_: {})
    deaf = play("")
    assert {summary["digest"] for summary in summaries} == {deaf["digest"]}
    assert deaf["radio"]["repaired"] > summaries[0]["radio"]["repaired"]


def test_a_keyed_world_wants_its_key(start, tmp_path):
    run = start(f"{RUN} --keys keys.txt --ticks 30", TEAM)
    with pytest.raises(muss.Error, match="needs a key"):
        muss.play(dutiful, world=run.address)
    with pytest.raises(muss.Error, match="refused"):
        muss.play(dutiful, world=run.address, key="a wrong key")
    line = next(line for line in (tmp_path / "keys.txt").read_text().splitlines() if "blue" in line and line[0] != "#")
    muss.play(dutiful, world=run.address, key=line.split()[-1])
    assert run.summary()["ticks"] == 30


def test_it_rejoins_with_its_memory_after_a_break(start, monkeypatch):
    run, ticks, links = start(f"{RUN} --speed 4 --ticks 240", TEAM), [], []
    connect = socket.create_connection
    monkeypatch.setattr(socket, "create_connection", lambda *how: links.append(connect(*how)) or links[-1])

    def think(me):
        ticks.append(me.memory.setdefault("first", me.tick))
        if len(ticks) == 3:
            links[-1].shutdown(socket.SHUT_RDWR)

    muss.play(think, ["Zoë"], world=run.address)
    assert len(links) == 2 and len(ticks) > 3 and set(ticks) == {0}


@pytest.mark.parametrize(
    "trouble, words",
    [("1 / 0", "ZeroDivisionError"), ("while True: pass", "more than 1 s"), ("time.sleep(999)", "more than 1 s")],
)
def test_an_exception_or_a_hang_stops_only_that_seat(start, trouble, words):
    run = start(f"{RUN} --set bob=external", TEAM)
    program = f"""import time, muss
def think(me):
    if me.name == "bob" and me.tick == 3:
        {trouble}
    if me.destination:
        me.walk_to(me.destination)
muss.main(think)"""
    subprocess.run(
        [sys.executable, "-c", program, "--world", run.address, "--patience=1"], check=True, timeout=PATIENCE
    )
    agents = run.summary()["agents"]
    assert words in agents["bob"]["fault"] and math.dist(place(agents["bob"]), (-5, 0)) < 1
    assert not agents["Zoë"].get("fault") and math.dist(place(agents["Zoë"]), (0, 25)) < 2.5


def test_the_match_goes_on_when_the_whole_program_dies(start):
    run = start(RUN, TEAM)
    program = "import os, muss; muss.main(lambda me: os._exit(3))"
    assert subprocess.run([sys.executable, "-c", program, "--world", run.address], timeout=PATIENCE).returncode == 3
    summary = run.summary()
    assert summary["ended"] == "time_limit" and math.dist(place(summary["agents"]["bob"]), (0, 25)) < 2.5


def test_bad_input_gets_a_clear_error(start):
    run = start("world duel")
    with pytest.raises(muss.Error, match="no free external seat"):
        muss.play(dutiful, world=run.address)
    with pytest.raises(muss.Error, match="did you mean"):
        muss.play(dutiful, ["blue1"], world=run.address)
    with pytest.raises(muss.Error, match="HOST:PORT"):
        muss.play(dutiful, world="nonsense")


def test_a_guest_with_only_pykqml_gets_an_answer_through_the_facilitator(start):
    run = start("run rescue --headless --speed 1")
    wait_for(lambda: ask_status(run.address).tick > 15)
    group = ask_status(run.address).groups[0].address
    guest = subprocess.run([sys.executable, EXAMPLES / "guest.py", group], capture_output=True, text=True, timeout=60)
    assert " says <aid pos_x=" in guest.stdout, guest.stderr
