//! Who belongs with whom, and who may order whom.

use std::{
    collections::{BTreeMap, HashMap},
    iter,
    ops::Index,
    sync::Arc,
};

use crate::{BodyKind, Invalid, body::BodySpec, require, wire};
use muss_files::suggest;

/// An agent's index in the roster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AgentId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AssociationId(pub u32);

impl AgentId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl AssociationId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Association {
    pub name: String,
    pub parent: Option<AssociationId>,
    /// Only on a side: it is nobody's enemy, and neither wins nor loses.
    pub neutral: bool,
}

/// What everyone may know of an agent.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub name: String,
    pub association: AssociationId,
    pub rank: i32,
    pub rank_name: String,
    /// What the scenario calls its job, or empty.
    pub role: String,
    /// The game's actions that it may use.
    pub actions: Arc<[String]>,
    /// The health and the ammunition that it starts with.
    pub health: f32,
    pub ammo: u32,
    pub sight_range: f32,
    pub sight_fov: f32,
    pub hearing_range: f32,
    /// `FILE.pk3[:MODEL]` on the world's machine.
    pub avatar: Option<String>,
    /// The standard body that its own is based on. [`Society::body`] gives its own.
    pub body: BodyKind,
}

/// The tree of associations, and the roster.
#[derive(Clone, Debug, PartialEq)]
pub struct Society {
    associations: Vec<Association>,
    members: Vec<Member>,
    /// One for each member. Members with the same body share it.
    bodies: Vec<Arc<BodySpec>>,
    side_of_member: Vec<AssociationId>,
    audiences: Vec<Vec<AgentId>>,
    /// These two maps are never iterated, so hash order cannot affect a match.
    agents_by_name: HashMap<String, AgentId>,
    associations_by_name: HashMap<String, AssociationId>,
}

/// A name that is not in the society.
#[derive(Debug, thiserror::Error)]
#[error("{reason}; {help}")]
pub struct Stranger {
    pub reason: String,
    pub help: String,
}

impl Stranger {
    fn new<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a String>) -> Self {
        Self { reason: format!("there is no {what} \"{name}\""), help: suggest(name, known.map(String::as_str)) }
    }
}

impl Society {
    pub const MAX_AGENTS: usize = 20_000;
    /// Each takes a multicast socket in the world, and 1,024 open files is a usual limit.
    pub const MAX_ASSOCIATIONS: usize = 800;
    pub const MAX_DEPTH: usize = 8;

    /// Parents come before their children.
    pub fn new(associations: Vec<Association>, members: Vec<Member>) -> Result<Self, Invalid> {
        require(associations.len() <= Self::MAX_ASSOCIATIONS && members.len() <= Self::MAX_AGENTS, "society size")?;
        let mut numbered = associations.iter().zip(0..);
        require(numbered.all(|(child, id)| child.parent.is_none_or(|parent| parent.0 < id)), "association")?;
        require(members.iter().all(|member| member.association.index() < associations.len()), "member")?;
        let mut society = Self {
            agents_by_name: members.iter().zip(0..).map(|(member, id)| (member.name.clone(), AgentId(id))).collect(),
            associations_by_name: (associations.iter().zip(0..))
                .map(|(association, id)| (association.name.clone(), AssociationId(id)))
                .collect(),
            bodies: standard_bodies(&members),
            side_of_member: Vec::new(),
            audiences: Vec::new(),
            associations,
            members,
        };
        society.side_of_member = society.members.iter().map(|member| society.root(member.association)).collect();
        let mut audiences = vec![Vec::new(); society.associations.len()];
        for agent in society.agent_ids() {
            for group in society.lineage(society[agent].association) {
                audiences[group.index()].push(agent);
            }
        }
        Ok(Self { audiences, ..society })
    }

    /// Gives an agent another body than the standard one of its kind.
    pub fn set_body(&mut self, agent: AgentId, body: Arc<BodySpec>) {
        self.bodies[agent.index()] = body;
    }

    #[inline]
    pub fn body(&self, agent: AgentId) -> &Arc<BodySpec> {
        &self.bodies[agent.index()]
    }

    pub fn members(&self) -> &[Member] {
        &self.members
    }

    pub fn associations(&self) -> &[Association] {
        &self.associations
    }

    pub fn agent_ids(&self) -> impl Iterator<Item = AgentId> + use<> {
        (0..self.members.len() as u32).map(AgentId)
    }

    pub fn association_ids(&self) -> impl Iterator<Item = AssociationId> + use<> {
        (0..self.associations.len() as u32).map(AssociationId)
    }

    pub fn agent_named(&self, name: &str) -> Option<AgentId> {
        self.agents_by_name.get(name).copied()
    }

    pub fn association_named(&self, name: &str) -> Option<AssociationId> {
        self.associations_by_name.get(name).copied()
    }

    /// Looks up a name that a user wrote. The error suggests a known one.
    pub fn find_agent(&self, name: &str) -> Result<AgentId, Stranger> {
        let known = self.members.iter().map(|member| &member.name);
        self.agent_named(name).ok_or_else(|| Stranger::new("agent", name, known))
    }

    /// Looks up a name that a user wrote. The error suggests a known one.
    pub fn find_association(&self, name: &str) -> Result<AssociationId, Stranger> {
        let known = self.associations.iter().map(|association| &association.name);
        self.association_named(name).ok_or_else(|| Stranger::new("association", name, known))
    }

    /// The agents at or below an association, in order. They hear its radio.
    pub fn audience(&self, association: AssociationId) -> &[AgentId] {
        &self.audiences[association.index()]
    }

    /// Checks a number from the wire.
    #[inline]
    pub fn agent(&self, number: u32) -> Result<AgentId, Invalid> {
        require((number as usize) < self.members.len(), "agent").map(|()| AgentId(number))
    }

    /// Checks a number from the wire.
    pub fn association(&self, number: u32) -> Result<AssociationId, Invalid> {
        require((number as usize) < self.associations.len(), "association").map(|()| AssociationId(number))
    }

    /// The association, then its parent, and so on up to its side.
    pub fn lineage(&self, association: AssociationId) -> impl Iterator<Item = AssociationId> {
        iter::successors(Some(association), |&child| self[child].parent)
    }

    /// The side that an association is on.
    pub fn root(&self, association: AssociationId) -> AssociationId {
        self.lineage(association).last().unwrap_or(association)
    }

    #[inline]
    pub fn side(&self, agent: AgentId) -> AssociationId {
        self.side_of_member[agent.index()]
    }

    #[inline]
    pub fn are_friends(&self, one: AgentId, other: AgentId) -> bool {
        self.side(one) == self.side(other)
    }

    #[inline]
    pub fn is_neutral(&self, agent: AgentId) -> bool {
        self[self.side(agent)].neutral
    }

    /// Whether they are on different sides, of which neither is neutral.
    #[inline]
    pub fn are_enemies(&self, one: AgentId, other: AgentId) -> bool {
        !self.are_friends(one, other) && !self.is_neutral(one) && !self.is_neutral(other)
    }

    /// The sides that have agents and are not neutral, in the scenario's order.
    pub fn contenders(&self) -> impl Iterator<Item = AssociationId> {
        let contends = |&side: &AssociationId| self[side].parent.is_none() && !self[side].neutral;
        self.association_ids().filter(contends).filter(|&side| !self.audience(side).is_empty())
    }

    /// Whether the agent is in the association or one below it, and so hears its radio.
    pub fn belongs(&self, agent: AgentId, association: AssociationId) -> bool {
        self.lineage(self[agent].association).any(|ancestor| ancestor == association)
    }

    /// Whether `commander` has a higher rank in the same association, or is placed in one above it.
    pub fn is_superior(&self, commander: AgentId, subordinate: AgentId) -> bool {
        if self[commander].association == self[subordinate].association {
            self[commander].rank > self[subordinate].rank
        } else {
            self.belongs(subordinate, self[commander].association)
        }
    }
}

fn standard_bodies(members: &[Member]) -> Vec<Arc<BodySpec>> {
    let mut by_kind = BTreeMap::new();
    let body_of = |member: &Member| by_kind.entry(member.body).or_insert_with(|| Arc::new(member.body.spec())).clone();
    members.iter().map(body_of).collect()
}

impl Index<AgentId> for Society {
    type Output = Member;

    #[inline]
    fn index(&self, agent: AgentId) -> &Member {
        &self.members[agent.index()]
    }
}

impl Index<AssociationId> for Society {
    type Output = Association;

    #[inline]
    fn index(&self, association: AssociationId) -> &Association {
        &self.associations[association.index()]
    }
}

impl From<&Association> for wire::Association {
    fn from(association: &Association) -> Self {
        Self {
            name: association.name.clone(),
            parent: association.parent.map(|parent| parent.0),
            neutral: association.neutral,
        }
    }
}

impl From<wire::Association> for Association {
    fn from(association: wire::Association) -> Self {
        Self { name: association.name, parent: association.parent.map(AssociationId), neutral: association.neutral }
    }
}

impl From<&Member> for wire::Member {
    fn from(member: &Member) -> Self {
        Self {
            name: member.name.clone(),
            association: member.association.0,
            rank: member.rank,
            rank_name: member.rank_name.clone(),
            role: member.role.clone(),
            actions: member.actions.to_vec(),
            health: member.health,
            ammo: member.ammo,
            sight_range: member.sight_range,
            sight_fov: member.sight_fov,
            hearing_range: member.hearing_range,
            avatar: member.avatar.clone().unwrap_or_default(),
            body: member.body.into(),
        }
    }
}

impl From<wire::Member> for Member {
    fn from(member: wire::Member) -> Self {
        Self {
            body: member.body(),
            name: member.name,
            association: AssociationId(member.association),
            rank: member.rank,
            rank_name: member.rank_name,
            role: member.role,
            actions: member.actions.into(),
            health: member.health,
            ammo: member.ammo,
            sight_range: member.sight_range,
            sight_fov: member.sight_fov,
            hearing_range: member.hearing_range,
            avatar: Some(member.avatar).filter(|avatar| !avatar.is_empty()),
        }
    }
}
