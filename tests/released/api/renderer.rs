//! The items of `muss_renderer`.

use std::{collections::BTreeSet, fmt::Debug, str::FromStr, sync::Arc, time::Duration};

use muss_protocol::{Setting, Vec3, link::Target, recording::Reader, wire, wire::ViewerRole};
use muss_renderer::{
    CameraMode, Display, Error, FrameTimes, Link, News, Offscreen, Options, Overlay, Panel, Playback, Quality, Reel,
    Size, Source,
};

fields! {
    FrameTimes { cpu: Duration, whole: Duration, quality: Quality }
    Options {
        camera: Option<CameraMode>, viewpoint: Option<(Vec3, Vec3)>, select: Option<String>,
        avatar: Option<String>, overlays: BTreeSet<Overlay>, panels: BTreeSet<Panel>, quality: Option<Quality>,
        size: Size,
    }
    Size { width: u32, height: u32 }
}

variants! {
    Error {
        BadAvatar { 0: String }, NoSuchAgent { name: String, advice: String }, NoDisplay { 0: String },
        NoAdapter { 0: String }, Graphics { 0: String }, WorldGone { 0: muss_protocol::link::Error },
        EndedBefore { 0: u32 },
    }
    CameraMode { Overview, Fly, Follow, Eyes }
    Overlay { Sight, Hearing, Sounds, Paths, Map, Shapes, Radio }
    Panel { Toolbar, Scoreboard, Brain, Log, Minimap, Names, Help }
    Quality { Lowest, Low, Medium, High }
    News {
        Welcome { 0: wire::Welcome }, Setting { 0: Arc<Setting> }, Chart { 0: wire::Chart },
        Snapshot { 0: wire::Snapshot }, Jump { 0: wire::Snapshot }, Said { 0: wire::Said },
        Ended { 0: wire::MatchEnd }, Lost { 0: muss_protocol::link::Error },
    }
}

implements! {
    Error: std::error::Error;
    FrameTimes: Copy, Debug;
    Options: Clone, Debug;
    Options: Default;
    CameraMode: Copy, Debug, Eq, clap::ValueEnum;
    Overlay: Copy, Debug, Ord, clap::ValueEnum;
    Panel: Copy, Debug, Ord, clap::ValueEnum;
    Size: Copy, Debug, Eq;
    Size: FromStr;
    Playback: Source;
    Quality: Copy, Debug, Ord, clap::ValueEnum;
    Link: Source;
    News: Debug;
}

items! {
    Offscreen::new: fn(Box<dyn Source>, Options) -> Result<Offscreen, Error>;
    Offscreen::screenshot: fn(Offscreen, Option<u32>) -> Result<Vec<u8>, Error>;
    Offscreen::wait_for: fn(&mut Offscreen, u32) -> Result<(), Error>;
    Offscreen::draw_still: fn(&mut Offscreen) -> Result<(), Error>;
    Offscreen::frame: fn(&mut Offscreen, f32) -> Result<FrameTimes, Error>;
    Options::check: fn(&Options) -> Result<(), Error>;
    Size::MAX_SIDE: u32;
    Playback::new: fn(Reel, wire::Chart, wire::MatchEnd, Option<u32>) -> Playback;
    Reel::read: fn(&mut Reader) -> Option<Reel>;
    Reel::last_tick: fn(&Reel) -> u32;
    Link::connect: fn(&Target, ViewerRole) -> Result<Link, muss_protocol::link::Error>;
    Display::open: fn() -> Result<Display, Error>;
    Display::show: fn(Display, Box<dyn Source>, Options) -> Result<(), Error>;
}

fn _offscreen_picture(this: &Offscreen) -> Result<(u32, Vec<u8>), Error> {
    this.picture().map(|picture| (picture.width(), picture.into_raw()))
}

/// A source needs only these methods.
struct Silent;

impl Source for Silent {
    fn next(&mut self) -> Option<News> {
        None
    }
    fn send(&mut self, _: wire::to_world::Kind) {}
}

const _: &dyn Source = &Silent;

items! {
    Silent::playback: fn(&mut Silent) -> Option<&mut Playback>;
}

mod diagnosis {
    use std::fmt::Debug;

    use muss_renderer::{
        Error,
        diagnosis::{Adapter, adapter, gamepads},
    };

    fields! {
        Adapter { name: String, is_software: bool }
    }

    implements! {
        Adapter: Debug;
    }

    items! {
        adapter: fn() -> Result<Adapter, Error>;
        gamepads: fn() -> Result<Vec<String>, String>;
    }
}
