//! `muss world`

use std::{collections::BTreeMap, path::PathBuf, str::FromStr};

use clap::Args;
use muss::{Ending, Error, Plan};
use muss_agent::BrainCache;
use muss_protocol::AgentId;
use muss_world::server::{self, Server};

use super::shell_word;
use crate::{
    hosting::{Interruption, MatchOptions, Referee, Speed, Venue, block_on},
    terminal::{print_summary, tell},
};

/// Beyond this many, one line that takes the next free association stands for them all.
const MAX_INVITATIONS: usize = 16;

/// Run the world server alone; a match starts when every seat is taken
#[derive(Args)]
#[command(after_help = "Example:\n  muss world squads --listen 0.0.0.0:7700 --matches forever")]
pub(crate) struct World {
    #[command(flatten)]
    options: MatchOptions,

    /// Play this many matches, each with the next seed, fresh minds and the same seats; on-request waits for a
    /// node to ask for each after the first
    #[arg(long, value_name = "N|forever|on-request", default_value = "1")]
    matches: Matches,

    /// Run the scenario's brains in this process, with no multicast, and serve only the external seats
    #[arg(long)]
    in_process: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Matches {
    Count(u64),
    OnRequest,
}

impl FromStr for Matches {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse() {
            Ok(count @ 1..) => Ok(Self::Count(count)),
            _ if text == "forever" => Ok(Self::Count(u64::MAX)),
            _ if text == "on-request" => Ok(Self::OnRequest),
            _ => Err("expected forever, on-request, or a number from 1"),
        }
    }
}

impl World {
    pub(super) fn run(self) -> Result<(), Error> {
        let options = &self.options;
        let lineup = options.lineup.lineup(&options.scenario)?;
        let first = lineup.plan(options.seed)?;
        block_on(async {
            let interruption = Interruption::listen()?;
            let venue = Venue::open(options, &first.setting().society, false).await?;
            let mut settings = server::Options::default();
            settings.local_seats = self.local_seats(&first);
            settings.obeys_resets = self.matches == Matches::OnRequest;
            invite(&venue, &first, &settings.local_seats);
            options.keys.iter().for_each(|file| tell(&format!("KEY is each side's own, from {}", file.display())));
            let mut server = venue.serve(&first, options, options.speed.unwrap_or(Speed::REAL_TIME), settings)?;
            let (mut plan, mut workshop) = (first.clone(), BrainCache::default());
            for number in 1.. {
                let mut referee = Referee::new(&plan, options, self.recording(number).as_deref())?;
                if self.in_process {
                    referee.crew = Some(workshop.crew(&plan.briefing(1, self.local_seats(&first)))?);
                }
                let is_last = self.matches == Matches::Count(number);
                let summary = server.play(plan, is_last, &mut referee, interruption.wait()).await;
                referee.finish(&summary).and(print_summary(&summary, options.json))?;
                let Some(seed) = self.next_seed(number, summary.ended, &mut server, &interruption).await else { break };
                plan = lineup.plan(seed)?;
                check_seats(&plan, &first)?;
            }
            server.close().await;
            Ok(())
        })
    }

    fn local_seats(&self, plan: &Plan) -> Vec<AgentId> {
        let agents = plan.setting().society.agent_ids();
        agents.filter(|&agent| self.in_process && !plan.brain(agent).is_external()).collect()
    }

    /// The seed of the match that follows so many, if one does.
    async fn next_seed(&self, played: u64, ended: Ending, server: &mut Server, stop: &Interruption) -> Option<u64> {
        match self.matches {
            Matches::Count(count) => {
                (played < count && ended != Ending::Interrupted).then(|| self.options.seed.wrapping_add(played))
            }
            Matches::OnRequest => tokio::select! {
                biased;
                () = stop.wait() => None,
                seed = server.await_reset() => seed,
            },
        }
    }

    /// Of several matches, the second goes from `match.mcap` to `match-2.mcap`.
    fn recording(&self, number: u64) -> Option<PathBuf> {
        let asked = self.options.record.as_ref()?;
        let mut name = asked.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}."));
        name.push(asked.extension().unwrap_or("mcap".as_ref()));
        Some(if self.matches == Matches::Count(1) { asked.clone() } else { asked.with_file_name(name) })
    }
}

fn check_seats(plan: &Plan, first: &Plan) -> Result<(), Error> {
    let (society, first) = (&plan.setting().society, &first.setting().society);
    let seats = |society: &muss_protocol::Society| -> Vec<_> {
        society.members().iter().map(|member| (member.name.clone(), member.association)).collect()
    };
    if society.associations() == first.associations() && seats(society) == seats(first) {
        return Ok(());
    }
    let error = Error::bad_input(format!(
        "{}: seed {} has other agents than the first match",
        plan.setting().name,
        plan.seed()
    ));
    Err(error.help("with --matches, a scenario may draw places at random, but not names or associations"))
}

/// Prints the lines that fill every seat.
fn invite(venue: &Venue, plan: &Plan, local_seats: &[AgentId]) {
    let society = &plan.setting().society;
    let mut seats = BTreeMap::<_, Vec<_>>::new();
    for agent in society.agent_ids().filter(|agent| local_seats.binary_search(agent).is_err()) {
        let (member, association) = (&society[agent], society[agent].association);
        let is_leaf = society.associations().iter().all(|other| other.parent != Some(association));
        let (crew, argument) = match plan.brain(agent).is_external() {
            true => ((association, Some(agent)), format!("--name {} --brain BRAIN", shell_word(&member.name))),
            false if is_leaf => {
                ((association, None), format!("--association {}", shell_word(&society[association].name)))
            }
            false => ((association, None), format!("--name {}", shell_word(&member.name))),
        };
        let arguments = seats.entry(crew).or_default();
        if arguments.last() != Some(&argument) {
            arguments.push(argument);
        }
    }
    for invitation in venue.invitations().into_iter().filter(|_| !seats.is_empty()) {
        if seats.len() > MAX_INVITATIONS {
            tell(&format!("take the next free association with: muss agent {invitation}"));
            continue;
        }
        tell("take the seats with:");
        seats.values().for_each(|arguments| tell(&format!("  muss agent {invitation} {}", arguments.join(" "))));
    }
}
