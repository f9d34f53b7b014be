//! The sequence control unit: a stack machine that can stop after any instruction, and resume at a later tick.

use std::sync::Arc;

use super::{
    compile::{Code, Instruction},
    genome::{ARGUMENTS, Action, Sensor, wave},
};

const MAIN: usize = 0;

/// What connects the unit to an agent's senses and actions.
pub(super) trait Peripherals {
    fn sense(&mut self, sensor: Sensor) -> f32;
    fn act(&mut self, action: Action, amount: f32);
    fn seconds(&self) -> f32;
}

/// Main and each function have one frame. That is enough, because there is no recursion.
#[derive(Clone, Copy, Default)]
struct Frame {
    counter: usize,
    registers: [f32; ARGUMENTS as usize],
}

pub(super) struct ControlUnit {
    code: Arc<Code>,
    frames: [Frame; 4],
    active: usize,
    stack: Vec<f32>,
}

impl ControlUnit {
    pub(super) fn new(code: Arc<Code>) -> Self {
        Self { code, frames: Default::default(), active: MAIN, stack: Vec::new() }
    }

    fn restart(&mut self) {
        self.frames = Default::default();
        self.active = MAIN;
        self.stack.clear();
    }

    /// Runs up to `budget` instructions. When main ends it gives its value, and the next call starts it again.
    pub(super) fn run(&mut self, budget: usize, peripherals: &mut impl Peripherals) -> Option<f32> {
        (0..budget).find_map(|_| self.step(peripherals))
    }

    /// Runs one instruction. It gives main's value if that ends main.
    fn step(&mut self, peripherals: &mut impl Peripherals) -> Option<f32> {
        let instruction = self.code.instructions[self.frames[self.active].counter];
        self.frames[self.active].counter += 1;
        match instruction {
            Instruction::Push(value) => self.stack.push(value),
            Instruction::Sense(sensor) => self.stack.push(peripherals.sense(sensor)),
            Instruction::Load(register) => self.stack.push(self.frames[self.active].registers[usize::from(register)]),
            Instruction::Act(action) => {
                let amount = self.pop();
                peripherals.act(action, amount);
                self.stack.push(amount);
            }
            Instruction::Wave => {
                let rate = self.pop();
                self.stack.push(wave(rate, peripherals.seconds()));
            }
            Instruction::Operate(operator) => {
                let [left, right] = self.pop_two();
                self.stack.push(operator.apply(left, right));
            }
            Instruction::JumpUnless(_) if self.pop() > 0.0 => {}
            Instruction::Jump(target) | Instruction::JumpUnless(target) => self.frames[self.active].counter = target,
            Instruction::Call(function) => {
                self.active = 1 + usize::from(function);
                self.frames[self.active] = Frame { counter: self.code.entries[self.active], registers: self.pop_two() };
            }
            Instruction::Return if self.active == MAIN => {
                let value = self.pop();
                self.restart();
                return Some(value);
            }
            Instruction::Return => self.active = MAIN,
        }
        None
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
        Base, Genome,
        compile::compile,
        genome::{Gene, subtree_end},
    };

    /// Readings differ from one to the next, so any change in their order shows.
    struct FakePeripherals {
        readings: Random,
        actions: Vec<(Action, f32)>,
    }

    impl Peripherals for FakePeripherals {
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

    /// Evaluates the tree directly, as a reference for the compiled code.
    fn walk(genome: &Genome, genes: &[Gene], arguments: [f32; 2], peripherals: &mut FakePeripherals) -> f32 {
        let operand = |number: usize, peripherals: &mut FakePeripherals| {
            walk(genome, &genes[(0..number).fold(1, |start, _| subtree_end(genes, start))..], arguments, peripherals)
        };
        match genes[0] {
            Gene::Constant(tenths) => f32::from(tenths) / 10.0,
            Gene::Sense(sensor) => peripherals.sense(sensor),
            Gene::Argument(argument) => arguments[usize::from(argument)],
            Gene::Act(action) => {
                let amount = if action.takes_amount() { operand(0, peripherals) } else { 1.0 };
                peripherals.act(action, amount);
                amount
            }
            Gene::Operate(operator) => operator.apply(operand(0, peripherals), operand(1, peripherals)),
            Gene::Wave => wave(operand(0, peripherals), peripherals.seconds()),
            Gene::If => operand(if operand(0, peripherals) > 0.0 { 1 } else { 2 }, peripherals),
            Gene::Call(function) => {
                let arguments = [operand(0, peripherals), operand(1, peripherals)];
                walk(genome, &genome.bodies[1 + usize::from(function)], arguments, peripherals)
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
                [seed; 2].map(|seed| FakePeripherals { readings: Random::new(seed), actions: Vec::new() });
            let mut unit = ControlUnit::new(Arc::new(compile(&genome)));
            for most in [1, 7, 10_000] {
                let value = std::iter::repeat_with(|| unit.run(random.below(most + 1), &mut compiled)).flatten().next();
                assert_eq!(value, Some(walk(&genome, &genome.bodies[0], [0.0; 2], &mut tree)), "{genome}");
                assert!(value.unwrap().is_finite() && compiled.actions == tree.actions, "{genome}");
            }
        }
    }
}
