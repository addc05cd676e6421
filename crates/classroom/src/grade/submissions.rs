//! Whose files are whose, in a folder or a zip.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Cursor};
use std::path::Path;

use bayeswork_input::archive::Archive;
use bayeswork_input::folder::files_under;
use bayeswork_input::script::Script;
use bayeswork_input::source::{Source, unreadable};
use bayeswork_problem::{Lang, Place, Result};

pub struct Submission {
    pub student: String,
    /// Each file's name, and its text or the reason why it has none.
    pub files: Vec<(String, std::result::Result<Script, String>)>,
}

/// What systems and editors leave beside people's files.
fn is_litter(path: &str) -> bool {
    path.split('/').any(|name| {
        name.starts_with('.') && name != ".." && name != "."
            || name.starts_with("~$")
            || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name)
    })
}

/// The sub-folder's name, or else the file's stem.
fn student(path: &str) -> &str {
    let mut names = path.split('/').filter(|name| !matches!(*name, "" | "." | ".."));
    let first = names.next().unwrap_or(path);
    if names.next().is_some() {
        first
    } else {
        first.rsplit_once('.').map_or(first, |(stem, _)| stem)
    }
}

/// The submissions in order of their students.
pub fn read(path: &Path, lang: Lang) -> Result<Vec<Submission>> {
    let place = Place::new(path.display());
    let failed = |error| unreadable(&place, &error);
    let mut students: BTreeMap<String, Vec<_>> = BTreeMap::new();
    let mut add = |name: &str, source: Result<Source>| {
        let script =
            source.and_then(|source| Script::read(source, lang)).map_err(|error| error.message);
        students.entry(student(name).trim().into()).or_default().push((name.to_owned(), script));
    };
    if path.is_dir() {
        for name in files_under(path).map_err(failed)?.iter().filter(|name| !is_litter(name)) {
            let file = path.join(name);
            let is_plain = file.symlink_metadata().is_ok_and(|metadata| metadata.is_file());
            add(
                name,
                if is_plain {
                    Source::open(&file)
                } else {
                    Err(place.says("this is a link, or not a plain file, and is not followed"))
                },
            );
        }
    } else {
        let reader = BufReader::new(File::open(path).map_err(failed)?);
        let mut archive = Archive::open(reader, &place).map_err(|error| {
            error.help(
                "give a folder or a zip of submissions; `bayeswork check` takes a single file",
            )
        })?;
        let mut files = archive.files(Lang::Zh)?;
        files.retain(|(_, name)| !is_litter(name));
        // Zipping a folder puts everything under that folder's name.
        let top = files
            .first()
            .and_then(|(_, name)| Some(name[..=name.find('/')?].to_owned()))
            .unwrap_or_default();
        let wrapper =
            if files.iter().all(|(_, name)| name.starts_with(&top)) { top.len() } else { 0 };
        for (index, name) in &files {
            match archive.read(*index) {
                Err(error) if archive.is_spent() => return Err(error),
                bytes => add(
                    &name[wrapper..],
                    bytes.and_then(|bytes| Source::new(Cursor::new(bytes), Place::new(name))),
                ),
            }
        }
    }
    if students.is_empty() {
        return Err(place
            .says("there are no submissions here")
            .help("give each student a file or a sub-folder"));
    }
    Ok(students.into_iter().map(|(student, files)| Submission { student, files }).collect())
}
