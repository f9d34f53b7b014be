import json
import subprocess

from muss import brain

BRAIN = """
import json, random
from muss import brain

def think(know):
    print("drew", random.random())
    asked = [brain.can_stand(0, 0), brain.can_stand(999, 0), brain.can_see(0, 0, 0, 1), brain.path_length(999, 0)]
    with open("turn.json", "w") as file:
        json.dump({"keys": list(know), "asked": asked, "text": brain.text()}, file)
    return {"goal": "flee", "sleep": 9}

brain.run(think)
"""


def muss(folder, line):
    return subprocess.run(["muss", *line.split()], cwd=folder, check=True, capture_output=True, text=True)


def test_a_brain_asks_answers_logs_and_draws_from_its_seed(tmp_path):
    (tmp_path / "mine.py").write_text(BRAIN)
    line = "run duel --brain blue=mine.py --allow-programs --headless --in-process --ticks 3 --json --seed"
    runs = [muss(tmp_path, f"{line} {seed}") for seed in (1, 1, 2)]
    assert json.loads(runs[0].stdout)["agents"][0]["goal"] == "flee"
    draws = [run.stderr.split("drew ")[1].split()[0] for run in runs]
    assert draws[0] == draws[1] != draws[2]
    turn = json.loads((tmp_path / "turn.json").read_text())
    assert sorted(turn["keys"]) == sorted(brain.Know.__annotations__)
    assert turn["asked"] == [True, False, True, None]
    assert "Its health is over 30." in turn["text"]


def test_an_answer_has_the_keys_of_the_schema(tmp_path):
    keys = json.loads(muss(tmp_path, "schema").stdout)["anyOf"][0]["properties"]
    assert set(brain.Answer.__annotations__) == set(keys)
