//! `while`, `loop-for-count`, `foreach` and `progn$`.

use super::evaluate::{Evaluation, Stop};
use super::machine::Machine;
use crate::error::Fault;
use crate::program::expression::Expr;
use crate::value::Value;

impl Machine<'_> {
    /// Runs a loop's body once. Returns `None` if it was left by `break`.
    pub(super) fn run_loop_body(&mut self, body: &Expr) -> Evaluation<Option<Value>> {
        self.spend(1)?;
        match self.evaluate(body) {
            Err(Stop::Break) => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    #[inline(never)]
    pub(super) fn repeat_while(&mut self, condition: &Expr, body: &Expr) -> Evaluation {
        while self.holds(condition)? && self.run_loop_body(body)?.is_some() {}
        Ok(Value::FALSE)
    }

    #[inline(never)]
    pub(super) fn repeat_counting(&mut self, variable: usize, from: &Expr, to: &Expr, body: &Expr) -> Evaluation {
        let from = self.evaluate(from)?.integer().map_err(Fault::from)?;
        let to = self.evaluate(to)?.integer().map_err(Fault::from)?;
        for count in from..=to {
            self.set_local(variable, Value::Integer(count));
            if self.run_loop_body(body)?.is_none() {
                break;
            }
        }
        Ok(Value::FALSE)
    }

    #[inline(never)]
    pub(super) fn repeat_for_each(&mut self, variable: usize, fields: &Expr, body: &Expr) -> Evaluation {
        let fields = self.evaluate(fields)?;
        let mut last = Value::FALSE;
        for (field, position) in fields.multifield().map_err(Fault::from)?.iter().zip(1..) {
            self.set_local(variable, field.clone());
            self.set_local(variable + 1, Value::Integer(position));
            let Some(value) = self.run_loop_body(body)? else { return Ok(Value::Void) };
            last = value;
        }
        Ok(last)
    }
}
