//! Every way of writing a brain, and the commands that go with writing one.

#[path = "../support/mod.rs"]
pub mod support;

mod boosts;
mod conformance;
mod goap;
mod limits;
mod lua;
mod requests;
#[path = "../matches/scene.rs"]
pub mod scene;
mod smell;
mod trees;
mod tutorial;
mod watch;

use scene::{Play, Scene};

/// A blue soldier, ada, at the origin with this brain.
fn ada_with(file: &str, source: &str) -> Scene {
    Scene::default().file(file, source).blue("ada", [0.0, 0.0], &format!("brain = '{file}'"))
}

fn tree(top: &str) -> String {
    format!("<root BTCPP_format='4'><BehaviorTree ID='Main'>{top}</BehaviorTree></root>")
}

impl Play {
    /// The steps behind an agent's last decision, as the viewer shows them.
    fn steps(&self, name: &str) -> Vec<String> {
        self.arena.crew().details([self.id(name)]).remove(0).rules
    }

    /// The goals that an agent goes through.
    fn goals(&mut self, name: &str, seconds: f32) -> Vec<String> {
        let goal = |_| {
            self.tick();
            self.summary(name).goal
        };
        let mut goals: Vec<_> = (0..(30.0 * seconds) as u32).map(goal).collect();
        goals.dedup();
        goals
    }
}
