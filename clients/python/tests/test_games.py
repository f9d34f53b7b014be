import math

import pytest

import muss
import muss.rl

GAME = """return {
  time_limit = 3,
  society = { { name = "blue" }, { name = "red" }, { name = "sheep", neutral = true } },
  roles = { thief = { actions = { "take" }, shot_speed = 50 } },
  agents = {
    { name = "ada", association = "blue", role = "thief", at = { 0, 0 }, brain = "external" },
    { name = "bob", association = "red", at = { 0, -30 }, brain = "idle" },
    { name = "dolly", association = "sheep", at = { 3, 8 }, brain = "idle" },
  },
  zones = {
    { name = "home", side = "blue", at = { 0, 0 }, radius = 2 },
    { name = "trap", at = { 0, 0 }, radius = 2, hidden = true },
  },
  objects = { { name = "ruby", kind = "gem", side = "red", at = { 0, 5 } } },
  game = {
    start = function(game)
      game:publish("plan", { steps = { 1, 2.5 }, go = true }, { to = "blue" })
      game:publish("secret", "red's", { to = "red" })
      game:after(1, function() game:kill("ada") game:respawn("ada", { after = 1 }) end)
      game:every(0.4, function() game:score("blue", 2) game:score("red", 5) end)
    end,
    finish = function(game) game:score("blue", 100) end,
    actions = {
      take = function(game, agent, name, count, truth)
        if count ~= 2 or truth ~= true then return false, "garbled" end
        game:give(agent, name)
      end,
    },
  },
}"""


def test_an_agent_knows_the_game_and_acts_in_it(start) -> None:
    run = start("run game.lua --headless", {"game.lua": GAME})
    known = {}

    def think(me: muss.Agent) -> None:
        if me.tick == 10:
            for arguments in [(math.nan,), ("x" * 101,), (0,) * 9]:
                with pytest.raises(ValueError):
                    me.act("take", *arguments)
            me.act("take", me.objects[0].name, 2, True)
        known[me.tick] = dict(vars(me), zones=me.zones, scores=me.scores, game=me.game)

    muss.play(think, world=run.address)
    summary = run.summary()
    assert not summary["agents"]["ada"].get("fault")
    before, after = known[10], known[20]
    assert before["objects"] == [muss.GameObject("ruby", "gem", "red", 0, 0, 5, 0, 0, None, False, 0)]
    assert before["zones"] == [muss.Zone("home", "blue", 0, 0, 2, (4, 4))]
    assert before["game"] == {"plan": {"steps": [1, 2.5], "go": True}}
    assert (before["enemies"], [sheep.name for sheep in before["neutrals"]]) == ([], ["dolly"])
    assert (before["actions"], before["rules"].shot_speed) == (["take"], 50)
    assert (after["carrying"], after["objects"][0].carrier, after["acted"].ok) == ("ruby", "ada", True)
    assert after["scores"] == {"blue": 2, "red": 5}
    assert 45 not in known
    assert (known[80]["carrying"], known[80]["zones"]) == (None, before["zones"])


def test_a_learner_lives_through_a_respawn_and_is_paid_its_sides_score(tmp_path) -> None:
    (tmp_path / "game.lua").write_text(GAME)
    env = muss.rl.parallel_env(tmp_path / "game.lua")
    env.reset(seed=1)
    total, is_blank = 0.0, []
    while env.agents:
        observations, rewards, terminations, truncations, infos = env.step({})
        total += rewards["ada"]
        is_blank.append(not observations["ada"].any())
        assert not observations["ada"][muss.rl.OBSERVATION.index("enemy1_seen")]
        assert not terminations["ada"] and truncations["ada"] == (not env.agents)
    env.close()
    assert total == infos["ada"]["summary"]["scores"]["blue"] == 114
    assert not is_blank[-1]
