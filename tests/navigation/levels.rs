//! Levels from users' maps and models.

use muss_protocol::{Finder, IVec2, Random, moving_ai::Map};

use crate::{
    maps::{any_cell, random_text, shortest},
    scene::Scene,
    walking::arrives,
};

const MAP: &str = "type octile\nheight 3\nwidth 4\nmap\n....\n.@@.\n....\n";

/// An OBJ model of rectangles, each with its four corners.
fn model(scale: f32, faces: &[[[f32; 3]; 4]]) -> String {
    let corner = |&[x, y, z]: &[f32; 3]| format!("v {} {} {}\n", x * scale, y * scale, z * scale);
    faces.iter().map(|corners| corners.iter().map(corner).collect::<String>() + "f -4 -3 -2 -1\n").collect()
}

const FLOOR: [[f32; 3]; 4] = [[-8., 0., -8.], [-8., 0., 8.], [8., 0., 8.], [8., 0., -8.]];
const WALL: [[f32; 3]; 4] = [[-8., 0., -3.], [-8., 3., -3.], [3., 3., -3.], [3., 0., -3.]];
const SLOPE: [[f32; 3]; 4] = [[5., 0., -2.], [5., 3., 4.], [8., 3., 4.], [8., 0., -2.]];
const GALLERY: [[f32; 3]; 4] = [[-8., 3., 4.], [-8., 3., 8.], [8., 3., 8.], [8., 3., 4.]];

fn ada() -> Scene {
    Scene::default().blue("ada", [0.0, 0.0], "")
}

#[test]
fn soldiers_cross_random_maps_by_each_finder() {
    let mut random = Random::new(1);
    let size = IVec2::new(30, 20);
    let mut walks = 0;
    while walks < 8 {
        let text = random_text(size, 0.25, &mut random);
        let start = any_cell(size, &mut random);
        let goal = any_cell(size, &mut random);
        let Some(length) = shortest(&Map::parse(&text).unwrap(), start, goal, true) else { continue };
        // In the level a cell is 2 m wide, and the map's middle is at the origin.
        let [start, goal] = [start, goal].map(|cell| (2 * cell + 1 - size).as_vec2());
        for (finder, _) in Finder::NAMES {
            let scene = Scene::default().blue(
                "ada",
                start.into(),
                &format!("task = {{ go_to = {{ {}, {} }} }}", goal.x, goal.y),
            );
            let level = format!("map = 'a.map', navigation = {{ finder = '{finder}' }}");
            let mut play = scene.file("a.map", &text).level(&level).start();
            let seconds = 1.0 + 1.3 * length as f32 * 2.0 / 5.0;
            assert!(arrives(&mut play, "ada", [goal.x, 0.0, goal.y], seconds), "{finder}: {start} to {goal}\n{text}");
        }
        walks += 1;
    }
}

#[test]
fn a_map_gives_the_level_its_size_and_walls() {
    let scene = Scene::default().blue("ada", [-4.5, -3.0], "").file("a.map", MAP);
    let play = scene.level("map = { file = 'a.map', scale = 3, height = 2 }").start();
    let level = &play.arena.world().plan().setting().level;
    assert_eq!(level.size.to_array(), [12.0, 9.0]);
    assert_eq!(
        Vec::from_iter(level.solids.iter().map(|wall| [wall.base, wall.size].map(<[f32; 3]>::from))),
        [[[0.0; 3], [6.0, 2.0, 3.0]]]
    );
}

#[test]
fn a_soldier_finds_the_gallery_of_a_model_in_metres_or_scaled_to_them() {
    for (scale, level) in [(1.0, "model = 'a.obj'"), (1000.0, "model = { file = 'a.obj', scale = 0.001 }")] {
        let scene = Scene::default().blue("ada", [-6.0, -6.0], "task = { go_to = { -6, 6 }, elevation = 3 }");
        let mut play = scene.file("a.obj", &model(scale, &[FLOOR, WALL, SLOPE, GALLERY])).level(level).start();
        assert!(arrives(&mut play, "ada", [-6.0, 3.0, 6.0], 12.0), "{level}: {:?}", play.body("ada"));
    }
}

#[test]
fn a_bad_level_gets_a_message_that_names_the_cause() {
    for (level, text, words) in [
        ("map = 'a.map'", MAP.replace(".@@.", ".@@"), ["level.map", "a.map:6: the map is ragged"]),
        ("map = 'a.map'", MAP.replace("height", "hight"), ["a.map:2:", "\"hight 3\" does not belong in the header"]),
        ("map = 'a.map'", MAP.into(), ["agents[1].at", "ada would stand inside a wall"]),
        ("map = 'b.map'", MAP.into(), ["level.map", "b.map: "]),
        ("model = 'a.obj'", model(1.0, &[WALL]), ["level.model", "the model has no floor"]),
        ("model = 'a.obj'", model(1000.0, &[FLOOR, WALL]), ["seems to be in millimetres", "scale = 0.001"]),
        ("model = 'a.obj'", model(5000.0, &[FLOOR, WALL]), ["in millimetres", "scale = 0.001"]),
        ("navigation = { finder = 'navmash' }", String::new(), ["level.navigation.finder", "\"navmesh\"?"]),
        ("navigation = { neighbours = 6 }", String::new(), ["level.navigation.neighbours", "4 or 8"]),
    ] {
        let scene = ada().file("a.map", &text).file("a.obj", &text).level(level);
        scene.save().run("run scene.lua --ticks 1").fails(2, &words);
    }
    let scenery = ada().file("a.obj", &model(1000.0, &[WALL])).level("models = { { file = 'a.obj' } }");
    assert!(scenery.save().run("check scene.lua").ok().err.contains("seems to be in millimetres"));
}
