//! Using crates: hiding behind one, and fighting from behind one.

use muss_protocol::{AgentId, geometry::heading};

use super::{Behaviour, Context, Intent, attack::Attack, flee::Flee, gunnery::engage, seek::attack_status};
use crate::{
    decision::{Status, Why},
    facts::cover_from,
};

/// Behind cover, an agent alternates between these two.
const SHOOTING_SECONDS: f32 = 1.4;
const DUCKING_SECONDS: f32 = 0.5;

pub(super) struct AttackFromCover {
    named: Option<AgentId>,
    began: f32,
    in_the_open: Attack,
}

impl AttackFromCover {
    pub(super) fn new(named: Option<AgentId>, now: f32) -> Self {
        Self { named, began: now, in_the_open: Attack::far(named) }
    }
}

impl Behaviour for AttackFromCover {
    fn act(&mut self, context: &mut Context) -> Intent {
        let target = context.choose_target(self.named);
        let spot = target.and_then(|target| cover_from(target.place, context.knowledge, context.navigator));
        let Some((target, spot)) = target.zip(spot) else { return self.in_the_open.act(context) };
        let intent = context.walk(spot, 0.5, "running for cover").unwrap_or_else(|| {
            let crouch = (context.knowledge.now - self.began) % (SHOOTING_SECONDS + DUCKING_SECONDS) > SHOOTING_SECONDS;
            Intent { crouch, step: if crouch { "ducking" } else { "shooting over cover" }, ..Intent::default() }
        });
        engage(intent, target, context.tactics, context.knowledge)
    }

    fn status(&mut self, context: &mut Context) -> Status {
        attack_status(context.knowledge)
    }
}

#[derive(Default)]
pub(super) struct SeekCover {
    without_cover: Flee,
    has_cover: bool,
}

impl Behaviour for SeekCover {
    fn act(&mut self, context: &mut Context) -> Intent {
        let knowledge = &*context.knowledge;
        let enemy =
            knowledge.enemies_on_sight().next().or(knowledge.memory.enemies.newest()).map(|enemy| enemy.value.place());
        let spot = enemy.and_then(|enemy| cover_from(enemy, knowledge, context.navigator));
        self.has_cover = spot.is_some();
        let Some((enemy, spot)) = enemy.zip(spot) else {
            return self.without_cover.act(context);
        };
        context.walk(spot, 0.5, "running for cover").unwrap_or(Intent {
            look: Some(heading(enemy - spot)),
            crouch: true,
            step: "hiding",
            ..Intent::default()
        })
    }

    fn status(&mut self, context: &mut Context) -> Status {
        if self.has_cover { context.walk_status() } else { Status::Failed(Why::NoCover) }
    }
}
