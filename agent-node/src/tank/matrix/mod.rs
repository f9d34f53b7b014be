//! The interaction matrix (IODA): of the rows that apply, those with the highest priority run together.

mod load;

use std::sync::Arc;

use muss_files::{Diagnostic, Span};
use muss_protocol::{
    BodyKind,
    instruments::{EchoKind, Probe},
};

use super::driving::{Course, Driver, Interaction, Situation, Subject};
use crate::{
    decision::Decision,
    facts::{Facts, Interest, NO_INTEREST},
    knowledge::Knowledge,
    navigation::Navigator,
    reasoner::{
        CompiledBrain, Reasoner,
        lua::{LuaForm, Reader, has_key},
    },
};

pub(crate) const FORM: LuaForm = LuaForm {
    matches: |returned| has_key(returned, "matrix"),
    reader: Reader::Once(|file, root| Ok(Arc::new(Matrix::read(file, root)?))),
};

/// The goal that is shown while no row applies.
const IDLE: &str = "hold";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Target {
    /// The tank's destination.
    None,
    /// The nearest enemy.
    Player,
    /// An ally.
    Tank,
    Obstacle,
    Tree,
}

impl Target {
    const ALL: [(&str, Self); 5] = [
        ("none", Self::None),
        ("player", Self::Player),
        ("tank", Self::Tank),
        ("obstacle", Self::Obstacle),
        ("tree", Self::Tree),
    ];
}

#[derive(Clone, Copy)]
struct Row {
    interaction: Interaction,
    target: Target,
    distance: f32,
    priority: u32,
}

/// Plain data, so the agents that share it need no Lua state.
struct Matrix {
    file: String,
    /// Each kind of tank's rows, inherited ones included, in the order that they run.
    rows: Vec<(BodyKind, Vec<Row>)>,
    pace: f32,
}

impl CompiledBrain for Matrix {
    fn pursues_goals(&self) -> bool {
        false
    }

    fn reasoner(self: Arc<Self>, seed: u64) -> Box<dyn Reasoner> {
        Box::new(MatrixReasoner { matrix: self, driver: Driver::new(seed), chosen: Vec::new() })
    }
}

struct MatrixReasoner {
    matrix: Arc<Matrix>,
    driver: Driver,
    chosen: Vec<(Row, Option<Subject>)>,
}

impl Reasoner for MatrixReasoner {
    /// It reads the instruments, and no facts.
    fn interest(&self) -> &Interest {
        &NO_INTEREST
    }

    fn always_ticks(&self) -> bool {
        true
    }

    fn decide(&mut self, _: &Facts, knowledge: &Knowledge, _: &Navigator) -> Result<Decision, Diagnostic> {
        let Self { matrix, driver, chosen } = self;
        let own = matrix.rows.iter().find(|(kind, _)| *kind == knowledge.member().body);
        let (Some((_, rows)), Some(instruments)) = (own, &knowledge.instruments) else {
            let error = Diagnostic::new(&matrix.file, Span::WholeFile, "an interaction matrix drives only a tank");
            return Err(error.help("give the agent body = \"tank\""));
        };
        let situation = Situation::new(knowledge, instruments);
        let destination = driver.observe(&situation);
        chosen.clear();
        for row in rows {
            let subject = find(row, destination, &situation).filter(|subject| subject.distance <= row.distance);
            if subject.is_some() || driver.is_under_way(row.interaction) {
                chosen.push((*row, subject));
            }
        }
        let highest = chosen.iter().map(|(row, _)| row.priority).max();
        chosen.retain(|(row, _)| Some(row.priority) == highest);
        let mut course = Course::new(knowledge);
        for &(row, subject) in &*chosen {
            driver.perform(row.interaction, subject, &situation, &mut course);
        }
        let sticks = Some(course.command(matrix.pace, knowledge));
        Ok(Decision { sticks, label: Some(self.label()), ..Decision::default() })
    }

    fn explain(&self) -> Vec<String> {
        let describe = |(row, _): &(Row, _)| match row.target {
            Target::None => row.interaction.name().into(),
            target => format!("{} {}", row.interaction.name(), Target::ALL[target as usize].0),
        };
        self.chosen.iter().map(describe).collect()
    }
}

impl MatrixReasoner {
    /// The name of the chosen interaction that best describes what the tank is doing.
    fn label(&self) -> &'static str {
        let mut chosen = self.chosen.iter().map(|(row, _)| row.interaction);
        let notable = chosen.clone().find(|&interaction| match interaction {
            Interaction::Ambush | Interaction::GoAround | Interaction::Wait | Interaction::Attack => true,
            Interaction::Skirt => self.driver.is_under_way(interaction),
            _ => false,
        });
        notable.or(chosen.next()).map_or(IDLE, Interaction::name)
    }
}

/// The nearest thing of a row's target kind.
fn find(row: &Row, destination: Option<Subject>, situation: &Situation) -> Option<Subject> {
    let kind = match row.target {
        Target::None => return destination,
        Target::Player => {
            return situation.instruments.target.map(|enemy| situation.subject(enemy.place, enemy.velocity));
        }
        Target::Tank => EchoKind::Friend,
        Target::Obstacle => EchoKind::Obstacle,
        Target::Tree => EchoKind::Tree,
    };
    // A tank waits only for what is ahead of it.
    let counts = |probe| probe == Probe::Box || row.interaction != Interaction::Wait;
    let echoes = situation.instruments.echoes.iter().filter(|echo| echo.kind == kind && counts(echo.probe));
    let nearest = echoes.min_by(|one, other| one.distance.total_cmp(&other.distance))?;
    Some(Subject { place: nearest.place, velocity: nearest.velocity, distance: nearest.distance })
}
