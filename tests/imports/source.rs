//! Reads what one module defines and mentions. It works on tokens, so it also sees paths in the arguments of macros.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The segments of a path, such as `crate`, `world` and `World`.
pub(crate) type Segments = Vec<String>;

const ITEM_KEYWORDS: [&str; 7] = ["const", "enum", "fn", "static", "struct", "trait", "type"];

#[derive(Default)]
pub(crate) struct Module {
    /// The child modules, each with its body unless that is in a file of its own.
    pub(crate) children: BTreeMap<String, Option<TokenStream>>,
    pub(crate) items: BTreeSet<String>,
    /// The names that `use` brings in, each with its path.
    pub(crate) aliases: BTreeMap<String, Segments>,
    pub(crate) globs: Vec<Segments>,
    /// Every path in the code and in private imports. A re-export alone is no mention.
    pub(crate) mentions: BTreeSet<Segments>,
}

impl Module {
    pub(crate) fn parse(body: TokenStream) -> Self {
        let mut module = Self::default();
        module.scan(body, true);
        module
    }

    /// `is_top` tells whether these tokens are the module's own items, and not the inside of one.
    fn scan(&mut self, stream: TokenStream, is_top: bool) {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        let mut rest = &tokens[..];
        let mut is_public = false;
        while let [first, after @ ..] = rest {
            rest = match (first, after) {
                (_, [TokenTree::Group(attribute), item @ ..]) if is_punct(first, '#') && is_for_tests(attribute) => {
                    after_item(item)
                }
                (TokenTree::Ident(word), _) if word == "pub" => {
                    is_public = true;
                    rest = after_restriction(after);
                    continue;
                }
                (TokenTree::Ident(word), [TokenTree::Ident(name), body, next @ ..]) if word == "mod" && is_top => {
                    let body = if let TokenTree::Group(body) = body { Some(body.stream()) } else { None };
                    self.children.insert(name.to_string(), body);
                    next
                }
                (TokenTree::Ident(word), _) if word == "use" => {
                    let end = after.iter().position(|token| is_punct(token, ';')).unwrap_or(after.len());
                    // `use<'a>` captures lifetimes, and imports nothing.
                    if after.first().is_some_and(|token| is_punct(token, '<')) {
                        after
                    } else {
                        self.import(Vec::new(), &after[..end], is_public);
                        &after[end..]
                    }
                }
                (TokenTree::Ident(word), _) => {
                    if let Some(TokenTree::Ident(name)) = after.first()
                        && is_top
                        && ITEM_KEYWORDS.iter().any(|keyword| word == keyword)
                    {
                        self.items.insert(name.to_string());
                    }
                    let (path, next) = split_path(rest);
                    self.mentions.insert(path);
                    next
                }
                (TokenTree::Group(group), _) => {
                    self.scan(group.stream(), false);
                    after
                }
                _ => after,
            };
            is_public = false;
        }
    }

    /// Reads a tree of imports, such as `a::{self, b as c, d::*}`, whose paths go on from `path`.
    fn import(&mut self, mut path: Segments, tree: &[TokenTree], is_reexport: bool) {
        let (segments, rest) = split_path(tree);
        path.extend(segments.into_iter().filter(|segment| segment != "self"));
        match rest {
            [.., TokenTree::Group(branches)] => {
                let branches: Vec<TokenTree> = branches.stream().into_iter().collect();
                for branch in branches.split(|token| is_punct(token, ',')).filter(|branch| !branch.is_empty()) {
                    self.import(path.clone(), branch, is_reexport);
                }
                return;
            }
            [.., star] if is_punct(star, '*') => self.globs.push(path.clone()),
            _ => {
                let name = rest.last().map(TokenTree::to_string).or(path.last().cloned()).unwrap_or_default();
                self.aliases.insert(name, path.clone());
            }
        }
        if !is_reexport {
            self.mentions.insert(path);
        }
    }
}

/// Splits the path that the tokens start with from what follows it.
fn split_path(mut tokens: &[TokenTree]) -> (Segments, &[TokenTree]) {
    let mut path = Vec::new();
    while let [TokenTree::Ident(segment), rest @ ..] = tokens {
        path.push(segment.to_string());
        match rest {
            [one, two, next @ ..] if is_punct(one, ':') && is_punct(two, ':') => tokens = next,
            _ => return (path, rest),
        }
    }
    (path, tokens)
}

fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}

fn is_for_tests(attribute: &proc_macro2::Group) -> bool {
    let text = attribute.stream().to_string().replace(' ', "");
    text == "cfg(test)" || text.starts_with("cfg(all(test,")
}

/// Skips the `(crate)` of `pub(crate)`, but not the type of a tuple struct's public field.
fn after_restriction(tokens: &[TokenTree]) -> &[TokenTree] {
    match tokens {
        [TokenTree::Group(group), rest @ ..] if ["crate", "super"].contains(&&*group.stream().to_string()) => rest,
        [TokenTree::Group(group), rest @ ..] if group.stream().to_string().starts_with("in ") => rest,
        _ => tokens,
    }
}

/// Skips an item, a statement or a field. A comma ends only a field, because an item's generics have commas too.
fn after_item(tokens: &[TokenTree]) -> &[TokenTree] {
    let mut is_item = false;
    for (index, token) in tokens.iter().enumerate() {
        let is_last = match token {
            TokenTree::Ident(word) => {
                is_item |= word == "impl" || ITEM_KEYWORDS.iter().any(|keyword| word == keyword);
                false
            }
            TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
            _ => is_punct(token, ';') || (is_punct(token, ',') && !is_item),
        };
        if is_last {
            return &tokens[index + 1..];
        }
    }
    &[]
}
