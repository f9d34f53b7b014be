//! A match that a test writes, in place of a world.

use std::{collections::VecDeque, sync::Arc};

use image::RgbImage;
use muss_protocol::{AgentId, Level, Rules, Setting, Society, Solid, SolidKind, Vec2, Vec3, body::BodySpec, wire};
use muss_renderer::{Error, Offscreen, Options, Quality, Size, Source, Update};

pub(crate) const SIZE: Size = Size { width: 320, height: 240 };

struct Prepared(VecDeque<Update>);

impl Source for Prepared {
    fn next(&mut self) -> Option<Update> {
        self.0.pop_front()
    }

    fn send(&mut self, _: wire::to_world::Kind) {}
}

/// Skips the test, or fails it where tools are required.
pub(crate) fn missing<T>(what: &str) -> Option<T> {
    assert!(std::env::var_os("MUSS_REQUIRE_TOOLS").is_none(), "this test needs {what}");
    eprintln!("skipped: this test needs {what}");
    None
}

#[derive(Clone)]
pub(crate) struct TestMatch {
    pub(crate) level: Level,
    pub(crate) members: Vec<wire::Member>,
    /// Replaces the standard body of the first member.
    pub(crate) first_body: Option<BodySpec>,
    pub(crate) snapshot: wire::Snapshot,
    /// With this, the match has a referee.
    pub(crate) game: Option<wire::GameSnapshot>,
    pub(crate) models: Vec<wire::game_setting::Model>,
    /// The seat that the viewer plays.
    pub(crate) seat: Option<u32>,
    pub(crate) options: Options,
}

impl TestMatch {
    /// An empty level, seen from 10 m south of its centre with no panel.
    pub(crate) fn new() -> Self {
        let options = Options {
            viewpoint: Some((Vec3::new(0.0, 1.2, -10.0), Vec3::new(0.0, 1.2, 0.0))),
            panels: [].into(),
            overlays: [].into(),
            quality: Some(Quality::Medium),
            size: SIZE,
            ..Options::default()
        };
        Self {
            level: Level { size: Vec2::splat(60.0), cell: 1.0, ..Level::default() },
            members: Vec::new(),
            first_body: None,
            snapshot: wire::Snapshot { tick: 300, speed: 1.0, ..<_>::default() },
            game: None,
            models: Vec::new(),
            seat: None,
            options,
        }
    }

    /// Adds a soldier of the side `red`, facing the camera.
    pub(crate) fn soldier(mut self, [x, z]: [f32; 2]) -> Self {
        let agent = self.members.len() as u32;
        self.members.push(wire::Member {
            name: format!("soldier-{agent}"),
            health: 100.0,
            ammo: 100,
            sight_range: 40.0,
            sight_fov: 120.0,
            hearing_range: 5.0,
            ..<_>::default()
        });
        self.snapshot.bodies.push(wire::Body { agent, x, z, facing: 180.0, health: 100.0, ..<_>::default() });
        self
    }

    pub(crate) fn wall(mut self, [x, z]: [f32; 2]) -> Self {
        self.level.solids.push(Solid::new(SolidKind::Wall, Vec3::new(x, 0.0, z), Vec3::new(4.0, 3.0, 0.5), 0.0));
        self
    }

    /// A viewer that gets this match and then `later_updates`. Returns `None`, to skip the test, if there is no
    /// adapter.
    pub(crate) fn viewer(self, later_updates: Vec<Update>) -> Option<Offscreen> {
        let red = wire::Association { name: "red".into(), ..<_>::default() };
        let mut society = Society::new(vec![red.into()], self.members.into_iter().map(Into::into).collect()).unwrap();
        if let Some(body) = self.first_body {
            society.set_body(AgentId(0), Arc::new(body));
        }
        let name = "test".into();
        let rules = Rules::standard();
        let game = self.game.is_some().then_some(wire::GameSetting { has_referee: true, models: self.models });
        let setting = Setting { name, tick_rate: 30, time_limit: 60.0, rules, level: self.level, society, game };
        let chart = wire::Chart { columns: 60, rows: 60, cell: 1.0, blocked: vec![0b1111; 450], ..<_>::default() };
        let welcome = wire::Welcome { agents: self.seat.into_iter().collect(), ..<_>::default() };
        let mut updates = vec![Update::Welcome(welcome), Update::Setting(Arc::new(setting)), Update::Chart(chart)];
        updates.extend(self.game.map(|game| Update::Game(wire::GameSnapshot { tick: self.snapshot.tick, ..game })));
        updates.push(Update::Snapshot(self.snapshot));
        updates.extend(later_updates);
        match Offscreen::new(Box::new(Prepared(updates.into())), self.options) {
            Err(Error::NoAdapter(_)) => missing("a graphics adapter, such as mesa-vulkan-drivers"),
            viewer => Some(viewer.unwrap()),
        }
    }

    pub(crate) fn picture(self) -> Option<RgbImage> {
        let tick = self.snapshot.tick;
        let png = self.viewer(Vec::new())?.screenshot(Some(tick)).unwrap();
        Some(image::load_from_memory(&png).unwrap().into_rgb8())
    }
}
