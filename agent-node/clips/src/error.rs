//! Errors as the host sees them, and as they travel inside the crate.

/// A load error, a run error or a warning, with its place.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{file}:{line}: {message}")]
pub struct Error {
    pub file: String,
    pub line: u32,
    pub message: String,
    pub help: Option<String>,
}

/// An error that does not know its file yet. It is boxed to keep results small.
#[derive(Debug)]
pub(crate) struct Fault(Box<Details>);

#[derive(Debug)]
struct Details {
    line: Option<u32>,
    rule: Option<String>,
    message: String,
    help: Option<String>,
}

impl Fault {
    #[cold]
    pub(crate) fn new(message: impl Into<String>) -> Fault {
        Fault(Box::new(Details { line: None, rule: None, message: message.into(), help: None }))
    }

    /// Sets the line unless one is set already, because the first line given is the innermost.
    pub(crate) fn at(mut self, line: u32) -> Fault {
        self.0.line.get_or_insert(line);
        self
    }

    /// Clears a line that refers to some other text than the rule file.
    pub(crate) fn without_line(mut self) -> Fault {
        self.0.line = None;
        self
    }

    /// Sets the rule unless one is set already, because the first is the one whose pattern or action failed.
    #[cold]
    pub(crate) fn in_rule(mut self, name: &str) -> Fault {
        self.0.rule.get_or_insert_with(|| name.to_owned());
        self
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Fault {
        self.0.help = Some(help.into());
        self
    }

    /// Adds the nearest known name as help, if one is near. Unlike `muss_files::suggest`, it never lists the choices.
    pub(crate) fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Fault {
        const MAX_NAME_BYTES: usize = 64;
        if name.len() > MAX_NAME_BYTES {
            return self;
        }
        let tolerance = (name.len() / 3).clamp(1, 3);
        let nearest = known
            .into_iter()
            .filter(|other| *other != name && other.len().abs_diff(name.len()) <= tolerance)
            .map(|other| (strsim::osa_distance(name, other), other))
            .min();
        match nearest {
            Some((distance, other)) if distance <= tolerance => self.help(format!("did you mean \"{other}\"?")),
            _ => self,
        }
    }

    pub(crate) fn in_file(self, file: &str) -> Error {
        let Details { line, rule, message, help } = *self.0;
        let message = match rule {
            Some(rule) => format!("in rule \"{rule}\": {message}"),
            None => message,
        };
        Error { file: file.to_owned(), line: line.unwrap_or(1), message, help }
    }
}

impl From<String> for Fault {
    fn from(message: String) -> Fault {
        Fault::new(message)
    }
}
