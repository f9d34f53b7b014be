"""Steps each learning environment to its end. Its argument is the binary."""

import sys

import gymnasium
import muss.rl

BINARY = sys.argv[1]

assert muss.rl.ACTION == ("forward", "right", "turn", "pitch", "shoot", "crouch", "jump", "strike")
own = "x z facing_x facing_z speed_forward speed_right health ammo crouching time wall_ahead hit hit_bearing touching"
things = "enemy1 enemy2 enemy3 friend1 friend2 shot1 crate1 health1 ammo1 sound1"
parts = ["seen", "bearing", "distance", "speed_forward", "speed_right"]
assert list(muss.rl.OBSERVATION) == own.split() + [f"{thing}_{part}" for thing in things.split() for part in parts]

env = muss.rl.parallel_env(
    scenario="squads",
    learners=["blue"],
    brains={"red": "classic"},
    params={"loss": 0.1},
    max_ticks=10,
    render_mode="rgb_array",
    binary=BINARY,
)
assert isinstance(env, muss.rl.ParallelEnvironment)
observations, infos = env.reset(seed=1)
assert env.agents == env.possible_agents == [f"blue-{number}" for number in range(1, 7)]
assert env.render().shape[2] == 3
while env.agents:
    assert all(env.observation_space(name).contains(observations[name]) for name in env.agents)
    actions = {name: env.action_space(name).sample() for name in env.agents}
    observations, rewards, terminations, truncations, infos = env.step(actions)
assert rewards["blue-1"] == 0 and truncations["blue-1"] and not terminations["blue-1"]
assert infos["blue-1"]["summary"]["ticks"] == 10
env.close()

options = {"brains": {"red": "idle"}, "max_ticks": 10, "binary": BINARY}
for env in [muss.rl.gym_env("duel", **options), gymnasium.make("muss/Duel-v0", **options)]:
    assert isinstance(env.unwrapped, muss.rl.SingleEnvironment)
    observation, info = env.reset(seed=2)
    assert observation.shape == (64,) and observation.dtype == "float32" and env.action_space.shape == (8,)
    truncated = False
    while not truncated:
        observation, reward, terminated, truncated, info = env.step(env.action_space.sample())
    assert info["summary"]["seed"] == 2
    env.close()
