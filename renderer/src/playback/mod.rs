//! A recording as a source of news, which can also go back.

mod reel;

use std::collections::VecDeque;

use muss_protocol::{
    AgentId,
    wire::{self, control, to_world},
};
pub use reel::Reel;

use crate::{News, Source};

/// What the unpaced speed comes to, in times real time.
const TOP_SPEED: f32 = 32.0;
/// After a jump, the messages and the events that are told again, so that the log and the effects are there.
const RETOLD: usize = 256;

/// Where to go in a recording.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Seek {
    To(u32),
    Ticks(i32),
    Seconds(i32),
    Previous(Landmark),
    Next(Landmark),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Landmark {
    Kill,
    Message,
    Decision,
}

pub struct Playback {
    pub(crate) reel: Reel,
    end: wire::MatchEnd,
    /// News other than snapshots, which are made when they are asked for.
    unread: VecDeque<News>,
    /// In ticks.
    position: f64,
    paused: bool,
    /// 0 is unpaced.
    speed: f32,
    watched: Vec<u32>,
    /// The tick of the last snapshot, unless there has been a jump since.
    shown: Option<u32>,
    /// Whether that snapshot still tells the pace and the minds.
    is_current: bool,
}

impl Playback {
    /// With a tick to start from, it starts paused.
    pub fn new(reel: Reel, chart: wire::Chart, end: wire::MatchEnd, from_tick: Option<u32>) -> Self {
        let welcome = wire::Welcome { may_control: true, ..<_>::default() };
        Self {
            unread: [News::Welcome(welcome), News::Setting(reel.setting.clone()), News::Chart(chart)].into(),
            position: from_tick.unwrap_or(1).min(reel.last_tick).into(),
            paused: from_tick.is_some(),
            speed: 1.0,
            watched: Vec::new(),
            shown: None,
            is_current: false,
            reel,
            end,
        }
    }

    fn tick(&self) -> u32 {
        self.position as u32
    }

    /// Moves on by `seconds` of wall time.
    pub(crate) fn advance(&mut self, seconds: f32) {
        if !self.paused {
            let speed = if self.speed == 0.0 { TOP_SPEED } else { self.speed };
            self.move_by(f64::from(seconds * speed) * f64::from(self.reel.setting.tick_rate));
        }
    }

    fn move_by(&mut self, ticks: f64) {
        self.position = (self.position + ticks).min(self.reel.last_tick.into());
    }

    /// Landmarks are those of the `selected` agent, if there is one. Says whether there was any to go to.
    pub(crate) fn seek(&mut self, seek: Seek, selected: Option<AgentId>) -> bool {
        let now = self.tick();
        let target = match seek {
            Seek::To(tick) => Some(tick),
            Seek::Ticks(ticks) => Some(now.saturating_add_signed(ticks)),
            Seek::Seconds(seconds) => Some(now.saturating_add_signed(seconds * self.reel.setting.tick_rate as i32)),
            Seek::Previous(kind) => self.landmarks(kind, selected).into_iter().rfind(|&tick| tick < now),
            Seek::Next(kind) => self.landmarks(kind, selected).into_iter().find(|&tick| tick > now),
        };
        let Some(target) = target else { return false };
        self.paused |= !matches!(seek, Seek::To(_) | Seek::Seconds(_));
        (self.position, self.shown) = (target.min(self.reel.last_tick).into(), None);
        true
    }

    fn landmarks(&self, kind: Landmark, selected: Option<AgentId>) -> Vec<u32> {
        let concerns = |one, others: &[u32]| selected.is_none_or(|it| one == Some(it.0) || others.contains(&it.0));
        let (kills, messages) = (self.reel.kills.iter(), self.reel.transmissions.iter());
        match kind {
            Landmark::Kill => kills.filter(|it| concerns(it.victim, &[it.agent])).map(|kill| kill.tick).collect(),
            Landmark::Message => messages.filter(|it| concerns(it.sender, &it.listeners)).map(|it| it.tick).collect(),
            Landmark::Decision => selected.iter().flat_map(|&it| self.reel.decisions(it)).map(|it| it.0).collect(),
        }
    }

    fn snapshot(&self, since: Option<u32>) -> wire::Snapshot {
        let (tick, most) = (self.tick(), if since.is_some() { usize::MAX } else { RETOLD });
        let news = since.map_or(0, |shown| shown + 1)..=tick;
        let (events, said) = (self.reel.events_in(news.clone()), self.reel.transmissions_in(news));
        wire::Snapshot {
            paused: self.paused,
            speed: self.speed,
            events: events[events.len().saturating_sub(most)..].into(),
            transmissions: said[said.len().saturating_sub(most)..].into(),
            minds: self.watched.iter().filter_map(|&agent| self.reel.mind(agent, tick)).collect(),
            ..self.reel.snapshot(tick)
        }
    }
}

impl Source for Playback {
    fn next(&mut self) -> Option<News> {
        let tick = self.tick();
        if !self.unread.is_empty() || (self.is_current && self.shown == Some(tick)) {
            return self.unread.pop_front();
        }
        if tick == self.reel.last_tick {
            self.paused = true;
            self.unread.push_back(News::Ended(self.end.clone()));
        }
        self.is_current = true;
        Some(match self.shown.replace(tick) {
            None => News::Jump(self.snapshot(None)),
            since => News::Snapshot(self.snapshot(since)),
        })
    }

    fn send(&mut self, request: to_world::Kind) {
        let to_world::Kind::Control(wire::Control { kind: Some(control) }) = request else { return };
        match control {
            control::Kind::Pause(false) if self.tick() == self.reel.last_tick => {
                (self.position, self.shown, self.paused) = (0.0, None, false);
            }
            control::Kind::Pause(paused) => self.paused = paused,
            control::Kind::Step(ticks) => {
                self.paused = true;
                self.move_by(ticks.into());
            }
            control::Kind::Speed(speed) => self.speed = speed,
            control::Kind::Watch(watch) => self.watched = watch.agents,
        }
        self.is_current = false;
    }

    fn playback(&mut self) -> Option<&mut Playback> {
        Some(self)
    }
}
