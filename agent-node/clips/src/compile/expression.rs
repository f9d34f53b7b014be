//! Constants, variables and function calls.

use super::Compiler;
use super::modules::Kind;
use super::refused::refusal;
use super::scope::Scope;
use crate::error::Fault;
use crate::functions::{self, check_arity};
use crate::limits::MAX_EXPRESSIONS;
use crate::program::expression::{Body, Callee, Expr, Operation};
use crate::syntax::{Form, Shape};
use crate::text::Text;
use crate::value::Value;

/// The functions that do not simply evaluate their arguments, and what follows the name of each.
const SPECIAL_FORMS: [(&str, &str); 26] = [
    ("and", "EXPRESSION...)"),
    ("or", "EXPRESSION...)"),
    ("not", "EXPRESSION)"),
    ("progn", "ACTION...)"),
    ("bind", "?variable VALUE...)"),
    ("if", "CONDITION then ACTION... [else ACTION...])"),
    ("switch", "VALUE (case VALUE then ACTION...)... [(default ACTION...)])"),
    ("while", "CONDITION [do] ACTION...)"),
    ("loop-for-count", "(?variable [FROM] TO) [do] ACTION...)"),
    ("foreach", "?variable MULTIFIELD ACTION...)"),
    ("progn$", "(?variable MULTIFIELD) ACTION...)"),
    ("return", "[VALUE]), inside a function or a rule's actions"),
    ("break", "), inside a loop"),
    ("expand$", "MULTIFIELD), as an argument of an ordinary function"),
    ("printout", "t VALUE...)"),
    ("print", "VALUE...)"),
    ("println", "VALUE...)"),
    ("assert", "FACT...)"),
    ("modify", "?fact (SLOT VALUE...)...)"),
    ("duplicate", "?fact (SLOT VALUE...)...)"),
    ("any-factp", "((?fact TEMPLATE)...) TEST)"),
    ("find-fact", "((?fact TEMPLATE)...) TEST)"),
    ("find-all-facts", "((?fact TEMPLATE)...) TEST)"),
    ("do-for-fact", "((?fact TEMPLATE)...) TEST ACTION...)"),
    ("do-for-all-facts", "((?fact TEMPLATE)...) TEST ACTION...)"),
    ("delayed-do-for-all-facts", "((?fact TEMPLATE)...) TEST ACTION...)"),
];

fn usage(name: &str) -> Option<&'static str> {
    SPECIAL_FORMS.iter().find(|(special, _)| *special == name).map(|&(_, usage)| usage)
}

pub(super) fn is_built_in(name: &str) -> bool {
    usage(name).is_some() || functions::find(name).is_some()
}

/// The error for a special form that is written wrongly.
pub(super) fn malformed(name: &str) -> Fault {
    Fault::new(format!("this \"{name}\" is malformed")).help(format!("write ({name} {}", usage(name).unwrap_or(")")))
}

impl Compiler {
    pub(super) fn expression(&mut self, form: &Form, scope: &mut Scope) -> Result<Expr, Fault> {
        let compiled = self.count_expressions(1).and_then(|()| match &form.shape {
            Shape::Constant(value) => Ok(Expr::Constant(value.clone())),
            Shape::Variable { name, .. } if !name.is_empty() => self.variable(name, form.line, scope),
            Shape::Global(name) => self.global(name).map(Expr::Global),
            _ => {
                let (name, arguments) = form.expect_headed("a constant, a variable or a function call")?;
                Ok(Expr::call(form.line, self.operation(name, form.line, arguments, scope)?))
            }
        });
        compiled.map_err(|fault| fault.at(form.line))
    }

    pub(super) fn expressions(&mut self, forms: &[Form], scope: &mut Scope) -> Result<Vec<Expr>, Fault> {
        forms.iter().map(|form| self.expression(form, scope)).collect()
    }

    pub(super) fn sequence(&mut self, line: u32, forms: &[Form], scope: &mut Scope) -> Result<Expr, Fault> {
        match forms {
            [] => Ok(Expr::FALSE),
            [only] => self.expression(only, scope),
            _ => Ok(Expr::call(line, Operation::Sequence(self.expressions(forms, scope)?))),
        }
    }

    /// The actions of a rule or a function.
    pub(super) fn body(&mut self, line: u32, forms: &[Form], scope: &mut Scope) -> Result<Body, Fault> {
        scope.may_return = true;
        scope.declare_bound(forms);
        let expression = self.sequence(line, forms, scope)?;
        Ok(scope.body(expression))
    }

    /// An expression that is in no rule or function.
    pub(super) fn standalone(&mut self, form: &Form) -> Result<Expr, Fault> {
        let mut scope = Scope::default();
        let expression = self.expression(form, &mut scope)?;
        Ok(scope.frame(form.line, expression))
    }

    pub(super) fn evaluate_now(&mut self, form: &Form) -> Result<Value, Fault> {
        let expression = self.standalone(form)?;
        self.sandbox.evaluate(&self.program, &expression).map_err(|fault| fault.at(form.line))
    }

    pub(super) fn count_expressions(&mut self, count: usize) -> Result<(), Fault> {
        self.expressions = self.expressions.saturating_add(count);
        if self.expressions > MAX_EXPRESSIONS {
            return Err(Fault::new(format!("the file compiles to more than {MAX_EXPRESSIONS} expressions")));
        }
        Ok(())
    }

    pub(super) fn global(&self, name: &str) -> Result<usize, Fault> {
        self.find(Kind::Global, name).ok_or_else(|| self.unknown(Kind::Global, name, &[]))
    }

    fn operation(&mut self, name: &str, line: u32, forms: &[Form], scope: &mut Scope) -> Result<Operation, Fault> {
        if usage(name).is_some() {
            return self.special_form(name, line, forms, scope);
        }
        let callee = self.callee(name)?;
        let mut arguments = Vec::new();
        for form in forms {
            arguments.push(match form.headed() {
                Some(("expand$", [fields])) => {
                    Expr::call(form.line, Operation::Expand(self.expression(fields, scope)?))
                }
                _ => self.expression(form, scope)?,
            });
        }
        if !arguments.iter().any(Expr::is_expansion) {
            check_arity(&self.program, callee, arguments.len())?;
        }
        self.program.reads_any_fact |= match name {
            "fact-slot-value" => !scope.is_bound_fact(&arguments[0]),
            _ => matches!(name, "get-fact-list" | "funcall"),
        };
        self.program.asserts_any_fact |= matches!(name, "assert-string" | "str-assert");
        Ok(Operation::Apply(callee, arguments))
    }

    fn callee(&self, name: &str) -> Result<Callee, Fault> {
        let own = || self.find(Kind::Function, name).map(Callee::Function);
        let former = || functions::formerly_called(name).map(Callee::Builtin);
        functions::find(name).map(Callee::Builtin).or_else(own).or_else(former).ok_or_else(|| {
            let built_in = functions::all().map(|builtin| builtin.name).chain(SPECIAL_FORMS.map(|form| form.0));
            refusal(name).unwrap_or_else(|| self.unknown(Kind::Function, name, &built_in.collect::<Vec<_>>()))
        })
    }

    /// `?fact:slot` reads a slot of the fact in `?fact`.
    fn variable(&mut self, name: &Text, line: u32, scope: &mut Scope) -> Result<Expr, Fault> {
        if let Some(value) = scope.read(name) {
            return Ok(value);
        }
        if let Some((fact, slot)) = name.split_once(':')
            && let Some(fact) = scope.read(&fact.into())
            && let Some(reader) = functions::find("fact-slot-value")
        {
            self.program.reads_any_fact |= !scope.is_bound_fact(&fact);
            let arguments = vec![fact, Expr::Constant(Value::symbol(slot))];
            return Ok(Expr::call(line, Operation::Apply(Callee::Builtin(reader), arguments)));
        }
        let known: Vec<String> = scope.names().map(|name| format!("?{name}")).collect();
        let fault = Fault::new(format!("the variable ?{name} is not bound here"));
        Err(fault.suggest(&format!("?{name}"), known.iter().map(String::as_str)))
    }
}
