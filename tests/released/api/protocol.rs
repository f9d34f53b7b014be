//! The items at the root of `muss_protocol`, and its small modules.

use std::{
    fmt::Debug,
    ops::{Index, RangeInclusive},
    sync::Arc,
};

use muss_protocol::{
    AgentId, Association, AssociationId, BodyKind, Brain, Briefing, Command, Commands, Delivery, Finder, IVec2,
    Invalid, ItemKind, Level, Member, Navigation, Percept, Percepts, Random, Rule, Rules, Scent, Seat, Setting, Sight,
    Sighting, Society, Solid, SolidKind, Sound, SoundKind, Speech, Stranger, Task, Thing, Touch, Touched, Turns, Vec2,
    Vec3, radio::Datagram, tank::Instruments, wire,
};

exact_structs! {
    Command {
        forward: f32, right: f32, look: Option<f32>, pitch: f32, jump: bool, crouch: bool, shoot: bool,
        strike: bool,
    }
    Percept {
        agent: AgentId, position: Vec3, velocity: Vec2, facing: f32, health: f32, ammo: u32, crouching: bool,
        sight: Option<Sight>, sounds: Option<Vec<Sound>>, touches: Vec<Touch>, scents: Vec<Scent>,
        instruments: Option<Instruments>,
    }
    Sight { sightings: Vec<Sighting>, wall_ahead: Option<f32> }
    Sighting { thing: Thing, position: Vec3 }
    Sound { kind: SoundKind, place: Vec2, radius: f32 }
    Scent { friendly: bool, place: Vec2, age: f32 }
    Touch { touched: Touched, heading: f32 }
    AgentId { 0: u32 }
}

exact_enums! {
    Thing {
        Agent { id: AgentId, velocity: Vec2, facing: f32, crouching: bool }, Item { id: u32, kind: ItemKind },
        Crate { id: u32, solid: Solid }, Shot { velocity: Vec2 },
    }
    Touched { Wall, Crate { id: u32, solid: Solid }, Agent { 0: AgentId }, Hit }
}

fields! {
    Invalid { 0: &'static str }
    Speech { agent: Option<AgentId>, text: String, group: Option<AssociationId> }
    Commands {
        commands: Vec<(AgentId, Command)>, speeches: Vec<Speech>, decisions: Vec<wire::Decision>,
        minds: Vec<wire::MindDetail>, faults: Vec<wire::Fault>,
    }
    Level {
        size: Vec2, cell: f32, solids: Vec<Solid>, meshes: Vec<wire::Mesh>, ladders: Vec<Solid>,
        navigation: Navigation,
    }
    Navigation { finder: Finder, four_neighbours: bool, levels: u32, areas: Vec<(Solid, f32)> }
    Solid { kind: SolidKind, base: Vec3, size: Vec3, health: f32 }
    Percepts { tick: u32, percepts: Vec<Percept>, deliveries: Vec<Delivery>, watched: Vec<AgentId>, explain: bool }
    Delivery { association: AssociationId, datagram: Arc<Datagram>, deaf: Vec<AgentId> }
    Rule { name: &'static str, range: RangeInclusive<f32>, field: fn(&mut Rules) -> &mut f32 }
    Setting { name: String, tick_rate: u32, time_limit: f32, rules: Rules, level: Level, society: Society }
    Seat { agent: AgentId, brain: Arc<Brain>, seed: u64, task: Option<Task>, decide_every: u32, muted: bool }
    Briefing { match_number: u32, setting: Arc<Setting>, seats: Vec<Seat> }
    AssociationId { 0: u32 }
    Association { name: String, parent: Option<AssociationId> }
    Member {
        name: String, association: AssociationId, rank: i32, rank_name: String, health: f32, ammo: u32,
        sight_range: f32, sight_fov: f32, hearing_range: f32, avatar: Option<String>, body: BodyKind,
    }
    Stranger { reason: String, help: String }
}

variants! {
    Task { GoTo { 0: Vec2, 1: Option<f32> }, Patrol { 0: Vec<Vec2> }, Hold }
}

implements! {
    Invalid: std::error::Error;
    Command: Copy, Debug, Default, PartialEq;
    Command: From<wire::Command>;
    Speech: Clone, Debug, PartialEq;
    wire::Speech: From<Speech>;
    Speech: From<wire::Speech>;
    Commands: Clone, Debug, Default;
    Level: Clone, Debug, Default, PartialEq;
    Navigation: Clone, Debug, Default, PartialEq;
    Solid: Copy, Debug, PartialEq;
    wire::Solid: From<&'static Solid>;
    Solid: TryFrom<wire::Solid>;
    wire::Level: From<&'static Level>;
    wire::Navigation: From<&'static Navigation>;
    Navigation: TryFrom<wire::Navigation>;
    Level: TryFrom<wire::Level>;
    Percepts: Clone, Debug, Default;
    Delivery: Clone, Debug;
    Percept: Clone, Debug, PartialEq;
    Sight: Clone, Debug, Default, PartialEq;
    Sighting: Copy, Debug, PartialEq;
    Thing: Copy, Debug, PartialEq;
    Sound: Copy, Debug, PartialEq;
    Scent: Copy, Debug, PartialEq;
    Touch: Copy, Debug, PartialEq;
    Touched: Copy, Debug, PartialEq;
    wire::Percept: From<&'static Percept>;
    wire::Sighting: From<&'static Sighting>;
    wire::Sound: From<&'static Sound>;
    Sound: From<wire::Sound>;
    wire::Scent: From<&'static Scent>;
    Scent: From<wire::Scent>;
    wire::Touch: From<&'static Touch>;
    Random: Clone, Debug;
    Turns: Copy, Debug;
    Setting: Clone, Debug, PartialEq;
    Task: Clone, Debug, PartialEq;
    Seat: Clone, Debug, PartialEq;
    Briefing: Clone, Debug, PartialEq;
    wire::Place: From<Vec2>;
    Vec2: From<wire::Place>;
    wire::Setting: From<&'static Setting>;
    Setting: TryFrom<wire::Setting>;
    wire::Task: From<&'static Task>;
    Task: TryFrom<wire::Task>;
    wire::Briefing: From<&'static Briefing>;
    Briefing: TryFrom<wire::Briefing>;
    AgentId: Copy, Debug, Ord;
    AssociationId: Copy, Debug, Ord;
    Association: Clone, Debug, PartialEq;
    Member: Clone, Debug, PartialEq;
    Society: Clone, Debug, PartialEq;
    Stranger: std::error::Error;
    Society: Index<AgentId>;
    Society: Index<AssociationId>;
    wire::Association: From<&'static Association>;
    Association: From<wire::Association>;
    wire::Member: From<&'static Member>;
    Member: From<wire::Member>;
}

items! {
    Command::MAX_PITCH: f32;
    Command::clamped: fn(Command) -> Command;
    Command::clamped_as_levers: fn(Command) -> Command;
    Command::to_wire: fn(Command, AgentId) -> wire::Command;
    Speech::MAX_PER_TICK: usize;
    Commands::followed_by: fn(Commands, Commands) -> Commands;
    Commands::into_wire: fn(Commands, u32, u32) -> wire::Commands;
    Navigation::MAX_LEVELS: u32;
    Navigation::MAX_AREAS: usize;
    Navigation::MAX_COST: u32;
    Finder::NAMES: [(&str, Finder); 3];
    Level::MAX_SIDE: f32;
    Level::MAX_CELLS: f32;
    Level::MAX_SOLIDS: usize;
    Level::MAX_LADDERS: usize;
    Level::cells: fn(&Level) -> Vec2;
    Level::without_crates: fn(&Level) -> Level;
    Solid::new: fn(SolidKind, Vec3, Vec3, f32) -> Solid;
    Solid::with_health: fn(Solid, f32) -> Solid;
    Solid::can_fall: fn(&Solid) -> bool;
    Solid::facing: fn(&Solid) -> f32;
    Solid::top: fn(&Solid) -> f32;
    Solid::reach: fn(&Solid) -> Vec2;
    Solid::clearance: fn(&Solid, Vec2) -> (f32, Vec2);
    Solid::forward: fn(&Solid) -> Vec2;
    Solid::corners: fn(&Solid, f32) -> [Vec2; 4];
    Solid::wedge: fn(&Solid) -> [[Vec3; 3]; 6];
    Delivery::reaches: fn(&Delivery, AgentId, &Society) -> bool;
    Percept::from_wire: fn(wire::Percept, &Society) -> Result<Percept, Invalid>;
    Scent::kind: fn(&Scent) -> &'static str;
    ItemKind::ALL: [ItemKind; 4];
    ItemKind::name: fn(ItemKind) -> &'static str;
    SoundKind::name: fn(SoundKind) -> &'static str;
    Random::new: fn(u64) -> Random;
    Random::derive_seed: fn(u64, &str) -> u64;
    Random::between: fn(&mut Random, f32, f32) -> f32;
    Random::below: fn(&mut Random, usize) -> usize;
    Random::chance: fn(&mut Random, f32) -> bool;
    Random::sign: fn(&mut Random) -> f32;
    Turns::new: fn(u64) -> Turns;
    Turns::is_due: fn(Turns, u32, u32) -> bool;
    Rule::ALL: &[Rule];
    Rules::standard: fn() -> Rules;
    Setting::TICK_RATES: RangeInclusive<u32>;
    Setting::seconds: fn(&Setting, u32) -> f32;
    Setting::ticks: fn(&Setting, f32) -> u32;
    Brain::EXTERNAL: &str;
    Brain::is_external: fn(&Brain) -> bool;
    AgentId::index: fn(AgentId) -> usize;
    AssociationId::index: fn(AssociationId) -> usize;
    Society::MAX_AGENTS: usize;
    Society::MAX_ASSOCIATIONS: usize;
    Society::MAX_DEPTH: usize;
    Society::new: fn(Vec<Association>, Vec<Member>) -> Result<Society, Invalid>;
    Society::members: fn(&Society) -> &[Member];
    Society::associations: fn(&Society) -> &[Association];
    Society::agent_named: fn(&Society, &str) -> Option<AgentId>;
    Society::association_named: fn(&Society, &str) -> Option<AssociationId>;
    Society::find_agent: fn(&Society, &str) -> Result<AgentId, Stranger>;
    Society::find_association: fn(&Society, &str) -> Result<AssociationId, Stranger>;
    Society::audience: fn(&Society, AssociationId) -> &[AgentId];
    Society::agent: fn(&Society, u32) -> Result<AgentId, Invalid>;
    Society::association: fn(&Society, u32) -> Result<AssociationId, Invalid>;
    Society::root: fn(&Society, AssociationId) -> AssociationId;
    Society::side: fn(&Society, AgentId) -> AssociationId;
    Society::are_friends: fn(&Society, AgentId, AgentId) -> bool;
    Society::belongs: fn(&Society, AgentId, AssociationId) -> bool;
    Society::is_superior: fn(&Society, AgentId, AgentId) -> bool;
}

fn _commands_absorb(this: &mut Commands, sent: wire::Commands, holds: impl Fn(AgentId) -> bool) {
    Commands::absorb(this, sent, holds)
}

fn _level_triangles(this: &Level) -> impl Iterator<Item = [Vec3; 3]> {
    Level::triangles(this)
}

fn _delivery_listeners(this: &Delivery, society: &Society) -> impl Iterator<Item = AgentId> {
    Delivery::listeners(this, society)
}

fn _society_agent_ids(this: &Society) -> impl Iterator<Item = AgentId> + use<> {
    Society::agent_ids(this)
}

fn _society_association_ids(this: &Society) -> impl Iterator<Item = AssociationId> + use<> {
    Society::association_ids(this)
}

fn _society_lineage(this: &Society, association: AssociationId) -> impl Iterator<Item = AssociationId> {
    Society::lineage(this, association)
}

implements! {
    IVec2: Copy;
}

mod soldier {
    use muss_protocol::soldier::{GRAVITY, RADIUS, STEP, can_walk_on, chest, eye, height};

    items! {
        RADIUS: f32;
        STEP: f32;
        GRAVITY: f32;
        can_walk_on: fn([muss_protocol::Vec3; 3]) -> bool;
        height: fn(bool) -> f32;
        eye: fn(bool) -> f32;
        chest: fn(bool) -> f32;
    }
}

mod tank {
    use std::fmt::Debug;

    use muss_protocol::{
        AgentId, BodyKind, Vec2,
        tank::{
            BOX_HALF_WIDTH, Echo, EchoKind, Gun, HEIGHT, Instruments, PROBE_REACH, Probe, RADIUS, TOP_SPEED, Target,
            travel,
        },
        wire,
    };

    exact_structs! {
        Instruments { turret: f32, spin: f32, target: Option<Target>, echoes: Vec<Echo> }
        Target { agent: AgentId, place: Vec2, velocity: Vec2 }
        Echo { probe: Probe, kind: EchoKind, distance: f32, place: Vec2, normal: Vec2, velocity: Vec2 }
    }

    fields! {
        Gun { damage: f32, speed: f32, range: f32, interval: f32, spread: f32 }
    }

    implements! {
        Gun: Copy, Debug, PartialEq;
        Instruments: Clone, Debug, Default, PartialEq;
        Target: Copy, Debug, PartialEq;
        Echo: Copy, Debug, PartialEq;
        wire::Echo: From<&'static Echo>;
        wire::Instruments: From<&'static Instruments>;
    }

    items! {
        RADIUS: f32;
        HEIGHT: f32;
        TOP_SPEED: f32;
        PROBE_REACH: f32;
        BOX_HALF_WIDTH: f32;
        BodyKind::TANKS: [(&str, BodyKind); 3];
        BodyKind::is_tank: fn(BodyKind) -> bool;
        BodyKind::radius: fn(BodyKind) -> f32;
        BodyKind::gun: fn(BodyKind) -> Option<Gun>;
        Probe::ALL: [Probe; 3];
        Probe::direction: fn(Probe, Vec2) -> Vec2;
        travel: fn(Vec2, Vec2) -> Vec2;
    }
}

mod moving_ai {
    use std::fmt::Debug;

    use muss_protocol::{
        IVec2,
        moving_ai::{Error, Map, Problem},
    };

    fields! {
        Error { line: usize, reason: String, help: &'static str }
        Problem { line: usize, start: IVec2, goal: IVec2, length: f64 }
    }

    implements! {
        Error: std::error::Error;
        Map: Clone, Debug, PartialEq;
        Problem: Copy, Debug, PartialEq;
    }

    items! {
        Map::parse: fn(&str) -> Result<Map, Error>;
        Map::size: fn(&Map) -> IVec2;
        Map::contains: fn(&Map, IVec2) -> bool;
        Map::is_open: fn(&Map, IVec2) -> bool;
        Map::rectangles: fn(&Map, bool, i32) -> Vec<(IVec2, IVec2)>;
        Map::problems: fn(&Map, &str) -> Result<Vec<Problem>, Error>;
    }
}

mod packed {
    use std::ops::Range;

    use muss_protocol::{
        AgentId, Invalid, Percept, Society,
        packed::{LAYOUT, Packed},
    };

    implements! {
        Packed: Default;
        Packed: FromIterator<&'static Percept>;
    }

    items! {
        LAYOUT: u32;
        Packed::with_room_for: fn(usize) -> Packed;
        Packed::push: fn(&mut Packed, &Percept);
        Packed::from_bytes: fn(Vec<u8>, &Society) -> Result<Packed, Invalid>;
        Packed::count: fn(&Packed) -> usize;
        Packed::place_of: fn(&Packed, AgentId) -> Option<usize>;
        Packed::bytes: fn(&Packed, Range<usize>) -> &[u8];
        Packed::unpack: fn(&Packed, usize, &Society) -> Result<Percept, Invalid>;
    }

    fn _packed_agents(this: &Packed) -> impl Iterator<Item = AgentId> {
        Packed::agents(this)
    }
}

mod text {
    use std::{
        borrow::Cow,
        io,
        path::{Path, PathBuf},
    };

    use muss_protocol::text::{
        decimal_comma_advice, decode, find_file, printable, read_script, refuse_newer, suggest, typography_advice,
    };

    items! {
        read_script: fn(&Path) -> io::Result<String>;
        decode: fn(&[u8]) -> String;
        find_file: fn(&Path, &str) -> PathBuf;
        refuse_newer: fn(&str, &str, u32) -> Result<(), String>;
        typography_advice: fn(&str) -> Option<&'static str>;
        decimal_comma_advice: fn(&str) -> Option<&'static str>;
        printable: fn(&str) -> Cow<'_, str>;
    }

    fn _suggest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
        suggest(wrong, known)
    }
}
