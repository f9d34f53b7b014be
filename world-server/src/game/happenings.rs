//! Finds what has begun and ended since the last tick: agents in zones, contacts, and objects in zones.

use muss_protocol::{
    AgentId,
    game::{Act, Zone},
};

use super::board::{Board, Death};
use crate::{
    EventKind,
    body::{Body, widest_radius},
    objects::{CONTACT_GAP, ObjectId},
    point_grid::PointGrid,
    scenario::{Hook, Hooks},
    state_hash::{State, StateHash},
};

/// Something that a hook is told of. A zone is its index.
pub(super) enum Happening<'a> {
    Died(Death),
    Spawned(AgentId),
    Left(AgentId, usize),
    Entered(AgentId, usize),
    Touched(AgentId, ObjectId),
    Met(AgentId, AgentId),
    Asked(&'a Act),
    Departed(ObjectId, usize),
    Arrived(ObjectId, usize),
}

impl Happening<'_> {
    /// Agents come in their order, and then objects in theirs.
    fn turn(&self) -> (bool, u32) {
        match *self {
            Self::Died(Death { agent, .. })
            | Self::Spawned(agent)
            | Self::Left(agent, _)
            | Self::Entered(agent, _)
            | Self::Touched(agent, _)
            | Self::Met(agent, _)
            | Self::Asked(&Act { agent, .. }) => (false, agent.0),
            Self::Departed(object, _) | Self::Arrived(object, _) => (true, object.0),
        }
    }
}

/// Two things that are together, each by its number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pair {
    one: u32,
    /// How often `one` has spawned, so that what held in one life begins anew in the next.
    life: u32,
    other: u32,
}

/// The pairs that were together when they were last found, sorted.
#[derive(Default)]
struct Pairs(Vec<Pair>);

impl Pairs {
    /// Gives the pairs that have ended, and those that have begun.
    fn update(&mut self, mut now: Vec<Pair>) -> [Vec<Pair>; 2] {
        now.sort_unstable();
        if now == self.0 {
            return Default::default();
        }
        let only_in = |one: &[Pair], other: &[Pair]| {
            one.iter().copied().filter(|pair| other.binary_search(pair).is_err()).collect()
        };
        let changes = [only_in(&self.0, &now), only_in(&now, &self.0)];
        self.0 = now;
        changes
    }
}

#[derive(Default)]
pub(super) struct Tracker {
    agents_in_zones: Pairs,
    objects_in_zones: Pairs,
    /// The versions of the objects and of the zones when those were found.
    versions: (u64, u64),
    touches: Pairs,
    meetings: Pairs,
}

impl Tracker {
    /// This tick's happenings, in the order in which the game is told. It seeks only those that have a hook.
    pub(super) fn find<'a>(&mut self, board: &mut Board, hooks: &Hooks, acts: &'a [Act]) -> Vec<Happening<'a>> {
        let has = |hook| hooks.functions.contains_key(&hook);
        board.refresh();
        let mut found: Vec<_> = board.deaths.drain(..).map(Happening::Died).collect();
        for agent in spawned(board) {
            let seat = &mut board.seats[agent.index()];
            seat.spawns += 1;
            seat.placings += u32::from(board.tick > 0);
            found.push(Happening::Spawned(agent));
        }
        if has(Hook::Left) || has(Hook::Entered) {
            let inside = in_zones(board.bulletin.zones(), &board.crowd, |agent| pair_of(board, AgentId(agent), 0));
            let [ended, begun] = self.agents_in_zones.update(inside);
            found.extend(ended.iter().map(|pair| Happening::Left(AgentId(pair.one), pair.other as usize)));
            found.extend(begun.iter().map(|pair| Happening::Entered(AgentId(pair.one), pair.other as usize)));
        }
        let drops = std::mem::take(&mut board.drops);
        if has(Hook::Touched) {
            for (object, carrier) in drops {
                self.touches.0.retain(|pair| pair.other != object.0 || pair.one == carrier.0);
            }
            let [_, begun] = self.touches.update(touches(board));
            found.extend(begun.iter().map(|pair| Happening::Touched(AgentId(pair.one), ObjectId(pair.other))));
        }
        if has(Hook::Met) {
            let [_, begun] = self.meetings.update(meetings(board));
            found.extend(begun.iter().map(|pair| Happening::Met(AgentId(pair.one), AgentId(pair.other))));
        }
        found.extend(last_of_each(acts, board.bodies.len()).map(Happening::Asked));
        let versions = (board.objects.version(), board.bulletin.zones_version());
        if (has(Hook::Departed) || has(Hook::Arrived)) && std::mem::replace(&mut self.versions, versions) != versions {
            let pair = |index: u32| Pair { one: board.objects.all()[index as usize].id.0, life: 0, other: 0 };
            let [ended, begun] =
                self.objects_in_zones.update(in_zones(board.bulletin.zones(), board.objects.grid(), pair));
            found.extend(ended.iter().map(|pair| Happening::Departed(ObjectId(pair.one), pair.other as usize)));
            found.extend(begun.iter().map(|pair| Happening::Arrived(ObjectId(pair.one), pair.other as usize)));
        }
        found.sort_by_key(Happening::turn);
        found
    }
}

impl State for Tracker {
    fn add_to(&self, hash: &mut StateHash) {
        let Self { agents_in_zones, objects_in_zones, touches, meetings, versions: _ } = self;
        for Pairs(pairs) in [agents_in_zones, objects_in_zones, touches, meetings] {
            hash.add(&(pairs.len() as u32));
            for Pair { one, life, other } in pairs {
                hash.add(one).add(life).add(other);
            }
        }
    }
}

/// At the start, that is everyone who is there.
fn spawned(board: &Board) -> Vec<AgentId> {
    if board.tick == 0 {
        return living(board).map(|body| body.agent).collect();
    }
    board.events.iter().filter(|event| event.kind == EventKind::Spawn).map(|event| event.agent).collect()
}

fn living(board: &Board) -> impl Iterator<Item = &Body> {
    board.bodies.iter().filter(|body| body.is_alive())
}

fn pair_of(board: &Board, agent: AgentId, other: u32) -> Pair {
    Pair { one: agent.0, life: board.seats[agent.index()].spawns, other }
}

/// Visits the number of each of the grid's points that is inside the zone.
pub(super) fn for_each_inside(zone: &Zone, grid: &PointGrid, mut visit: impl FnMut(u32)) {
    grid.near(zone.place, zone.size().length() / 2.0 + CONTACT_GAP, |number, offset| {
        if zone.contains(zone.place + offset) {
            visit(number);
        }
    });
}

fn in_zones(zones: &[Zone], grid: &PointGrid, pair: impl Fn(u32) -> Pair) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for (zone, other) in zones.iter().zip(0..) {
        for_each_inside(zone, grid, |number| pairs.push(Pair { other, ..pair(number) }));
    }
    pairs
}

fn touches(board: &Board) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for body in living(board) {
        board.objects.grid().near(body.place(), board.objects.reach_of(body), |index, _| {
            let object = &board.objects.all()[index as usize];
            if object.touches(body) {
                pairs.push(pair_of(board, body.agent, object.id.0));
            }
        });
    }
    pairs
}

fn meetings(board: &Board) -> Vec<Pair> {
    let widest = widest_radius(&board.bodies);
    let mut pairs = Vec::new();
    for body in living(board) {
        board.crowd.near(body.place(), body.radius() + widest + CONTACT_GAP, |other, offset| {
            let other = &board.bodies[other as usize];
            let is_level = other.position.y < body.position.y + body.height()
                && body.position.y < other.position.y + other.height();
            if other.agent != body.agent && is_level && offset.length() <= body.radius() + other.radius() + CONTACT_GAP
            {
                pairs.push(pair_of(board, body.agent, other.agent.0));
            }
        });
    }
    pairs
}

fn last_of_each(acts: &[Act], agents: usize) -> impl Iterator<Item = &Act> {
    let mut last: Vec<_> = acts.iter().rev().filter(|act| act.agent.index() < agents).collect();
    last.sort_by_key(|act| act.agent);
    last.dedup_by_key(|act| act.agent);
    last.into_iter()
}
