//! Scenarios that bring their own game.

mod built_in;
mod faults;
mod hooks;
mod methods;
mod objects;
mod roles;
mod teams;
mod tools;

use muss_protocol::{
    game::{Act, Value},
    wire,
};

use crate::scene::Play;

impl Play {
    /// Asks for one of the game's actions at the next tick.
    fn act(&mut self, name: &str, action: &str, arguments: Vec<Value>) -> &mut Self {
        self.unasked.push(Act::new(self.id(name), action, arguments).unwrap());
        self
    }

    fn object(&self, name: &str) -> wire::Object {
        self.arena.world().game_snapshot().unwrap().objects.into_iter().find(|object| object.name == name).unwrap()
    }
}

/// The text of a page's first block of Lua.
fn first_lua_block(page: &str) -> &str {
    page.split("```lua\n").nth(1).unwrap().split("```").next().unwrap()
}
