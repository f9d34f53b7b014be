//! A team's `team.toml`.

use std::{collections::BTreeMap, fmt::Display};

use muss_files::{Diagnostic, Format, Span, suggest, typography_advice};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

pub(super) const FILE: &str = "team.toml";
const FORMAT: Format = Format { subject: "this team has", newest: 1 };
const KEYS: [&str; 5] = ["version", "name", "brain", "roles", "ranks"];
const MAX_NAME_CHARS: usize = 100;
/// Roles and ranks together. Each is loaded before the team plays.
const MAX_CHOICES: usize = 64;

pub(super) struct Manifest {
    pub name: Option<String>,
    pub brain: Choice,
    pub roles: BTreeMap<String, Choice>,
    pub ranks: BTreeMap<String, Choice>,
}

pub(super) struct Choice {
    pub source: Source,
    /// Where `team.toml` says so.
    pub span: Span,
}

pub(super) enum Source {
    /// A file of the team's, or a built-in brain.
    Brain(String),
    /// A command and its arguments. It is never empty.
    Program(Vec<String>),
}

impl Manifest {
    /// Of a team that has one brain, and no file to say so.
    pub(super) fn of_one(file: String) -> Self {
        let brain = Choice { source: Source::Brain(file), span: Span::WholeFile };
        Self { name: None, brain, roles: BTreeMap::new(), ranks: BTreeMap::new() }
    }

    /// `file` names the text in errors.
    pub(super) fn parse(file: &str, text: &str) -> Result<Self, Diagnostic> {
        let reader = Reader { file, text };
        let table = DeTable::parse(text).map_err(|error| reader.syntax_error(&error))?.into_inner();
        if let Some(version) = table.get("version") {
            let number = version.get_ref().as_integer().and_then(|number| number.as_str().parse::<u64>().ok());
            let number =
                number.filter(|&number| number > 0).ok_or_else(|| reader.error(version, "write version = 1"))?;
            FORMAT.check(number).map_err(|too_new| too_new.at(file, reader.span_of(version)))?;
        }
        if let Some(key) = table.keys().find(|key| !KEYS.contains(&key.get_ref().as_ref())) {
            return Err(reader
                .error(key, format!("there is no key \"{}\"", key.get_ref()))
                .help(suggest(key.get_ref(), KEYS)));
        }
        let roles = reader.choices(table.get("roles"))?;
        let ranks = reader.choices(table.get("ranks"))?;
        if roles.len() + ranks.len() > MAX_CHOICES {
            return Err(Diagnostic::new(
                file,
                Span::WholeFile,
                format!("a team has at most {MAX_CHOICES} roles and ranks"),
            ));
        }
        let brain = table.get("brain").ok_or_else(|| {
            Diagnostic::new(file, Span::WholeFile, "\"brain\" is missing")
                .help("above any [roles] or [ranks], name the brain of everyone else, as in brain = \"soldier.lua\"")
        })?;
        let name = table.get("name").map(|name| reader.text_of(name)).transpose()?;
        let name = name
            .map(|name| name.trim().chars().take(MAX_NAME_CHARS).collect())
            .filter(|name: &String| !name.is_empty());
        Ok(Self { name, brain: reader.choice(brain)?, roles, ranks })
    }
}

struct Reader<'a> {
    file: &'a str,
    text: &'a str,
}

impl Reader<'_> {
    fn span_of<T>(&self, value: &Spanned<T>) -> Span {
        Span::at_offset(self.text, value.span().start)
    }

    fn error<T>(&self, value: &Spanned<T>, reason: impl Display) -> Diagnostic {
        Diagnostic::new(self.file, self.span_of(value), reason)
    }

    fn syntax_error(&self, error: &toml::de::Error) -> Diagnostic {
        let span = error.span().map_or(Span::WholeFile, |span| Span::at_offset(self.text, span.start));
        let diagnostic = Diagnostic::new(self.file, span, error.message());
        let line = diagnostic.line_in(self.text).unwrap_or_default();
        let usual = if line.contains('\\') {
            "write a path with / and not \\"
        } else {
            "a line is like brain = \"soldier.lua\""
        };
        diagnostic.help(typography_advice(line).unwrap_or(usual))
    }

    fn text_of<'v>(&self, value: &'v Spanned<DeValue>) -> Result<&'v str, Diagnostic> {
        value.get_ref().as_str().ok_or_else(|| self.error(value, "expected text in quotes"))
    }

    fn choices(&self, table: Option<&Spanned<DeValue>>) -> Result<BTreeMap<String, Choice>, Diagnostic> {
        let Some(table) = table else { return Ok(BTreeMap::new()) };
        let entries = table.get_ref().as_table().ok_or_else(|| self.error(table, "expected a table, as in [roles]"))?;
        entries.iter().map(|(name, value)| Ok((name.get_ref().to_string(), self.choice(value)?))).collect()
    }

    fn choice(&self, value: &Spanned<DeValue>) -> Result<Choice, Diagnostic> {
        let span = self.span_of(value);
        if let Some(brain) = value.get_ref().as_str() {
            return Ok(Choice { source: Source::Brain(brain.into()), span });
        }
        let table = value.get_ref().as_table().filter(|table| table.len() == 1);
        let words =
            table.and_then(|table| table.get("program")?.get_ref().as_array()).filter(|words| !words.is_empty());
        let words = words.ok_or_else(|| {
            self.error(value, "expected a file in quotes, or { program = [\"java\", \"-jar\", \"bot.jar\"] }")
        })?;
        let words = words.iter().map(|word| self.text_of(word).map(String::from)).collect::<Result<_, _>>()?;
        Ok(Choice { source: Source::Program(words), span })
    }
}

#[cfg(test)]
mod tests {
    use muss_protocol::Random;

    use super::*;

    #[test]
    fn any_damage_to_a_manifest_is_read_or_named() {
        let text = "version = 1\nname = \"Owls é\"\nbrain = 'a.lua'\n[roles]\nmedic = { program = ['java', 'x'] }\n[ranks]\nb = \"b.clp\"\n";
        assert_eq!(Manifest::parse("t", text).map(|team| (team.roles.len(), team.ranks.len())).ok(), Some((1, 1)));
        let mut random = Random::new(1);
        for _ in 0..3000 {
            let mut chars: Vec<_> = text.chars().collect();
            for _ in 0..=random.below(3) {
                let at = random.below(chars.len());
                chars[at] = ['[', ']', '{', '"', '“', '=', '\n', '\\', '9', '.'][random.below(10)];
            }
            if let Err(error) = Manifest::parse("t", &String::from_iter(chars)) {
                assert!(error.file == "t" && !error.reason.is_empty());
            }
        }
    }
}
