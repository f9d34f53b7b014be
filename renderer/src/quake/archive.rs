//! A `.pk3` file: a zip whose names are matched in any letter case.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{BufReader, Read},
    path::Path,
};

use zip::ZipArchive;

/// Several times the largest player model known.
const MAX_ENTRY_BYTES: u64 = 32 << 20;

pub(super) struct Archive {
    zip: ZipArchive<BufReader<File>>,
    /// By lower-case name.
    entries: BTreeMap<String, usize>,
}

impl Archive {
    pub(super) fn open(path: &Path) -> Result<Self, String> {
        // Opening a pipe or a device could wait for ever.
        if !path.metadata().map_err(|error| error.to_string())?.is_file() {
            return Err("this is not a file".into());
        }
        let file = BufReader::new(File::open(path).map_err(|error| error.to_string())?);
        let zip = ZipArchive::new(file).map_err(|error| format!("this is not a whole .pk3 (zip) file: {error}"))?;
        let entry = |index| Some((normalised(&zip.name_for_index(index)?.ok()?), index));
        Ok(Self { entries: (0..zip.len()).filter_map(entry).collect(), zip })
    }

    /// The names of the entries, in lower case and sorted.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.entries.contains_key(&normalised(name))
    }

    /// Reads an entry through `parse`. An error names the entry.
    pub(super) fn read<T>(&mut self, name: &str, parse: impl FnOnce(&[u8]) -> Result<T, String>) -> Result<T, String> {
        self.bytes(name).and_then(|bytes| parse(&bytes)).map_err(|reason| format!("{name}: {reason}"))
    }

    pub(super) fn text(&mut self, name: &str) -> Result<String, String> {
        self.read(name, |bytes| Ok(muss_files::decode(bytes)))
    }

    fn bytes(&mut self, name: &str) -> Result<Vec<u8>, String> {
        let index = *self.entries.get(&normalised(name)).ok_or("the archive has no such file")?;
        let entry = self.zip.by_index(index).map_err(|error| error.to_string())?;
        let mut bytes = Vec::new();
        entry.take(MAX_ENTRY_BYTES + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
        if bytes.len() as u64 > MAX_ENTRY_BYTES {
            return Err(format!("a file in the archive may have at most {} MiB", MAX_ENTRY_BYTES >> 20));
        }
        Ok(bytes)
    }
}

pub(super) fn normalised(name: &str) -> String {
    name.replace('\\', "/").trim_start_matches('/').to_lowercase()
}
