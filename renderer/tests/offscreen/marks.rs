//! What the selected agent's brain drew.

use image::RgbImage;
use muss_protocol::wire::{self, Mark, Place, mark::Kind};

use crate::{changed_pixels, column_of, test_match::TestMatch};

/// The first of two soldiers is selected, and `drawer` has these marks.
fn picture(drawer: u32, marks: &[Mark]) -> Option<RgbImage> {
    let mut test_match = TestMatch::new().soldier([-7.0, 0.0]).soldier([-6.0, 0.0]);
    let memory = marks.iter().map(Into::into).collect();
    test_match.snapshot.minds.push(wire::MindDetail { agent: drawer, memory, ..<_>::default() });
    test_match.options.select = Some("soldier-0".into());
    test_match.picture()
}

#[test]
fn each_kind_of_mark_is_drawn_at_its_place_and_only_for_the_selected_agent() {
    let at = |x| Some(Place { x, z: 0.0 });
    let marks = [
        Mark { place: at(-4.0), radius: 0.5, ..Mark::default() },
        Mark { kind: Kind::Line.into(), place: at(-1.0), end: at(1.0), ..Mark::default() },
        Mark { kind: Kind::Text.into(), place: at(4.0), text: "a place".into(), ..Mark::default() },
    ];
    let Some(bare) = picture(0, &[]) else { return };
    assert_eq!(changed_pixels(&bare, &picture(1, &marks).unwrap()), 0);
    let drawn = picture(0, &marks).unwrap();
    for middle in [-4.0, 0.0, 4.0].map(column_of) {
        let changed = drawn.enumerate_pixels().filter(|&(x, y, pixel)| bare.get_pixel(x, y) != pixel);
        let offsets: Vec<_> = changed.map(|(x, ..)| x as f32 - middle).filter(|offset| offset.abs() < 45.0).collect();
        let mean = offsets.iter().sum::<f32>() / offsets.len() as f32;
        assert!(offsets.len() > 20 && mean.abs() < 4.0, "{} pixels, {mean} from column {middle}", offsets.len());
    }
}
