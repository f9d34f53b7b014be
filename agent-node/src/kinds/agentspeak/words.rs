//! Between AgentSpeak's terms, and the terms and words that the mind reads and writes.

use std::collections::BTreeMap;

use muss_agentspeak::Term;
use muss_clips::Value;
use muss_protocol::kqml;

use crate::terms;

/// Holds, as text, a term that has no form on the wire: one with annotations, `~`, a list's tail or code in it.
const AS_TEXT: &str = "agentspeak";

pub(super) fn with_hyphens(name: &str) -> String {
    name.replace('_', "-")
}

/// A term as the words of a goal, an action or a mark: its name, and then its arguments, with lists opened.
pub(super) fn phrase(term: &Term) -> Result<Vec<Value>, String> {
    let name = term.functor().filter(|_| term.is_literal()).ok_or_else(|| format!("{} has no name", term.brief()))?;
    let mut words = vec![Value::symbol(name)];
    for argument in term.arguments() {
        let parts: Vec<&Term> = if argument.is_list() { argument.items().collect() } else { vec![argument] };
        for part in parts {
            match part {
                Term::Structure(_) if part.is_literal() => words.extend(hyphenated(part)?),
                _ => words.push(word(part)?),
            }
        }
    }
    Ok(words)
}

/// A [`phrase`] whose name is one of the mind's own, such as `go-to` for `go_to`.
pub(super) fn hyphenated(term: &Term) -> Result<Vec<Value>, String> {
    let mut words = phrase(term)?;
    words[0] = Value::symbol(&with_hyphens(words[0].as_text().unwrap_or_default()));
    Ok(words)
}

pub(super) fn word(term: &Term) -> Result<Value, String> {
    match term {
        Term::Number(number) if number.is_finite() => Ok(terms::number(*number)),
        Term::Atom(name) if matches!(&**name, "true" | "false") => Ok(Value::symbol(&name.to_uppercase())),
        Term::Atom(name) => Ok(Value::symbol(name)),
        Term::String(text) => Ok(Value::string(text)),
        _ if term.is_variable() => Err(format!("{term} has no value")),
        _ => Err(format!("{} is not a number, a name or a string", term.brief())),
    }
}

/// A variable travels as a symbol that starts with `_`.
pub(super) fn to_wire(term: &Term) -> kqml::Term {
    plain(term, 0).unwrap_or_else(|| kqml::Term::Structure(AS_TEXT.into(), vec![kqml::Term::String(term.to_source())]))
}

fn plain(term: &Term, depth: usize) -> Option<kqml::Term> {
    let parts = |parts: Vec<&Term>| -> Option<Vec<_>> {
        (depth < kqml::Term::MAX_DEPTH).then(|| parts.into_iter().map(|part| plain(part, depth + 1)).collect())?
    };
    let is_bare = term.is_literal() && !term.is_negated() && *term.annotations() == Term::Nil;
    Some(match term {
        Term::Number(number) if number.is_finite() => kqml::Term::Number(*number),
        Term::String(text) => kqml::Term::String(text.to_string()),
        Term::Variable(number, _) => kqml::Term::Symbol(format!("_{number}")),
        Term::Atom(name) if !name.is_empty() && !name.starts_with('_') && name.trim() == &**name => {
            kqml::Term::Symbol(name.to_string())
        }
        Term::Structure(_) if is_bare => {
            let name = term.functor().filter(|name| !name.is_empty() && &***name != AS_TEXT)?;
            kqml::Term::Structure(name.to_string(), parts(term.arguments().iter().collect())?)
        }
        _ if term.is_list() && *term.tail() == Term::Nil => kqml::Term::List(parts(term.items().collect())?),
        _ => return None,
    })
}

pub(super) fn from_wire(term: &kqml::Term) -> Term {
    if let kqml::Term::Structure(name, parts) = term
        && let (AS_TEXT, [kqml::Term::String(text)]) = (name.as_str(), &parts[..])
        && let Ok(term) = Term::parse(text)
    {
        return term;
    }
    let mut variables = BTreeMap::new();
    convert(term, &mut |name| {
        let Some(label) = name.strip_prefix('_') else { return Term::atom(name) };
        let next = variables.len() as u32;
        let label = if label.is_empty() { format!(" {next}") } else { label.into() };
        Term::wildcard(*variables.entry(label).or_insert(next))
    })
}

/// For a percept, which has no variables.
pub(super) fn ground(term: &kqml::Term) -> Term {
    convert(term, &mut Term::atom)
}

fn convert(term: &kqml::Term, symbol: &mut dyn FnMut(&str) -> Term) -> Term {
    match term {
        kqml::Term::Symbol(name) => symbol(name),
        kqml::Term::Number(number) => Term::Number(*number),
        kqml::Term::String(text) => Term::string(text),
        kqml::Term::List(items) => Term::list(items.iter().map(|item| convert(item, symbol))),
        kqml::Term::Structure(name, parts) => {
            Term::literal(name.as_str(), parts.iter().map(|part| convert(part, symbol)).collect::<Vec<_>>())
        }
        other => Term::string(&other.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_term_comes_back_from_the_wire_and_a_plain_one_has_the_form_that_all_brains_read() {
        for (text, on_the_wire) in [
            ("job(t1, [3, -4.5], \"a \\\"b\\\"\")", Some("job(t1, [3, -4.5], \"a \\\"b\\\"\")")),
            ("price('blue-1', X, X, _)", Some("price(blue-1, _0, _0, _1)")),
            ("~safe(a)[source('blue-1'), why(\"\\\\\")]", None),
            ("[a, b | T]", None),
            ("{ @l +!g(X) : not a & X > -1 <- if (b) { !c } else { -+d(X + 1) } }", None),
            ("agentspeak(\"x\")", None),
            (&format!("{}{}", "[".repeat(20), "]".repeat(20)), None),
        ] {
            let term = Term::parse(text).unwrap();
            let sent = kqml::Term::from_element(&to_wire(&term).to_element()).unwrap();
            assert_eq!(from_wire(&sent), term, "{sent}");
            assert_eq!(Some(sent.to_string()).filter(|sent| !sent.starts_with(AS_TEXT)).as_deref(), on_the_wire);
        }
    }
}
