//! Turns a stage into a frame to draw.

mod cast;
mod chart;
mod effects;
mod figures;
mod fragile;
mod frame;
mod overlays;
mod scenery;
mod sketch;
mod structure;
mod tanks;

use std::collections::BTreeSet;

use cast::Cast;
use figures::Figures;
use fragile::Fragile;
pub(crate) use frame::{Batch, Frame, Instance, Role, ShadowArea};
use muss_protocol::{AgentId, Level, wire::Chart};
pub(crate) use overlays::{MAX_SUBJECTS, subjects};
use scenery::Scenery;
use sketch::Sketch;
use tanks::Tanks;

use crate::{
    Overlay, Quality,
    art::{Model, props},
    camera::Lens,
    stage::{Call, Stage},
};

/// What the user has chosen to see.
pub(crate) struct View<'a> {
    pub(crate) overlays: &'a BTreeSet<Overlay>,
    pub(crate) quality: Quality,
    pub(crate) selected: Option<AgentId>,
    /// Whose eyes the camera is behind.
    pub(crate) inside: Option<AgentId>,
    /// The user's soldier, while it lives.
    pub(crate) player: Option<AgentId>,
}

impl View<'_> {
    /// A player is shown only the messages that its soldier sends and gets.
    pub(crate) fn may_overhear(&self, call: &Call) -> bool {
        self.player.is_none_or(|player| call.involves(player))
    }

    /// A player is not shown where enemies are.
    pub(crate) fn may_track(&self, stage: &Stage, agent: AgentId) -> bool {
        self.player.is_none_or(|player| stage.setting.society.are_friends(player, agent))
    }
}

pub(crate) struct Scene {
    figures: Figures,
    tanks: Tanks,
    fragile: Fragile,
    items: [Model; muss_protocol::ItemKind::ALL.len()],
    cast: Cast,
    scenery: Option<Scenery>,
    levels_seen: u32,
    chart: Option<Model>,
}

impl Scene {
    pub(crate) fn new(avatar: Option<String>) -> Self {
        let items =
            [props::health_pack(), props::ammo_box(), props::speed_boost(), props::senses_boost()].map(Model::plain);
        Self {
            figures: Figures::new(),
            tanks: Tanks::new(),
            fragile: Fragile::new(),
            items,
            cast: Cast::new(avatar),
            scenery: None,
            levels_seen: 0,
            chart: None,
        }
    }

    /// Prepares for a new match.
    pub(crate) fn set(&mut self, stage: &Stage) {
        self.levels_seen += 1;
        self.scenery = Some(Scenery::new(&stage.setting.level, self.levels_seen));
        self.cast.dress(stage);
    }

    pub(crate) fn set_chart(&mut self, chart: Option<&Chart>, level: &Level) {
        self.chart = chart.map(|chart| chart::chart_model(chart, level));
    }

    /// `None` until a match has been set.
    pub(crate) fn compose(&self, stage: &Stage, lens: &Lens, view: &View) -> Option<Frame> {
        let scenery = self.scenery.as_ref()?;
        let mut frame = Frame::new(lens.clone(), scenery.shadow_area(lens));
        scenery.draw(&mut frame);
        if let Some(chart) = self.chart.as_ref().filter(|_| view.overlays.contains(&Overlay::Map)) {
            frame.add_placed(chart, Role::Glow);
        }
        self.figures.draw(&mut frame, stage, &self.cast, view);
        self.tanks.draw(&mut frame, stage, view);
        self.fragile.draw(&mut frame, stage);
        effects::draw_items(&mut frame, stage, &self.items);

        let mut sketch = Sketch::new(lens);
        overlays::draw(&mut sketch, stage, view);
        effects::draw_tracers(&mut sketch, stage);
        effects::draw_flashes(&mut sketch, stage, view);
        if view.overlays.contains(&Overlay::Shapes) {
            structure::draw_shapes(&mut sketch, stage);
        }
        frame.add_placed(&sketch.into_model(), Role::Glow);
        Some(frame.finished())
    }
}
