//! The real Quake III models of Debian's `openarena-081-players`.

use std::path::Path;

use muss_protocol::Vec3;

use crate::{
    changed_pixels,
    test_match::{TestMatch, missing},
};

const INSTALLED: &str = "/usr/share/games/openarena/baseoa/pak2-players.pk3";
const MODELS: [&str; 12] = [
    "assassin", "beret", "gargoyle", "kyonshi", "liz", "major", "merman", "penguin", "sergei", "skelebot", "smarine",
    "tony",
];

fn players_file() -> Option<String> {
    let file = std::env::var("MUSS_OPENARENA_PLAYERS").unwrap_or(INSTALLED.into());
    if Path::new(&file).is_file() { Some(file) } else { missing("openarena-081-players, or MUSS_OPENARENA_PLAYERS") }
}

#[test]
fn all_twelve_models_load_and_run() {
    let Some(file) = players_file() else { return };
    let close_up = |mut test_match: TestMatch| {
        test_match.options.viewpoint = Some((Vec3::new(0.0, 1.0, -3.5), Vec3::Y));
        test_match
    };
    let Some(built_in) = close_up(TestMatch::new().soldier([0.0, 0.0])).picture() else { return };
    for model in MODELS {
        let mut test_match = close_up(TestMatch::new().soldier([0.0, 0.0]));
        test_match.options.avatar = Some(format!("{file}:{model}"));
        test_match.snapshot.bodies[0].velocity_z = -5.0;
        let later = muss_protocol::wire::Snapshot { tick: 305, paused: true, ..test_match.snapshot.clone() };
        let mut viewer = test_match.viewer(vec![muss_renderer::Update::Snapshot(later)]).unwrap();
        viewer.wait_for(300).unwrap();
        viewer.draw_still().unwrap();
        let first = viewer.picture().unwrap();
        viewer.frame(0.0).unwrap();
        assert!((2000..15_000).contains(&changed_pixels(&first, &built_in)), "{model} is of a soldier's size");
        assert!(changed_pixels(&first, &viewer.picture().unwrap()) > 300, "{model} moves");
    }
}
