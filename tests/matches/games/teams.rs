//! The reference teams of the built-in games, and their ladders.

use std::collections::BTreeSet;

use crate::support::Folder;

#[test]
fn each_rung_plays_a_users_copy_of_its_game_with_any_number_of_players() {
    let mut folder = Folder::default();
    for game in ["ctf", "hill", "search", "haul"] {
        let source = folder.run(&format!("list {game}")).ok().out;
        folder = folder.with("mine.lua", source);
        for (rung, players) in [("team", 1), ("team", 2), ("team", 9), ("medium", 4), ("easy", 4)] {
            let line = format!("run mine.lua --brain blue={game}-{rung} --set players={players} --set time=12");
            let finished = folder.run(&format!("{line} --in-process --json")).ok();
            assert!(!finished.err.contains("warning"), "{line}: {}", finished.err);
        }
    }
}

#[test]
fn the_next_who_comes_in_takes_the_job_of_a_dead_keeper() {
    let losses = "game:after(2, function() game:kill('blue-1') game:respawn('blue-3', { after = 5 }) end)";
    let ctf = include_str!("../../../scripts/scenarios/ctf.lua")
        .replace("start = function(game)", &format!("start = function(game) {losses}"));
    let folder = Folder::default().with("g.lua", ctf);
    folder.run("run g.lua --brain red=idle --set time=10 --in-process --record g.mcap").ok();
    folder.run("export g.mcap --out tables").ok();
    let messages = folder.read("tables/messages.csv");
    let claims = messages.lines().filter(|row| row.contains("keeping"));
    let keepers: BTreeSet<_> = claims.filter_map(|row| row.split(',').nth(4)).collect();
    assert_eq!(Vec::from_iter(keepers), ["blue-1", "blue-3"]);
}
