//! How finely to draw, and when to give some of that up for speed.

use std::time::Duration;

use clap::ValueEnum;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Quality {
    /// As low, with the scene at half the width and height
    Lowest,
    /// As medium, with the scene at three quarters of the width and height
    Low,
    /// No smoothing, and only the level casts shadows
    Medium,
    /// Smooth edges and textures, and soft shadows from everything
    High,
}

impl Quality {
    pub(crate) fn is_fine(self) -> bool {
        self == Self::High
    }

    /// The scene's size as a share of the picture's. Text is always drawn at full size.
    pub(crate) fn scale(self) -> f32 {
        match self {
            Self::Lowest => 0.5,
            Self::Low => 0.75,
            Self::Medium | Self::High => 1.0,
        }
    }

    /// How many of the nearest soldiers have moving limbs. The others are simple figures.
    pub(crate) fn detailed_soldiers(self) -> usize {
        match self {
            Self::Lowest => 32,
            Self::Low => 48,
            Self::Medium => 96,
            Self::High => 400,
        }
    }

    fn lower(self) -> Self {
        match self {
            Self::High => Self::Medium,
            Self::Medium => Self::Low,
            Self::Low | Self::Lowest => Self::Lowest,
        }
    }
}

/// Lowers the quality while frames are slow, unless the user chose one.
pub(crate) struct Governor {
    quality: Quality,
    chosen: bool,
    frames: u32,
    slow_frames: u32,
}

impl Governor {
    /// 22 frames a second.
    const SLOW: Duration = Duration::from_millis(45);
    /// A single stall is no verdict: most of this many frames must be slow.
    const FRAMES_JUDGED: u32 = 24;

    pub(crate) fn new(chosen: Option<Quality>, software: bool) -> Self {
        let start = if software { Quality::Medium } else { Quality::High };
        Self { quality: chosen.unwrap_or(start), chosen: chosen.is_some(), frames: 0, slow_frames: 0 }
    }

    pub(crate) fn quality(&self) -> Quality {
        self.quality
    }

    pub(crate) fn note(&mut self, frame: Duration) {
        self.frames += 1;
        self.slow_frames += u32::from(frame > Self::SLOW);
        let too_slow = self.slow_frames > Self::FRAMES_JUDGED / 2;
        if too_slow && !self.chosen && self.quality != Quality::Lowest {
            self.quality = self.quality.lower();
            tracing::debug!("frames are slow, so the quality is now {:?}", self.quality);
        }
        if too_slow || self.frames == Self::FRAMES_JUDGED {
            (self.frames, self.slow_frames) = (0, 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(mut governor: Governor, milliseconds: impl Iterator<Item = u64>) -> Quality {
        milliseconds.for_each(|frame| governor.note(Duration::from_millis(frame)));
        governor.quality()
    }

    #[test]
    fn slow_frames_lower_the_quality_and_stalls_do_not() {
        assert_eq!(after(Governor::new(None, false), [80; 20].into_iter()), Quality::Medium);
        assert_eq!(after(Governor::new(None, true), [80; 200].into_iter()), Quality::Lowest);
        assert_eq!(after(Governor::new(None, false), [16, 16, 900].into_iter().cycle().take(300)), Quality::High);
    }

    #[test]
    fn a_chosen_quality_stays() {
        assert_eq!(after(Governor::new(Some(Quality::High), true), [500; 200].into_iter()), Quality::High);
    }
}
