//! Seeking enemies, friends and items, and answering calls for help.

use muss_protocol::{ItemKind, Vec2};

use super::{Behaviour, Intent, Means, Target, explore::explore};
use crate::{
    facts::{LOW_AMMO, LOW_HEALTH},
    memory::KnownItem,
};

/// An agent that comes this near to a lead and finds nothing forgets it.
const LEAD_METRES: f32 = 2.0;
const COMPANY_METRES: f32 = 4.0;
/// Well inside the distance at which an item is taken.
const ITEM_METRES: f32 = 0.5;

pub(super) struct SeekEnemy;

impl Behaviour for SeekEnemy {
    fn act(&mut self, means: &mut Means) -> Intent {
        hunt(None, means)
    }
}

/// Goes to where the `named` enemy was, or any enemy, or a noise. With no lead it tracks.
pub(super) fn hunt(named: Target, means: &mut Means) -> Intent {
    let knowledge = &*means.knowledge;
    let memory = &knowledge.memory;
    // Among leads of about one age the nearest wins, so that each new report does not turn the agent round.
    let staleness = |place: Vec2, time: f32| (knowledge.distance(place) + 8.0 * (knowledge.now - time)).to_bits();
    let enemy = (memory.enemies.iter().find(|enemy| named.is_some() && enemy.value.agent == named))
        .or_else(|| memory.enemies.iter().min_by_key(|enemy| staleness(enemy.value.place(), enemy.time)))
        .map(|enemy| (enemy.value.place(), "going to the last enemy"));
    let noise = || memory.noises.newest().map(|noise| (noise.value.place, "going to a noise"));
    let Some((place, step)) = enemy.or_else(noise) else { return track(means) };
    means.walk(place, LEAD_METRES, step).unwrap_or_else(|| {
        means.knowledge.memory.enemies.forget(|enemy| enemy.place().distance(place) < LEAD_METRES);
        means.knowledge.memory.noises.forget(|noise| noise.place.distance(place) < 3.0 * LEAD_METRES);
        Intent::moving(Vec2::ZERO, step)
    })
}

/// Follows an enemy's trail, or else explores.
fn track(means: &mut Means) -> Intent {
    let scent = means.knowledge.memory.scents.iter().map(|scent| scent.value).find(|scent| !scent.friendly);
    scent.and_then(|scent| means.walk(scent.place, ITEM_METRES, "following a scent")).unwrap_or_else(|| explore(means))
}

pub(super) struct BackUp;

impl Behaviour for BackUp {
    fn act(&mut self, means: &mut Means) -> Intent {
        let knowledge = &*means.knowledge;
        let calls = knowledge.memory.help_calls.iter().map(|call| call.value.place);
        let Some(place) = calls.min_by_key(|&place| knowledge.distance(place).to_bits()) else {
            return hunt(None, means);
        };
        means.walk(place, LEAD_METRES, "answering a call").unwrap_or_else(|| {
            means.knowledge.memory.help_calls.forget(|call| call.place.distance(place) < LEAD_METRES);
            Intent::moving(Vec2::ZERO, "answering a call")
        })
    }
}

/// Joins the nearest friend. Once it has company, or if it knows of none, it looks for what it lacks.
#[derive(Default)]
pub(super) struct SeekFriend {
    has_found_one: bool,
}

impl Behaviour for SeekFriend {
    fn act(&mut self, means: &mut Means) -> Intent {
        let knowledge = &*means.knowledge;
        let friends =
            knowledge.memory.friends.iter().map(|friend| friend.value.place()).filter(|_| !self.has_found_one);
        let lack = if knowledge.ammo < LOW_AMMO {
            Some(ItemKind::Ammo)
        } else {
            (knowledge.health <= LOW_HEALTH).then_some(ItemKind::Health)
        };
        if let Some(place) = friends.min_by_key(|&place| knowledge.distance(place).to_bits()) {
            let walk = means.walk(place, COMPANY_METRES, "joining a friend");
            self.has_found_one = walk.is_none() && lack.is_some();
            return walk.unwrap_or(Intent::moving(Vec2::ZERO, "with a friend"));
        }
        match lack {
            Some(kind) => SeekItem(kind).act(means),
            None => explore(means),
        }
    }
}

pub(super) struct SeekItem(pub ItemKind);

impl Behaviour for SeekItem {
    fn act(&mut self, means: &mut Means) -> Intent {
        let Some(item) = means.knowledge.nearest_item(self.0) else { return explore(means) };
        means.walk(item.place, ITEM_METRES, "fetching an item").unwrap_or_else(|| {
            let (now, respawn) = (means.knowledge.now, means.knowledge.setting.rules.item_respawn);
            means.knowledge.memory.items.note(KnownItem { back_at: now + respawn.max(1.0), ..item }, now);
            Intent::moving(Vec2::ZERO, "fetching an item")
        })
    }
}
