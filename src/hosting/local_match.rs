//! Plays one match on this machine, and starts the agent processes and the viewer that it needs.

use std::{future, time::Duration};

use muss::{Arena, Error, Plan, Summary};
use muss_agent::BrainCache;
use muss_protocol::{AgentId, Commands, Stranger};
use muss_world::server::{self, Host};
use tokio::time::Instant;

use super::{
    endpoint::Endpoint,
    invitations::invite_to_external_seats,
    launcher::{Launched, Launcher},
    match_host::MatchHost,
    node_processes::{Processes, node_arguments, supervise},
    profile::Profile,
    programs::program_arguments,
    runtime::block_on,
    secrets::Secrets,
    signals::Interruption,
};
use crate::{
    options::{MatchOptions, Speed},
    terminal::showing_activity,
};

/// How long the viewer shows the end of the match.
const VIEWER_LINGER: Duration = Duration::from_secs(5);
/// How long nodes get to let their programs end, before they are killed.
const PROGRAMS_LINGER: Duration = Duration::from_secs(3);

pub(crate) struct LocalMatch {
    pub options: MatchOptions,
    /// Opens no viewer, even if there is a display.
    pub headless: bool,
    /// Runs the minds in this process.
    pub in_process: bool,
    pub processes: Option<Processes>,
    /// Times the phases of a tick.
    pub profile: bool,
    /// The agent that the user plays in the viewer.
    pub player: Option<String>,
}

/// `on_end` gets the summary as soon as the match is over, which may be before the viewer closes.
pub(crate) fn play_match(local: &LocalMatch, on_end: impl FnOnce(&Summary) -> Result<(), Error>) -> Result<(), Error> {
    let options = &local.options;
    let secrets = Secrets::open(options)?;
    let seed = secrets.seeds.of_match(1);
    // It outlives the match, because the programs of a zip file go with it.
    let lineup = options.lineup()?;
    let plan = showing_activity("loading the scenario", || lineup.plan(seed))?;
    let player = local.find_player(&plan)?;
    let has_external_seats = plan.setting().society.agent_ids().any(|agent| plan.brain(agent).is_external());
    let has_clients =
        local.has_viewer() || options.listen.is_some() || options.address_file.is_some() || has_external_seats;
    block_on(async {
        let interruption = Interruption::listen()?;
        if local.in_process && local.speed() == Speed::MAX && !has_clients {
            local.play_without_sockets(plan, &interruption, on_end)
        } else {
            local.play_served(plan, player, secrets, &interruption, on_end).await
        }
    })
}

impl LocalMatch {
    fn has_viewer(&self) -> bool {
        !self.headless && can_show_a_window()
    }

    fn speed(&self) -> Speed {
        self.options.speed.unwrap_or(if self.has_viewer() { Speed::REAL_TIME } else { Speed::MAX })
    }

    fn find_player(&self, plan: &Plan) -> Result<Option<AgentId>, Error> {
        let Some(name) = &self.player else { return Ok(None) };
        let refuse = |Stranger { reason, help }| Error::bad_input(format!("--play: {reason}")).help(help);
        let agent = plan.setting().society.find_agent(name).map_err(refuse)?;
        if !self.has_viewer() {
            return Err(Error::failed("--play needs the viewer, and a display to show it on"));
        }
        Ok(Some(agent))
    }

    fn host(&self, plan: &Plan) -> Result<MatchHost, Error> {
        let mut host = MatchHost::new(plan, &self.options, self.options.record.as_deref())?;
        host.profile = self.profile.then(Profile::default);
        Ok(host)
    }

    fn play_without_sockets(
        &self,
        plan: Plan,
        interruption: &Interruption,
        on_end: impl FnOnce(&Summary) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut host = self.host(&plan)?;
        let mut arena = Arena::new(plan)?;
        host.ticked(arena.world(), &Commands::default());
        while !arena.has_ended() && !interruption.has_come() {
            let commands = arena.step_in_laps(host.wants_explanations(), |_, _| {}, &mut |phase| host.lap(phase));
            host.ticked(arena.world(), &commands);
        }
        let summary = arena.world().summary();
        let recorded = host.finish(&summary);
        let reported = on_end(&summary);
        recorded.and(reported)
    }

    async fn play_served(
        &self,
        plan: Plan,
        player: Option<AgentId>,
        mut secrets: Secrets,
        interruption: &Interruption,
        on_end: impl FnOnce(&Summary) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let society = &plan.setting().society;
        let (mut external_seats, own_seats): (Vec<_>, Vec<_>) =
            society.agent_ids().partition(|&agent| plan.brain(agent).is_external());
        external_seats.retain(|&agent| Some(agent) != player);
        let mut arguments =
            if self.in_process { Vec::new() } else { node_arguments(society, &own_seats, self.processes)? };
        let programs = program_arguments(&plan)?;
        for arguments in &mut arguments {
            arguments.extend_from_slice(&programs);
        }
        let mut endpoint = Endpoint::open(&self.options, society, &secrets, true).await?;
        secrets.keep();
        let launcher = Launcher {
            world: endpoint.local_address(),
            key: endpoint.key_for_children()?,
            nodes: arguments.len(),
            seats: own_seats.len(),
            groups: society.associations().len(),
        };
        invite_to_external_seats(&endpoint, &plan, &external_seats);
        let mut host = self.host(&plan)?;
        let mut settings = server::Options::default();
        settings.awaited_player = player;
        if self.in_process {
            host.crew = Some(BrainCache::default().crew(&plan.briefing(1, own_seats.iter().copied()))?);
            settings.local_seats.clone_from(&own_seats);
        }
        host.launched = own_seats;
        let mut server = endpoint.serve(&plan, &self.options, self.speed(), settings)?;
        let mut nodes: Vec<_> =
            arguments.iter().map(|arguments| launcher.start("agent", arguments)).collect::<Result<_, _>>()?;
        let mut viewer = self.start_viewer(&launcher)?;
        launcher.check_room_for_links()?;

        let mut process_failure = None;
        let stop = async {
            tokio::select! {
                () = interruption.wait() => {}
                error = supervise(&mut nodes, &arguments, &launcher) => process_failure = Some(error),
                closed = await_closing(&mut viewer, player.is_some()) => process_failure = closed.err(),
            }
        };
        let summary = server.play(plan, true, &mut host, stop).await;
        secrets.forget();
        let recorded = host.finish(&summary);
        server.close().await;
        let time_to_end = Instant::now() + if programs.is_empty() { Duration::ZERO } else { PROGRAMS_LINGER };
        for mut node in nodes {
            tokio::time::timeout_at(time_to_end, node.wait()).await.ok();
            node.end().await;
        }
        on_end(&summary)?;
        if let Some(mut viewer) = viewer {
            tokio::select! {
                _ = tokio::time::timeout(VIEWER_LINGER, viewer.wait()) => {}
                () = interruption.wait() => {}
            }
            viewer.end().await;
        }
        process_failure.map_or(recorded, Err)
    }

    fn start_viewer(&self, launcher: &Launcher) -> Result<Option<Launched>, Error> {
        if !self.has_viewer() {
            return Ok(None);
        }
        let arguments: Vec<_> = self.player.iter().map(|name| format!("--play={name}")).collect();
        launcher.start("view", &arguments).map(Some)
    }
}

fn can_show_a_window() -> bool {
    let is_set = |variable| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
    cfg!(feature = "viewer")
        && (cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY"))
}

/// Completes when the user closes the viewer. A viewer that fails ends the match only if the user plays in it.
async fn await_closing(viewer: &mut Option<Launched>, is_played: bool) -> Result<(), Error> {
    if let Some(viewer) = viewer {
        if viewer.wait().await.is_ok_and(|status| status.success()) {
            return Ok(());
        }
        if is_played {
            return Err(Error::failed("the viewer failed, so the match was stopped"));
        }
        tracing::warn!("the match goes on without the viewer; --headless plays it at full speed");
    }
    future::pending().await
}
