//! Actions that print, join and search text.

use super::{Answer, DONE, give, give_each, list, number, text, wrong};
use crate::{
    agent::machine::{Machine, Outcome, Stop},
    dialect::Dialect,
    syntax,
    term::Term,
};

pub(super) fn print(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    let dialect = machine.agent.dialect();
    let printed = |term: &Term| match term {
        Term::Variable(_, name) if dialect == Dialect::Jason => format!("{name}<no-value>"),
        _ => term.printed(dialect),
    };
    let line =
        arguments.iter().map(printed).collect::<Vec<_>>().join(if dialect == Dialect::Python { " " } else { "" });
    print_line(machine, &line)
}

pub(super) fn print_line(machine: &mut Machine, line: &str) -> Outcome<Answer> {
    machine.spend_on_scan(line.len())?;
    machine.host.print(line);
    DONE
}

/// Knows `%s`, `%d` and `%f` with `-`, `0`, a width and a precision, and `%n` and `%%`.
pub(super) fn printf(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    const MAX_WIDTH: usize = 200;
    let format = text(&arguments[0]);
    let mut values = arguments[1..].iter();
    let mut line = String::new();
    let mut rest = format.as_str();
    while let Some((before, after)) = rest.split_once('%') {
        let unknown = || wrong(&arguments[0], "a format that fits the values");
        let (shape, after) = after.split_at(after.find(|c: char| !"-.0123456789".contains(c)).ok_or_else(unknown)?);
        let (width, precision) =
            shape.trim_start_matches('-').split_once('.').unwrap_or((shape.trim_start_matches('-'), "6"));
        let [width, precision] = [width, precision].map(|digits| digits.parse().unwrap_or(0).min(MAX_WIDTH));
        let value = match after.chars().next() {
            Some('%') => "%".into(),
            Some('n') => "\n".into(),
            Some('s') => text(values.next().ok_or_else(unknown)?),
            Some('d') => format!("{}", number(values.next().ok_or_else(unknown)?)?.trunc()),
            Some('f') => format!("{:.precision$}", number(values.next().ok_or_else(unknown)?)?),
            _ => return Err(unknown()),
        };
        line += before;
        line += &match shape.chars().next() {
            Some('-') => format!("{value:<width$}"),
            Some('0') => format!("{value:0>width$}"),
            _ => format!("{value:>width$}"),
        };
        machine.spend_on_scan(width)?;
        rest = &after[1..];
    }
    print_line(machine, &(line + rest))
}

fn join_lists(lists: &[Term]) -> Outcome<Term> {
    Ok(Term::list(lists.iter().map(list).collect::<Outcome<Vec<_>>>()?.concat()))
}

pub(super) fn concat(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    let [parts @ .., output] = arguments else { return DONE };
    if parts[0].is_list() {
        return give(machine, output, join_lists(parts)?);
    }
    let whole: String = parts.iter().map(text).collect();
    if output.is_variable() {
        give(machine, output, Term::string(&whole))
    } else {
        Ok(Answer::Holds(whole == text(output)))
    }
}

/// Python shows a whole number with its `.0` here.
pub(super) fn concat_in_python(parts: &[Term]) -> Outcome<Term> {
    if parts.iter().all(Term::is_list) {
        return join_lists(parts);
    }
    let shown = |part: &Term| match part {
        Term::Number(number) if number.fract() == 0.0 => format!("{number:.1}"),
        _ => part.printed(Dialect::Python),
    };
    Ok(Term::string(&parts.iter().map(shown).collect::<String>()))
}

/// What it looks for is plain text, and not a pattern.
pub(super) fn replace(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    let [whole, old, new] = [0, 1, 2].map(|index| text(&arguments[index]));
    machine.build(whole.matches(&old).count().saturating_mul(new.len()) / 16)?;
    give(machine, &arguments[3], Term::string(&whole.replace(&old, &new)))
}

/// Finds each place of a part, or cuts the part that is between two places.
pub(super) fn substring(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    let [part, whole, places @ ..] = arguments else { return DONE };
    if let Some(Term::Number(start)) = places.first()
        && (part.is_variable() || whole.is_variable())
    {
        let (output, input) = if part.is_variable() { (part, whole) } else { (whole, part) };
        let characters: Vec<char> = text(input).chars().collect();
        let end = places.get(1).and_then(Term::as_number).map_or(characters.len(), |end| end as usize);
        let cut = characters.get(*start as usize..end).filter(|_| *start > -1.0);
        let cut = cut.ok_or_else(|| Stop::failure("internal_action", format!("{} is too short", input.brief())))?;
        return give(machine, output, Term::string(&cut.iter().collect::<String>()));
    }
    let [part, whole] = [part, whole].map(text);
    if places.is_empty() {
        return Ok(Answer::Holds(whole.contains(&part)));
    }
    machine.spend_on_scan(whole.len().saturating_mul(1 + part.len() / 64))?;
    let length = part.chars().count() as f64;
    let starts = whole.char_indices().enumerate().filter(|(_, (byte, _))| whole[*byte..].starts_with(&part));
    let ends = |start: usize| [start.into(), (start as f64 + length - 1.0).into()].into_iter().take(places.len());
    give_each(machine, &Term::list(places.to_vec()), starts.map(|(start, _)| Term::list(ends(start))).collect())
}

/// Text that is no term becomes an atom.
pub(super) fn term_to_string(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    let [term, string] = arguments else { return DONE };
    if !term.is_variable() {
        return give(machine, string, Term::string(&term.to_string()));
    }
    let written = text(string);
    machine.build(written.len())?;
    let read = match syntax::term(&written, machine.agent.dialect()) {
        Ok(read) => machine.open(&read)?,
        Err(_) => Term::atom(&written),
    };
    give(machine, term, read)
}
