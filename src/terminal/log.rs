//! Standard error.

use std::{
    fmt,
    io::{self, Write},
    sync::{
        LazyLock, OnceLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use indicatif::MultiProgress;
use muss::Error;
use muss_agent::PRINT_TARGET;
use muss_files::printable;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::{
    EnvFilter,
    fmt::{FmtContext, FormatEvent, FormatFields, format::Writer},
    registry::LookupSpan,
};

/// Lines are written above the progress bars, never through them.
pub(super) static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Of all the lines that a tournament's scripts print.
const MAX_PRINTS_SHOWN: usize = 50;
const MAX_PRINT_CHARS: usize = 300;

/// How many lines scripts have printed, once that is limited.
static PRINTS: OnceLock<AtomicUsize> = OnceLock::new();

/// From now on, only the first lines that scripts print are shown, unless the user asked for a verbose log.
pub(crate) fn limit_prints() {
    if !tracing::enabled!(Level::DEBUG) {
        PRINTS.get_or_init(AtomicUsize::default);
    }
}

/// A process that `muss run` started logs only warnings, errors, what brains print and the progress of baking, because
/// its launcher reports the rest.
pub(crate) fn start_logging(verbosity: u8, is_launched: bool) {
    let level = match verbosity {
        0 if is_launched => "warn,muss::terminal::progress=info",
        0 => "info",
        1 => "debug",
        _ => "trace",
    };
    let filter = EnvFilter::try_from_default_env()
        .unwrap_or_else(|_| EnvFilter::new(format!("error,muss={level},{PRINT_TARGET}=info")));
    tracing_subscriber::fmt().with_env_filter(filter).with_writer(|| AboveBars).event_format(Plain).init();
}

/// Prints a line for the user. Unlike a log, it is never filtered out.
pub(crate) fn tell(line: &str) {
    writeln!(AboveBars, "{}", printable(line)).ok();
}

pub(crate) fn show_error(error: &Error) {
    tell(&format!("error: {}", error.message));
    if let Some(help) = &error.help {
        tell(&format!("  help: {help}"));
    }
}

struct AboveBars;

impl Write for AboveBars {
    /// A closed standard error is no reason to stop.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        BARS.suspend(|| io::stderr().write_all(bytes).ok());
        Ok(bytes.len())
    }

    fn write_fmt(&mut self, text: fmt::Arguments) -> io::Result<()> {
        self.write_all(text.to_string().as_bytes())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A log line with only a label before it, such as `warning: `.
struct Plain;

impl<S: Subscriber + for<'a> LookupSpan<'a>, N: for<'a> FormatFields<'a> + 'static> FormatEvent<S, N> for Plain {
    fn format_event(&self, context: &FmtContext<S, N>, mut writer: Writer, event: &Event) -> fmt::Result {
        let label = match *event.metadata().level() {
            Level::ERROR => "error: ",
            Level::WARN => "warning: ",
            Level::INFO => "",
            _ => "debug: ",
        };
        let mut text = String::new();
        context.format_fields(Writer::new(&mut text), event)?;
        if let Some(prints) = PRINTS.get().filter(|_| event.metadata().target() == PRINT_TARGET) {
            text = match prints.fetch_add(1, Relaxed) {
                ..MAX_PRINTS_SHOWN => text.chars().take(MAX_PRINT_CHARS).collect(),
                MAX_PRINTS_SHOWN => "the brains print more than this; -v shows it".into(),
                _ => return Ok(()),
            };
        }
        writeln!(writer, "{label}{}", printable(&text))
    }
}
