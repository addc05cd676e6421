//! Zip files, within limits that are counted while inflating: their own sizes can lie.

use std::io::{self, Cursor, Read, Seek};

use bayeswork_problem::{Diagnostic, Lang, Place, Result};
use zip::ZipArchive;

use crate::source::Source;

const MAX_ENTRIES: usize = 50_000;
/// In MiB.
pub const MAX_ENTRY: u64 = 256;
const MAX_TOTAL: u64 = 4 << 30;

pub fn is_zip(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
}

pub struct Archive<R> {
    zip: ZipArchive<R>,
    place: Place,
    inflated: u64,
}

fn damaged(place: &Place, error: impl std::fmt::Display) -> Diagnostic {
    place.says(format!("this file cannot be unpacked: {error}")).help("save or download it again")
}

fn swollen(place: &Place) -> Diagnostic {
    place.says(format!(
        "this unpacks to more than the limit of {MAX_ENTRY} MiB an entry, or 4 GiB in all"
    ))
}

impl<R: Read + Seek> Archive<R> {
    pub fn open(reader: R, place: &Place) -> Result<Self> {
        let mut zip = ZipArchive::new(reader).map_err(|error| damaged(place, error))?;
        if zip.len() > MAX_ENTRIES {
            return Err(
                place.says(format!("this has more than the limit of {MAX_ENTRIES} entries"))
            );
        }
        // An honest archive can be refused before anything is inflated.
        let sizes = (0..zip.len()).filter_map(|index| Some(zip.by_index_raw(index).ok()?.size()));
        if sizes.map(|size| size.min(MAX_ENTRY << 20)).sum::<u64>() > MAX_TOTAL {
            return Err(swollen(place));
        }
        Ok(Self { zip, place: place.clone(), inflated: 0 })
    }

    /// The files in it, with their indices. Links are skipped, and nothing is ever extracted.
    pub fn files(&mut self, lang: Lang) -> Result<Vec<(usize, String)>> {
        let mut files = Vec::new();
        for index in 0..self.zip.len() {
            let entry =
                self.zip.by_index_raw(index).map_err(|error| damaged(&self.place, error))?;
            if entry.is_file() {
                files.push((index, entry.name_raw().to_vec()));
            }
        }
        // Windows writes names in its own encoding, which shows best in all of them together.
        let names = files
            .iter()
            .map(|(_, name)| {
                name.iter().map(|&b| if b < b' ' { b' ' } else { b }).collect::<Vec<_>>()
            })
            .collect::<Vec<_>>()
            .join(&b'\n');
        let names = Source::new(&names[..], self.place.clone())?.into_text(lang, MAX_ENTRY)?;
        Ok(files
            .iter()
            .zip(names.split('\n'))
            .map(|((index, _), name)| (*index, name.replace('\\', "/")))
            .collect())
    }

    pub fn read(&mut self, index: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.inflate(index, &mut bytes).map(|()| bytes)
    }

    /// Whether it has passed the limit for a whole archive, so that no more of it can be read.
    pub fn is_spent(&self) -> bool {
        self.inflated > MAX_TOTAL
    }

    fn inflate(&mut self, index: usize, into: &mut impl io::Write) -> Result<()> {
        let entry = self.zip.by_index(index).map_err(|error| damaged(&self.place, error))?;
        let size = io::copy(&mut entry.take((MAX_ENTRY << 20) + 1), into);
        let size = size.map_err(|error| damaged(&self.place, error))?;
        self.inflated += size;
        if size > MAX_ENTRY << 20 || self.inflated > MAX_TOTAL {
            return Err(swollen(&self.place));
        }
        Ok(())
    }
}

/// Holds a file to the limits before a library that has none unpacks it.
pub fn check_limits(bytes: &[u8], place: &Place) -> Result<()> {
    let mut archive = Archive::open(Cursor::new(bytes), place)?;
    (0..archive.zip.len()).try_for_each(|index| archive.inflate(index, &mut io::sink()))
}
