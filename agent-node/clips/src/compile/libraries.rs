//! `(require NAME)`, which stands for the constructs of one of the host's libraries.

use crate::error::Fault;
use crate::limits::MAX_LIBRARIES;
use crate::program::Source;
use crate::program::files::Files;
use crate::syntax::{self, Form};

/// Gives the library with a name, or else advice.
pub(super) type FindLibrary<'a> = &'a dyn Fn(&str) -> Result<Source<'static>, String>;

/// Puts each library in the place where it is first required.
pub(super) fn include(forms: Vec<Form>, find: FindLibrary, files: &mut Files) -> Result<Vec<Form>, Fault> {
    let mut included = Vec::with_capacity(forms.len());
    for form in forms {
        let Some(("require", items)) = form.split_head() else {
            included.push(form);
            continue;
        };
        let name = library_name(items).ok_or_else(|| form.fault("require takes the name of one library"))?;
        let unknown = |advice| form.fault(format!("there is no library \"{name}\"")).help(advice);
        let library = find(name).map_err(unknown)?;
        if files.libraries.iter().any(|known| known.name == library.name) {
            continue;
        }
        if files.libraries.len() == MAX_LIBRARIES {
            return Err(form.fault(format!("a file may require at most {MAX_LIBRARIES} libraries")));
        }
        let first_line = files.add(library.name, form.line);
        included.extend(include(syntax::read_from_line(library.text, first_line)?, find, files)?);
    }
    Ok(included)
}

/// It may be a symbol or a string.
fn library_name(items: &[Form]) -> Option<&str> {
    match items {
        [Form { kind: syntax::FormKind::Constant(name), .. }] => name.as_text(),
        _ => None,
    }
}
