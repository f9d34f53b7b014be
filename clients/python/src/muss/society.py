"""Who belongs where, and who obeys whom."""

from . import muss_pb2 as wire


def rules_of(agent: int, setting: wire.Setting) -> wire.Rules:
    """Its role's rules, or else the scenario's."""
    own = (body.spec.rules for body in setting.bodies if agent in body.agents and body.spec.HasField("rules"))
    return next(own, setting.rules)


class Society:
    """Agents and associations are numbered as in the setting."""

    def __init__(self, setting: wire.Setting) -> None:
        self.members = list(setting.members)
        self.associations = [association.name for association in setting.associations]
        self.numbers = {member.name: number for number, member in enumerate(self.members)}
        self._neutral = [association.neutral for association in setting.associations]
        self._lineages: list[list[int]] = []
        for number, association in enumerate(setting.associations):
            above = self._lineages[association.parent] if association.HasField("parent") else []
            self._lineages.append([number, *above])

    def lineage(self, agent: int) -> list[int]:
        """The agent's association, and then those above it."""
        return self._lineages[self.members[agent].association]

    def side(self, agent: int) -> str:
        return self.associations[self.lineage(agent)[-1]]

    def are_enemies(self, one: int, other: int) -> bool:
        """Whether they are on different sides, of which neither is neutral."""
        sides = {self.lineage(one)[-1], self.lineage(other)[-1]}
        return len(sides) == 2 and not any(self._neutral[side] for side in sides)

    def is_superior(self, commander: int, subordinate: int) -> bool:
        above, below = self.members[commander], self.members[subordinate]
        if above.association == below.association:
            return above.rank > below.rank
        return above.association in self.lineage(subordinate)
