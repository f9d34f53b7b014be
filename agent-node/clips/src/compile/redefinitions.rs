//! A pass before compiling that finds the definitions which later ones replace.

use crate::error::Fault;
use crate::program::files::is_in_library;
use crate::syntax::Form;
use crate::text::Text;
use std::collections::{BTreeMap, BTreeSet};

/// The keyword and the first symbol of a construct.
fn title(form: &Form) -> Option<(&str, &str)> {
    let (keyword, items) = form.split_head()?;
    Some((keyword, items.first()?.symbol()?))
}

/// The names of the constructs of one kind, such as `deftemplate`.
pub(super) fn names(forms: &[Form], kind: &str) -> BTreeSet<Text> {
    let names = forms.iter().filter_map(title).filter(|&(keyword, _)| keyword == kind);
    names.map(|(_, name)| name.split_once("::").map_or(name, |(_, plain)| plain).into()).collect()
}

/// The positions of the constructs that a later one replaces, and a warning for each.
pub(super) fn find(forms: &[Form]) -> (BTreeSet<usize>, Vec<Fault>) {
    let mut replaced = BTreeSet::new();
    let mut warnings = Vec::new();
    let mut latest = BTreeMap::new();
    let mut module = "MAIN";
    for (position, form) in forms.iter().enumerate() {
        let Some((keyword, mut name)) = title(form) else { continue };
        if matches!(keyword, "defmodule" | "defglobal") {
            module = name;
        } else if let Some(qualified) = name.split_once("::") {
            (module, name) = qualified;
        }
        if matches!(keyword, "defrule" | "deffacts" | "deftemplate")
            && let Some(earlier) = latest.insert((keyword, module, name), position)
        {
            replaced.insert(earlier);
            let kind = keyword.replace("defrule", "rule");
            let line = forms[earlier].line;
            let place = if is_in_library(line) { "in a library".to_owned() } else { format!("on line {line}") };
            let message = format!("the {kind} \"{name}\" is defined twice, and this replaces the one {place}");
            warnings.push(form.fault(message).help("rename one of them to keep both"));
        }
    }
    (replaced, warnings)
}
