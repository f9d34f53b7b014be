//! The sequence control unit: a stack machine that can stop after any instruction, and resume at a later tick.

use std::sync::Arc;

use super::{
    compile::{Code, Instruction},
    genome::{ARGUMENTS, Action, Sensor, wave},
};

const MAIN: usize = 0;

/// The unit's links to senses and actions.
pub(crate) trait Links {
    fn sense(&mut self, sensor: Sensor) -> f32;
    fn act(&mut self, action: Action, amount: f32);
    fn seconds(&self) -> f32;
}

/// Main and each function have one. Nothing recurs, so no core is ever needed twice at once.
#[derive(Clone, Copy, Default)]
struct Core {
    counter: usize,
    registers: [f32; ARGUMENTS as usize],
}

pub(crate) struct ControlUnit {
    code: Arc<Code>,
    cores: [Core; 4],
    active: usize,
    stack: Vec<f32>,
}

impl ControlUnit {
    pub(crate) fn new(code: Arc<Code>) -> Self {
        Self { code, cores: Default::default(), active: MAIN, stack: Vec::new() }
    }

    /// Drops the run that is under way.
    pub(crate) fn restart(&mut self) {
        (self.cores, self.active) = Default::default();
        self.stack.clear();
    }

    /// Runs up to `budget` instructions. When main ends it gives its value, and the next call starts it again.
    pub(crate) fn run(&mut self, budget: usize, links: &mut impl Links) -> Option<f32> {
        (0..budget).find_map(|_| self.step(links))
    }

    fn step(&mut self, links: &mut impl Links) -> Option<f32> {
        let instruction = self.code.instructions[self.cores[self.active].counter];
        self.cores[self.active].counter += 1;
        let result = match instruction {
            Instruction::Push(value) => Some(value),
            Instruction::Sense(sensor) => Some(links.sense(sensor)),
            Instruction::Load(register) => Some(self.cores[self.active].registers[usize::from(register)]),
            Instruction::Act(action) => Some(self.pop()).inspect(|&amount| links.act(action, amount)),
            Instruction::Wave => Some(wave(self.pop(), links.seconds())),
            Instruction::Operate(operator) => {
                let [left, right] = self.pop_two();
                Some(operator.apply(left, right))
            }
            Instruction::Return if self.active == MAIN => return Some(self.pop()).inspect(|_| self.restart()),
            jump => {
                self.transfer(jump);
                None
            }
        };
        self.stack.extend(result);
        None
    }

    fn transfer(&mut self, instruction: Instruction) {
        match instruction {
            Instruction::JumpUnless(_) if self.pop() > 0.0 => {}
            Instruction::Jump(target) | Instruction::JumpUnless(target) => self.cores[self.active].counter = target,
            Instruction::Call(function) => {
                self.active = 1 + usize::from(function);
                self.cores[self.active] = Core { counter: self.code.entries[self.active], registers: self.pop_two() };
            }
            _ => self.active = MAIN,
        }
    }

    fn pop(&mut self) -> f32 {
        self.stack.pop().expect("compiled code pushes every operand")
    }

    fn pop_two(&mut self) -> [f32; 2] {
        let second = self.pop();
        [self.pop(), second]
    }
}

#[cfg(test)]
mod tests {
    use muss_protocol::Random;

    use super::*;
    use crate::program::{
        Base, Genome, compile,
        genome::{Gene, subtree_end},
    };

    /// Readings differ from one to the next, so any change in their order shows.
    struct Bench {
        readings: Random,
        actions: Vec<(Action, f32)>,
    }

    impl Links for Bench {
        fn sense(&mut self, sensor: Sensor) -> f32 {
            self.readings.between(-5.0, 5.0) + sensor as u8 as f32 / 10.0
        }

        fn act(&mut self, action: Action, amount: f32) {
            self.actions.push((action, amount));
        }

        fn seconds(&self) -> f32 {
            0.7
        }
    }

    /// What the tree means.
    fn walk(genome: &Genome, genes: &[Gene], arguments: [f32; 2], bench: &mut Bench) -> f32 {
        let operand = |number: usize, bench: &mut Bench| {
            walk(genome, &genes[(0..number).fold(1, |start, _| subtree_end(genes, start))..], arguments, bench)
        };
        match genes[0] {
            Gene::Constant(tenths) => f32::from(tenths) / 10.0,
            Gene::Sense(sensor) => bench.sense(sensor),
            Gene::Argument(argument) => arguments[usize::from(argument)],
            Gene::Act(action) => {
                let amount = if action.takes_amount() { operand(0, bench) } else { 1.0 };
                bench.act(action, amount);
                amount
            }
            Gene::Operate(operator) => operator.apply(operand(0, bench), operand(1, bench)),
            Gene::Wave => wave(operand(0, bench), bench.seconds()),
            Gene::If => operand(if operand(0, bench) > 0.0 { 1 } else { 2 }, bench),
            Gene::Call(function) => {
                let arguments = [operand(0, bench), operand(1, bench)];
                walk(genome, &genome.bodies[1 + usize::from(function)], arguments, bench)
            }
        }
    }

    #[test]
    fn any_program_compiled_and_interrupted_anywhere_acts_as_its_tree_does() {
        let mut random = Random::new(1);
        for seed in 0..2000 {
            let genome = (0..seed % 40)
                .fold(Genome::random(Base::Veteran, &mut random), |genome, _| genome.mutated(&mut random));
            let [mut tree, mut compiled] =
                [seed; 2].map(|seed| Bench { readings: Random::new(seed), actions: Vec::new() });
            let mut unit = ControlUnit::new(Arc::new(compile(&genome)));
            for most in [1, 7, 10_000] {
                let value = std::iter::repeat_with(|| unit.run(random.below(most + 1), &mut compiled)).flatten().next();
                assert_eq!(value, Some(walk(&genome, &genome.bodies[0], [0.0; 2], &mut tree)), "{genome}");
                assert!(value.unwrap().is_finite() && compiled.actions == tree.actions, "{genome}");
            }
        }
    }
}
