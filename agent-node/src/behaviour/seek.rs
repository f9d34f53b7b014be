//! Seeking enemies, friends and items, and answering calls for help.

use muss_protocol::{AgentId, ItemKind, Vec2};

use super::{Behaviour, Context, Intent, explore::explore};
use crate::{
    decision::{Status, Why},
    facts::{LOW_AMMO, LOW_HEALTH},
    knowledge::Knowledge,
    memory::KnownItem,
};

/// An agent that comes this near to the place of an enemy, noise or call, and finds nothing, forgets it.
const CLUE_METRES: f32 = 2.0;
/// An agent this near to a friend has joined it.
const COMPANY_METRES: f32 = 4.0;
/// How near an agent goes to an item. This is well inside the distance at which it is picked up.
const ITEM_METRES: f32 = 0.5;
/// The world gives no item to an agent that has this much, or as much as it started with if that is more.
const FULL: f32 = 100.0;

pub(super) struct SeekEnemy;

impl Behaviour for SeekEnemy {
    fn act(&mut self, context: &mut Context) -> Intent {
        hunt(None, context)
    }

    fn status(&mut self, context: &mut Context) -> Status {
        Status::done_if(context.knowledge.enemies_on_sight().next().is_some())
    }
}

/// An attack is never done, because an agent cannot tell a dead enemy from one that has left its sight.
pub(crate) fn attack_status(knowledge: &Knowledge) -> Status {
    let has_a_lead = knowledge.memory.enemies.newest().is_some() || knowledge.memory.noises.newest().is_some();
    if has_a_lead { Status::Running } else { Status::Failed(Why::NoEnemy) }
}

/// Goes to where the `named` enemy was, or else any enemy, or else a noise. With none of those it tracks.
pub(crate) fn hunt(named: Option<AgentId>, context: &mut Context) -> Intent {
    let knowledge = &*context.knowledge;
    let memory = &knowledge.memory;
    // Distance counts as well as age, so that each new report does not turn the agent round.
    let staleness = |place: Vec2, time: f32| (knowledge.distance(place) + 8.0 * (knowledge.now - time)).to_bits();
    let named_enemy = memory.enemies.iter().find(|enemy| named.is_some() && enemy.value.agent == named);
    let enemy =
        named_enemy.or_else(|| memory.enemies.iter().min_by_key(|enemy| staleness(enemy.value.place(), enemy.time)));
    let (place, step) = match (enemy, memory.noises.newest()) {
        (Some(enemy), _) => (enemy.value.place(), "going to the last enemy"),
        (None, Some(noise)) => (noise.value.place, "going to a noise"),
        (None, None) => return track(context),
    };
    context.walk(place, CLUE_METRES, step).unwrap_or_else(|| {
        context.knowledge.memory.enemies.forget(|enemy| enemy.place().distance(place) < CLUE_METRES);
        context.knowledge.memory.noises.forget(|noise| noise.place.distance(place) < 3.0 * CLUE_METRES);
        Intent::moving(Vec2::ZERO, step)
    })
}

/// Follows an enemy's trail, or else explores.
fn track(context: &mut Context) -> Intent {
    let scent = context.knowledge.memory.scents.iter().map(|scent| scent.value).find(|scent| !scent.friendly);
    scent
        .and_then(|scent| context.walk(scent.place, ITEM_METRES, "following a scent"))
        .unwrap_or_else(|| explore(context))
}

#[derive(Default)]
pub(super) struct BackUp {
    has_a_call: bool,
}

impl Behaviour for BackUp {
    fn act(&mut self, context: &mut Context) -> Intent {
        let knowledge = &*context.knowledge;
        self.has_a_call = knowledge.memory.help_calls.newest().is_some();
        let calls = knowledge.memory.help_calls.iter().map(|call| call.value.place);
        let Some(place) = calls.min_by_key(|&place| knowledge.distance(place).to_bits()) else {
            return hunt(None, context);
        };
        context.walk(place, CLUE_METRES, "answering a call").unwrap_or_else(|| {
            context.knowledge.memory.help_calls.forget(|call| call.place.distance(place) < CLUE_METRES);
            Intent::moving(Vec2::ZERO, "answering a call")
        })
    }

    fn status(&mut self, context: &mut Context) -> Status {
        if self.has_a_call { context.walk_status() } else { Status::Failed(Why::NoCall) }
    }
}

/// Joins the nearest friend. Once it has company, or if it knows of none, it looks for the item that it needs.
#[derive(Default)]
pub(super) struct SeekFriend {
    has_found_one: bool,
}

impl Behaviour for SeekFriend {
    fn act(&mut self, context: &mut Context) -> Intent {
        let knowledge = &*context.knowledge;
        let friends = knowledge.memory.friends.iter().map(|friend| friend.value.place());
        let nearest_friend = friends.min_by_key(|&place| knowledge.distance(place).to_bits());
        let needed_item = if knowledge.ammo < LOW_AMMO {
            Some(ItemKind::Ammo)
        } else {
            (knowledge.health <= LOW_HEALTH).then_some(ItemKind::Health)
        };
        if !self.has_found_one
            && let Some(place) = nearest_friend
        {
            let walk = context.walk(place, COMPANY_METRES, "joining a friend");
            self.has_found_one = walk.is_none() && needed_item.is_some();
            return walk.unwrap_or(Intent::moving(Vec2::ZERO, "with a friend"));
        }
        match needed_item {
            Some(kind) => SeekItem(kind).act(context),
            None => explore(context),
        }
    }

    fn status(&mut self, context: &mut Context) -> Status {
        if self.has_found_one {
            Status::Done
        } else if context.knowledge.memory.friends.newest().is_some() {
            context.walk_status()
        } else {
            Status::Failed(Why::NoFriend)
        }
    }
}

pub(super) struct SeekItem(pub ItemKind);

impl Behaviour for SeekItem {
    fn act(&mut self, context: &mut Context) -> Intent {
        let Some(item) = context.knowledge.nearest_item(self.0) else { return explore(context) };
        context.walk(item.place, ITEM_METRES, "fetching an item").unwrap_or_else(|| {
            let now = context.knowledge.now;
            let respawn = context.knowledge.setting.rules.item_respawn;
            context.knowledge.memory.items.remember(KnownItem { back_at: now + respawn.max(1.0), ..item }, now);
            Intent::moving(Vec2::ZERO, "fetching an item")
        })
    }
}

/// Seeks health or ammunition as a goal of its own, which is done when it has picked some up.
pub(super) struct Fetch {
    kind: ItemKind,
    knows_of_one: bool,
    /// How much it had at the last tick.
    had: f32,
}

impl Fetch {
    pub(super) fn new(kind: ItemKind, knowledge: &Knowledge) -> Self {
        Self { kind, knows_of_one: false, had: amounts(kind, knowledge).0 }
    }
}

/// How much the agent has, and how much it can have.
fn amounts(kind: ItemKind, knowledge: &Knowledge) -> (f32, f32) {
    let member = knowledge.member();
    match kind {
        ItemKind::Health => (knowledge.health, member.health.max(FULL)),
        _ => (knowledge.ammo as f32, (member.ammo as f32).max(FULL)),
    }
}

impl Behaviour for Fetch {
    fn act(&mut self, context: &mut Context) -> Intent {
        self.knows_of_one = context.knowledge.nearest_item(self.kind).is_some();
        SeekItem(self.kind).act(context)
    }

    fn status(&mut self, context: &mut Context) -> Status {
        let (has, most) = amounts(self.kind, context.knowledge);
        if has > std::mem::replace(&mut self.had, has) {
            Status::Done
        } else if !self.knows_of_one {
            Status::Failed(Why::NoItem)
        } else if has >= most {
            Status::Failed(Why::NotNeeded)
        } else {
            context.walk_status().never_done()
        }
    }
}
