//! The items of `muss_agent`.

use std::{fmt::Debug, path::Path};

use muss_agent::{
    Base, BrainError, CLASSIC_FACTS, Crew, Genome, SEARCH_BUDGET, Searched, Solver, Thought, Workshop, check_brain,
    kind_of_file, kind_of_lua, think_once, tree_node_models,
};
use muss_protocol::{AgentId, Brain, Briefing, Commands, IVec2, Navigation, Percepts, Random, Vec2, moving_ai, wire};

fields! {
    Searched { parts: Vec<(Vec2, Vec2)>, visited: Vec<(Vec2, Vec2)> }
    BrainError { message: String, help: Option<String> }
    Thought { goal: Option<String>, say: Vec<String>, printed: String, trace: Vec<String> }
}

variants! {
    Base { Veteran, Classic }
}

implements! {
    Workshop: Default;
    Searched: Default;
    Base: Copy, Debug, Ord;
    Genome: Clone, Debug, Ord;
    Genome: std::fmt::Display;
    BrainError: From<muss_clips::Error>, From<muss_sandbox::Error>;
    BrainError: Clone, PartialEq, std::error::Error;
    BrainError: From<muss_clips::Error>;
    Thought: Debug, Default;
}

items! {
    CLASSIC_FACTS: [&str; 8];
    Workshop::crew: fn(&mut Workshop, &Briefing) -> Result<Crew, BrainError>;
    Crew::think: fn(&mut Crew, &Percepts) -> Commands;
    Crew::chart: fn(&Crew) -> wire::Chart;
    SEARCH_BUDGET: u32;
    Solver::new: fn(&moving_ai::Map, &Navigation) -> Solver;
    Solver::solve: fn(&mut Solver, IVec2, IVec2) -> Option<f64>;
    Solver::path: fn(&Solver) -> &[Vec2];
    Solver::explain: fn(&mut Solver, IVec2, IVec2) -> Searched;
    Genome::size: fn(&Genome) -> usize;
    Genome::has_empty_function: fn(&Genome) -> bool;
    Genome::parse: fn(&str, &str) -> Result<Genome, BrainError>;
    Genome::random: fn(Base, &mut Random) -> Genome;
    Genome::crossed: fn(&Genome, &Genome, &mut Random) -> Genome;
    Genome::mutated: fn(&Genome, &mut Random) -> Genome;
    Genome::to_brain: fn(&Genome, &str) -> Brain;
    kind_of_lua: fn(&str) -> Option<&'static str>;
    kind_of_file: fn(&Path) -> Option<&'static str>;
    check_brain: fn(&Brain, &[&str]) -> Result<Vec<BrainError>, BrainError>;
    think_once: fn(&Brain, &[Vec<String>], bool) -> Result<Vec<Thought>, BrainError>;
    tree_node_models: fn() -> String;
}

fn _crew_details(this: &Crew, agents: impl IntoIterator<Item = AgentId>) -> Vec<wire::MindDetail> {
    Crew::details(this, agents)
}

implements! {
    Workshop: Send;
    Crew: Send;
}

mod node {
    use std::{net::Ipv4Addr, sync::Arc};

    use muss_agent::{
        BrainError,
        node::{Error, Options, run},
    };
    use muss_protocol::{Brain, Invalid, link, link::Target};
    use std::sync::mpsc::Receiver;

    fields! {
        Options {
            associations: Vec<String>, names: Vec<String>, brain: Option<Arc<Brain>>,
            reloads: Option<Receiver<Brain>>, interface: Option<Ipv4Addr>,
        }
    }

    variants! {
        Error { Link { 0: link::Error }, Brain { 0: BrainError } }
    }

    implements! {
        Error: std::error::Error;
        Error: From<Invalid>;
        Options: Default;
    }

    async fn _run(target: &Target, options: Options) -> Result<(), Error> {
        run(target, options).await
    }
}
