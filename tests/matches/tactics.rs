//! Aiming, dodging, cover and teamwork, each in a small scene.

use muss::Lineup;

use crate::scene::{Play, Scene};

const TOUGH: &str = "health = 10000, ammo = 1000";

/// A brain that pursues one goal with these tactics.
fn pursuing(goal: &str, tactics: &str) -> String {
    format!("return function() return {{ goal = '{goal}', tactics = '{tactics}' }} end")
}

/// It stands, and fires with this pitch at the enemy that it knows of.
fn fixed_gun(pitch: f32) -> String {
    format!(
        "return function(know)
           local enemy = know.enemies[1]
           return {{ sticks = {{ look = enemy and enemy.heading or 180, pitch = {pitch}, shoot = enemy ~= nil }} }}
         end"
    )
}

fn share_of_hits(name: &str, play: &Play) -> f32 {
    let summary = play.summary(name);
    assert!(summary.shots >= 20, "{name} fired {} shots", summary.shots);
    summary.hits as f32 / summary.shots as f32
}

#[test]
fn leading_a_target_learns_how_it_moves() {
    for (sticks, least) in [
        ("right = 1", 0.85),
        ("right = n // 2 % 2 * 2 - 1", 0.5),
        ("right = n // 4 % 2 * 2 - 1", 0.6),
        ("right = n // 7 % 2 * 2 - 1", 0.7),
        ("right = n // 3 % 2", 0.7),
        ("right = side", 0.4),
        ("crouch = n % 2 == 0", 0.85),
        ("jump = true, crouch = n % 8 > 0", 0.6),
    ] {
        let dancer = format!(
            "local n, side = 0, 1
             return function(know)
               n += 1
               if math.random(4) == 1 then side = -side end
               local x, z = know.self.x, know.self.z
               local forward = (math.sqrt(x * x + z * z) - 15) / 5
               return {{ sticks = {{ look = math.deg(math.atan2(-x, -z)), forward = forward, {sticks} }} }}
             end"
        );
        let mut play = Scene::default()
            .file("gunner.lua", &pursuing("hold", "fire-on-the-move lead-target"))
            .file("dancer.lua", &dancer)
            .blue("ada", [0.0, 0.0], "brain = 'gunner.lua'")
            .red("eve", [0.0, 15.0], &format!("brain = 'dancer.lua', facing = 180, {TOUGH}"))
            .start();
        let share = share_of_hits("ada", play.wait(20.0));
        assert!(share >= least, "{sticks}: {share}");
    }
}

#[test]
fn a_target_behind_a_low_wall_is_aimed_at_above_it() {
    let mut play = Scene::default()
        .level("walls = { { at = { 0, 9 }, size = { 6, 1.2, 0.4 } } }")
        .file("gunner.lua", &pursuing("hold", "fire-on-the-move lead-target"))
        .blue("ada", [0.0, 0.0], "brain = 'gunner.lua'")
        .red("eve", [0.0, 10.0], TOUGH)
        .start();
    assert!(share_of_hits("ada", play.wait(5.0)) > 0.9);
}

#[test]
fn a_dodger_escapes_the_shots_that_it_sees_in_time_and_no_others() {
    for (metres, pitch, facing, hits) in [
        (16.0, -2.5, 0, 0.0..=0.1),
        (16.0, -2.5, 180, 0.9..=1.0),
        (4.0, -10.0, 0, 0.6..=1.0),
        // These are too near to step from, but high enough to duck.
        (9.0, 0.0, 0, 0.0..=0.2),
    ] {
        let mut play = Scene::default()
            .file("dodger.lua", &pursuing("hold", "dodge"))
            .file("gun.lua", &fixed_gun(pitch))
            .blue("ada", [0.0, 0.0], &format!("brain = 'dodger.lua', facing = {facing}, {TOUGH}"))
            .red("eve", [0.0, metres], "brain = 'gun.lua', facing = 180, decide_every = 1")
            .start();
        let share = share_of_hits("eve", play.wait(8.0));
        assert!(hits.contains(&share), "{metres} m, facing {facing}: {share}");
    }
}

/// The hits that `classic` takes from a fixed gun 18 m away, and those that it lands, on three seeds.
fn hits_taken_and_landed(crates: &str, pitch: f32) -> (u32, u32) {
    let mut taken = 0;
    let mut landed = 0;
    for seed in 1..=3 {
        let mut play = Scene::default()
            .level(&format!("crates = {{ {crates} }}"))
            .file("gun.lua", &fixed_gun(pitch))
            .blue("ada", [0.0, 0.0], "brain = 'classic', health = 1000")
            .red("eve", [0.0, 18.0], "brain = 'gun.lua', facing = 180, health = 1000, decide_every = 1")
            .start_with_seed(seed);
        taken += play.wait(12.0).summary("eve").hits;
        landed += play.summary("ada").hits;
    }
    (taken, landed)
}

#[test]
fn one_who_fights_from_cover_takes_at_most_half_the_hits_and_still_fights() {
    let (in_the_open, _) = hits_taken_and_landed("", 0.0);
    for crates in ["{ at = { 0, 2 } }", "{ at = { 0, 2 }, facing = 45 }", "{ at = { 1.8, 2 }, size = { 2, 2.5, 1 } }"] {
        let (taken, landed) = hits_taken_and_landed(crates, 0.0);
        assert!(2 * taken <= in_the_open && landed >= 30, "{crates}: {taken} to {in_the_open}, and lands {landed}");
    }
}

#[test]
fn a_crate_is_no_cover_from_above_or_in_a_crossfire() {
    let tower = "walls = { { at = { 0, 9 }, size = { 2, 6, 2 } } }";
    for (walls, at, more, other, has_cover) in [
        ("", [0.0, 18.0], "", [1.5, 18.0], true),
        ("", [0.0, 18.0], "", [20.0, 14.0], false),
        (tower, [0.0, 8.4], "elevation = 6", [0.0, -45.0], false),
    ] {
        let mut play = Scene::default()
            .level(&format!("crates = {{ {{ at = {{ 0, 2 }} }} }}, {walls}"))
            .file("judge.clp", "(defrule judge (enemy-on-sight) (not (cover)) => (assert (goal face 0 50)))")
            .blue("ada", [0.0, 0.0], "brain = 'judge.clp'")
            .red("eve", at, more)
            .red("fay", other, "")
            .start();
        assert_eq!(play.wait(0.5).body("ada").goal != "face", has_cover, "{at:?} and {other:?}");
    }
}

#[test]
fn flankers_surround_their_target() {
    for (tactics, degrees) in [("", 0.0..60.0), ("flank", 80.0..180.0)] {
        let brain = format!(
            "return function() return {{ goal = 'attack-far', tactics = 'dodge {tactics}', say = {{ 'position' }} }} end"
        );
        let mut play = Scene::default()
            .file("fighter.lua", &brain)
            .blue("ada", [-2.0, -20.0], "brain = 'fighter.lua'")
            .blue("bob", [2.0, -20.0], "brain = 'fighter.lua'")
            .red("eve", [0.0, 0.0], TOUGH)
            .start();
        play.wait(6.0);
        let angle = play.place("ada").angle_to(play.place("bob")).abs().to_degrees();
        assert!(degrees.contains(&angle), "{tactics}: {angle}");
    }
}

#[test]
fn one_who_falls_back_leaves_a_crossfire_that_only_the_radio_tells_of() {
    for (news, backs_off) in [("(say enemy)", true), ("", false)] {
        let mut play = Scene::default()
            .file("fighter.lua", &pursuing("attack-far", "dodge fall-back"))
            .file("spotter.clp", &format!("(deffacts news {news})"))
            .blue("ada", [0.0, 0.0], "brain = 'fighter.lua'")
            .blue("bob", [30.0, -4.0], "brain = 'spotter.clp', facing = -90")
            .red("eve", [0.0, 12.0], TOUGH)
            .red("fay", [12.0, -4.0], "")
            .start();
        let x = play.wait(2.0).place("ada").x;
        assert_eq!(x < -4.0, backs_off, "{x}");
    }
}

#[test]
fn other_enemies_are_reported_once_a_second_unless_they_are_a_crowd() {
    for (others, reports) in [(2, 4), (7, 0)] {
        let mut play = Scene::default()
            .file("scout.clp", "(deffacts orders (tactic fire-on-the-move) (say other-enemies))")
            .blue("ada", [0.0, 0.0], "brain = 'scout.clp', ammo = 0")
            .red("eve", [0.0, 10.0], "")
            .red("other", [5.0, 25.0], &format!("count = {others}"))
            .start();
        assert_eq!(play.wait(1.8).messages_with("<enemy name='other-").len(), reports, "{:?}", play.messages);
        assert!(play.messages_with("'eve'").len() <= 1, "it has no target before its first look");
    }
}

#[test]
fn veteran_beats_a_mute_script_of_every_style() {
    let script = include_str!("../../benches/tactics/scripts/any/sticks.lua");
    for pattern in ["reverse", "random", "circle", "stutter", "rush"] {
        let source = script.replacen("pattern = \"reverse\"", &format!("pattern = \"{pattern}\""), 1);
        let folder = crate::support::Folder::default().with("script.lua", source);
        let lineup = Lineup::new("squads").unwrap().brain("red", folder.path("script.lua").to_str().unwrap());
        let summary = Play::new(&lineup, 1).arena.finish();
        assert!(summary.agents.iter().all(|agent| agent.fault.is_none()), "{pattern}");
        assert_eq!(summary.winner.as_deref(), Some("blue"), "{pattern}");
    }
}
