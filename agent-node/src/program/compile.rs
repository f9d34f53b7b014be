//! Turning a program's trees into instructions for the control unit.

use super::genome::{Action, Gene, Genome, Operator, Sensor};

#[derive(Clone, Copy, Debug)]
pub(super) enum Instruction {
    Push(f32),
    Sense(Sensor),
    /// Acts with the top of the stack as its amount, and leaves that on the stack.
    Act(Action),
    Operate(Operator),
    Wave,
    /// Pops, and jumps unless that was above 0.
    JumpUnless(usize),
    Jump(usize),
    /// Pops the arguments into a function's frame, and runs that function.
    Call(u8),
    /// Pushes a register of the active frame.
    Load(u8),
    Return,
}

/// Instruction memory: main, then each function.
#[derive(Debug)]
pub(super) struct Code {
    pub(super) instructions: Vec<Instruction>,
    /// Where each body starts.
    pub(super) entries: [usize; 4],
}

pub(super) fn compile(genome: &Genome) -> Code {
    let mut instructions = Vec::new();
    let entries = genome.bodies.each_ref().map(|genes| {
        let entry = instructions.len();
        emit(&mut genes.iter().copied(), &mut instructions);
        instructions.push(Instruction::Return);
        entry
    });
    Code { instructions, entries }
}

fn emit(genes: &mut impl Iterator<Item = Gene>, code: &mut Vec<Instruction>) {
    let Some(gene) = genes.next() else { return };
    let instruction = match gene {
        Gene::If => return emit_choice(genes, code),
        Gene::Constant(tenths) => Instruction::Push(f32::from(tenths) / 10.0),
        Gene::Sense(sensor) => Instruction::Sense(sensor),
        Gene::Act(action) => {
            if !action.takes_amount() {
                code.push(Instruction::Push(1.0));
            }
            Instruction::Act(action)
        }
        Gene::Operate(operator) => Instruction::Operate(operator),
        Gene::Wave => Instruction::Wave,
        Gene::Call(function) => Instruction::Call(function),
        Gene::Argument(argument) => Instruction::Load(argument),
    };
    for _ in 0..gene.operands() {
        emit(genes, code);
    }
    code.push(instruction);
}

/// Emits the three operands of an `if`. The targets of its jumps are filled in once they are known.
fn emit_choice(genes: &mut impl Iterator<Item = Gene>, code: &mut Vec<Instruction>) {
    let mut emit_before_a_jump = |code: &mut Vec<_>| {
        emit(genes, code);
        code.push(Instruction::Jump(0));
        code.len() - 1
    };
    let after_test = emit_before_a_jump(code);
    let after_first = emit_before_a_jump(code);
    emit(genes, code);
    code[after_test] = Instruction::JumpUnless(after_first + 1);
    code[after_first] = Instruction::Jump(code.len());
}
