//! A human who controls an agent's body.

use glam::{Vec2, Vec3};
use muss_protocol::{
    AgentId, Command,
    body::Locomotion,
    geometry::{direction, flat, right_of, wrap},
    kqml::{self, Element, Message},
    wire,
};

use crate::{
    camera::look_direction,
    input::{FrameInput, Phrase},
    stage::{Actor, Stage},
};

/// How far from the crosshair, in degrees, an enemy may be to count as pointed at.
const POINTING_TOLERANCE: f32 = 12.0;
/// How far to either side of where a player looks, in degrees, a thing may be to count as faced.
const FACING_TOLERANCE: f32 = 15.0;

pub(crate) struct Player {
    pub(crate) seat: AgentId,
    /// A heading and a pitch. The body turns to it at the rate that the rules allow.
    pub(crate) aim: Vec2,
    locomotion: Locomotion,
}

impl Player {
    pub(crate) fn new(actor: &Actor) -> Self {
        Self { seat: actor.id, aim: Vec2::new(actor.aim(), 0.0), locomotion: actor.body.locomotion }
    }

    /// The command for a body that now has this `facing`.
    pub(crate) fn command(&mut self, facing: f32, input: &FrameInput) -> wire::Command {
        let aim = self.aim + input.turn;
        self.aim = Vec2::new(wrap(aim.x), aim.y.clamp(-Command::MAX_PITCH, Command::MAX_PITCH));
        let (forward, right) = match self.locomotion {
            // Forward is where the player looks, even before the body has turned there.
            Locomotion::Legs => {
                let looking = direction(self.aim.x);
                let stride = looking * input.stride.y + right_of(looking) * input.stride.x;
                let ahead = direction(facing);
                (stride.dot(ahead), stride.dot(right_of(ahead)))
            }
            // Throttle and steering do not depend on where the turret points.
            Locomotion::Tracks => (input.stride.y, input.stride.x),
        };
        let FrameInput { jump, crouch, shoot, strike, .. } = *input;
        Command { forward, right, look: Some(self.aim.x), pitch: self.aim.y, jump, crouch, shoot, strike }
            .to_wire(self.seat)
    }

    /// The point in the level that the crosshair is on.
    pub(crate) fn pointed_at(&self, stage: &Stage, actor: &Actor) -> Vec3 {
        let line = look_direction(self.aim.x, self.aim.y);
        let range = actor.body.gun(&stage.setting.rules).range;
        actor.eye() + line * stage.obstacles.around(actor.eye(), range).reach(line)
    }

    /// Help is asked of the whole side. Orders go to the selected team-mate, or else the player's association.
    pub(crate) fn say(
        &self,
        phrase: Phrase,
        stage: &Stage,
        selected: Option<AgentId>,
    ) -> Result<wire::Speech, &'static str> {
        let society = &stage.setting.society;
        let actor = stage.actor(self.seat).filter(|actor| actor.is_alive()).ok_or("The dead have no radio")?;
        let content = match phrase {
            Phrase::Help => Element::new("help").at(flat(actor.feet)),
            Phrase::Hold => Element::new("hold"),
            Phrase::Attack => Element::new("attack")
                .with("name", stage.name(self.target(stage, actor).ok_or("Aim at an enemy first")?)),
            Phrase::GoThere => {
                let short_of_it = flat(self.pointed_at(stage, actor)) - direction(self.aim.x);
                let inside = (stage.setting.level.size / 2.0 - 1.0).max(Vec2::ZERO);
                Element::new("go-to").at(short_of_it.clamp(-inside, inside))
            }
        };
        let own = society[self.seat].association;
        let mate = selected.filter(|&mate| mate != self.seat).and_then(|mate| {
            society.lineage(own).find(|&shared| society.belongs(mate, shared)).map(|shared| (mate, shared))
        });
        let (performative, receiver, association) = match mate {
            _ if phrase == Phrase::Help => ("tell", kqml::ALL, society.side(self.seat)),
            Some((mate, shared)) => ("achieve", stage.name(mate), shared),
            None => ("achieve", kqml::ALL, own),
        };
        let sender = stage.name(self.seat);
        let association = &society[association].name;
        let message = Message::new(performative, sender, receiver, association, content.to_string());
        Ok(wire::Speech { agent: Some(self.seat.0), text: message.to_string(), group: None })
    }

    /// Those that the game allows it.
    pub(crate) fn actions<'a>(&self, stage: &'a Stage) -> &'a [String] {
        &stage.setting.society[self.seat].actions
    }

    /// The request for one of its actions, with the name of what it faces as the argument.
    pub(crate) fn act(&self, index: usize, stage: &Stage) -> Option<wire::Act> {
        let name = self.actions(stage).get(index)?.clone();
        let argument = |name: &str| wire::act::Argument { kind: Some(wire::act::argument::Kind::Text(name.into())) };
        Some(wire::Act { agent: self.seat.0, name, arguments: self.faced(stage).map(argument).into_iter().collect() })
    }

    /// The name of the nearest agent or object that is ahead and in plain view, whatever the pitch of the aim.
    pub(crate) fn faced<'a>(&self, stage: &'a Stage) -> Option<&'a str> {
        let eye = stage.actor(self.seat)?.eye();
        let around = stage.obstacles.around(eye, stage.setting.society[self.seat].sight_range);
        let others = stage.living().filter(|other| other.id != self.seat);
        let agents = others.map(|other| (stage.name(other.id), other.eye(), other.body.shape.radius));
        let loose = stage.game.objects().iter().filter(|object| object.carrier.is_none());
        let objects = loose.map(|object| (object.name(), object.centre(), object.radius()));
        let faced = agents.chain(objects).filter_map(|(name, centre, radius)| {
            let offset = flat(centre - eye);
            let ahead = offset.dot(direction(self.aim.x));
            let aside = offset.perp_dot(direction(self.aim.x)).abs();
            let is_ahead = ahead > 0.0 && aside < radius + ahead * FACING_TOLERANCE.to_radians().tan();
            let (line, distance) = (centre - eye).normalize_and_length();
            (is_ahead && around.reach(line) >= distance - radius).then_some((distance, name))
        });
        faced.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, name)| name)
    }

    /// The enemy in plain view that is nearest to the crosshair.
    fn target(&self, stage: &Stage, actor: &Actor) -> Option<AgentId> {
        let around = stage.obstacles.around(actor.eye(), stage.setting.rules.shot_range);
        let enemies = stage.living().filter(|other| stage.setting.society.are_enemies(self.seat, other.id));
        let pointed_at = enemies.filter_map(|enemy| {
            let (line, distance) = (enemy.eye() - actor.eye()).normalize_and_length();
            let angle = line.angle_between(look_direction(self.aim.x, self.aim.y)).to_degrees();
            (angle < POINTING_TOLERANCE && around.reach(line) >= distance).then_some((angle, enemy.id))
        });
        pointed_at.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, enemy)| enemy)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forward_is_where_the_player_looks_while_the_body_still_turns() {
        let mut player = Player { seat: AgentId(3), aim: Vec2::ZERO, locomotion: Locomotion::Legs };
        let input = FrameInput { stride: Vec2::Y, turn: Vec2::new(-90.0, 200.0), ..FrameInput::idle(0.1) };
        let command = player.command(0.0, &input);
        assert_eq!((command.agent, command.look, command.pitch), (3, Some(-90.0), Command::MAX_PITCH));
        assert!(Vec2::new(command.forward, command.right).abs_diff_eq(Vec2::Y, 1e-5));
    }

    #[test]
    fn on_tracks_forward_is_the_throttle_wherever_the_player_looks() {
        let mut player = Player { seat: AgentId(3), aim: Vec2::new(90.0, 0.0), locomotion: Locomotion::Tracks };
        let command = player.command(0.0, &FrameInput { stride: Vec2::Y, ..FrameInput::idle(0.1) });
        assert_eq!((command.forward, command.right, command.look), (1.0, 0.0, Some(90.0)));
    }
}
