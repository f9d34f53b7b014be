//! Baking large levels, and telling how far it has come. `benches/limits.py` measures how its time grows.

use std::cell::RefCell;

use muss_agent::Baking;

use crate::{scene::Scene, walking::arrives};

#[test]
fn a_long_road_and_a_field_of_a_thousand_areas_get_a_mesh_that_leads_across() {
    let road = "size = { 10000, 6 }, navigation = { finder = 'navmesh' },
        walls = { { at = { 0, 1 }, size = { 1, 3, 4 } } }";
    let field = "size = { 80, 80 }, areas = (function()
        local areas = {}
        for n = 0, 999 do
            areas[n + 1] = { at = { n % 32 * 2 - 31, n // 32 * 2 - 31 }, size = { 1, 1 }, cost = 2 + n % 5 }
        end
        return areas
    end)()";
    for level in [road, field] {
        let mut play = Scene::default().blue("ada", [-36.0, 1.0], "task = { go_to = { 36, 1 } }").level(level).start();
        assert!(play.arena.crew().chart().polygons.len() > 500, "{level}");
        assert!(arrives(&mut play, "ada", [36.0, 0.0, 1.0], 25.0), "{level}: {:?}", play.body("ada"));
    }
}

#[test]
fn every_finder_reports_its_steps_as_they_advance() {
    thread_local!(static REPORTS: RefCell<Vec<Baking>> = RefCell::default());
    Baking::observe(|baking| REPORTS.with_borrow_mut(|reports| reports.push(baking)));
    for (navigation, last_step) in
        [("finder = 'astar'", "cells"), ("finder = 'hpa', levels = 2", "clusters"), ("finder = 'navmesh'", "links")]
    {
        let level = format!("size = {{ 411, 9 }}, navigation = {{ {navigation} }}");
        Scene::default().blue("ada", [0.0, 0.0], "").level(&level).start();
        let reports = REPORTS.take();
        let [Baking::Begun, steps @ .., Baking::Done] = &reports[..] else { panic!("{reports:?}") };
        let percent_of_last_step = |step: &Baking| match *step {
            Baking::Step { name, percent } if name == last_step => Some(percent),
            _ => None,
        };
        let percents: Vec<_> = steps.iter().filter_map(percent_of_last_step).collect();
        assert!(percents.is_sorted() && percents.len() > 10 && percents.last() > Some(&90), "{reports:?}");
    }
}
