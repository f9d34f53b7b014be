//! Makes a program of a file and those that it includes.

use std::{borrow::Cow, sync::Arc};

use crate::{
    agent::actions,
    dialect::Dialect,
    error::{Error, did_you_mean},
    host::HostAction,
    limits::{MAX_FILES, MAX_SOURCE_BYTES},
    maths::FUNCTIONS,
    program::{Contents, Library, Mention, Plan, Program, Role},
    syntax::{self, Item, Mistake},
    term::{Closed, Form, Term, Trigger},
};

#[derive(Clone, Debug)]
pub struct Source<'a> {
    /// What errors call it. A file is included only once under one name.
    pub name: String,
    pub text: Cow<'a, str>,
}

impl<'a> Source<'a> {
    pub fn new(name: impl Into<String>, text: impl Into<Cow<'a, str>>) -> Self {
        Self { name: name.into(), text: text.into() }
    }
}

/// Finds a file, from the name in its `include` and the name of the file that includes it.
pub type Include<'a> = &'a dyn Fn(&str, &str) -> Result<Source<'a>, String>;

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// For a file that names none.
    pub dialect: Dialect,
    pub include: Option<Include<'a>>,
    /// Besides those that every host is asked to do: see [`Host::act`](crate::Host::act).
    pub host_actions: &'a [HostAction],
}

/// One use of an internal action.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ActionCall {
    /// With its dot.
    pub name: String,
    pub arity: usize,
    pub file: String,
    pub line: u32,
    /// Why a program with this call is refused.
    pub fault: Option<Error>,
}

impl Program {
    pub fn compile(source: Source, options: &Options) -> Result<Self, Error> {
        let program = Self::load(source, options)?;
        program.check_actions()?;
        Ok(program)
    }

    /// Lists the internal actions that a file calls, even those that nobody defines.
    pub fn calls(source: Source, options: &Options) -> Result<Vec<ActionCall>, Error> {
        let program = Self::load(source, options)?;
        let describe = |call: &Mention| {
            let key = call.term.key()?;
            let fault = program.error_in(call);
            Some(ActionCall {
                name: key.functor.to_string(),
                arity: key.arity,
                file: call.file.into(),
                line: call.line,
                fault,
            })
        };
        Ok(program.mentions().iter().filter(|mention| mention.role == Role::Called).filter_map(describe).collect())
    }

    fn load(source: Source, options: &Options) -> Result<Self, Error> {
        let dialect = syntax::declared_dialect(&source.text).unwrap_or(options.dialect);
        let contents = Contents { dialect, host_actions: options.host_actions.into(), ..Contents::default() };
        let mut loader = Loader { contents, options, plans: Vec::new(), bytes: 0, next_line: 1 };
        let loaded = loader.load(&source, 1).and_then(|()| loader.file_plans());
        loaded.map_err(|mistake| loader.contents.error(mistake.line, mistake.message, mistake.help))?;
        Ok(Self(Arc::new(loader.contents)))
    }

    fn check_actions(&self) -> Result<(), Error> {
        let mut calls = self.mentions().into_iter().filter(|mention| mention.role == Role::Called);
        calls.find_map(|call| self.error_in(&call)).map_or(Ok(()), Err)
    }

    fn error_in(&self, call: &Mention) -> Option<Error> {
        let (message, help) = self.fault_in(call.term)?;
        Some(Error { file: call.file.into(), line: call.line, message, help })
    }

    /// What is wrong with a call of an internal action, and help.
    fn fault_in(&self, call: &Term) -> Option<(String, Option<String>)> {
        let key = call.key()?;
        if self.0.actions_by_rule.contains(&key) || self.0.library.names(Trigger::Achieve, key.clone()) {
            return None;
        }
        let name = &*key.functor;
        let standard = actions::all(self.dialect()).map(|action| (action.name, &action.arguments));
        let of_host = self.0.host_actions.iter().map(|action| (action.name, &action.arguments));
        let known: Vec<_> = standard.chain(of_host).chain(FUNCTIONS.iter().map(|row| (row.0, &row.1))).collect();
        match known.iter().find(|(known, _)| *known == name) {
            Some((_, arities)) if arities.contains(&key.arity) => None,
            Some((_, arities)) => {
                let wanted = match (*arities.start(), *arities.end()) {
                    (1, 1) => "1 argument".into(),
                    (least, usize::MAX) => format!("at least {least} arguments"),
                    (least, most) if least == most => format!("{least} arguments"),
                    (least, most) => format!("{least} to {most} arguments"),
                };
                Some((format!("{name} takes {wanted}, not {}", key.arity), None))
            }
            None if actions::REFUSED.iter().any(|refused| name.starts_with(refused)) => {
                Some((format!("Jason's action {name} is not supported"), None))
            }
            None => {
                let message = match name.starts_with('.') || name.starts_with("math.") {
                    true => format!("there is no internal action {name}"),
                    false => format!("{name} would be an action in Java, and those are not supported"),
                };
                let define = || format!("define it with a plan for +!{name}(…), or with a rule {name}(…) :- …");
                Some((message, Some(did_you_mean(name, known.iter().map(|(known, _)| *known)).unwrap_or_else(define))))
            }
        }
    }
}

struct Loader<'a, 'b> {
    contents: Contents,
    options: &'a Options<'b>,
    plans: Vec<Arc<Plan>>,
    bytes: usize,
    next_line: u32,
}

impl Loader<'_, '_> {
    /// `included_at` is the line that is blamed if the file is one too many.
    fn load(&mut self, source: &Source, included_at: u32) -> Result<(), Mistake> {
        let first_line = self.next_line;
        self.contents.files.push((source.name.clone(), first_line));
        self.bytes += source.text.len();
        if self.bytes > MAX_SOURCE_BYTES || self.contents.files.len() > MAX_FILES {
            let message = format!("a program has at most {MAX_FILES} files, and {MAX_SOURCE_BYTES} bytes in all");
            return Err(Mistake::new(included_at, message));
        }
        self.next_line += source.text.split('\n').count() as u32;
        for (item, line) in syntax::file(&source.text, first_line, self.contents.dialect)? {
            match item {
                Item::Belief(belief) => self.add_belief(belief, line),
                Item::Goal(goal) => self.contents.goals.push((goal, line)),
                Item::Plan(plan) => self.plans.extend(Plan::new(plan, self.contents.dialect).map(Arc::new)),
                Item::Directive(directive) => self.obey(&directive, &source.name, line)?,
            }
        }
        Ok(())
    }

    fn add_belief(&mut self, belief: Closed, line: u32) {
        let (head, _) = belief.term.as_rule();
        if head.form() == Some(Form::Action) {
            self.contents.actions_by_rule.extend(head.key());
        }
        self.contents.beliefs.push((belief, line));
    }

    fn obey(&mut self, directive: &Term, file: &str, line: u32) -> Result<(), Mistake> {
        let refuse = |message: &str| Err(Mistake::new(line, message));
        let dialect = if self.contents.dialect == Dialect::Python { "python" } else { "jason" };
        match (directive.functor().map_or("", |name| name), directive.arguments()) {
            ("include", [Term::String(name)]) => {
                let Some(include) = self.options.include else { return refuse("no file can be included here") };
                let source = include(name, file).map_err(|reason| Mistake::new(line, reason))?;
                let is_new = self.contents.files.iter().all(|(known, _)| *known != source.name);
                if is_new { self.load(&source, line) } else { Ok(()) }
            }
            ("include", [_, _]) | ("namespace", _) => refuse("namespaces are not supported"),
            ("include", _) => refuse("include takes a file's name in double quotes"),
            ("dialect", [named]) if named.is_atom(dialect) => Ok(()),
            ("dialect", _) => {
                refuse("the dialect is jason or python, and is named before anything else in the first file")
            }
            (name, _) => refuse(&format!("the directive {name} is not supported")),
        }
    }

    fn file_plans(&mut self) -> Result<(), Mistake> {
        let line = self.plans.last().map_or(1, |plan| plan.line());
        let library = Library::new(std::mem::take(&mut self.plans)).map_err(|reason| Mistake::new(line, reason))?;
        self.contents.library = Arc::new(library);
        Ok(())
    }
}
