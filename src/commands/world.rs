//! `muss world`

use std::{collections::BTreeMap, path::PathBuf, str::FromStr};

use clap::Args;
use muss::{Ending, Error, Plan};
use muss_world::server;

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

    /// Play this many matches, each with the next seed, fresh minds and the same seats
    #[arg(long, value_name = "N|forever", default_value = "1")]
    matches: Matches,
}

#[derive(Clone, Copy)]
struct Matches(u64);

impl FromStr for Matches {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse() {
            Ok(count @ 1..) => Ok(Self(count)),
            _ if text == "forever" => Ok(Self(u64::MAX)),
            _ => Err("expected forever, or a number from 1"),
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
            invite(&venue, &first);
            let mut server =
                venue.serve(&first, options, options.speed.unwrap_or(Speed::REAL_TIME), server::Options::default())?;
            for number in 0..self.matches.0 {
                let plan = if number == 0 { first.clone() } else { lineup.plan(options.seed.wrapping_add(number))? };
                check_seats(&plan, &first)?;
                let mut referee = Referee::new(&plan, options, self.recording(number + 1).as_deref())?;
                let summary = server.play(plan, number + 1 == self.matches.0, &mut referee, interruption.wait()).await;
                referee.finish(&summary).and(print_summary(&summary, options.json))?;
                if summary.ended == Ending::Interrupted {
                    break;
                }
            }
            server.close().await;
            Ok(())
        })
    }

    /// Of several matches, the second goes from `match.mcap` to `match-2.mcap`.
    fn recording(&self, number: u64) -> Option<PathBuf> {
        let asked = self.options.record.as_ref()?;
        let mut name = asked.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}."));
        name.push(asked.extension().unwrap_or("mcap".as_ref()));
        Some(if self.matches.0 == 1 { asked.clone() } else { asked.with_file_name(name) })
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
fn invite(venue: &Venue, plan: &Plan) {
    let society = &plan.setting().society;
    let mut seats = BTreeMap::<_, Vec<_>>::new();
    for agent in society.agent_ids() {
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
    for invitation in venue.invitations() {
        if seats.len() > MAX_INVITATIONS {
            tell(&format!("take the next free association with: muss agent {invitation}"));
            continue;
        }
        tell("take the seats with:");
        seats.values().for_each(|arguments| tell(&format!("  muss agent {invitation} {}", arguments.join(" "))));
    }
}
