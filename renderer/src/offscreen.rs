//! The viewer without a display.

use std::{
    io::Cursor,
    thread,
    time::{Duration, Instant},
};

use image::{
    RgbImage,
    codecs::png::{CompressionType, FilterType, PngEncoder},
};

use crate::{
    Error, Options, Quality, Size, Source,
    gpu::{Canvas, Gpu, Painter},
    input::FrameInput,
    quality::AdaptiveQuality,
    viewer::Viewer,
};

const POLL_INTERVAL: Duration = Duration::from_millis(2);
/// How long to wait for a watched mind's details. Some never arrive, such as a player's.
const MIND_TIMEOUT: Duration = Duration::from_secs(2);
/// Panels take this many frames to find their sizes.
const SETTLING_FRAMES: usize = 3;

/// Where one frame's time went.
#[derive(Clone, Copy, Debug)]
pub struct FrameTimes {
    /// From reading the updates to recording the last GPU command.
    pub cpu: Duration,
    /// The CPU time plus the adapter's work.
    pub whole: Duration,
    pub quality: Quality,
}

pub struct Offscreen {
    viewer: Viewer,
    gpu: Gpu,
    painter: Painter,
    canvas: Canvas,
    adaptive_quality: AdaptiveQuality,
    size: Size,
}

impl Offscreen {
    pub fn new(source: Box<dyn Source>, options: Options) -> Result<Self, Error> {
        let size = options.size;
        let quality = options.quality;
        let mut viewer = Viewer::new(source, options);
        // Read the setting before starting the adapter, which can be slow, so that watched minds are requested early.
        while !viewer.has_setting() {
            viewer.outcome()?;
            read_update(&mut viewer)?;
        }
        let gpu = Gpu::new(&Gpu::instance(), None)?;
        let adaptive_quality = AdaptiveQuality::new(quality, gpu.is_software());
        let painter = Painter::new(&gpu, Canvas::FORMAT, size, adaptive_quality.quality());
        Ok(Self { viewer, painter, canvas: Canvas::new(&gpu, size), gpu, adaptive_quality, size })
    }

    /// A PNG file of the first snapshot from `tick` on, or else of the match as it now stands.
    pub fn screenshot(mut self, tick: Option<u32>) -> Result<Vec<u8>, Error> {
        self.wait_for(tick.unwrap_or(0))?;
        // Let a second pass, so that the camera reaches its place.
        self.viewer.advance(&FrameInput::idle(1.0));
        let started = Instant::now();
        let exact = self.viewer.tick() == tick;
        while !exact && self.viewer.awaits_minds() && started.elapsed() < MIND_TIMEOUT {
            read_update(&mut self.viewer)?;
        }
        self.draw_still()?;
        let mut file = Cursor::new(Vec::new());
        let encoder = PngEncoder::new_with_quality(&mut file, CompressionType::Default, FilterType::Adaptive);
        self.picture()?.write_with_encoder(encoder).map_err(|error| Error::Graphics(error.to_string()))?;
        Ok(file.into_inner())
    }

    /// Reads updates up to the first snapshot from `tick` on.
    pub fn wait_for(&mut self, tick: u32) -> Result<(), Error> {
        while self.viewer.tick().is_none_or(|shown| shown < tick) {
            if self.viewer.is_finished() {
                return Err(Error::EndedBefore(tick));
            }
            self.viewer.outcome()?;
            read_update(&mut self.viewer)?;
        }
        Ok(())
    }

    /// Draws what has been taken in so far.
    pub fn draw_still(&mut self) -> Result<(), Error> {
        for _ in 0..SETTLING_FRAMES {
            self.viewer.advance(&FrameInput::idle(1.0));
            self.draw()?;
        }
        Ok(())
    }

    /// Does all that a window does for one frame, `seconds` after the last.
    pub fn frame(&mut self, seconds: f32) -> Result<FrameTimes, Error> {
        let started = Instant::now();
        let quality = self.adaptive_quality.quality();
        while self.viewer.read_update()? {}
        self.viewer.advance(&FrameInput::idle(seconds));
        let cpu = self.draw()? - started;
        self.adaptive_quality.record_frame_time(started.elapsed());
        Ok(FrameTimes { cpu, whole: started.elapsed(), quality })
    }

    /// Draws one frame, and returns the instant at which its commands had been recorded.
    fn draw(&mut self) -> Result<Instant, Error> {
        let picture = self.viewer.picture(self.size, self.adaptive_quality.quality(), Vec::new());
        let commands = self.painter.record(picture, &self.canvas.view())?;
        let recorded = Instant::now();
        self.gpu.queue.submit([commands]);
        self.gpu.finish()?;
        Ok(recorded)
    }

    /// The last frame.
    pub fn picture(&self) -> Result<RgbImage, Error> {
        self.canvas.read(&self.gpu)
    }
}

/// Reads one update, or sleeps briefly if there is none.
fn read_update(viewer: &mut Viewer) -> Result<(), Error> {
    if !viewer.read_update()? {
        thread::sleep(POLL_INTERVAL);
    }
    Ok(())
}
