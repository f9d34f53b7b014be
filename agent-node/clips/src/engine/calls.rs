//! Calls built-in functions and the file's own.

use super::evaluate::Outcome;
use super::machine::{Machine, check_value_size};
use crate::error::Fault;
use crate::functions::{self, Builtin, Code, check_arity};
use crate::limits::MAX_ARGUMENT_BYTES;
use crate::program::Function;
use crate::program::expression::{Callee, Expr};
use crate::value::Value;

impl Machine<'_> {
    #[inline(never)]
    pub(super) fn apply(&mut self, callee: Callee, arguments: &[Expr]) -> Outcome {
        match arguments {
            _ if arguments.iter().any(Expr::is_expansion) => self.apply_to_many(callee, arguments),
            [only] => {
                let arguments = [self.evaluate(only)?];
                Ok(self.invoke(callee, &arguments)?)
            }
            [first, second] => {
                let arguments = [self.evaluate(first)?, self.evaluate(second)?];
                Ok(self.invoke(callee, &arguments)?)
            }
            _ => self.apply_to_many(callee, arguments),
        }
    }

    #[inline(never)]
    fn apply_to_many(&mut self, callee: Callee, arguments: &[Expr]) -> Outcome {
        let mut values = self.state.take_list(arguments.len());
        let mut bytes = 0;
        for argument in arguments {
            let value = self.evaluate(argument)?;
            bytes += value.size();
            if bytes > MAX_ARGUMENT_BYTES {
                return Err(Fault::new(format!("the arguments are larger than {MAX_ARGUMENT_BYTES} bytes")).into());
            }
            self.spend_bytes(value.size())?;
            if argument.is_expansion() { values.extend_from_slice(value.fields()) } else { values.push(value) }
        }
        self.spend(values.len())?;
        let result = self.invoke(callee, &values);
        self.state.return_list(values);
        Ok(result?)
    }

    /// Appends the fields of the expressions' values.
    pub(super) fn splice(&mut self, expressions: &[Expr], fields: &mut Vec<Value>) -> Outcome<()> {
        let mut bytes = 0;
        for expression in expressions {
            let value = self.evaluate(expression)?;
            bytes += value.size();
            check_value_size(bytes)?;
            fields.extend_from_slice(value.fields());
        }
        Ok(self.spend_bytes(bytes)?)
    }

    /// The value of one expression, or a multifield of several.
    pub(super) fn combine(&mut self, expressions: &[Expr]) -> Outcome {
        if let [only] = expressions {
            return self.evaluate(only);
        }
        let mut fields = Vec::new();
        self.splice(expressions, &mut fields)?;
        Ok(Value::flatten(&fields))
    }

    /// Finds a function whose name is known only now, as for `funcall` and `sort`.
    pub(super) fn function_named(&mut self, name: &Value) -> Result<Callee, Fault> {
        let name = name.text()?;
        self.spend(self.program.functions.len())?;
        let own = || self.program.functions.iter().position(|function| &*function.name == name).map(Callee::Function);
        let callee = functions::find(name).map(Callee::Builtin).or_else(own);
        callee.ok_or_else(|| Fault::new(format!("there is no ordinary function \"{name}\"")))
    }

    /// A call that no expression stands for must still count towards the depth.
    pub(super) fn invoke_indirectly(&mut self, callee: Callee, arguments: &[Value]) -> Result<Value, Fault> {
        let result = self.descend().and_then(|()| self.invoke(callee, arguments));
        self.depth -= 1;
        result
    }

    fn invoke(&mut self, callee: Callee, arguments: &[Value]) -> Result<Value, Fault> {
        check_arity(self.program, callee, arguments.len())?;
        match callee {
            Callee::Builtin(builtin) => self.invoke_builtin(builtin, arguments),
            Callee::Function(index) => self.invoke_function(&self.program.functions[index], arguments),
        }
    }

    fn invoke_builtin(&mut self, builtin: &Builtin, arguments: &[Value]) -> Result<Value, Fault> {
        let result = match builtin.code {
            Code::Pure(cost, code) => {
                self.spend_bytes(cost.bytes(arguments))?;
                code(arguments).map_err(|message| builtin.fault(&message))?
            }
            Code::Command(code) => code(self, arguments)?,
        };
        self.admit(result)
    }

    #[inline(never)]
    fn invoke_function(&mut self, function: &Function, arguments: &[Value]) -> Result<Value, Fault> {
        let outer = self.open_frame(function.body.variables)?;
        let (named, rest) = arguments.split_at(function.parameters);
        for (variable, argument) in named.iter().enumerate() {
            self.set_local(variable, argument.clone());
        }
        if function.variadic {
            let rest = self.admit(Value::flatten(rest))?;
            self.set_local(function.parameters, rest);
        }
        let result = self.value(&function.body.expression);
        self.close_frame(outer);
        result
    }
}
