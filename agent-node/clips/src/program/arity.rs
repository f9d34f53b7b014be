//! Checks the number of arguments in a call.

use super::Program;
use super::expression::Callee;
use crate::error::Fault;
use crate::functions::ANY;

#[inline]
pub(crate) fn check_arity(program: &Program, callee: Callee, count: usize) -> Result<(), Fault> {
    let (min_arguments, max_arguments) = match callee {
        Callee::Builtin(builtin) => (builtin.min_arguments, builtin.max_arguments),
        Callee::Host(function) => (function.arguments, function.arguments),
        Callee::Function(index) => {
            let function = &program.functions[index];
            (function.parameters, if function.variadic { ANY } else { function.parameters })
        }
    };
    if (min_arguments..=max_arguments).contains(&count) {
        Ok(())
    } else {
        Err(wrong_arity(program, callee, min_arguments, max_arguments, count))
    }
}

#[cold]
fn wrong_arity(program: &Program, callee: Callee, min_arguments: usize, max_arguments: usize, count: usize) -> Fault {
    let name = match callee {
        Callee::Builtin(builtin) => builtin.name,
        Callee::Host(function) => function.name,
        Callee::Function(index) => &program.functions[index].name,
    };
    let wanted = match max_arguments {
        ANY => format!("at least {min_arguments}"),
        _ if max_arguments == min_arguments => min_arguments.to_string(),
        _ => format!("{min_arguments} to {max_arguments}"),
    };
    let noun = if min_arguments == 1 && matches!(max_arguments, 1 | ANY) { "argument" } else { "arguments" };
    Fault::new(format!("\"{name}\" takes {wanted} {noun}, but is given {count}"))
}
