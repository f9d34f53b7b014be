//! A body is drawn from its data.

use image::RgbImage;
use muss_protocol::{BodyKind, body::BodySpec};
use muss_renderer::Overlay;

use crate::{changed_pixels, column_of, red_pixels, test_match::TestMatch};

fn with_body(body: BodySpec) -> TestMatch {
    let mut test_match = TestMatch::new().soldier([0.0, 0.0]);
    test_match.first_body = Some(body);
    test_match
}

/// The width and height in metres of what is red, for something that is near z = 0.
fn red_size(picture: &RgbImage) -> (f32, f32) {
    let pixels = red_pixels(picture);
    let low = pixels.iter().copied().reduce(|one, other| one.min(other)).expect("the body is drawn");
    let high = pixels.iter().copied().reduce(|one, other| one.max(other)).unwrap();
    ((high - low) / (column_of(0.0) - column_of(1.0))).into()
}

#[test]
fn a_body_with_no_art_is_a_plain_shape_of_its_size() {
    for (radius, height) in [(0.6, 3.0), (1.2, 1.5)] {
        let mut body = BodyKind::Cannon.spec();
        body.model = "rover".into();
        body.shape = body.shape.resized(radius, height);
        let Some(picture) = with_body(body).picture() else { return };
        let (drawn_width, drawn_height) = red_size(&picture);
        assert!((drawn_width / (2.0 * radius) - 1.0).abs() < 0.2, "{drawn_width} m wide for a radius of {radius}");
        assert!((drawn_height / height - 1.0).abs() < 0.2, "{drawn_height} m tall for a height of {height}");
    }
}

#[test]
fn a_soldier_and_a_tank_are_scaled_to_their_bodies() {
    for kind in [BodyKind::Soldier, BodyKind::Cannon] {
        let mut small = kind.spec();
        small.shape = small.shape.resized(small.shape.radius * 0.7, small.shape.standing.height / 2.0);
        let Some(usual) = with_body(kind.spec()).picture() else { return };
        let ratio = red_size(&with_body(small).picture().unwrap()).1 / red_size(&usual).1;
        assert!((0.4..0.7).contains(&ratio), "{kind:?}: {ratio}");
    }
}

#[test]
fn a_tank_shows_an_overlay_only_for_the_senses_that_it_has() {
    let picture = |senses: &[&str], overlay| {
        let mut body = BodyKind::Cannon.spec();
        body.senses = muss_protocol::body::Senses::from_names(senses.iter().map(|&name| name.into()));
        let mut test_match = with_body(body);
        test_match.options.overlays.insert(overlay);
        test_match.picture()
    };
    let Some(bare) = with_body(BodyKind::Cannon.spec()).picture() else { return };
    for (senses, overlay, is_shown) in [
        (&["sight"], Overlay::Sight, true),
        (&["instruments"], Overlay::Sight, true),
        (&["hearing"], Overlay::Sight, false),
        (&["hearing"], Overlay::Hearing, true),
        (&["sight"], Overlay::Hearing, false),
    ] {
        let changed = changed_pixels(&bare, &picture(senses, overlay).unwrap());
        assert_eq!(changed > 30, is_shown, "{senses:?} under {overlay:?} changes {changed} pixels");
    }
}

#[test]
fn a_tanks_sight_cone_turns_with_its_turret() {
    // How many pixels the cone changes in the left and the right third of the picture.
    let changes = |turret: f32| {
        let mut body = BodyKind::Cannon.spec();
        body.senses.instruments = false;
        body.senses.sight = true;
        let mut test_match = with_body(body);
        test_match.snapshot.bodies[0].turret = turret;
        let bare = test_match.clone().picture()?;
        test_match.options.overlays.insert(Overlay::Sight);
        let with_cone = test_match.picture()?;
        let third = |picture: &RgbImage, x| image::imageops::crop_imm(picture, x, 0, 106, 240).to_image();
        Some([0, 214].map(|x| changed_pixels(&third(&bare, x), &third(&with_cone, x))))
    };
    let Some([left, right]) = changes(90.0) else { return };
    assert!(left > 100 && right == 0, "{left} and {right}");
    let [left, right] = changes(-90.0).unwrap();
    assert!(left == 0 && right > 100, "{left} and {right}");
}
