//! Who wears which colour. The colours are Okabe and Ito's, chosen for colour-blind eyes, and each team has a
//! badge shape as well.

use std::collections::BTreeSet;

use muss_protocol::{AgentId, AssociationId, Society};

pub(crate) type Rgb = [u8; 3];

/// The colours in the order that they are assigned, each with the association names that get it first.
const PALETTE: [(Rgb, &[&str]); 7] = [
    ([0, 114, 220], &["blue"]),
    ([213, 74, 0], &["red", "orange"]),
    ([240, 218, 66], &["gold", "yellow"]),
    ([214, 131, 187], &["purple", "pink"]),
    ([0, 158, 115], &["green"]),
    ([245, 245, 245], &["white"]),
    ([86, 200, 233], &["cyan"]),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Badge {
    Circle,
    Triangle,
    Square,
    Diamond,
}

pub(crate) struct Team {
    pub(crate) association: AssociationId,
    pub(crate) colour: Rgb,
    pub(crate) badge: Badge,
    /// The Quake III skin that is nearest in colour.
    pub(crate) skin: &'static str,
    pub(crate) members: Vec<AgentId>,
}

pub(crate) struct Teams {
    pub(crate) all: Vec<Team>,
    of_agent: Vec<usize>,
}

impl Teams {
    /// Makes a team for each association that has members. If those outnumber the colours, makes one for each side.
    pub(crate) fn new(society: &Society) -> Self {
        let with_members: BTreeSet<_> = society.members().iter().map(|member| member.association).collect();
        let team_of = |agent: AgentId| {
            if with_members.len() <= PALETTE.len() { society[agent].association } else { society.side(agent) }
        };
        let associations = Vec::from_iter(society.agent_ids().map(team_of).collect::<BTreeSet<_>>());
        let slots = assign_colours(associations.iter().map(|&association| society[association].name.as_str()));
        let team = |(index, (&association, slot)): (usize, (&AssociationId, usize))| Team {
            association,
            colour: PALETTE[slot].0,
            badge: [Badge::Circle, Badge::Triangle, Badge::Square, Badge::Diamond][index % 4],
            skin: ["blue", "red"].get(slot).unwrap_or(&"default"),
            members: Vec::new(),
        };
        let mut all: Vec<_> = associations.iter().zip(slots).enumerate().map(team).collect();
        let index_of = |agent| associations.partition_point(|&association| association < team_of(agent));
        let of_agent: Vec<_> = society.agent_ids().map(index_of).collect();
        for agent in society.agent_ids() {
            all[of_agent[agent.index()]].members.push(agent);
        }
        Self { all, of_agent }
    }

    pub(crate) fn index_of(&self, agent: AgentId) -> usize {
        self.of_agent[agent.index()]
    }

    pub(crate) fn of(&self, agent: AgentId) -> &Team {
        &self.all[self.index_of(agent)]
    }
}

/// Returns an index into the palette for each name: the colour that it is named for, or else the next free one.
fn assign_colours<'a>(names: impl Iterator<Item = &'a str>) -> Vec<usize> {
    let mut claims = Vec::new();
    for name in names {
        let claim = PALETTE.iter().position(|(_, claimants)| claimants.contains(&name));
        claims.push(claim.filter(|_| !claims.contains(&claim)));
    }
    let mut free = (0..PALETTE.len()).filter(|&slot| !claims.contains(&Some(slot))).chain((0..PALETTE.len()).cycle());
    claims.iter().filter_map(|claim| claim.or_else(|| free.next())).collect()
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn a_team_named_for_a_colour_wears_it_and_no_other_does() {
        assert_eq!(assign_colours(["horde", "gold", "blue", "red", "orange"].into_iter()), [3, 2, 0, 1, 4]);
        assert_eq!(assign_colours(["many"; 20].into_iter()).len(), 20);
    }

    #[test]
    fn the_first_four_colours_differ_without_red_or_green_cones() {
        // Without either kind of cone, red and green merge into one channel.
        for red_share in [0.11, 0.29] {
            let seen = |(colour, _): &(Rgb, _)| {
                let light = Vec3::from(colour.map(f32::from)).map(|channel| (channel / 255.0).powf(2.2));
                let merged = light.x * red_share + light.y * (1.0 - red_share);
                Vec3::new(merged, merged, light.z).powf(1.0 / 2.2)
            };
            for (index, one) in PALETTE[..4].iter().enumerate() {
                assert!(PALETTE[..index].iter().all(|other| seen(one).distance(seen(other)) > 0.2), "{one:?}");
            }
        }
    }
}
