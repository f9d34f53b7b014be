//! A tournament as a static site: its standings, a page for each entry, and replays of lost matches.

mod entry;
mod html;
mod index;
mod losses;
mod replays;

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use muss_files::{FileKind, Output, write_file};
use muss_laboratory::{
    Error, Observer,
    tournament::{Match, Results, Tournament},
};

use self::{html::SITE_PAGE, index::STANDINGS_FILE, losses::Losses, replays::Replays};
use crate::page::PAGE;

const ENTRIES: &str = "entries";
const REPLAYS: &str = "replays";

/// A site that is being made. It follows a tournament's matches, and is written when they are over.
pub struct Site {
    folder: PathBuf,
    index: Output,
    standings: Output,
    replays_for_each: usize,
    losses: Losses,
}

impl Site {
    /// Makes the folder, and fails at once if the site would replace somebody's files. Each entry gets up to this many
    /// replays.
    pub fn claim(folder: &Path, replays_for_each: usize) -> Result<Self, Error> {
        for part in [ENTRIES, REPLAYS] {
            fs::create_dir_all(folder.join(part))
                .map_err(|error| Error::bad_input(format!("{}: {error}", folder.display())))?;
        }
        Ok(Self {
            folder: folder.into(),
            index: Output::claim(&folder.join("index.html"), SITE_PAGE)?,
            standings: Output::claim(&folder.join(index::STANDINGS_NAME), STANDINGS_FILE)?,
            replays_for_each,
            losses: Losses::default(),
        })
    }

    pub fn follow(&mut self, played: &Match) {
        self.losses.add(played);
    }

    /// Plays the matches that get a replay again, unless an earlier run has left their pages. Returns the first page's path.
    pub fn write(
        mut self,
        tournament: &Tournament,
        results: &Results,
        observer: &dyn Observer,
    ) -> Result<PathBuf, Error> {
        let wanted = self.losses.most_wanted(self.replays_for_each);
        let replays = Replays::make(&self.folder.join(REPLAYS), &wanted, tournament, observer)?;
        let mut pages = BTreeSet::new();
        for (place, standing) in results.standings.iter().enumerate() {
            let name = html::entry_file(&standing.brain);
            let page = entry::page(place, results, self.losses.of(&standing.brain), &replays, tournament.options());
            write_file(&self.folder.join(ENTRIES).join(&name), SITE_PAGE, page.as_bytes())?;
            pages.insert(name);
        }
        self.standings.write(index::standings_csv(results).as_bytes())?;
        self.index.write(index::page(results, tournament.options()).as_bytes())?;
        delete_all_but(&pages, &self.folder.join(ENTRIES), SITE_PAGE)?;
        delete_all_but(&replays.files(), &self.folder.join(REPLAYS), PAGE)?;
        Ok(self.index.path().into())
    }
}

/// Deletes an earlier run's pages. Files of any other kind stay.
fn delete_all_but(kept: &BTreeSet<String>, folder: &Path, kind: FileKind) -> Result<(), Error> {
    for file in folder.read_dir().into_iter().flatten().flatten() {
        let name = file.file_name().to_string_lossy().into_owned();
        let is_plain_page = name.ends_with(".html") && file.file_type().is_ok_and(|found| found.is_file());
        if is_plain_page
            && !kept.contains(&name)
            && let Ok(page) = Output::claim(&file.path(), kind)
        {
            page.delete()?;
        }
    }
    Ok(())
}
