//! The body, its weapons and its senses, beside soldiers.

use muss_protocol::{AgentId, Command, soldier, tank};

use crate::scene::{Scene, task_to_reach};

#[test]
fn the_turret_turns_while_the_hull_stands() {
    let mut play = Scene::new(1, "").tank([0.0; 2], "brain = 'idle'").start();
    play.overrides.push((AgentId(0), Command { look: Some(90.0), ..Command::default() }));
    play.wait(1.0);
    assert_eq!(play.snapshot.bodies[0].turret, 90.0);
    assert_eq!(play.snapshot.bodies[0].facing, 0.0);
}

#[test]
fn only_the_long_gun_fires_from_300_metres_and_each_weapon_hurts_in_its_own_way() {
    let damage = |weapon: &str, range: f32| {
        let mut play = Scene::new(1, "")
            .tank([0.0; 2], &format!("weapon = '{weapon}', ammo = 1, task = {{ hold = true }}"))
            .tank([range, 0.0], "association = 'red', brain = 'idle'")
            .start();
        play.wait(5.0);
        100.0 - play.snapshot.bodies[1].health
    };
    let weapons = ["cannon", "machine-gun", "long-gun"];
    assert_eq!(weapons.map(|weapon| damage(weapon, 30.0)), [40.0, 3.0, 70.0]);
    assert_eq!(weapons.map(|weapon| damage(weapon, 300.0)), [0.0, 0.0, 70.0]);
}

#[test]
fn a_tree_falls_the_way_that_a_tank_drives_into_it() {
    let mut play = Scene::new(1, "trees = { { at = { 20, 0 } } }").tank([0.0; 2], &task_to_reach([40.0, 0.0])).start();
    assert!(play.seconds_to_reach(0, [40.0, 0.0], 10.0).is_some());
    assert!(
        matches!(play.snapshot.ruins[..], [tree] if (tree.heading - 90.0).abs() < 10.0),
        "{:?}",
        play.snapshot.ruins
    );
}

#[test]
fn shells_never_destroy_a_wall() {
    let level = "walls = { { at = { 0, 20 }, size = { 9, 4, 1 } } }";
    let mut play = Scene::new(1, level).tank([0.0; 2], "brain = 'idle', ammo = 10").start();
    play.overrides.push((AgentId(0), Command { shoot: true, ..Command::default() }));
    play.wait(30.0);
    assert!(play.snapshot.bodies[0].ammo == 0 && play.snapshot.ruins.is_empty());
}

#[test]
fn a_soldier_and_a_tank_shoot_each_other() {
    let mut play = Scene::new(1, "")
        .tank([0.0; 2], "weapon = 'machine-gun', ammo = 100, health = 1000")
        .agent([0.0, 25.0], "association = 'red', facing = 180, brain = 'classic'")
        .start();
    let are_hurt =
        |play: &crate::scene::Play| play.snapshot.bodies[0].health < 1000.0 && play.snapshot.bodies[1].health < 100.0;
    assert!(play.until(20.0, are_hurt).is_some());
}

#[test]
fn a_soldier_and_a_tank_cannot_pass_through_each_other() {
    for mover in [0, 1] {
        let mut play = Scene::new(1, "")
            .tank([0.0; 2], "brain = 'idle'")
            .agent([0.0, 9.0], "facing = 180, brain = 'idle'")
            .start();
        play.overrides.push((AgentId(mover), Command { forward: 1.0, ..Command::default() }));
        let mut least = f32::INFINITY;
        play.watch(5.0, |play| least = least.min(play.place(0).distance(play.place(1))));
        assert!((least - tank::RADIUS - soldier::RADIUS).abs() < 0.01, "{least}");
    }
}

#[test]
fn a_crew_of_tanks_has_no_map_and_one_with_a_soldier_has() {
    let tanks = || Scene::new(1, "").tank([0.0; 2], "");
    assert_eq!(tanks().start().arena.crew().chart().columns, 0);
    assert!(tanks().agent([9.0, 0.0], "").start().arena.crew().chart().columns > 0);
}

#[test]
fn debris_is_in_no_percept() {
    let percepts = |count: u32| {
        let level = format!("debris = {{ {{ at = {{ 0, 8 }}, size = {{ 20, 8 }}, count = {count} }} }}");
        let mut seen = Vec::new();
        Scene::new(1, &level)
            .tank([0.0; 2], "")
            .start()
            .arena
            .step_with(false, |all, _| seen.clone_from(&all.percepts));
        seen
    };
    assert_eq!(percepts(5000), percepts(0));
}
