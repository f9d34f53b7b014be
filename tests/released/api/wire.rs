//! The messages of `muss.proto` and `recording.proto`, as Rust types.

use muss_protocol::wire;

exact_structs! {
    wire::Solid {
        kind: i32, x: f32, y: f32, z: f32, size_x: f32, size_y: f32, size_z: f32, facing: f32, health: f32,
    }
    wire::Place { x: f32, z: f32 }
    wire::Echo {
        probe: i32, kind: i32, distance: f32, place: Option<wire::Place>, normal: Option<wire::Place>,
        velocity: Option<wire::Place>,
    }
    wire::Sighting {
        kind: i32, id: u32, x: f32, y: f32, z: f32, velocity_x: f32, velocity_z: f32, facing: f32,
        crouching: bool, solid: Option<wire::Solid>,
    }
    wire::Sound { kind: i32, x: f32, z: f32, radius: f32 }
    wire::Snapshot {
        match_number: u32, tick: u32, paused: bool, speed: f32, bodies: Vec<wire::Body>, shots: Vec<wire::Shot>,
        sounds: Vec<wire::Sound>, items: Vec<wire::Item>, events: Vec<wire::Event>,
        transmissions: Vec<wire::Transmission>, minds: Vec<wire::MindDetail>, ruins: Vec<wire::Ruin>,
        debris: Vec<wire::Place>,
    }
    wire::Ruin { solid: u32, tick: u32, heading: f32 }
    wire::Body {
        agent: u32, x: f32, y: f32, z: f32, velocity_x: f32, velocity_z: f32, facing: f32, pitch: f32,
        health: f32, ammo: u32, crouching: bool, airborne: bool, goal: String, kills: u32, turret: f32,
    }
    wire::Shot { id: u32, shooter: u32, x: f32, y: f32, z: f32, velocity_x: f32, velocity_y: f32, velocity_z: f32 }
    wire::Item { id: u32, kind: i32, x: f32, y: f32, z: f32 }
    wire::Event { kind: i32, tick: u32, agent: u32, victim: Option<u32>, x: f32, y: f32, z: f32 }
    wire::Transmission { tick: u32, association: u32, sender: Option<u32>, text: String, listeners: Vec<u32> }
    wire::MindDetail {
        agent: u32, brain: String, goal: String, behaviour: String, sees: Vec<wire::Sighting>,
        hears: Vec<wire::Sound>, memory: Vec<wire::mind_detail::Recollection>, facts: Vec<String>,
        rules: Vec<String>, path: Vec<wire::Place>, search_work: u32, echoes: Vec<wire::Echo>,
    }
    wire::mind_detail::Recollection {
        kind: String, value: String, age: f32, validity: f32, place: Option<wire::Place>,
    }
}

exact_enums! {
    wire::solid::Kind { Wall, Crate, Pillar, Statue, Ramp, Tree }
    wire::echo::Probe { Box, Left, Right }
    wire::echo::Kind { Obstacle, Tree, Friend, Enemy }
    wire::sighting::Kind { Agent, Health, Ammo, Crate, Shot, Speed, Senses }
    wire::event::Kind { Shot, Strike, Hit, Kill, Impact, Health, Ammo, Spawn, Boost }
    wire::ItemKind { Health, Ammo, Speed, Senses }
    wire::SoundKind { Step, Shot }
}

fields! {
    wire::ToWorld { kind: Option<wire::to_world::Kind> }
    wire::FromWorld { kind: Option<wire::from_world::Kind> }
    wire::Hello { version: u32, role: Option<wire::hello::Role> }
    wire::NodeRole { associations: Vec<String>, names: Vec<String>, token: Vec<u8>, packing: u32 }
    wire::ViewerRole { play: String, from_tick: u32 }
    wire::Refusal { reason: String, for_now: bool }
    wire::Challenge { nonce: Vec<u8> }
    wire::Proof { mac: Vec<u8> }
    wire::Welcome {
        version: u32, token: Vec<u8>, groups: Vec<wire::Group>, agents: Vec<u32>, silence_limit_ms: u32,
        may_control: bool,
    }
    wire::Group { association: u32, name: String, address: String }
    wire::Status {
        state: i32, tick: u32, seats: Vec<wire::status::Seat>, groups: Vec<wire::Group>, scenario: String,
    }
    wire::status::Seat { name: String, association: String, taken: bool, external: bool }
    wire::ProbeInvitation { group: String, world_address: String, client_address: String, radio_by_link: bool }
    wire::ProbeCount { own: u32, other: u32, error: String }
    wire::Briefing {
        match_number: u32, setting: Option<wire::Setting>, seats: Vec<wire::Seat>, brains: Vec<wire::Brain>,
    }
    wire::Ready { match_number: u32, chart: Option<wire::Chart> }
    wire::Reset { seed: u64 }
    wire::MatchEnd { match_number: u32, last: bool, winner: String, ended: String }
    wire::Setting {
        name: String, tick_rate: u32, time_limit: f32, rules: Option<wire::Rules>, level: Option<wire::Level>,
        associations: Vec<wire::Association>, members: Vec<wire::Member>,
    }
    wire::Rules {
        run_speed: f32, crouch_speed: f32, acceleration: f32, turn_rate: f32, jump_height: f32, shot_damage: f32,
        shot_speed: f32, shot_range: f32, shot_interval: f32, shot_spread: f32, strike_damage: f32,
        strike_range: f32, strike_interval: f32, friendly_fire: f32, step_sound: f32, crouch_sound: f32,
        shot_sound: f32, sound_decay: f32, health_pack: f32, ammo_box: f32, item_respawn: f32,
        scent_seconds: f32, speed_boost: f32, senses_boost: f32, boost_seconds: f32,
    }
    wire::Level {
        size_x: f32, size_z: f32, cell: f32, solids: Vec<wire::Solid>, meshes: Vec<wire::Mesh>,
        navigation: Option<wire::Navigation>, ladders: Vec<wire::Solid>,
    }
    wire::Navigation { finder: i32, four_neighbours: bool, levels: u32, areas: Vec<wire::navigation::Area> }
    wire::navigation::Area { r#box: Option<wire::Solid>, cost: f32 }
    wire::Mesh {
        positions: Vec<f32>, indices: Vec<u32>, normals: Vec<f32>, uvs: Vec<f32>, colour: Vec<f32>,
        texture: Vec<u8>,
    }
    wire::Association { name: String, parent: Option<u32> }
    wire::Member {
        name: String, association: u32, rank: i32, rank_name: String, health: f32, ammo: u32, sight_range: f32,
        sight_fov: f32, hearing_range: f32, avatar: String, body: i32,
    }
    wire::Seat { agent: u32, brain: u32, seed: u64, task: Option<wire::Task>, decide_every: u32, muted: bool }
    wire::Task { kind: i32, places: Vec<wire::Place>, elevation: Option<f32> }
    wire::Brain { name: String, kind: String, source: String }
    wire::Percepts {
        match_number: u32, tick: u32, percepts: Vec<wire::Percept>, due: Vec<wire::Due>, watched: Vec<u32>,
        explain: bool, packed: Vec<u8>,
    }
    wire::Percept {
        agent: u32, x: f32, y: f32, z: f32, velocity_x: f32, velocity_z: f32, facing: f32, health: f32,
        ammo: u32, crouching: bool, sight: Option<wire::Sight>, hearing: Option<wire::Hearing>,
        touches: Vec<wire::Touch>, scents: Vec<wire::Scent>, instruments: Option<wire::Instruments>,
    }
    wire::Instruments { turret: f32, spin: f32, target: Option<wire::Target>, echoes: Vec<wire::Echo> }
    wire::Target { agent: u32, place: Option<wire::Place>, velocity: Option<wire::Place> }
    wire::Sight { sightings: Vec<wire::Sighting>, wall_ahead: Option<f32> }
    wire::Hearing { sounds: Vec<wire::Sound> }
    wire::Scent { friendly: bool, x: f32, z: f32, age: f32 }
    wire::Touch { kind: i32, id: u32, heading: f32, solid: Option<wire::Solid> }
    wire::Due { association: u32, hash: Vec<u8>, deaf: Vec<u32>, text: String }
    wire::Repair { hashes: Vec<Vec<u8>> }
    wire::Repaired { texts: Vec<String> }
    wire::Commands {
        match_number: u32, tick: u32, commands: Vec<wire::Command>, speeches: Vec<wire::Speech>,
        decisions: Vec<wire::Decision>, minds: Vec<wire::MindDetail>, faults: Vec<wire::Fault>,
        by_multicast: u32, multicast_dead: bool,
    }
    wire::Command {
        agent: u32, forward: f32, right: f32, look: Option<f32>, pitch: f32, jump: bool, crouch: bool,
        shoot: bool, strike: bool,
    }
    wire::Speech { agent: Option<u32>, text: String, group: Option<u32> }
    wire::Said { refusal: String }
    wire::Decision { agent: u32, goal: String, facts: Vec<String>, rules: Vec<String> }
    wire::Fault { agent: u32, reason: String }
    wire::Control { kind: Option<wire::control::Kind> }
    wire::Watch { agents: Vec<u32> }
    wire::Traffic { transmissions: Vec<wire::Transmission>, skipped: u32 }
    wire::Minds { minds: Vec<wire::MindDetail> }
    wire::Chart {
        columns: u32, rows: u32, cell: f32, blocked: Vec<u8>, clusters: Option<wire::chart::Clusters>,
        polygons: Vec<wire::chart::Polygon>, links: Vec<wire::chart::Link>,
    }
    wire::chart::Clusters { sides: Vec<u32>, column_offset: u32, row_offset: u32, gates: Vec<u32> }
    wire::chart::Polygon { corners: Vec<f32>, cost: f32, low: bool }
    wire::chart::Link { ends: Vec<f32> }
    wire::recording::Header { version: u32, release: String }
    wire::recording::Plan {
        setting: Option<wire::Setting>, seed: u64, tick_limit: Option<u32>, brains: Vec<wire::Brain>,
        placements: Vec<wire::recording::Placement>, supplies: Vec<wire::recording::Supply>,
        reception: Option<wire::recording::Reception>, debris: Vec<wire::recording::Point>,
    }
    wire::recording::Point { x: Option<f32>, y: Option<f32>, z: Option<f32> }
    wire::recording::Placement {
        position: Option<wire::recording::Point>, facing: Option<f32>, spawn_tick: u32, brain: u32, muted: bool,
        task: Option<wire::Task>, sight: Option<wire::recording::Sense>, hearing: Option<wire::recording::Sense>,
        decide_every: u32, smell_range: f32, smell_every: u32,
    }
    wire::recording::Sense { memory: u32, every: u32 }
    wire::recording::Supply { kind: i32, position: Option<wire::recording::Point> }
    wire::recording::Reception { loss: f32, delay_ticks: u32, range: f32 }
    wire::recording::Tick {
        tick: u32, commands: Vec<wire::Command>, speeches: Vec<wire::Speech>, faults: Vec<wire::Fault>,
        events: Vec<wire::Event>, marks: Vec<u32>, digest: String,
    }
    wire::recording::Summary { json: String }
}

variants! {
    wire::to_world::Kind {
        Hello { 0: wire::Hello }, Proof { 0: wire::Proof }, Heartbeat { 0: wire::Heartbeat },
        Ready { 0: wire::Ready }, Commands { 0: wire::Commands }, Repair { 0: wire::Repair },
        Control { 0: wire::Control }, Play { 0: wire::Command }, Say { 0: wire::Speech },
        Minds { 0: wire::Minds }, Pinged { 0: wire::Pinged }, Reset { 0: wire::Reset },
    }
    wire::from_world::Kind {
        Refusal { 0: wire::Refusal }, Challenge { 0: wire::Challenge }, Heartbeat { 0: wire::Heartbeat },
        Welcome { 0: wire::Welcome }, Briefing { 0: wire::Briefing }, Percepts { 0: wire::Percepts },
        Repaired { 0: wire::Repaired }, MatchEnd { 0: wire::MatchEnd }, Status { 0: wire::Status },
        Snapshot { 0: wire::Snapshot }, Chart { 0: wire::Chart }, Traffic { 0: wire::Traffic },
        Said { 0: wire::Said }, Inquiry { 0: wire::Watch }, ProbeInvitation { 0: wire::ProbeInvitation },
        ProbeCount { 0: wire::ProbeCount },
    }
    wire::hello::Role {
        Node { 0: wire::NodeRole }, Viewer { 0: wire::ViewerRole }, Status { 0: wire::StatusRole },
        Radio { 0: wire::RadioRole }, Probe { 0: wire::ProbeRole },
    }
    wire::status::State { Waiting, Running, Ended }
    wire::navigation::Finder { Auto, Astar, Hpa, Navmesh }
    wire::task::Kind { Hold, GoTo, Patrol }
    wire::touch::Kind { Wall, Crate, Agent, Hit }
    wire::control::Kind { Pause { 0: bool }, Step { 0: u32 }, Speed { 0: f32 }, Watch { 0: wire::Watch } }
    wire::BodyKind { Soldier, Cannon, MachineGun, LongGun }
}

implements! {
    wire::StatusRole: prost::Message;
    wire::RadioRole: prost::Message;
    wire::ProbeRole: prost::Message;
    wire::Heartbeat: prost::Message;
    wire::Pinged: prost::Message;
}
