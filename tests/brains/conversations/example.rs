//! The examples that ship, played by the real binary.

use std::collections::BTreeMap;

use muss::{Lineup, Programs};
use muss_protocol::kqml::Term;

use crate::Play;
use crate::support::{Folder, agent, binary, can_run};

const JOBS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/jobs");
const AUCTION: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/auction");
const BIDDERS: [&str; 4] = ["ada", "bob", "cy", "dee"];
/// A bidder that has just finished a job has not quite stopped.
const COASTING_METRES: f32 = 0.5;
const MANAGER: &str = include_str!("../../../examples/jobs/manager.clp");

/// The words of each line of the log that has these words in it, from the word before them.
fn logged<'a>(log: &'a str, words: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    log.lines().filter_map(move |line| {
        let (before, after) = line.split_once(words)?;
        Some((before.rsplit(' ').next()?, after))
    })
}

/// Returns how many jobs failed. Who began and finished a job is taken from the bidders' own lines.
fn check_a_lossy_match(seed: u64, options: &[&str]) -> usize {
    let seed = seed.to_string();
    let arguments =
        ["run", JOBS, "--in-process", "--json", "--seed", &seed, "--set", "loss=0.2", "--set", "sniper=true"];
    let finished = Folder::default().spawn(binary(), &[&arguments, options].concat()).finish();
    let log = finished.err.clone();
    let summary = finished.json();
    assert_eq!(agent(&summary, "bob")["alive"], false, "seed {seed}");
    assert!(!log.contains("warning"), "{log}");
    for job in (1..=10).map(|number| format!("t{number}")) {
        let doers = |verb| logged(&log, verb).filter(|(_, name)| *name == job).map(|(who, _)| who).collect::<Vec<_>>();
        let reports =
            |words| logged(&log, words).filter(|(name, _)| *name == job).map(|(_, rest)| rest).collect::<Vec<_>>();
        let (done, failed) = (reports(" was done by "), reports(" failed: "));
        assert!(doers(" begins ").len() <= 1, "seed {seed}: {job} was begun twice\n{log}");
        assert_eq!(done.len() + failed.len(), 1, "seed {seed}: {job}\n{log}");
        assert!(done.is_empty() || done == doers(" finishes "), "seed {seed}: {job}\n{log}");
    }
    let failed = logged(&log, " failed: ").count();
    assert!(failed <= 1, "seed {seed}: only the dead bidder's job need fail\n{log}");
    failed
}

#[test]
fn with_a_fifth_of_messages_lost_and_a_bidder_killed_each_job_is_done_or_reported_failed_and_none_twice() {
    assert!(MANAGER.lines().count() < 30);
    let failed: usize = (1..=3).map(|seed| check_a_lossy_match(seed, &[])).sum();
    assert!(failed > 0, "no seed killed a bidder at work");
}

#[test]
fn the_same_holds_with_two_bidders_in_python() {
    if can_run(&["python3", "--version"]) {
        for seed in 6..=7 {
            check_a_lossy_match(seed, &["--set", "python=true", "--allow-programs"]);
        }
    }
}

/// Distances and goals are the world's, and not what the bidders claim.
#[test]
fn on_a_perfect_radio_each_job_goes_to_the_nearest_free_bidder_in_lua_or_python() {
    if !can_run(&["python3", "--version"]) {
        return;
    }
    let lineup = Lineup::new(JOBS).unwrap().set("python", "true").programs(Programs::allowed());
    let mut play = Play::new(&lineup, 1);
    let mut winners = BTreeMap::new();
    let mut nearest = BTreeMap::new();
    while winners.len() < 10 {
        assert!(play.arena.world().tick() < 900, "{winners:?}");
        play.messages.clear();
        play.tick();
        for (message, term) in play.terms() {
            let Term::Structure(_, arguments) = term else { continue };
            let [_, Term::Number(x), Term::Number(z)] = arguments[..] else { continue };
            let conversation = message.shown("conversation-id");
            let distance = |name: &str| play.distance(name, [x as f32, z as f32]);
            if message.performative() == "cfp" {
                let free = BIDDERS.into_iter().filter(|name| play.summary(name).goal == "hold");
                nearest.insert(conversation, free.map(distance).fold(f32::INFINITY, f32::min));
            } else if message.performative() == "accept-proposal" && !winners.contains_key(&conversation) {
                let winner = message.shown("receiver");
                assert!(distance(&winner) <= nearest[&conversation] + COASTING_METRES, "{message}");
                winners.insert(conversation, winner);
            }
        }
    }
    assert!(BIDDERS.iter().all(|name| winners.values().any(|winner| winner == name)), "{winners:?}");
}

#[test]
fn the_auction_example_sells_both_items_to_the_bidder_who_values_them_most() {
    let log = Folder::default().spawn(binary(), &["run", AUCTION, "--in-process"]).finish().ok().err;
    let values = logged(&log, " values each item at ").map(|(who, value)| (value.parse::<u32>().unwrap(), who));
    let (_, keenest) = values.max().unwrap();
    assert_eq!(logged(&log, " buys the ").map(|(who, _)| who).collect::<Vec<_>>(), [keenest; 2], "{log}");
}
