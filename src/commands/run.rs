//! `muss run`

use std::{
    collections::{BTreeMap, BTreeSet},
    future,
    task::Poll,
    time::Duration,
};

use clap::{Args, ValueEnum};
use muss::{Arena, Error, Plan};
use muss_agent::BrainCache;
use muss_protocol::{AgentId, Commands, Stranger};
use muss_world::server::{self, Host};

use super::shell_word;
use crate::{
    hosting::{
        Interruption, MatchOptions, Profile, Referee, Speed, Venue, block_on,
        launcher::{Launched, Launcher},
    },
    terminal::{print_summary, tell},
};

/// Each takes three open files in the launcher, and 1,024 is a usual limit.
const MAX_PROCESSES: usize = 250;
/// Every process holds the whole level and roster, and is woken at every tick, so armies do better with few.
const MAX_USUAL_PROCESSES: usize = 16;
/// How long the viewer shows the end of the match.
const LAST_LOOK: Duration = Duration::from_secs(5);
/// Ticks between looks for Ctrl-C, in a match that has no sockets to wait for.
const SIGNAL_CHECK_EVERY: u32 = 8;

/// Start a world and its agent processes, play a match, and print the scoreboard
#[derive(Args)]
#[command(after_help = "Example:\n  muss run squads --seed 7 --brain red=classic --headless")]
pub(crate) struct Run {
    #[command(flatten)]
    options: MatchOptions,

    /// Open no viewer
    #[arg(long)]
    headless: bool,

    /// Play the whole match in this process, with no multicast
    #[arg(long, conflicts_with = "processes")]
    in_process: bool,

    /// Start one process for each of these [default: association, or side where there are more than 16]
    #[arg(long, value_enum)]
    processes: Option<Processes>,

    /// Print where the time of a tick goes, on standard error
    #[arg(long)]
    profile: bool,

    /// Play this soldier yourself, in the viewer
    #[arg(long, value_name = "NAME", conflicts_with = "headless", hide = !cfg!(feature = "viewer"))]
    play: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Processes {
    Side,
    Association,
    Agent,
}

impl Run {
    pub(super) fn run(self) -> Result<(), Error> {
        let options = &self.options;
        let plan = options.lineup.lineup(&options.scenario)?.plan(options.seed)?;
        let has_viewer = !self.headless && can_show_a_window();
        let speed = options.speed.unwrap_or(if has_viewer { Speed::REAL_TIME } else { Speed::MAX });
        let player = self.player(&plan, has_viewer)?;
        let is_visited = has_viewer
            || options.listen.is_some()
            || options.address_file.is_some()
            || !external_seats(&plan).is_empty();
        block_on(async {
            let interruption = Interruption::listen()?;
            if self.in_process && speed == Speed::MAX && !is_visited {
                return self.play_alone(plan, &interruption).await;
            }
            self.play_served(plan, speed, has_viewer, player, &interruption).await
        })
    }

    fn player(&self, plan: &Plan, has_viewer: bool) -> Result<Option<AgentId>, Error> {
        let (Some(name), society) = (&self.play, &plan.setting().society) else { return Ok(None) };
        let refuse = |Stranger { reason, help }| Error::bad_input(format!("--play: {reason}")).help(help);
        let agent = society.find_agent(name).map_err(refuse)?;
        has_viewer
            .then_some(Some(agent))
            .ok_or_else(|| Error::failed("--play needs the viewer, and a display to show it on"))
    }

    fn referee(&self, plan: &Plan) -> Result<Referee, Error> {
        let mut referee = Referee::new(plan, &self.options, self.options.record.as_deref())?;
        referee.profile = self.profile.then(Profile::default);
        Ok(referee)
    }

    /// With nobody to serve, a match needs no socket.
    async fn play_alone(&self, plan: Plan, interruption: &Interruption) -> Result<(), Error> {
        let mut referee = self.referee(&plan)?;
        let mut arena = Arena::new(plan)?;
        referee.ticked(arena.world(), &Commands::default());
        while arena.world().ending().is_none() && !interruption.has_come() {
            let commands = arena.step_in_laps(referee.wants_explanations(), |_, _| {}, &mut |phase| referee.lap(phase));
            referee.ticked(arena.world(), &commands);
            if arena.world().tick().is_multiple_of(SIGNAL_CHECK_EVERY) {
                tokio::task::yield_now().await;
            }
        }
        let summary = arena.world().summary();
        referee.finish(&summary).and(print_summary(&summary, self.options.json))
    }

    async fn play_served(
        &self,
        plan: Plan,
        speed: Speed,
        has_viewer: bool,
        player: Option<AgentId>,
        interruption: &Interruption,
    ) -> Result<(), Error> {
        let society = &plan.setting().society;
        let own_seats: Vec<_> = society.agent_ids().filter(|&agent| !plan.brain(agent).is_external()).collect();
        let crews = if self.in_process { Vec::new() } else { self.crews(&plan, &own_seats)? };
        let mut venue = Venue::open(&self.options, society, true).await?;
        let launcher = Launcher {
            world: venue.local_address(),
            key: venue.key_for_children()?,
            nodes: crews.len(),
            seats: own_seats.len(),
        };
        invite(&venue, &plan, player);
        let mut referee = self.referee(&plan)?;
        let mut settings = server::Options::default();
        settings.awaited_player = player;
        if self.in_process {
            referee.crew = Some(BrainCache::default().crew(&plan.briefing(1, own_seats.iter().copied()))?);
            settings.local_seats.clone_from(&own_seats);
        }
        referee.launched = own_seats;
        let mut server = venue.serve(&plan, &self.options, speed, settings)?;
        let mut nodes =
            crews.iter().map(|arguments| launcher.start("agent", arguments)).collect::<Result<Vec<_>, _>>()?;
        let play: Vec<_> = self.play.iter().map(|name| format!("--play={name}")).collect();
        let mut viewer = has_viewer.then(|| launcher.start("view", &play)).transpose()?;

        let mut trouble = None;
        let stop = async {
            tokio::select! {
                () = interruption.wait() => {}
                lost = supervise(&mut nodes, &crews, &launcher) => trouble = Some(lost),
                closed = await_closing(&mut viewer, player.is_some()) => trouble = closed.err(),
            }
        };
        let summary = server.play(plan, true, &mut referee, stop).await;
        let recorded = referee.finish(&summary);
        server.close().await;
        for node in nodes {
            node.end().await;
        }
        print_summary(&summary, self.options.json)?;
        if let Some(mut viewer) = viewer {
            tokio::select! {
                _ = tokio::time::timeout(LAST_LOOK, viewer.wait()) => {}
                () = interruption.wait() => {}
            }
            viewer.end().await;
        }
        trouble.map_or(recorded, Err)
    }

    /// The arguments of each agent process.
    fn crews(&self, plan: &Plan, seats: &[AgentId]) -> Result<Vec<Vec<String>>, Error> {
        let society = &plan.setting().society;
        let associations: BTreeSet<_> = seats.iter().map(|&agent| society[agent].association).collect();
        let usual = if associations.len() > MAX_USUAL_PROCESSES { Processes::Side } else { Processes::Association };
        let mut crews = BTreeMap::<u32, Vec<_>>::new();
        for &agent in seats {
            let (side, name) = (society.side(agent), format!("--name={}", society[agent].name));
            match self.processes.unwrap_or(usual) {
                // An army's names would not fit in a command line on every system.
                Processes::Side => _ = crews.insert(side.0, vec![format!("--association={}", society[side].name)]),
                Processes::Association => crews.entry(society[agent].association.0).or_default().push(name),
                Processes::Agent => crews.entry(agent.0).or_default().push(name),
            }
        }
        let crews: Vec<_> = crews.into_values().collect();
        match self.processes {
            Some(Processes::Agent) if crews.len() > MAX_PROCESSES => {
                let error = Error::bad_input(format!("--processes agent starts at most {MAX_PROCESSES} processes"));
                Err(error.help("use --processes association, or --in-process"))
            }
            // Neighbouring associations share a process.
            _ => Ok(crews.chunks(crews.len().div_ceil(MAX_PROCESSES).max(1)).map(|crews| crews.concat()).collect()),
        }
    }
}

fn can_show_a_window() -> bool {
    let is_set = |variable| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
    cfg!(feature = "viewer")
        && (cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY"))
}

fn external_seats(plan: &Plan) -> Vec<AgentId> {
    plan.setting().society.agent_ids().filter(|&agent| plan.brain(agent).is_external()).collect()
}

/// Says how to take the seats that this command leaves open, and how to watch from elsewhere.
fn invite(venue: &Venue, plan: &Plan, player: Option<AgentId>) {
    let open = external_seats(plan).into_iter().filter(|&agent| Some(agent) != player);
    let names: String =
        open.map(|agent| format!(" --name {}", shell_word(&plan.setting().society[agent].name))).collect();
    for invitation in venue.invitations() {
        if !names.is_empty() {
            tell(&format!("take the external seats with: muss agent {invitation}{names} --brain BRAIN"));
            tell(&format!("or with a Python program: python brain.py {invitation}{names}"));
        }
        if !venue.is_on_loopback() {
            tell(&format!("watch from another machine with: muss view {invitation}"));
        }
    }
}

/// Starts a node again when it is killed, and gives up when one fails by itself or is killed too often.
async fn supervise(nodes: &mut [Launched], crews: &[Vec<String>], launcher: &Launcher) -> Error {
    const MAX_RESTARTS: usize = 10;
    for restarts in 0.. {
        let mut waits: Vec<_> = nodes.iter_mut().map(|node| Box::pin(node.wait())).collect();
        let (index, status) = future::poll_fn(|context| {
            let mut polls = waits.iter_mut().map(|wait| wait.as_mut().poll(context)).enumerate();
            polls
                .find(|(_, poll)| poll.is_ready())
                .map_or(Poll::Pending, |(index, poll)| poll.map(|status| (index, status)))
        })
        .await;
        drop(waits);
        if restarts == MAX_RESTARTS || status.is_ok_and(|status| status.code().is_some_and(|code| code != 0)) {
            break;
        }
        match launcher.start("agent", &crews[index]) {
            Ok(node) => nodes[index] = node,
            Err(error) => return error,
        }
    }
    Error::failed("an agent process failed, so the match was stopped")
}

/// Completes when the user closes the viewer. A viewer that fails is missed only by a player.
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
