//! The parts that the site's pages share.

use muss_files::FileKind;
use muss_laboratory::tournament::Standing;
use muss_protocol::Random;

use crate::markup::escaped;

const START: &str = "<!doctype html>\n<!-- A tournament of muss -->";
pub(super) const SITE_PAGE: FileKind =
    FileKind::new("a page of a tournament's site", |start| start.starts_with(START.as_bytes()));
const MAX_FILE_NAME_CHARS: usize = 40;

/// `body` is markup, and `title` is text.
pub(super) fn document(title: &str, body: &str) -> String {
    let (title, style) = (escaped(title), include_str!("site.css"));
    format!(
        "{START}\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{title}</title><style>{style}</style>\n<h1>{title}</h1>\n{body}</html>\n"
    )
}

/// Headings and cells are markup. The columns of `text` are aligned to the left.
pub(super) fn table(
    headings: &[impl AsRef<str>],
    text: &[usize],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let cell = |tag: &str, column, content: &str| {
        format!("<{tag}{}>{content}</{tag}>", if text.contains(&column) { " class=\"text\"" } else { "" })
    };
    let mut markup = String::from("<section><table><tr>");
    markup.extend(headings.iter().enumerate().map(|(column, heading)| cell("th", column, heading.as_ref())));
    for row in rows {
        markup += "</tr>\n<tr>";
        markup.extend(row.iter().enumerate().map(|(column, content)| cell("td", column, content)));
    }
    markup + "</tr></table></section>\n"
}

/// It depends only on the entry's name, so a link to it outlives a change of places.
pub(super) fn entry_file(entry: &str) -> String {
    let words: Vec<_> = entry.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let readable: String = words.join("-").to_lowercase().chars().take(MAX_FILE_NAME_CHARS).collect();
    format!("{readable}-{:016x}.html", Random::derive_seed(0, entry))
}

/// `folder` leads from the page that has the link to the entries' pages.
pub(super) fn entry_link(folder: &str, standing: &Standing) -> String {
    let link =
        |text: &str| format!("<a href=\"{folder}{}\"><bdi>{}</bdi></a>", entry_file(&standing.brain), escaped(text));
    match &standing.name {
        Some(name) => format!("{} <small>{}</small>", link(name), escaped(&standing.brain)),
        None if standing.is_opponent => format!("{} <small>opponent</small>", link(&standing.brain)),
        None => link(&standing.brain),
    }
}

pub(super) fn rating(&Standing { rating, rating_interval: [low, high], .. }: &Standing) -> String {
    format!("{rating:.0} <small>({low:.0} to {high:.0})</small>")
}

pub(super) fn list(lines: impl IntoIterator<Item = String>) -> String {
    format!("<ul>{}</ul>\n", String::from_iter(lines.into_iter().map(|line| format!("<li>{line}</li>\n"))))
}
