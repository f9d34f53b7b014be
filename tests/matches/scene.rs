//! Small scenes, played in this process.

use muss::{Arena, Lineup};
use muss_protocol::{
    AgentId, Command, Commands, Percept, Speech, Vec2,
    game::{Act, GamePercepts},
    wire,
};

use crate::support::Folder;

const SOCIETY: &str = r#"{
    { name = "humans", ranks = { stratego = 3, spartan = 2, soldier = 1 }, children = { { name = "blue" }, { name = "gold" } } },
    { name = "red" },
}"#;

#[derive(Default)]
pub(crate) struct Scene {
    agents: Vec<String>,
    level: String,
    rest: String,
    folder: Folder,
}

impl Scene {
    /// An idle agent, unless `more` of its table says otherwise.
    pub(crate) fn agent(mut self, name: &str, association: &str, [x, z]: [f32; 2], more: &str) -> Self {
        let brain = if more.contains("brain") { "" } else { "brain = 'idle'," };
        self.agents
            .push(format!("{{ name = '{name}', association = '{association}', at = {{ {x}, {z} }}, {brain} {more} }}"));
        self
    }

    pub(crate) fn blue(self, name: &str, at: [f32; 2], more: &str) -> Self {
        self.agent(name, "blue", at, more)
    }

    pub(crate) fn red(self, name: &str, at: [f32; 2], more: &str) -> Self {
        self.agent(name, "red", at, more)
    }

    pub(crate) fn level(self, level: &str) -> Self {
        Self { level: level.into(), ..self }
    }

    /// Adds keys to the scenario's table.
    pub(crate) fn and(self, rest: &str) -> Self {
        Self { rest: rest.into(), ..self }
    }

    pub(crate) fn file(self, name: &str, text: &str) -> Self {
        Self { folder: self.folder.with(name, text), ..self }
    }

    /// A folder with the scene in `scene.lua`.
    pub(crate) fn save(self) -> Folder {
        let Self { agents, level, rest, folder } = self;
        let agents = agents.join(",\n");
        folder.with(
            "scene.lua",
            format!("return {{ society = {SOCIETY}, level = {{ {level} }}, agents = {{ {agents} }}, {rest} }}"),
        )
    }

    pub(crate) fn start(self) -> Play {
        self.start_with_seed(1)
    }

    pub(crate) fn start_with_seed(self, seed: u64) -> Play {
        Play::new(&Lineup::new(self.save().path("scene.lua").to_str().unwrap()).unwrap(), seed)
    }
}

pub(crate) struct Play {
    pub arena: Arena,
    /// Every percept so far.
    pub percepts: Vec<Percept>,
    pub messages: Vec<String>,
    /// The notes of a game so far.
    pub notes: Vec<String>,
    /// What a game told agents at the tick before the last.
    pub game: GamePercepts,
    /// The game's actions to ask for at the next tick.
    pub unasked: Vec<Act>,
    /// These replace the minds' commands.
    held: Vec<(AgentId, Command)>,
    unsaid: Vec<Speech>,
}

impl Play {
    pub(crate) fn new(lineup: &Lineup, seed: u64) -> Self {
        let arena = Arena::new(lineup.plan(seed).unwrap()).unwrap();
        let mut play = Self {
            arena,
            percepts: Vec::new(),
            messages: Vec::new(),
            notes: Vec::new(),
            game: GamePercepts::default(),
            held: Vec::new(),
            unsaid: Vec::new(),
            unasked: Vec::new(),
        };
        play.read_game();
        play
    }

    /// A hook that fails, as by Lua's `assert`, fails the test.
    fn read_game(&mut self) {
        let world = self.arena.world();
        if world.plan().setting().game.is_some() {
            world.summary().check_game().unwrap();
            let notes = world.moment(&Commands::default(), Vec::new()).tick.notes;
            self.notes.extend(notes.into_iter().map(|note| note.text));
        }
    }

    pub(crate) fn id(&self, name: &str) -> AgentId {
        self.arena.world().plan().setting().society.agent_named(name).unwrap()
    }

    pub(crate) fn hold(&mut self, name: &str, command: Command) -> &mut Self {
        self.held.push((self.id(name), command));
        self
    }

    /// Sends a message. A sender that is not on the roster speaks as a guest.
    pub(crate) fn say(&mut self, performative: &str, sender: &str, envelope: &str, content: &str) -> &mut Self {
        let agent = self.arena.world().plan().setting().society.agent_named(sender);
        let text = format!("({performative} :sender {sender} {envelope} :content \"{content}\")");
        self.unsaid.push(Speech { agent, text, group: None });
        self
    }

    pub(crate) fn tick(&mut self) -> Commands {
        let commands = self.arena.step_with(false, |percepts, commands| {
            self.percepts.extend_from_slice(&percepts.percepts);
            commands.commands.extend_from_slice(&self.held);
            commands.speeches.append(&mut self.unsaid);
            commands.acts.append(&mut self.unasked);
            self.game = percepts.game.clone().unwrap_or_default();
        });
        self.read_game();
        self.messages.extend(self.arena.world().transmissions().iter().map(|said| said.text.clone()));
        commands
    }

    pub(crate) fn wait(&mut self, seconds: f32) -> &mut Self {
        for _ in 0..self.arena.world().plan().setting().ticks(seconds) {
            self.tick();
        }
        self
    }

    /// Whether it comes true within that much simulated time.
    pub(crate) fn until(&mut self, seconds: f32, is_true: impl Fn(&Self) -> bool) -> bool {
        (0..self.arena.world().plan().setting().ticks(seconds)).any(|_| {
            self.tick();
            is_true(self)
        })
    }

    pub(crate) fn body(&self, name: &str) -> wire::Body {
        self.arena.world().snapshot().bodies.into_iter().find(|body| body.agent == self.id(name).0).unwrap()
    }

    pub(crate) fn place(&self, name: &str) -> Vec2 {
        Vec2::new(self.body(name).x, self.body(name).z)
    }

    pub(crate) fn distance(&self, name: &str, place: [f32; 2]) -> f32 {
        self.place(name).distance(place.into())
    }

    pub(crate) fn summary(&self, name: &str) -> muss_world::AgentSummary {
        self.arena.world().summary().agents.swap_remove(self.id(name).index())
    }

    pub(crate) fn percepts_of(&self, name: &str) -> impl Iterator<Item = &Percept> {
        let agent = self.id(name);
        self.percepts.iter().filter(move |percept| percept.agent == agent)
    }

    pub(crate) fn messages_with(&self, words: &str) -> Vec<&String> {
        self.messages.iter().filter(|message| message.contains(words)).collect()
    }
}

pub(crate) fn forward() -> Command {
    Command { forward: 1.0, ..Command::default() }
}

pub(crate) fn shoot() -> Command {
    Command { shoot: true, ..Command::default() }
}

pub(crate) fn crouch() -> Command {
    Command { crouch: true, ..Command::default() }
}
