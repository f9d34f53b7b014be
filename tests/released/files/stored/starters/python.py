"""A team in Python. It fights what it sees, answers calls for help and obeys orders."""

import muss


def think(me: muss.Agent) -> None:
    if me.enemies:
        enemy = me.enemies[0]
        me.aim_at(enemy)
        me.command.shoot = True
        me.command.right = 1 if me.time % 2 < 1 else -1
        me.report(enemy)
    elif me.destination:
        me.walk_to(me.destination)
    else:
        # Nothing to do: make for the middle, and look about on the way.
        me.walk_to(muss.Place(0, 0))
        me.command.look = me.facing + 4
    if me.health < 30:
        me.call_for_help()


if __name__ == "__main__":
    muss.main(think)
