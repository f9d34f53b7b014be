//! Steps a duel inside a game loop of its own, with its own reasoner in the blue seat.
//!
//! `cargo run --example game_loop`

use muss::{
    Arena, Command, Error, Lineup, Reasoner, Summary, Thing, Turn,
    geometry::{flat, heading},
};

/// Turns until it sees an enemy, and then shoots while it side-steps.
#[derive(Default)]
struct Sentry {
    /// Sight refreshes only at every third tick, so the last look is kept.
    aim: Option<f32>,
}

impl Reasoner for Sentry {
    fn decide(&mut self, turn: &mut Turn) -> Command {
        let me = turn.percept;
        if let Some(sight) = &me.sight {
            let is_enemy = |thing| matches!(thing, Thing::Agent { id, .. } if turn.is_enemy(id));
            let enemy = sight.sightings.iter().find(|sighting| is_enemy(sighting.thing));
            self.aim = enemy.map(|enemy| heading(flat(enemy.position - me.position)));
        }
        let right = if (turn.tick / 20).is_multiple_of(2) { 0.5 } else { -0.5 };
        match self.aim {
            Some(aim) => Command { look: Some(aim), right, shoot: true, ..Command::default() },
            None => Command { look: Some(me.facing + 5.0), ..Command::default() },
        }
    }
}

fn play(opponent: &str) -> Result<Summary, Error> {
    let lineup = Lineup::new("duel")?.brain("blue", "external").brain("red", opponent);
    let mut arena = Arena::new(lineup.plan(1)?)?;
    arena.seat("blue-1", Sentry::default())?;
    while !arena.has_ended() {
        arena.step();
        // A game would draw here.
        let snapshot = arena.snapshot();
        if snapshot.tick.is_multiple_of(30) {
            let health: Vec<_> = snapshot.bodies.iter().map(|body| body.health).collect();
            println!("tick {:4}: health {health:?}", snapshot.tick);
        }
    }
    Ok(arena.finish())
}

/// Prints the health of both, second by second, and then the winner.
pub(crate) fn main() -> Result<(), Error> {
    let summary = play("classic")?;
    println!("winner: {}", summary.winner.as_deref().unwrap_or("nobody"));
    Ok(())
}
