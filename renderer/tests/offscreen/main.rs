//! Pictures drawn without a display, of matches that the tests write.

mod openarena;
mod script;

use clap::ValueEnum;
use image::RgbImage;
use muss_protocol::{Vec2, link, wire};
use muss_renderer::{CameraMode, Error, News, Overlay, Panel, Quality, Size};
use script::{SIZE, Script};

/// The middle of what is as red as the team's armour, in pixels.
fn red_spot(picture: &RgbImage) -> Option<Vec2> {
    let red =
        picture.enumerate_pixels().filter(|(.., pixel)| pixel[0] > 110 && pixel[0] / 2 > pixel[1] && pixel[2] < 50);
    let places: Vec<_> = red.map(|(x, y, _)| Vec2::new(x as f32, y as f32)).collect();
    (!places.is_empty()).then(|| places.iter().sum::<Vec2>() / places.len() as f32)
}

fn changed_pixels(one: &RgbImage, other: &RgbImage) -> usize {
    one.pixels().zip(other.pixels()).filter(|(one, other)| one != other).count()
}

/// The column of a point at `x` and z = 0. The camera looks along +z, so +x is to the left.
fn column_of(x: f32) -> f32 {
    let half_height_at_10_m = 10.0 * 26_f32.to_radians().tan();
    SIZE.width as f32 / 2.0 - x / half_height_at_10_m * SIZE.height as f32 / 2.0
}

#[test]
fn an_agent_appears_where_the_snapshot_puts_it_at_every_quality() {
    for (&quality, x) in Quality::value_variants().iter().zip([-4.0, 0.0, 2.0, 5.0]) {
        let mut script = Script::new().soldier([x, 0.0]);
        script.options.quality = Some(quality);
        let Some(picture) = script.picture() else { return };
        let spot = red_spot(&picture).expect("the soldier is drawn");
        assert!((spot.x - column_of(x)).abs() < 3.0 && (spot.y - 122.0).abs() < 10.0, "{quality:?}: {spot}");
    }
}

#[test]
fn a_wall_hides_an_agent_behind_it_and_not_one_before_it() {
    let Some(behind) = Script::new().soldier([0.0, 0.0]).wall([0.0, -2.0]).picture() else { return };
    assert_eq!(red_spot(&behind), None);
    assert!(red_spot(&Script::new().soldier([0.0, 0.0]).wall([0.0, 2.0]).picture().unwrap()).is_some());
}

#[test]
fn a_tower_behind_the_camera_casts_its_shadow_into_the_picture() {
    let Some(sunlit) = Script::new().picture() else { return };
    let mut tower = Script::new().wall([-7.0, -12.0]);
    tower.level.solids[0].size.y = 12.0;
    let brightness = |picture: &RgbImage| picture.iter().map(|&channel| u64::from(channel)).sum::<u64>();
    assert!(brightness(&tower.picture().unwrap()) + 100_000 < brightness(&sunlit));
}

#[test]
fn between_two_snapshots_an_agent_is_between_its_two_places() {
    let script = Script::new().soldier([-4.0, 0.0]);
    let mut next = wire::Snapshot { tick: 301, ..script.snapshot.clone() };
    next.bodies[0].x = 4.0;
    let Some(mut viewer) = script.viewer(vec![News::Snapshot(next)]) else { return };
    viewer.frame(1.0 / 60.0).unwrap();
    assert!((red_spot(&viewer.picture().unwrap()).unwrap().x - column_of(0.0)).abs() < 10.0);
}

#[test]
fn a_levels_model_is_drawn_in_its_colour() {
    let mut script = Script::new();
    let positions = vec![1.0, 0.0, 0.0, 3.0, 0.0, 0.0, 2.0, 3.0, 0.0];
    script.level.meshes.push(wire::Mesh {
        positions,
        indices: vec![0, 1, 2],
        colour: vec![1.0, 0.0, 0.0],
        ..<_>::default()
    });
    script.level.meshes[0].texture = b"not a picture".into();
    let Some(picture) = script.picture() else { return };
    assert!((red_spot(&picture).unwrap().x - column_of(2.0)).abs() < 3.0);
}

/// Two soldiers with something for every overlay and panel to show.
fn busy() -> Script {
    let mut script = Script::new().soldier([-3.0, 0.0]).soldier([3.0, 0.0]).wall([0.0, 5.0]);
    let (path, text) = (vec![wire::Place { x: 0.0, z: -5.0 }], "(tell :sender soldier-0 :content \"<help/>\")".into());
    script.snapshot.minds.push(wire::MindDetail { goal: "flee".into(), path, ..<_>::default() });
    script.snapshot.sounds.push(wire::Sound { radius: 4.0, ..<_>::default() });
    script.snapshot.transmissions.push(wire::Transmission {
        tick: 298,
        association: 0,
        sender: Some(0),
        text,
        listeners: vec![1],
    });
    script
}

#[test]
fn every_overlay_and_panel_adds_to_the_picture() {
    let Some(bare) = busy().picture() else { return };
    for &overlay in Overlay::value_variants() {
        let mut script = busy();
        script.options.overlays.insert(overlay);
        assert!(changed_pixels(&bare, &script.picture().unwrap()) > 30, "{overlay:?}");
    }
    let mut selecting = busy();
    selecting.options.select = Some("soldier-0".into());
    let bare = selecting.clone().picture().unwrap();
    for &panel in Panel::value_variants() {
        let mut script = selecting.clone();
        script.options.panels.insert(panel);
        assert!(changed_pixels(&bare, &script.picture().unwrap()) > 30, "{panel:?}");
    }
}

#[test]
fn the_overview_and_the_follower_find_an_agent_and_its_eyes_see_another() {
    for camera in [CameraMode::Overview, CameraMode::Follow, CameraMode::Eyes] {
        let mut script = Script::new().soldier([20.0, 20.0]);
        if camera == CameraMode::Eyes {
            script = script.soldier([20.0, 17.5]);
        }
        (script.options.camera, script.options.select) = (Some(camera), Some("soldier-0".into()));
        let Some(picture) = script.picture() else { return };
        assert!((red_spot(&picture).expect("a soldier is drawn").x - 160.0).abs() < 25.0, "{camera:?}");
    }
}

#[test]
fn nonsense_from_the_world_is_survived_at_any_size() {
    for size in [Size { width: 1, height: 1 }, Size { width: 700, height: 3 }] {
        let mut script = busy().soldier([f32::NAN, 0.0]);
        script.members[0].sight_fov = f32::INFINITY;
        script.members[1].avatar = "no/such/file.pk3".into();
        let snapshot = &mut script.snapshot;
        snapshot.speed = f32::NAN;
        snapshot.bodies.push(wire::Body { agent: 99, ..<_>::default() });
        snapshot.shots.push(wire::Shot { shooter: 99, x: f32::NAN, ..<_>::default() });
        snapshot.events.push(wire::Event { kind: 77, tick: u32::MAX, agent: 99, victim: Some(99), ..<_>::default() });
        snapshot.minds[0].sees.push(wire::Sighting { id: 99, ..<_>::default() });
        let (sender, text) = (Some(99), "((\u{1b}".into());
        snapshot.transmissions.push(wire::Transmission { tick: 0, association: 9, sender, text, listeners: vec![99] });
        script.options.overlays.extend(Overlay::value_variants());
        script.options.panels.extend(Panel::value_variants());
        (script.options.size, script.options.select) = (size, Some("soldier-0".into()));
        let Some(picture) = script.picture() else { return };
        assert_eq!(picture.dimensions(), (size.width, size.height));
    }
}

#[test]
fn waiting_for_a_tick_ends_when_the_match_or_the_world_does() {
    let end = News::Ended(wire::MatchEnd { last: true, ..<_>::default() });
    let Some(viewer) = Script::new().viewer(vec![end]) else { return };
    assert!(matches!(viewer.screenshot(Some(999)), Err(Error::EndedBefore(999))));
    let viewer = Script::new().viewer(vec![News::Lost(link::Error::Closed)]).unwrap();
    assert_eq!(viewer.screenshot(Some(999)).unwrap_err().to_string(), "the world went away: the link was closed");
}
