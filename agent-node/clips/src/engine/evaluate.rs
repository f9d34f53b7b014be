//! Evaluates expressions.

use super::machine::Machine;
use crate::error::Fault;
use crate::limits::{MAX_DEPTH, MAX_VARIABLES};
use crate::program::expression::{Block, Call, Expr, Operation};
use crate::value::Value;

/// Why an expression ends without a value.
pub(super) enum Stop {
    Return,
    Break,
    Fault(Fault),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Stop {
        Stop::Fault(fault)
    }
}

pub(super) type Evaluation<T = Value> = Result<T, Stop>;

impl Machine<'_> {
    /// Evaluates a whole condition, default or function, which no `return` or `break` can leave.
    #[inline]
    pub(super) fn value(&mut self, expression: &Expr) -> Result<Value, Fault> {
        let outcome = self.evaluate(expression);
        self.finish_evaluation(outcome)
    }

    #[inline]
    pub(super) fn finish_evaluation(&mut self, outcome: Evaluation) -> Result<Value, Fault> {
        match outcome {
            Ok(value) => Ok(value),
            Err(Stop::Fault(fault)) => Err(fault),
            Err(Stop::Return | Stop::Break) => Ok(self.returned.take().unwrap_or(Value::Void)),
        }
    }

    #[inline]
    pub(super) fn evaluate(&mut self, expression: &Expr) -> Evaluation {
        match expression {
            Expr::Constant(value) => Ok(value.clone()),
            Expr::Local(variable, name) => {
                self.state.locals[self.frame + variable].clone().ok_or_else(|| unbound(name))
            }
            Expr::Global(index) => Ok(self.state.globals[*index].clone()),
            Expr::Matched(place) => Ok(self.state.matched(self.token, self.entry, *place).clone()),
            Expr::Address(back) => {
                let entry = self.state.entry_at(self.token, self.entry, *back);
                Ok(Value::Fact(self.state.address(self.state.entries[entry].fact)))
            }
            Expr::Call(call) => self.call(call),
        }
    }

    #[inline(never)]
    fn call(&mut self, call: &Call) -> Evaluation {
        let outcome = self.enter_call().map_err(Stop::from).and_then(|()| self.operate(&call.operation));
        self.depth -= 1;
        outcome.map_err(|stop| match stop {
            Stop::Fault(fault) => Stop::Fault(fault.at(call.line)),
            other => other,
        })
    }

    /// Counts one more level of nested calls. The caller must decrement `depth` afterwards, even on an error.
    #[inline]
    pub(super) fn enter_call(&mut self) -> Result<(), Fault> {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(too_deep()) } else { self.spend(1) }
    }

    fn operate(&mut self, operation: &Operation) -> Evaluation {
        match operation {
            Operation::Apply(callee, arguments) => self.apply(*callee, arguments),
            Operation::Expand(fields) => self.evaluate(fields),
            Operation::Compare { left, right, same } => {
                let left = self.evaluate(left)?;
                Ok(Value::boolean(self.equals(&left, right)? == *same))
            }
            Operation::And(operands) => Ok(Value::boolean(!self.any_is(false, operands)?)),
            Operation::Or(operands) => Ok(Value::boolean(self.any_is(true, operands)?)),
            Operation::Not(operand) => Ok(Value::boolean(!self.holds(operand)?)),
            Operation::Sequence(actions) => self.sequence(actions),
            Operation::Framed(body) => self.framed(body),
            Operation::BindLocal(variable, values) => self.bind_local(*variable, values),
            Operation::BindGlobal(index, values) => self.bind_global(*index, values),
            Operation::If { condition, then, otherwise } => {
                let branch = if self.holds(condition)? { then } else { otherwise };
                self.evaluate(branch)
            }
            Operation::Switch { subject, cases, default } => self.switch(subject, cases, default),
            Operation::While { condition, body } => self.repeat_while(condition, body),
            Operation::Count { variable, from, to, body } => self.repeat_counting(*variable, from, to, body),
            Operation::Each { variable, fields, body } => self.repeat_for_each(*variable, fields, body),
            Operation::Return(value) => {
                self.returned = Some(self.evaluate(value)?);
                Err(Stop::Return)
            }
            Operation::Break => Err(Stop::Break),
            Operation::Print { channel, items } => self.printout(channel, items),
            Operation::Assert(fact) => self.assert_new(fact),
            Operation::Modify { fact, changes, keep_original } => {
                self.modify_or_duplicate(fact, changes, *keep_original)
            }
            Operation::Query(query) => self.query(query),
        }
    }

    pub(super) fn holds(&mut self, condition: &Expr) -> Evaluation<bool> {
        Ok(self.evaluate(condition)?.is_true())
    }

    fn equals(&mut self, value: &Value, other: &Expr) -> Evaluation<bool> {
        self.spend_bytes(value.size())?;
        Ok(*value == self.evaluate(other)?)
    }

    fn any_is(&mut self, truth: bool, operands: &[Expr]) -> Evaluation<bool> {
        for operand in operands {
            self.spend(1)?;
            if self.holds(operand)? == truth {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn sequence(&mut self, actions: &[Expr]) -> Evaluation {
        self.spend(actions.len())?;
        let mut last = Value::FALSE;
        for action in actions {
            last = self.evaluate(action)?;
        }
        Ok(last)
    }

    #[inline(never)]
    fn switch(&mut self, subject: &Expr, cases: &[(Expr, Expr)], default: &Expr) -> Evaluation {
        let subject = self.evaluate(subject)?;
        for (value, actions) in cases {
            self.spend(1)?;
            if self.equals(&subject, value)? {
                return self.evaluate(actions);
            }
        }
        self.evaluate(default)
    }

    pub(super) fn set_local(&mut self, variable: usize, value: Value) {
        self.state.locals[self.frame + variable] = Some(value);
    }

    /// With no values, the variable becomes unbound.
    #[inline(never)]
    fn bind_local(&mut self, variable: usize, values: &[Expr]) -> Evaluation {
        let value = if values.is_empty() { None } else { Some(self.evaluate_combined(values)?) };
        self.state.locals[self.frame + variable] = value.clone();
        Ok(value.unwrap_or(Value::FALSE))
    }

    /// With no values, the global goes back to its initial one.
    #[inline(never)]
    fn bind_global(&mut self, index: usize, values: &[Expr]) -> Evaluation {
        let value = if values.is_empty() {
            self.evaluate(&self.program.globals[index])?
        } else {
            self.evaluate_combined(values)?
        };
        self.state.globals[index] = value.clone();
        Ok(value)
    }

    #[inline(never)]
    fn framed(&mut self, body: &Block) -> Evaluation {
        let outer = self.open_frame(body.variables)?;
        let outcome = self.evaluate(&body.expression);
        self.close_frame(outer);
        outcome
    }

    /// Pushes a stack frame with this many variables, and returns the previous frame for `close_frame`.
    pub(super) fn open_frame(&mut self, variables: usize) -> Result<usize, Fault> {
        let start = self.state.locals.len();
        if start + variables > MAX_VARIABLES {
            return Err(Fault::new(format!("more than {MAX_VARIABLES} variables are in use")));
        }
        self.spend(variables)?;
        self.state.locals.resize(start + variables, None);
        Ok(std::mem::replace(&mut self.frame, start))
    }

    pub(super) fn close_frame(&mut self, outer: usize) {
        self.state.locals.truncate(std::mem::replace(&mut self.frame, outer));
    }
}

#[cold]
fn unbound(name: &str) -> Stop {
    Fault::new(format!("the variable ?{name} has no value yet")).into()
}

#[cold]
fn too_deep() -> Fault {
    Fault::new(format!("calls are nested more than {MAX_DEPTH} deep")).help("look for endless recursion")
}
