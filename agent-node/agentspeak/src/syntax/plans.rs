//! The grammar of files, plans and their bodies.

use winnow::{
    Parser,
    combinator::{delimited, opt, preceded, terminated},
};

use super::{
    Item, Mistake,
    input::{Input, Parsed, expect, is_next, nested, next, one_of, symbol, unexpected},
    lexer::Kind,
    terms::{annotations, formula, literal},
};
use crate::term::{Closed, Form, Head, Step, Term, Trigger};

pub(super) fn file(input: &mut Input) -> Parsed<Vec<(Item, u32)>> {
    let mut items = Vec::new();
    while next(input).kind != Kind::End {
        let line = next(input).line;
        items.push((item(input)?, line));
    }
    Ok(items)
}

fn item(input: &mut Input) -> Parsed<Item> {
    let first = next(input);
    match (first.kind, first.text) {
        (Kind::Symbol, "{") => directive(input).map(Item::Directive),
        (Kind::Symbol, "!") => {
            let goal = delimited(symbol("!"), named_literal, expect(".", "\".\"")).parse_next(input)?;
            Ok(Item::Goal(Closed::new(goal)))
        }
        (Kind::Symbol, "@" | "+" | "-") => {
            let plan = terminated(plan, expect(".", "\";\" or \".\"")).parse_next(input)?;
            Ok(Item::Plan(Closed::new(plan)))
        }
        (Kind::Name | Kind::QuotedName, _) | (Kind::Symbol, "~") => {
            let head = named_literal(input)?;
            let belief = rule_with(head, first.line, input)?;
            expect(".", "\".\"").parse_next(input)?;
            Ok(Item::Belief(Closed::new(belief)))
        }
        _ => Err(unexpected(input, "a belief, a goal or a plan").into()),
    }
}

fn directive(input: &mut Input) -> Parsed<Term> {
    let line = symbol("{").parse_next(input)?.line;
    if is_next(input, &["@", "+", "-"]) {
        return Err(Mistake::new(line, "plans inside plans are not supported").into());
    }
    if next(input).text == "begin" {
        return Err(Mistake::new(line, "plan patterns ({ begin … }) are not supported").into());
    }
    terminated(literal, (expect("}", "\"}\""), opt(symbol(".")))).parse_next(input)
}

fn named_literal(input: &mut Input) -> Parsed<Term> {
    let line = next(input).line;
    let literal = literal(input)?;
    match literal.form() {
        Some(Form::Literal | Form::Action) => Ok(literal),
        _ => Err(Mistake::new(line, format!("{} cannot be a belief or a goal", literal.brief())).into()),
    }
}

/// The rule that starts with this head, or the head alone.
fn rule_with(head: Term, line: u32, input: &mut Input) -> Parsed<Term> {
    Ok(match opt(preceded(symbol(":-"), formula)).parse_next(input)? {
        Some(formula) => Head::new(Form::Rule, input.state.name(":-"), line).with([head, formula]),
        None => head,
    })
}

fn plan(input: &mut Input) -> Parsed<Term> {
    let label = opt(preceded(symbol("@"), label)).parse_next(input)?.unwrap_or_default();
    let trigger = trigger(input)?;
    let context = opt(preceded(symbol(":"), formula)).parse_next(input)?.unwrap_or_else(|| true.into());
    if !is_next(input, &["<-", ".", "}"]) {
        return Err(unexpected(input, "\"<-\" or \".\"").into());
    }
    let body = opt(preceded(symbol("<-"), body)).parse_next(input)?.unwrap_or_else(|| Term::body([]));
    Ok(Head::new(Form::Plan, input.state.name("<-"), trigger.line()).with([label, trigger, context, body]))
}

fn label(input: &mut Input) -> Parsed<Term> {
    if is_next(input, &["["]) { Ok(Term::atom("plan").with_annotations(annotations(input)?)) } else { literal(input) }
}

fn trigger(input: &mut Input) -> Parsed<Term> {
    let sign = opt(one_of(&["+", "-"])).parse_next(input)?.ok_or_else(|| unexpected(input, "\"+\" or \"-\""))?;
    let trigger = match (sign.text, opt(one_of(&["!", "?"])).parse_next(input)?.map(|goal| goal.text)) {
        ("+", None) => Trigger::Added,
        ("+", Some("!")) => Trigger::Achieve,
        ("+", _) => Trigger::Test,
        (_, None) => Trigger::Removed,
        (_, Some("!")) => Trigger::AchieveFailed,
        _ => Trigger::TestFailed,
    };
    let literal = literal(input)?;
    Ok(Head::new(Form::Trigger(trigger), input.state.name(trigger.sign()), sign.line).with([literal]))
}

/// What stands in braces as a term: a trigger, a plan, a rule or a body.
pub(super) fn code(input: &mut Input) -> Parsed<Term> {
    if starts_plan(input) {
        let plan = plan(input)?;
        return Ok(match plan.arguments() {
            [Term::Nil, trigger, context, body] if context.is_atom("true") && body.steps().next().is_none() => {
                trigger.clone()
            }
            _ => plan,
        });
    }
    let line = next(input).line;
    let body = body(input)?;
    match body.steps().collect::<Vec<_>>()[..] {
        [only] if is_next(input, &[":-"]) && only.form() == Some(Form::Step(Step::Do)) => {
            rule_with(only.arguments()[0].clone(), line, input)
        }
        _ => Ok(body.clone()),
    }
}

/// Looks ahead, since `+b` may start a plan or a body. In a body a `;` comes before any `:` or `<-`.
fn starts_plan(input: &Input) -> bool {
    let is_two_signs = input.get(1).is_some_and(|second| ["+", "-", "<", ">"].contains(&second.text));
    if !is_next(input, &["@", "+", "-"]) || is_two_signs {
        return false;
    }
    let mut depth = 0;
    for token in input.iter().filter(|token| token.kind == Kind::Symbol) {
        match (token.text, depth) {
            (";", 0) => return false,
            (":" | "<-" | "}", 0) => break,
            ("{", _) => depth += 1,
            ("}", _) => depth -= 1,
            _ => {}
        }
    }
    true
}

fn body(input: &mut Input) -> Parsed<Term> {
    nested(input, |input| {
        let mut steps = Vec::new();
        while !is_next(input, &[".", "}"]) {
            let has_block = is_next(input, &["if", "for", "while"]);
            steps.push(if has_block { statement(input)? } else { step(input)? });
            if opt(symbol(";")).parse_next(input)?.is_none() && !has_block {
                break;
            }
        }
        Ok(Term::body(steps))
    })
}

fn block(input: &mut Input) -> Parsed<Term> {
    delimited(expect("{", "\"{\""), body, expect("}", "\";\" or \"}\"")).parse_next(input)
}

fn statement(input: &mut Input) -> Parsed<Term> {
    let keyword = one_of(&["if", "elif", "for", "while"]).parse_next(input)?;
    let condition = delimited(expect("(", "\"(\""), formula, expect(")", "\")\"")).parse_next(input)?;
    let mut parts = vec![condition, block(input)?];
    let (step, name) = match keyword.text {
        "for" => (Step::For, "for"),
        "while" => (Step::While, "while"),
        _ => (Step::If, "if"),
    };
    if step == Step::If {
        let has_else = opt(symbol("else")).parse_next(input)?.is_some();
        parts.push(match has_else {
            _ if is_next(input, if has_else { &["if"] } else { &["elif"] }) => Term::body([nested(input, statement)?]),
            true => block(input)?,
            false => Term::body([]),
        });
    }
    Ok(Head::new(Form::Step(step), input.state.name(name), keyword.line).with(parts))
}

fn step(input: &mut Input) -> Parsed<Term> {
    let line = next(input).line;
    let first = opt(one_of(&["!", "!!", "?", "+", "-"])).parse_next(input)?.map_or("", |sign| sign.text);
    let seconds: &[&str] = match first {
        "+" => &["+", "<", ">"],
        "-" => &["+", "-"],
        _ => &[],
    };
    let second = opt(one_of(seconds)).parse_next(input)?.map_or("", |sign| sign.text);
    let (step, sign) = match (first, second) {
        ("!", _) => (Step::Achieve, "!"),
        ("!!", _) => (Step::AchieveApart, "!!"),
        ("?", _) => (Step::Test, "?"),
        ("+", "+") => (Step::AddApart, "++"),
        ("+", ">") => (Step::AddLast, "+>"),
        ("+", _) => (Step::Add, "+"),
        ("-", "+") => (Step::Replace, "-+"),
        ("-", "-") => (Step::RemoveApart, "--"),
        ("-", _) => (Step::Remove, "-"),
        _ => (Step::Do, ""),
    };
    let takes_formula = matches!(step, Step::Do | Step::Test) || is_next(input, &["{"]);
    let term = if takes_formula { formula(input)? } else { literal(input)? };
    Ok(Head::new(Form::Step(step), input.state.name(sign), line).with([term]))
}
