//! Items that change speed or senses for a while.

use muss_protocol::Command;

use crate::scene::{Scene, crouch, forward, shoot};

fn standing_on(kind: &str) -> Scene {
    let scene = Scene::default().level(&format!("items = {{ {{ kind = '{kind}', at = {{ 0, -40 }} }} }}"));
    scene.and("rules = { boost_seconds = 2 }").blue("ada", [0.0, -40.0], "")
}

#[test]
fn a_speed_item_makes_a_soldier_faster_for_a_while() {
    for (command, speed) in [(forward(), 5.0), (Command { forward: 1.0, ..crouch() }, 2.5)] {
        let mut play = standing_on("speed").start();
        let boosted = play.hold("ada", command).wait(1.5).body("ada").velocity_z;
        let after = play.wait(1.5).body("ada").velocity_z;
        assert!((boosted - 1.5 * speed).abs() < 0.01 && (after - speed).abs() < 0.01, "{boosted} {after}");
    }
}

#[test]
fn a_senses_item_makes_a_soldier_see_and_hear_further_for_a_while() {
    let mut play = standing_on("senses").red("grunt", [0.0, 15.0], "").red("gunner", [-39.0, -42.0], "").start();
    let heard = play.hold("gunner", shoot()).wait(1.5).summary("ada").sounds_heard;
    assert!(heard > 0 && play.summary("ada").sees == ["grunt"]);
    let heard = play.wait(0.7).summary("ada").sounds_heard;
    assert!(play.wait(1.0).summary("ada").sees.is_empty());
    assert_eq!(play.summary("ada").sounds_heard, heard);
}
