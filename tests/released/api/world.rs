//! The items of `muss_world`.

use std::{
    fmt::Debug,
    path::{Path, PathBuf},
    sync::Arc,
};

use muss_protocol::{AgentId, Brain, Briefing, Commands, Percepts, Setting, recording::Moment, wire};
use muss_world::{
    AgentSummary, Ending, Lap, Plan, RadioCounts, Scenario, ScenarioError as Error, Script, Summary, World,
};

exact_enums! {
    Ending { Victory, TimeLimit, Ticks, Interrupted }
}

fields! {
    Summary {
        scenario: String, seed: u64, ticks: u32, seconds: f64, agent_seconds: f64, ended: Ending,
        winner: Option<String>, digest: String, missed_ticks: u32, radio: RadioCounts, agents: Vec<AgentSummary>,
    }
    RadioCounts { sent: u64, by_multicast: u64, repaired: u64, malformed: u64 }
    AgentSummary {
        name: String, association: String, side: String, alive: bool, health: u32, ammo: u32, position: [f32; 3],
        goal: String, sees: Vec<String>, sounds_heard: u32, shots: u32, hits: u32, friendly_hits: u32,
        kills: u32, messages_sent: u32, messages_received: u32, fault: Option<String>,
    }
}

implements! {
    Plan: Clone;
    Plan: TryFrom<&'static wire::recording::Plan>;
    wire::recording::Plan: From<&'static Plan>;
    Ending: Copy, Debug, PartialEq, serde::Serialize, serde::de::DeserializeOwned;
    Summary: Clone, Debug, PartialEq, serde::Serialize, serde::de::DeserializeOwned;
    RadioCounts: Copy, Debug, Default, PartialEq, serde::Serialize, serde::de::DeserializeOwned;
    AgentSummary: Clone, Debug, PartialEq, serde::Serialize, serde::de::DeserializeOwned;
    Scenario: Clone;
    Script: Clone, Debug;
}

items! {
    Plan::setting: fn(&Plan) -> &Arc<Setting>;
    Plan::seed: fn(&Plan) -> u64;
    Plan::brain: fn(&Plan, AgentId) -> &Brain;
    Plan::sides: fn(&Plan) -> Vec<String>;
    Plan::last_tick: fn(&Plan) -> u32;
    World::moment: fn(&World, &Commands, Vec<wire::Decision>) -> Moment;
    Summary::to_json: fn(&Summary) -> String;
    Ending::name: fn(Ending) -> &'static str;
    World::new: fn(Plan) -> (World, Percepts);
    World::step: fn(&mut World, &Commands) -> Percepts;
    World::step_in_laps: fn(&mut World, &Commands, Percepts, Lap) -> Percepts;
    World::plan: fn(&World) -> &Plan;
    World::tick: fn(&World) -> u32;
    World::is_alive: fn(&World, AgentId) -> bool;
    World::events: fn(&World) -> &[wire::Event];
    World::transmissions: fn(&World) -> &[wire::Transmission];
    World::digest: fn(&World) -> String;
    World::ending: fn(&World) -> Option<Ending>;
    World::summary: fn(&World) -> Summary;
    World::snapshot: fn(&World) -> wire::Snapshot;
    Scenario::load: fn(&Script, &[(String, String)], u64) -> Result<Scenario, Error>;
    Scenario::setting: fn(&Scenario) -> &Arc<Setting>;
    Scenario::brain_of: fn(&Scenario, AgentId) -> &str;
    Script::from_text: fn(&str, &str, Library) -> Script;
    Script::from_file: fn(&Path, Library) -> Result<Script, Error>;
    Script::file: fn(&Script) -> &str;
    Script::resolve: fn(&Script, &str) -> PathBuf;
    Script::source: fn(&Script) -> &str;
}

fn _plan_new<E>(
    scenario: Scenario,
    seed: u64,
    tick_limit: Option<u32>,
    cast: impl FnMut(AgentId) -> Result<(Arc<Brain>, bool), E>,
) -> Result<Plan, E> {
    Plan::new(scenario, seed, tick_limit, cast)
}

fn _plan_briefing(this: &Plan, match_number: u32, agents: impl IntoIterator<Item = AgentId>) -> Briefing {
    Plan::briefing(this, match_number, agents)
}

type Library = &'static [(&'static str, &'static str)];

mod server {
    use std::{fmt::Debug, io, net::SocketAddr, time::Duration};

    use muss_protocol::{AgentId, Commands, Percepts, Society, link::Key, wire};
    use muss_world::{
        Plan, Summary, World,
        server::{Host, Keys, KeysError, Options, Server},
    };
    use tokio::net::TcpListener;

    fields! {
        Options {
            speed: Option<f32>, deadline: Option<Duration>, keys: Option<Keys>, multicast: bool,
            local_seats: Vec<AgentId>, awaited_player: Option<AgentId>, obeys_resets: bool,
        }
    }

    implements! {
        Options: Default;
        Keys: Clone, Debug;
        KeysError: std::error::Error;
    }

    items! {
        Server::new: fn(TcpListener, &Plan, Options) -> io::Result<Server>;
        Server::address: fn(&Server) -> SocketAddr;
        Keys::single: fn(Key) -> Keys;
        Keys::objection: fn(&Key) -> Option<String>;
        Keys::add_operator: fn(&mut Keys) -> io::Result<Key>;
        Keys::generate_file: fn(&Society) -> io::Result<String>;
        Keys::parse: fn(&str, &Society) -> Result<Keys, KeysError>;
    }

    async fn _server_play(
        this: &mut Server,
        plan: Plan,
        last: bool,
        host: &mut impl Host,
        stop: impl Future,
    ) -> Summary {
        Server::play(this, plan, last, host, stop).await
    }

    async fn _server_await_reset(this: &mut Server) -> Option<u64> {
        Server::await_reset(this).await
    }

    async fn _server_close(this: Server) {
        Server::close(this).await
    }

    /// A host needs only these methods.
    struct Idle;

    impl Host for Idle {
        fn waiting(&mut self, _: &[AgentId]) {}
        fn think(&mut self, _: &Percepts) -> Commands {
            Commands::default()
        }
        fn ticked(&mut self, _: &World, _: &Commands) {}
        fn wants_explanations(&self) -> bool {
            false
        }
    }

    const _: &dyn Host = &Idle;

    items! {
        Idle::chart: fn(&Idle) -> Option<wire::Chart>;
        Idle::lap: fn(&mut Idle, &'static str);
    }
}
