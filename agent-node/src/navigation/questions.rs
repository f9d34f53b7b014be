//! The questions that a brain may ask of its agent's own map. Answering one changes nothing.

use muss_protocol::Vec2;

use super::{navigator::Navigator, survey::Survey};
use crate::knowledge::Knowledge;

/// A question costs a script or a rule file one step for this much of its work.
const WORK_PER_STEP: u64 = 250;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Question {
    /// Whether its body has room at a place, even one that it cannot reach.
    CanStand(Vec2),
    /// Whether a line is clear from its eyes, if it stood at one place, to eyes as high at the other.
    CanSee(Vec2, Vec2),
    /// How far it would walk to a place, in metres.
    PathLength(Vec2),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reply {
    Truth(bool),
    /// `None` where there is no way.
    Length(Option<f32>),
}

/// How brains write one kind of question.
pub(crate) struct QuestionForm {
    /// In rules.
    pub name: &'static str,
    /// The names of its arguments.
    pub numbers: &'static [&'static str],
    make: fn(&[Vec2]) -> Question,
}

pub(crate) const QUESTIONS: [QuestionForm; 3] = [CAN_STAND, CAN_SEE, PATH_LENGTH];
pub(crate) const CAN_STAND: QuestionForm =
    QuestionForm { name: "can-stand", numbers: &["x", "z"], make: |places| Question::CanStand(places[0]) };
pub(crate) const CAN_SEE: QuestionForm = QuestionForm {
    name: "can-see",
    numbers: &["x1", "z1", "x2", "z2"],
    make: |places| Question::CanSee(places[0], places[1]),
};
pub(crate) const PATH_LENGTH: QuestionForm =
    QuestionForm { name: "path-length", numbers: &["x", "z"], make: |places| Question::PathLength(places[0]) };

impl QuestionForm {
    /// `None` if there are too many numbers, or too few.
    pub(crate) fn with(&self, numbers: &[f64]) -> Option<Question> {
        let places: Vec<_> = numbers.as_chunks().0.iter().map(|&[x, z]| Vec2::new(x as f32, z as f32)).collect();
        (numbers.len() == self.numbers.len()).then(|| (self.make)(&places))
    }
}

/// What a question's work costs in steps.
pub(crate) fn steps_for(work: u64) -> u64 {
    work.div_ceil(WORK_PER_STEP)
}

impl Navigator {
    /// Also gives the work that it took, in about nanoseconds. That is counted, and so the same in every run.
    pub(crate) fn answer(&self, question: Question, knowledge: &Knowledge) -> (Reply, u64) {
        let survey = Survey::new(self, knowledge);
        let reply = match question {
            Question::CanStand(place) => Reply::Truth(survey.can_stand(place)),
            Question::CanSee(from, to) => Reply::Truth(survey.can_see(from, to)),
            Question::PathLength(place) => Reply::Length(survey.path_length(place)),
        };
        (reply, survey.work())
    }
}
