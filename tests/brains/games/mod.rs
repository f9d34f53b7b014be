//! What minds know of a game, and what they can do in it.

mod facts;
mod goals;
mod memory;
mod pushing;

use muss_protocol::Vec2;

use crate::Play;

/// A brain whose goal is this Lua expression, and whose reason lists the objects that it knows.
fn lister(goal: &str, more: &str) -> String {
    format!(
        "return function(know)
           local names = {{}}
           for _, object in know.objects do
             table.insert(names, object.name .. (object.carrier and ' with ' .. object.carrier or ''))
           end
           return {{ goal = {goal}, why = table.concat(names, ', '), {more} }}
         end"
    )
}

impl Play {
    fn says(&self, agent: &str) -> String {
        self.reasons(agent).concat()
    }

    fn object(&self, name: &str) -> Vec2 {
        let objects = self.arena.world().game_snapshot().unwrap().objects;
        objects.iter().find(|object| object.name == name).map(|object| Vec2::new(object.x, object.z)).unwrap()
    }

    fn score(&self) -> f64 {
        self.arena.world().summary().scores["humans"]
    }
}
