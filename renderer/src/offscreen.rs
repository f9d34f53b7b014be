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
    input::Sticks,
    quality::Governor,
    viewer::Viewer,
};

const POLL_INTERVAL: Duration = Duration::from_millis(2);
/// How long to wait for a mind to be shown. Some never are, such as a player's.
const MIND_PATIENCE: Duration = Duration::from_secs(2);
/// Panels take this many frames to find their sizes.
const SETTLING_FRAMES: usize = 3;

/// Where one frame's time went.
#[derive(Clone, Copy, Debug)]
pub struct FrameTimes {
    /// From reading the news to the last recorded command.
    pub cpu: Duration,
    /// That, and the adapter's work.
    pub whole: Duration,
    pub quality: Quality,
}

pub struct Offscreen {
    viewer: Viewer,
    gpu: Gpu,
    painter: Painter,
    canvas: Canvas,
    governor: Governor,
    size: Size,
}

impl Offscreen {
    pub fn new(source: Box<dyn Source>, options: Options) -> Result<Self, Error> {
        let (size, quality) = (options.size, options.quality);
        let mut viewer = Viewer::new(source, options);
        // Minds are asked for once the agents are known, which must not wait for a slow adapter.
        while !viewer.is_briefed() {
            viewer.outcome()?;
            listen(&mut viewer)?;
        }
        let gpu = Gpu::new(&Gpu::instance(), None)?;
        let governor = Governor::new(quality, gpu.is_software());
        let painter = Painter::new(&gpu, Canvas::FORMAT, size, governor.quality());
        Ok(Self { viewer, painter, canvas: Canvas::new(&gpu, size), gpu, governor, size })
    }

    /// A PNG file of the first snapshot from `tick` on, or else of the match as it now stands.
    pub fn screenshot(mut self, tick: Option<u32>) -> Result<Vec<u8>, Error> {
        self.wait_for(tick.unwrap_or(0))?;
        // A second of stillness brings the camera to its place.
        self.viewer.advance(&Sticks::idle(1.0));
        let (started, exact) = (Instant::now(), self.viewer.tick() == tick);
        while !exact && self.viewer.awaits_minds() && started.elapsed() < MIND_PATIENCE {
            listen(&mut self.viewer)?;
        }
        self.draw_still()?;
        let mut file = Cursor::new(Vec::new());
        let encoder = PngEncoder::new_with_quality(&mut file, CompressionType::Default, FilterType::Adaptive);
        self.picture()?.write_with_encoder(encoder).map_err(|error| Error::Graphics(error.to_string()))?;
        Ok(file.into_inner())
    }

    /// Takes in news up to the first snapshot from `tick` on.
    pub fn wait_for(&mut self, tick: u32) -> Result<(), Error> {
        while self.viewer.tick().is_none_or(|shown| shown < tick) {
            if self.viewer.is_finished() {
                return Err(Error::EndedBefore(tick));
            }
            self.viewer.outcome()?;
            listen(&mut self.viewer)?;
        }
        Ok(())
    }

    /// Draws what has been taken in so far.
    pub fn draw_still(&mut self) -> Result<(), Error> {
        for _ in 0..SETTLING_FRAMES {
            self.viewer.advance(&Sticks::idle(1.0));
            self.draw()?;
        }
        Ok(())
    }

    /// Does all that a window does for one frame, `seconds` after the last.
    pub fn frame(&mut self, seconds: f32) -> Result<FrameTimes, Error> {
        let (started, quality) = (Instant::now(), self.governor.quality());
        while self.viewer.listen()? {}
        self.viewer.advance(&Sticks::idle(seconds));
        let cpu = self.draw()? - started;
        self.governor.note(started.elapsed());
        Ok(FrameTimes { cpu, whole: started.elapsed(), quality })
    }

    /// Returns when the commands had been recorded.
    fn draw(&mut self) -> Result<Instant, Error> {
        let picture = self.viewer.picture(self.size, self.governor.quality(), Vec::new());
        let commands = self.painter.record(picture, &self.canvas.view())?;
        let recorded = Instant::now();
        self.gpu.queue.submit([commands]);
        self.gpu.finish().map(|()| recorded)
    }

    /// The last frame.
    pub fn picture(&self) -> Result<RgbImage, Error> {
        self.canvas.read(&self.gpu)
    }
}

fn listen(viewer: &mut Viewer) -> Result<(), Error> {
    if !viewer.listen()? {
        thread::sleep(POLL_INTERVAL);
    }
    Ok(())
}
