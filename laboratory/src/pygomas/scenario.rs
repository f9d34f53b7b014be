//! Writes the Lua files that are particular to one game: its scenario, and the stubs of its own actions.

use super::{brains::OwnAction, game_file::Troop, map::Map};

const ABOUT_STUBS: &str = "\
-- The actions that the team had in Python. Until one is written here, it stops the agent that calls it.
--
-- Each gets the soldier, and then the action's arguments. A list is a table, so a place is { x, 0, z }, and a variable
-- with no value is nil. Of the soldier, read troop.x, troop.z, troop.heading, troop.health, troop.ammo and troop.seen,
-- or ask troop.terrain:can_walk(x, z). Return true, and then the values of the action's last arguments:
--
--   actions[\"distance_to\"] = function(troop, place)          -- .distance_to(Place, Distance)
--     return true, math.sqrt((place[1] - troop.x) ^ 2 + (place[3] - troop.z) ^ 2)
--   end

---@type table<string, fun(troop: pygomas.Troop, ...: any): boolean, ...>
local actions = {}
";

/// `brains` has one for each troop.
pub(super) fn script(map: &Map, troops: &[Troop], brains: &[String], has_own_actions: bool) -> String {
    let numbers = |numbers: &[usize]| numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
    let mut lines = vec![
        "-- A game of pyGOMAS, whose rules are in pygomas/game.lua. --set time=S changes its time limit.\n".into(),
        "return require(\"pygomas.game\")({".into(),
        format!("  name = {},", quoted(&map.name)),
        "  time_limit = params.time or 360,".into(),
        "  -- A rank is soldier, medic, fieldop or troop. Soldiers are named NAME_0, NAME_1 and so on.".into(),
        "  troops = {".into(),
    ];
    lines.extend(troops.iter().zip(brains).map(|(troop, brain)| {
        let Troop { side, amount, .. } = troop;
        let [name, rank, brain] = [&troop.name, troop.class.rank.role(), brain].map(quoted);
        format!("    {{ side = \"{side}\", name = {name}, amount = {amount}, rank = {rank}, brain = {brain} }},")
    }));
    lines.push("  },".into());
    lines.extend(has_own_actions.then(|| "  actions = require(\"actions\"),".into()));
    lines.extend([
        "  -- In cells of 8 units: the flag's x and z, and two corners of each base.".into(),
        "  map = {".into(),
        format!("    flag = {{ {} }},", numbers(&map.flag)),
        format!("    allied = {{ {} }},", numbers(&map.allied_base)),
        format!("    axis = {{ {} }},", numbers(&map.axis_base)),
        "    rows = {".into(),
    ]);
    lines.extend(map.rows.iter().map(|row| format!("      \"{row}\",")));
    lines.push("    },\n  },\n})\n".into());
    lines.join("\n")
}

pub(super) fn stubs(actions: &[OwnAction]) -> String {
    let stub = |action: &OwnAction| {
        let arguments: String = (1..=action.arity).map(|number| format!(", argument{number}")).collect();
        let refusal = quoted(&format!("{} is yet to be written, in actions.lua", action.name));
        format!(
            "\nactions[{}] = function(troop{arguments})\n  return false, {refusal}\nend\n",
            quoted(&action.name[1..])
        )
    };
    format!("{ABOUT_STUBS}{}\nreturn actions\n", actions.iter().map(stub).collect::<String>())
}

/// Luau has Rust's escapes for a quote, a backslash and any character by its number.
fn quoted(text: &str) -> String {
    let escaped = |c: char| match c {
        '"' | '\\' => c.escape_default().to_string(),
        _ if c.is_control() => c.escape_unicode().to_string(),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
