//! A term as flat words, which is how rules and trees write one: `job t1 [ at 3 4 ]` is `job(t1, at(3, 4))`.
//!
//! Words that start with a symbol are a structure, and any others are a list.

use muss_clips::Value;
use muss_protocol::kqml::Term;

const OPEN: &str = "[";
const CLOSE: &str = "]";
/// The symbols for truth in a term, and in CLIPS.
const TRUTHS: [(&str, &str); 2] = [("true", "TRUE"), ("false", "FALSE")];

/// A whole number is shown without a point.
pub(crate) fn number(number: f64) -> Value {
    let whole = number as i64;
    if whole as f64 == number { Value::Integer(whole) } else { Value::Float(number) }
}

/// A number if it reads as one, and otherwise a symbol.
pub(crate) fn word(text: &str) -> Value {
    text.parse().ok().filter(|parsed: &f64| parsed.is_finite()).map_or_else(|| Value::symbol(text), number)
}

/// For languages with one type of text. It is a symbol if rules could write it as one, and would take it for nothing else.
pub(crate) fn text(text: &str) -> Term {
    let is_plain = |c: char| c.is_alphanumeric() || "-_.".contains(c);
    let is_truth = TRUTHS.iter().any(|&(ours, theirs)| text == ours || text == theirs);
    let is_symbol = !text.is_empty() && text.chars().all(is_plain) && !is_truth && word(text).as_number().is_none();
    if is_symbol { Term::Symbol(text.into()) } else { Term::String(text.into()) }
}

/// The truth that a term stands for, if it is `true` or `false`.
pub(crate) fn truth(term: &Term) -> Option<bool> {
    if let Term::Symbol(symbol) = term { symbol.parse().ok() } else { None }
}

/// A structure if the first part is a symbol, and otherwise a list.
pub(crate) fn compound(mut parts: Vec<Term>) -> Term {
    match parts.first() {
        Some(first @ Term::Symbol(name)) if truth(first).is_none() => Term::Structure(name.clone(), parts.split_off(1)),
        _ => Term::List(parts),
    }
}

pub(crate) fn to_words(term: &Term) -> Vec<Value> {
    let mut words = Vec::new();
    write(term, &mut words);
    words
}

fn write(term: &Term, words: &mut Vec<Value>) {
    let parts = match term {
        Term::Symbol(symbol) => return words.push(symbol_as_word(symbol)),
        Term::Number(value) => return words.push(number(*value)),
        Term::String(string) => return words.push(Value::string(string)),
        Term::Structure(name, arguments) => {
            words.push(symbol_as_word(name));
            arguments
        }
        Term::List(items) => items,
        other => return words.push(Value::string(&other.to_string())),
    };
    for part in parts {
        let is_nested = matches!(part, Term::List(_) | Term::Structure(..));
        if is_nested {
            words.push(Value::symbol(OPEN));
        }
        write(part, words);
        if is_nested {
            words.push(Value::symbol(CLOSE));
        }
    }
}

fn symbol_as_word(symbol: &str) -> Value {
    match TRUTHS.iter().find(|&&(ours, _)| ours == symbol) {
        Some((_, theirs)) => Value::symbol(theirs),
        None if [OPEN, CLOSE, "TRUE", "FALSE"].contains(&symbol) => Value::string(symbol),
        None => Value::symbol(symbol),
    }
}

pub(crate) fn from_words(words: &[Value]) -> Result<Term, String> {
    let mut enclosing = Vec::new();
    let mut parts = Vec::new();
    for word in words {
        let part = match word {
            Value::Symbol(_) if word.as_text() == Some(OPEN) => {
                enclosing.push(std::mem::take(&mut parts));
                if enclosing.len() >= Term::MAX_DEPTH {
                    return Err(format!("a term nests more than {} deep", Term::MAX_DEPTH));
                }
                continue;
            }
            Value::Symbol(_) if word.as_text() == Some(CLOSE) => {
                let outer = enclosing.pop().ok_or("a term has a ] with no [ before it")?;
                compound(std::mem::replace(&mut parts, outer))
            }
            Value::Symbol(symbol) => {
                let truth = TRUTHS.iter().find(|(_, theirs)| **theirs == **symbol);
                Term::Symbol(truth.map_or(&**symbol, |(ours, _)| ours).into())
            }
            Value::String(string) => Term::String(string.to_string()),
            _ => {
                let number = word.as_number().filter(|number| number.is_finite());
                Term::Number(number.ok_or_else(|| format!("{word} cannot be part of a term"))?)
            }
        };
        parts.push(part);
    }
    if enclosing.is_empty() { Ok(compound(parts)) } else { Err("a term has a [ with no ] after it".into()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(phrase: &str) -> Vec<Value> {
        phrase.split_whitespace().map(word).collect()
    }

    #[test]
    fn words_become_a_term_and_come_back() {
        for (phrase, shown) in [
            ("job t1 3 4.5", "job(t1, 3, 4.5)"),
            ("stop", "stop"),
            ("route [ at 1 2 ] [ [ 3 ] TRUE ] [ ]", "route(at(1, 2), [[3], true], [])"),
            ("FALSE 2", "[false, 2]"),
        ] {
            let term = from_words(&words(phrase)).unwrap();
            assert_eq!(term.to_string(), shown);
            assert_eq!(to_words(&term), words(phrase));
        }
    }

    #[test]
    fn brackets_must_match_and_a_symbol_cannot_pass_for_one() {
        for phrase in ["a [ b", "a ]", &("[ ".repeat(16) + &"] ".repeat(16))] {
            assert!(from_words(&words(phrase)).is_err(), "{phrase}");
        }
        let forged = Term::List(vec![Term::Symbol("[".into()), text("TRUE"), text("3")]);
        assert_eq!(from_words(&to_words(&forged)).unwrap().to_string(), r#"["[", "TRUE", "3"]"#);
    }
}
