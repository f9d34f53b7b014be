//! Runs a world server that plays one match after another with the nodes that join it.

use muss::{Ending, Error, Plan, Programs, Summary};
use muss_agent::BrainCache;
use muss_protocol::{AgentId, Society};
use muss_world::server::{self, Server};

use super::{
    endpoint::Endpoint,
    invitations::invite_to_all_seats,
    match_host::MatchHost,
    programs::refuse_programs,
    runtime::block_on,
    secrets::Secrets,
    series::{Match, Matches, Series},
    signals::Interruption,
};
use crate::{
    options::{MatchOptions, Speed},
    terminal::{showing_activity, tell},
};

/// `on_end` gets each match's summary. With `in_process`, the scenario's brains run here, and only external seats are
/// served.
pub(crate) fn serve_matches(
    options: &MatchOptions,
    matches: Matches,
    in_process: bool,
    on_end: impl FnMut(&Summary) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut secrets = Secrets::open(options)?;
    let seeds = secrets.seeds;
    let (series, first) = showing_activity("loading the scenario", || {
        // No program starts here without `in_process`, and their refusal says more than asking for the flag would.
        let lineup = options.lineup()?.programs(if in_process { options.programs() } else { Programs::allowed() });
        let mut series = Series::open(lineup, seeds, matches, options.record.as_deref())?;
        let first =
            if matches == Matches::OnRequest { Some(series.requested(seeds.of_match(1))?) } else { series.next()? };
        Ok::<_, Error>((series, first))
    })?;
    let Some(first) = first else {
        tell("no match is left to play; to play them again, delete their recordings or choose another --record");
        secrets.forget();
        return Ok(());
    };
    if !in_process {
        refuse_programs(&first.plan)?;
    }
    // A recording that cannot be written is refused before any node is invited.
    let host = MatchHost::new(&first.plan, options, first.recording.as_deref())?;
    let plan = first.plan;
    let society = &plan.setting().society;
    let local_seats: Vec<_> =
        society.agent_ids().filter(|&agent| in_process && !plan.brain(agent).is_external()).collect();
    block_on(async {
        let interruption = Interruption::listen()?;
        let endpoint = Endpoint::open(options, society, &secrets, false).await?;
        secrets.keep();
        invite_to_all_seats(&endpoint, &plan, &local_seats);
        if let Some(file) = &options.keys {
            tell(&format!("KEY is each side's own, from {}", file.display()));
        }
        let mut settings = server::Options::default();
        settings.local_seats.clone_from(&local_seats);
        settings.obeys_resets = matches == Matches::OnRequest;
        let mut server = endpoint.serve(&plan, options, options.speed.unwrap_or(Speed::REAL_TIME), settings)?;
        let local_seats = in_process.then_some(local_seats);
        let world = ServedWorld { options, matches, series, local_seats, interruption: interruption.clone() };
        let played = world.play(&mut server, plan.clone(), host, on_end).await;
        let is_recorded_series = options.record.is_some() && matches!(matches, Matches::Count(2..));
        if played.is_ok() && !(is_recorded_series && interruption.has_come()) {
            secrets.forget();
        }
        match &played {
            Ok(()) => server.close().await,
            // The error may name a seed, or quote the scenario.
            Err(_) if options.keys.is_some() => server.abandon("it has had to stop").await,
            Err(error) => server.abandon(&format!("it has had to stop: {error}")).await,
        }
        played
    })
}

struct ServedWorld<'a> {
    options: &'a MatchOptions,
    matches: Matches,
    series: Series,
    /// `None` if this process runs no minds.
    local_seats: Option<Vec<AgentId>>,
    interruption: Interruption,
}

impl ServedWorld<'_> {
    async fn play(
        mut self,
        server: &mut Server,
        mut plan: Plan,
        mut host: MatchHost,
        mut on_end: impl FnMut(&Summary) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let first_setting = plan.setting().clone();
        let mut brain_cache = BrainCache::default();
        loop {
            if let Some(seats) = &self.local_seats {
                host.crew = Some(brain_cache.crew(&plan.briefing(1, seats.iter().copied()))?);
            }
            // The next match is planned first, because this one is the last if only bad seeds follow.
            let planned = (self.matches != Matches::OnRequest).then(|| self.series.next());
            let is_last = matches!(planned, Some(Ok(None)));
            let summary = server.play(plan, is_last, &mut host, self.interruption.wait()).await;
            let recorded = host.finish(&summary);
            let reported = on_end(&summary);
            recorded.and(reported)?;
            let next = match planned {
                Some(_) if summary.ended == Ending::Interrupted => None,
                Some(next) => next?,
                None => self.await_request(server).await?,
            };
            let Some(next) = next else { return Ok(()) };
            check_same_seats(&next.plan, &first_setting.society)?;
            host = MatchHost::new(&next.plan, self.options, next.recording.as_deref())?;
            plan = next.plan;
        }
    }

    async fn await_request(&mut self, server: &mut Server) -> Result<Option<Match>, Error> {
        let seed = tokio::select! {
            biased;
            () = self.interruption.wait() => None,
            seed = server.await_reset() => seed,
        };
        seed.map(|seed| self.series.requested(seed)).transpose()
    }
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
