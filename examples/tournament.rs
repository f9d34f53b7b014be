//! Plays a tournament through the library, follows its progress, and prints the standings in a form of its own.
//!
//! `cargo run --release --example tournament`

use muss::{Error, Notice, Observer, Progress, tournament};

/// The library prints nothing, so a program shows what it likes. `muss::Silent` would show nothing.
struct Log;

impl Observer for Log {
    fn progress(&self, progress: Progress) {
        if progress.done.is_multiple_of(10) {
            eprintln!("played {progress}");
        }
    }

    fn notice(&self, notice: Notice) {
        eprintln!("{}", notice.text);
    }
}

pub(crate) fn main() -> Result<(), Error> {
    let mut options = tournament::Options::new(["veteran", "classic", "evolved"]);
    options.scenario = "duel".into();
    options.matches = 10;
    let results = tournament::run(&options, &Log)?;
    for standing in &results.standings {
        println!("{} won {} of {}", standing.brain, standing.wins, standing.matches());
    }
    Ok(())
}
