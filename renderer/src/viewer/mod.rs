//! The viewer without a window: news and input go in, and pictures come out.

mod actions;

use std::sync::Arc;

use muss_files::{printable, suggest};
use muss_protocol::{
    AgentId, Setting, link,
    wire::{self, control, to_world},
};

use crate::{
    CameraMode, Error, News, Options, Overlay, Quality, Size, Source,
    camera::Camera,
    gpu::Picture,
    input::Sticks,
    options::name_of,
    player::Player,
    scene::{self, Scene, View},
    stage::Stage,
    ui::{Shown, Ui},
};

/// In seconds.
const NOTICE_TIME: f32 = 3.0;
/// How often the agents whose paths are drawn are chosen anew, in seconds.
const WATCH_INTERVAL: f32 = 0.5;

pub(crate) struct Viewer {
    source: Box<dyn Source>,
    options: Options,
    welcome: wire::Welcome,
    setting: Option<Arc<Setting>>,
    /// `None` until the match's first snapshot.
    stage: Option<Stage>,
    scene: Scene,
    ui: Ui,
    camera: Camera,
    player: Option<Player>,
    selected: Option<AgentId>,
    /// Whose minds the world was last asked for, and when.
    watched: (Vec<u32>, f32),
    /// A line for the user, and when it was given.
    notice: Option<(String, f32)>,
    /// Whether the world's last match is over.
    finished: bool,
    /// Why the world went away before its last match ended.
    lost: Option<link::Error>,
    /// Wall seconds since the start.
    clock: f32,
}

impl Viewer {
    pub(crate) fn new(source: Box<dyn Source>, options: Options) -> Self {
        let implied = match (options.viewpoint, &options.select) {
            (Some(_), _) => CameraMode::Fly,
            (None, Some(_)) => CameraMode::Follow,
            (None, None) => CameraMode::Overview,
        };
        Self {
            source,
            welcome: <_>::default(),
            setting: None,
            stage: None,
            scene: Scene::new(options.avatar.clone()),
            ui: Ui::new(),
            camera: Camera::new(options.camera.unwrap_or(implied), options.viewpoint),
            options,
            player: None,
            selected: None,
            watched: <_>::default(),
            notice: None,
            finished: false,
            lost: None,
            clock: 0.0,
        }
    }

    /// Takes in one piece of news, and says whether there was any.
    pub(crate) fn listen(&mut self) -> Result<bool, Error> {
        let Some(news) = self.source.next() else { return Ok(false) };
        match (news, &self.setting, &mut self.stage) {
            (News::Welcome(welcome), ..) => {
                if !welcome.agents.is_empty() && self.options.camera.is_none() {
                    self.camera.switch(CameraMode::Eyes);
                }
                self.welcome = welcome;
            }
            (News::Setting(setting), ..) => self.prepare(setting)?,
            (News::Chart(chart), Some(setting), _) => self.scene.set_chart(Some(&chart), &setting.level),
            (News::Snapshot(snapshot), _, Some(stage)) => stage.add(snapshot),
            (News::Jump(snapshot), Some(setting), Some(stage)) => *stage = Stage::new(setting.clone(), snapshot),
            (News::Snapshot(snapshot) | News::Jump(snapshot), Some(setting), None) => {
                self.scene.set(self.stage.insert(Stage::new(setting.clone(), snapshot)));
            }
            (News::Ended(end), _, stage) => {
                self.finished = end.last;
                if let Some(stage) = stage {
                    stage.end = Some(end);
                }
            }
            (News::Said(said), ..) if !said.refusal.is_empty() => self.tell(&said.refusal),
            (News::Lost(error), ..) if !self.finished => self.lost = Some(error),
            _ => {}
        }
        Ok(true)
    }

    fn prepare(&mut self, setting: Arc<Setting>) -> Result<(), Error> {
        let society = &setting.society;
        if let Some(name) = self.options.select.take() {
            let Some(agent) = society.agent_named(&name) else {
                let advice = suggest(&name, society.members().iter().map(|member| member.name.as_str()));
                return Err(Error::NoSuchAgent { name, advice });
            };
            self.selected = Some(agent);
        }
        self.selected = self.selected.filter(|agent| society.agent(agent.0).is_ok());
        self.scene.set_chart(None, &setting.level);
        (self.setting, self.stage, self.player) = (Some(setting), None, None);
        self.watched.0.clear();
        self.watch();
        Ok(())
    }

    pub(crate) fn advance(&mut self, sticks: &Sticks) {
        self.clock += sticks.seconds;
        self.notice.take_if(|(_, given)| self.clock - *given > NOTICE_TIME);
        let Some(stage) = &mut self.stage else { return };
        stage.advance(sticks.seconds);
        self.source.playback().into_iter().for_each(|playback| playback.advance(sticks.seconds));
        self.play(sticks);
        self.film(sticks);
        if self.selected.is_some() || self.clock - self.watched.1 > WATCH_INTERVAL {
            self.watch();
        }
    }

    fn play(&mut self, sticks: &Sticks) {
        let seat = self.welcome.agents.first().and_then(|&seat| self.stage.as_ref()?.actor(AgentId(seat)));
        let Some(actor) = seat.filter(|actor| actor.is_alive()) else {
            self.player = None;
            return;
        };
        if self.player.is_none() && actor.body.is_tank() && self.options.camera.is_none() {
            self.camera.switch(CameraMode::Follow);
        }
        // While the camera flies, the sticks are its own.
        let sticks = if self.camera.mode() == CameraMode::Fly { &Sticks::idle(sticks.seconds) } else { sticks };
        let command = self.player.get_or_insert_with(|| Player::new(actor)).command(actor.facing, sticks);
        self.source.send(to_world::Kind::Play(command));
    }

    fn film(&mut self, sticks: &Sticks) {
        if self.camera.mode() == CameraMode::Overview && self.player.is_none() && sticks.stride.length() > 0.5 {
            self.camera.switch(CameraMode::Fly);
        }
        if matches!(self.camera.mode(), CameraMode::Follow | CameraMode::Eyes) && self.subject().is_none() {
            self.select_nearest();
        }
        let Some(stage) = &self.stage else { return };
        let subject = self.subject().and_then(|agent| stage.actor(agent));
        let sticks = if self.is_playing() { &Sticks { turn: <_>::default(), ..*sticks } } else { sticks };
        self.camera.advance(stage, subject, self.player.as_ref().map(|player| player.aim), sticks);
    }

    /// Whom the following camera follows.
    fn subject(&self) -> Option<AgentId> {
        let seat = self.welcome.agents.first().map(|&seat| AgentId(seat));
        self.player.as_ref().map(|player| player.seat).or(self.selected).or(seat)
    }

    /// Asks for the minds that are on show, and no others.
    fn watch(&mut self) {
        let many_paths = self.selected.is_none() && self.options.overlays.contains(&Overlay::Paths);
        let mut agents: Vec<_> = match (&self.stage, &self.setting) {
            (None, Some(setting)) if many_paths => {
                setting.society.agent_ids().take(scene::MAX_SUBJECTS).map(|agent| agent.0).collect()
            }
            (Some(stage), _) if many_paths => {
                scene::subjects(stage, None, self.camera.focus()).iter().map(|actor| actor.id.0).collect()
            }
            _ => self.selected.iter().map(|agent| agent.0).collect(),
        };
        agents.sort_unstable();
        if agents != self.watched.0 {
            self.control(control::Kind::Watch(wire::Watch { agents: agents.clone() }));
        }
        self.watched = (agents, self.clock);
    }

    fn control(&mut self, kind: control::Kind) {
        self.source.send(to_world::Kind::Control(wire::Control { kind: Some(kind) }));
    }

    fn tell(&mut self, notice: &str) {
        self.notice = Some((notice.into(), self.clock));
    }

    /// `events` are the pointer's, in the points that [`Ui::scale`] gives.
    pub(crate) fn picture(&mut self, size: Size, quality: Quality, events: Vec<egui::Event>) -> Picture {
        let (lens, playing) = (self.camera.lens(size), self.is_playing());
        let alive = |agent: &AgentId| {
            self.stage.as_ref().and_then(|stage| stage.actor(*agent)).is_some_and(|actor| actor.is_alive())
        };
        let view = View {
            overlays: &self.options.overlays,
            quality,
            selected: self.selected,
            inside: self.subject().filter(alive).filter(|_| self.camera.mode() == CameraMode::Eyes),
            player: self.player.as_ref().map(|player| player.seat),
        };
        let shown = self.stage.as_ref().map(|stage| Shown {
            stage,
            lens: &lens,
            view: &view,
            panels: &self.options.panels,
            camera: self.camera.mode(),
            player: self.player.as_ref().filter(|_| playing),
            reel: self.source.playback().map(|playback| &playback.reel),
            notice: self.notice.as_ref().map(|(notice, _)| notice.as_str()),
        });
        let (panels, actions) = self.ui.run(shown.as_ref(), self.lost.is_some(), size, self.clock, events);
        let scene = self.stage.as_ref().and_then(|stage| self.scene.compose(stage, &lens, &view));
        actions.into_iter().for_each(|action| self.perform(action));
        Picture { size, quality, scene, panels }
    }

    /// Whether the controls now drive a soldier.
    pub(crate) fn is_playing(&self) -> bool {
        let running = self.stage.as_ref().is_some_and(|stage| stage.end.is_none());
        running && self.player.is_some() && self.camera.mode() != CameraMode::Fly
    }

    pub(crate) fn is_briefed(&self) -> bool {
        self.setting.is_some() || self.finished
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.finished
    }

    pub(crate) fn is_pointer_on_panel(&self) -> bool {
        self.ui.has_pointer()
    }

    pub(crate) fn tick(&self) -> Option<u32> {
        self.stage.as_ref().map(|stage| stage.newest().tick)
    }

    /// Whether a mind was asked for that the match, as it runs, has yet to show.
    pub(crate) fn awaits_minds(&self) -> bool {
        let running = self.stage.as_ref().filter(|stage| stage.end.is_none());
        running.is_some_and(|stage| !self.watched.0.is_empty() && stage.newest().minds.is_empty())
    }

    pub(crate) fn is_lost(&self) -> bool {
        self.lost.is_some()
    }

    pub(crate) fn outcome(&mut self) -> Result<(), Error> {
        self.lost.take().map_or(Ok(()), |error| Err(Error::WorldGone(error)))
    }

    /// What is on show, for the window's title.
    pub(crate) fn title(&self) -> String {
        let Some(stage) = &self.stage else { return "muss".into() };
        let mut parts = vec![format!("muss: {}", stage.setting.name), name_of(&self.camera.mode())];
        parts.extend(self.player.as_ref().map(|player| format!("playing {}", stage.name(player.seat))));
        parts.extend(self.selected.map(|agent| stage.name(agent).into()));
        parts.extend(stage.newest().paused.then(|| format!("paused at tick {}", stage.newest().tick)));
        parts.extend(stage.end.as_ref().map(|_| "over".into()));
        printable(&parts.join(" - ")).into_owned()
    }
}
