//! Small random scenarios, with every kind of body, brain, path finder, task and radio.

use muss_protocol::Random;

pub(super) const BODIES: [&str; 7] = [
    "'tank'",
    "'tank', weapon = 'machine-gun'",
    "{ like = 'tank', radius = 1.5, speed = 0.5, senses = { 'sight', 'smell', 'instruments' } }",
    "'soldier'",
    "{ radius = 0.25, height = 0.7, speed = 2, senses = { 'hearing', 'smell' } }",
    "{ gun = { damage = 40, spread = 5 }, breaks_solids = true, senses = { 'sight', 'instruments' } }",
    "{ like = 'tank', radius = 1, senses = { 'sight', 'hearing' } }",
];
/// The first so many are on tracks, and have instruments.
const BODIES_FOR_A_MATRIX: usize = 3;
const TASKS: [&str; 4] = ["nil", "{ go_to = PLACE }", "{ patrol = { PLACE, { 0, 0 } } }", "{ hold = true }"];
const NAVIGATIONS: [&str; 6] = [
    "{}",
    "{ finder = 'astar' }",
    "{ finder = 'astar', neighbours = 4 }",
    "{ finder = 'hpa' }",
    "{ finder = 'hpa', levels = 2 }",
    "{ finder = 'navmesh' }",
];
/// The first two agents are enemies.
const ASSOCIATIONS: [&str; 5] = ["blue", "red", "gold", "blue", "humans"];
/// The level has a square of this size for each agent or thing, so that no start is inside a solid.
const SQUARE_METRES: f32 = 9.0;
const SQUARES_ACROSS: usize = 4;

pub(super) struct RandomScenario {
    pub source: String,
    /// Each agent's.
    pub bodies_and_brains: Vec<(&'static str, &'static str)>,
}

/// The built-in brains but for the lower rungs of the games' ladders, and one that tells all that it knows.
pub(super) fn brains() -> Vec<&'static str> {
    let built_in = muss::catalogue::BRAINS.iter().map(|brain| brain.name);
    let is_a_lower_rung = |name: &str| name.ends_with("-easy") || name.ends_with("-medium");
    built_in.filter(|&name| name != "external" && !is_a_lower_rung(name)).chain(["witness.lua"]).collect()
}

pub(super) fn random_scenario(seed: u64) -> RandomScenario {
    let mut dice = Dice { random: Random::new(seed), free_squares: (0..SQUARES_ACROSS.pow(2)).collect() };
    let brains = brains();
    let mut bodies_and_brains = Vec::new();
    let mut agents = String::new();
    for number in 0..2 + dice.random.below(5) {
        let brain = match number {
            // A few seeds in a row then have every brain.
            0 => brains[seed as usize % brains.len()],
            _ if dice.random.chance(0.2) => "witness.lua",
            _ => dice.pick(&brains),
        };
        let body = dice.pick(if brain.starts_with("tank") { &BODIES[..BODIES_FOR_A_MATRIX] } else { &BODIES });
        agents += &dice.agent(number, body, brain);
        bodies_and_brains.push((body, brain));
    }
    let source = format!(
        "return {{
  time_limit = 4, tick_rate = {},
  radio = {{ loss = {}, delay = {}, range = {} }},
  society = {{ {{ name = 'humans', ranks = {{ chief = 2 }}, children = {{ {{ name = 'blue' }}, {{ name = 'gold' }} }} }},
    {{ name = 'red', ranks = {{ chief = 2 }} }} }},
  level = {{ {} }},
  agents = {{\n{agents}  }},
}}",
        dice.pick(&[10, 20, 30]),
        dice.pick(&[0.0, 0.0, 0.3]),
        dice.pick(&[0.0, 0.0, 0.2]),
        dice.pick(&["nil", "nil", "15"]),
        dice.level(),
    );
    RandomScenario { source, bodies_and_brains }
}

struct Dice {
    random: Random,
    free_squares: Vec<usize>,
}

impl Dice {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.below(choices.len())]
    }

    fn free_place(&mut self) -> String {
        let square = self.free_squares.swap_remove(self.random.below(self.free_squares.len()));
        let middle = |index: usize| (index as f32 + 0.5 - SQUARES_ACROSS as f32 / 2.0) * SQUARE_METRES;
        format!("{{ {}, {} }}", middle(square % SQUARES_ACROSS), middle(square / SQUARES_ACROSS))
    }

    fn any_place(&mut self) -> String {
        format!("{{ {}, {} }}", self.random.between(-17.0, 17.0), self.random.between(-17.0, 17.0))
    }

    /// Right angles are common, because they give exact zeroes.
    fn facing(&mut self) -> f32 {
        let any = self.random.between(-180.0, 180.0);
        self.pick(&[0.0, 90.0, 180.0, -90.0, any, any])
    }

    fn agent(&mut self, number: usize, body: &str, brain: &str) -> String {
        let association = ASSOCIATIONS[number % ASSOCIATIONS.len()];
        let task = self.pick(&TASKS).replace("PLACE", &self.any_place());
        format!(
            "    {{ name = 'agent-{number}', association = '{association}', rank = {}, body = {body}, brain = '{brain}',
      at = {}, facing = {}, task = {}, health = {}, smell = {{ range = {} }}, decide_every = {}, spawn_at = {} }},\n",
            self.pick(&["nil", "'chief'"]),
            self.free_place(),
            self.facing(),
            task,
            self.pick(&[20, 100, 400]),
            self.pick(&[0, 20]),
            self.pick(&[1, 3, 3]),
            self.pick(&[0.0, 0.0, 0.0, 0.5]),
        )
    }

    fn level(&mut self) -> String {
        let side = SQUARE_METRES * SQUARES_ACROSS as f32;
        let mut level = format!("size = {{ {side}, {side} }}, navigation = {},", self.pick(&NAVIGATIONS));
        for (list, most, entry) in [
            ("walls", 3, "facing = FACING, size = { 11, 3, 0.5 }"),
            ("crates", 2, "facing = FACING"),
            ("obstacles", 1, "facing = FACING, size = { 4, 3, 2 }, health = 20"),
            ("ramps", 1, "facing = FACING, size = { 3, 1.5, 5 }"),
            ("trees", 1, "height = 6"),
            ("items", 2, "kind = 'KIND'"),
        ] {
            level += &format!("\n    {list} = {{ ");
            for _ in 0..self.random.below(most + 1) {
                let kind = self.pick(&["health", "ammo", "speed", "senses"]);
                let entry = entry.replace("FACING", &self.facing().to_string()).replace("KIND", kind);
                level += &format!("{{ at = {}, {entry} }}, ", self.free_place());
            }
            level += "},";
        }
        level
    }
}
