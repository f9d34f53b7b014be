//! Runs a world server that plays one match after another with the nodes that join it.

use std::path::{Path, PathBuf};

use muss::{Ending, Error, Plan, Summary};
use muss_agent::BrainCache;
use muss_protocol::Society;
use muss_world::server;

use super::{
    endpoint::Endpoint, invitations::invite_to_all_seats, match_host::MatchHost, runtime::block_on,
    signals::Interruption,
};
use crate::{
    options::{MatchOptions, Speed},
    terminal::tell,
};

/// How many matches a world plays.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Matches {
    Count(u64),
    /// After the first, a node asks for each.
    OnRequest,
}

/// `on_end` gets each match's summary. With `in_process`, the scenario's brains run here, and only external seats are
/// served.
pub(crate) fn serve_matches(
    options: &MatchOptions,
    matches: Matches,
    in_process: bool,
    mut on_end: impl FnMut(&Summary) -> Result<(), Error>,
) -> Result<(), Error> {
    let lineup = options.lineup()?;
    let first = lineup.plan(options.seed)?;
    let society = &first.setting().society;
    let local_seats: Vec<_> =
        society.agent_ids().filter(|&agent| in_process && !first.brain(agent).is_external()).collect();
    block_on(async {
        let interruption = Interruption::listen()?;
        let endpoint = Endpoint::open(options, society, false).await?;
        invite_to_all_seats(&endpoint, &first, &local_seats);
        if let Some(file) = &options.keys {
            tell(&format!("KEY is each side's own, from {}", file.display()));
        }
        let mut settings = server::Options::default();
        settings.local_seats.clone_from(&local_seats);
        settings.obeys_resets = matches == Matches::OnRequest;
        let mut server = endpoint.serve(&first, options, options.speed.unwrap_or(Speed::REAL_TIME), settings)?;
        let mut plan = first.clone();
        let mut brain_cache = BrainCache::default();
        for number in 1.. {
            let recording = options.record.as_deref().map(|asked| recording_path(asked, matches, number));
            let mut host = MatchHost::new(&plan, options, recording.as_deref())?;
            if in_process {
                host.crew = Some(brain_cache.crew(&plan.briefing(1, local_seats.iter().copied()))?);
            }
            let is_last = matches == Matches::Count(number);
            let summary = server.play(plan, is_last, &mut host, interruption.wait()).await;
            let recorded = host.finish(&summary);
            let reported = on_end(&summary);
            recorded.and(reported)?;
            let next_seed = match matches {
                Matches::Count(_) if is_last || summary.ended == Ending::Interrupted => None,
                Matches::Count(_) => Some(options.seed.wrapping_add(number)),
                Matches::OnRequest => tokio::select! {
                    biased;
                    () = interruption.wait() => None,
                    seed = server.await_reset() => seed,
                },
            };
            let Some(seed) = next_seed else { break };
            plan = lineup.plan(seed)?;
            check_same_seats(&plan, society)?;
        }
        server.close().await;
        Ok(())
    })
}

/// Each of several matches gets its number, so the second goes to `match-2.mcap` if `match.mcap` was asked for.
fn recording_path(asked: &Path, matches: Matches, number: u64) -> PathBuf {
    if matches == Matches::Count(1) {
        return asked.into();
    }
    let mut name = asked.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}."));
    name.push(asked.extension().unwrap_or("mcap".as_ref()));
    asked.with_file_name(name)
}

/// Nodes keep their seats from match to match, so every match must have the agents of the first.
fn check_same_seats(plan: &Plan, first: &Society) -> Result<(), Error> {
    let society = &plan.setting().society;
    let seats = |society: &Society| -> Vec<_> {
        society.members().iter().map(|member| (member.name.clone(), member.association)).collect()
    };
    if society.associations() == first.associations() && seats(society) == seats(first) {
        return Ok(());
    }
    let message = format!("{}: seed {} has other agents than the first match", plan.setting().name, plan.seed());
    Err(Error::bad_input(message)
        .help("with --matches, a scenario may draw places at random, but not names or associations"))
}
