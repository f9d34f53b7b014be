//! Plays a recording as a source of updates. Unlike a live world, it can seek.

use std::collections::VecDeque;

use muss_protocol::{
    AgentId,
    wire::{self, control, to_world},
};

use super::{RecordedMatch, Source, Update};

/// The speed that stands in for "unpaced", as a multiple of real time.
const TOP_SPEED: f32 = 32.0;
/// How many earlier messages and events are sent again after a jump, to fill the radio log and the effects.
const MAX_RESENT: usize = 256;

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
    Note,
}

pub struct Playback {
    pub(crate) recording: RecordedMatch,
    end: wire::MatchEnd,
    /// Queued updates. The next snapshot is made only once these have been read.
    unread: VecDeque<Update>,
    /// In ticks.
    position: f64,
    paused: bool,
    /// 0 is unpaced.
    speed: f32,
    watched: Vec<u32>,
    /// The tick of the last snapshot, unless there has been a jump since.
    shown: Option<u32>,
    /// Whether the last snapshot still has the right pause state, speed and watched minds.
    is_current: bool,
}

impl Playback {
    /// If `from_tick` is given, playback starts there, paused.
    pub fn new(recording: RecordedMatch, chart: wire::Chart, end: wire::MatchEnd, from_tick: Option<u32>) -> Self {
        let welcome = wire::Welcome { may_control: true, ..<_>::default() };
        Self {
            unread: [Update::Welcome(welcome), Update::Setting(recording.setting.clone()), Update::Chart(chart)].into(),
            position: from_tick.unwrap_or(1).min(recording.last_tick).into(),
            paused: from_tick.is_some(),
            speed: 1.0,
            watched: Vec::new(),
            shown: None,
            is_current: false,
            recording,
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
            self.move_by(f64::from(seconds * speed) * f64::from(self.recording.setting.tick_rate));
        }
    }

    fn move_by(&mut self, ticks: f64) {
        self.position = (self.position + ticks).min(self.recording.last_tick.into());
    }

    /// Jumps to a tick, and returns whether there was one to go to. If an agent is `selected`, only its landmarks
    /// count.
    pub(crate) fn seek(&mut self, seek: Seek, selected: Option<AgentId>) -> bool {
        let now = self.tick();
        let target = match seek {
            Seek::To(tick) => Some(tick),
            Seek::Ticks(ticks) => Some(now.saturating_add_signed(ticks)),
            Seek::Seconds(seconds) => {
                Some(now.saturating_add_signed(seconds * self.recording.setting.tick_rate as i32))
            }
            Seek::Previous(kind) => self.landmarks(kind, selected).into_iter().rfind(|&tick| tick < now),
            Seek::Next(kind) => self.landmarks(kind, selected).into_iter().find(|&tick| tick > now),
        };
        let Some(target) = target else { return false };
        self.paused |= !matches!(seek, Seek::To(_) | Seek::Seconds(_));
        self.position = target.min(self.recording.last_tick).into();
        self.shown = None;
        true
    }

    fn landmarks(&self, kind: Landmark, selected: Option<AgentId>) -> Vec<u32> {
        let concerns = |one, others: &[u32]| selected.is_none_or(|it| one == Some(it.0) || others.contains(&it.0));
        let kills = self.recording.kills.iter();
        let messages = self.recording.transmissions.iter();
        match kind {
            Landmark::Kill => kills.filter(|it| concerns(it.victim, &[it.agent])).map(|kill| kill.tick).collect(),
            Landmark::Message => messages.filter(|it| concerns(it.sender, &it.listeners)).map(|it| it.tick).collect(),
            Landmark::Decision => match selected {
                Some(agent) => self.recording.decisions(agent).iter().map(|&(tick, _)| tick).collect(),
                None => Vec::new(),
            },
            Landmark::Note => self.recording.game.notes.iter().map(|note| note.tick).collect(),
        }
    }

    fn snapshot(&self, since: Option<u32>) -> wire::Snapshot {
        let tick = self.tick();
        let most = if since.is_some() { usize::MAX } else { MAX_RESENT };
        let ticks = since.map_or(0, |shown| shown + 1)..=tick;
        let events = self.recording.events_in(ticks.clone());
        let transmissions = self.recording.transmissions_in(ticks);
        wire::Snapshot {
            paused: self.paused,
            speed: self.speed,
            events: events[events.len().saturating_sub(most)..].into(),
            transmissions: transmissions[transmissions.len().saturating_sub(most)..].into(),
            minds: self.watched.iter().filter_map(|&agent| self.recording.mind(agent, tick)).collect(),
            ..self.recording.snapshot(tick)
        }
    }
}

impl Source for Playback {
    fn next(&mut self) -> Option<Update> {
        let tick = self.tick();
        if !self.unread.is_empty() || (self.is_current && self.shown == Some(tick)) {
            return self.unread.pop_front();
        }
        let is_over = tick == self.recording.last_tick;
        self.paused |= is_over;
        self.is_current = true;
        let since = self.shown.replace(tick);
        let ticks = since.map_or(0, |shown| shown + 1)..=tick;
        self.unread.extend(self.recording.game.snapshot(ticks, &self.recording.setting).map(Update::Game));
        let snapshot = self.snapshot(since);
        self.unread.push_back(if since.is_some() { Update::Snapshot(snapshot) } else { Update::Jump(snapshot) });
        if is_over {
            self.unread.push_back(Update::Ended(self.end.clone()));
        }
        self.unread.pop_front()
    }

    fn send(&mut self, request: to_world::Kind) {
        let to_world::Kind::Control(wire::Control { kind: Some(control) }) = request else { return };
        match control {
            control::Kind::Pause(false) if self.tick() == self.recording.last_tick => {
                self.position = 0.0;
                self.shown = None;
                self.paused = false;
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
