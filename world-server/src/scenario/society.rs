//! A scenario's `society`.

use std::collections::BTreeMap;

use muss_protocol::{Association, AssociationId, Society, kqml};
use muss_sandbox::{Error, Field};

/// Leaves room in a radio message for several names and its content.
const MAX_NAME_BYTES: usize = 100;
const MAX_RANKS: usize = 100;

#[derive(Default)]
pub(super) struct Tree {
    pub associations: Vec<Association>,
    /// For each association: its own ranks, and those that it inherits.
    pub ranks: Vec<BTreeMap<String, i32>>,
}

pub(super) fn read(society: &Field) -> Result<Tree, Error> {
    let mut tree = Tree::default();
    for side in society.list(Society::MAX_ASSOCIATIONS)? {
        tree.add(&side, None, 1)?;
    }
    Ok(tree)
}

impl Tree {
    fn add(&mut self, field: &Field, parent: Option<AssociationId>, depth: usize) -> Result<(), Error> {
        if depth > Society::MAX_DEPTH {
            return Err(field.error(format!("associations nest more than {} deep", Society::MAX_DEPTH)));
        }
        if self.associations.len() == Society::MAX_ASSOCIATIONS {
            return Err(field.error(format!("there are more than {} associations", Society::MAX_ASSOCIATIONS)));
        }
        let table = field.table(&["name", "ranks", "children", "neutral"])?;
        let name = read_name(table.require("name")?)?;
        if self.associations.iter().any(|known| known.name == name) {
            return Err(table.require("name")?.error(format!("there are two associations named \"{name}\"")));
        }
        let mut ranks = parent.map(|parent| self.ranks[parent.index()].clone()).unwrap_or_default();
        for (rank, value) in table.get("ranks").map_or(Ok(Vec::new()), Field::entries)? {
            ranks.insert(rank, value.whole(0..=1_000_000)? as i32);
            if ranks.len() > MAX_RANKS {
                return Err(value.error(format!("there are more than {MAX_RANKS} ranks")));
            }
        }
        if let Some(neutral) = table.get("neutral").filter(|_| parent.is_some()) {
            return Err(neutral.error("only a side can be neutral").help("move it to the association at the top"));
        }
        let id = AssociationId(self.associations.len() as u32);
        self.associations.push(Association { name, parent, neutral: table.boolean("neutral", false)? });
        self.ranks.push(ranks);
        let children = table.list("children", Society::MAX_ASSOCIATIONS)?;
        children.iter().try_for_each(|child| self.add(child, Some(id), depth + 1))
    }

    pub(super) fn find(&self, field: &Field) -> Result<AssociationId, Error> {
        let name = field.text()?;
        let names = || self.associations.iter().map(|association| association.name.as_str());
        let index = names().position(|known| known == name);
        index.map(|index| AssociationId(index as u32)).ok_or_else(|| field.unknown("association", &name, names()))
    }
}

/// The name of an agent or an association.
pub(super) fn read_name(field: &Field) -> Result<String, Error> {
    let name = field.text()?;
    if name.is_empty() || name.len() > MAX_NAME_BYTES {
        Err(field.error(format!("a name has from 1 to {MAX_NAME_BYTES} bytes")))
    } else if name.contains('\0') {
        Err(field.error("a name cannot hold a NUL character"))
    } else if name.eq_ignore_ascii_case(kqml::ALL) {
        Err(field.error("\"all\" means everyone on the radio, so it cannot be a name"))
    } else {
        Ok(name)
    }
}
