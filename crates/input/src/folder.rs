//! Output folders. One is replaced only if everything in it is ours, and only by a finished result.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use bayeswork_problem::{Place, Result, quoted};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::output::{folder_of, unwritable};

/// Lists the files that we wrote in a folder: a checksum and a path on each line.
pub const MANIFEST: &str = ".bayeswork-output";

/// A folder that is written beside its target, and takes its place when finished.
pub struct Staged {
    target: PathBuf,
    scratch: TempDir,
    /// A person's files, which the new folder takes over as they are.
    kept: Vec<String>,
}

/// A path with its links followed, as far as it exists.
pub fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match path.file_name() {
        Some(name) => resolved(folder_of(path)).join(name),
        None => path.into(),
    })
}

/// The files under a folder, by their relative paths with `/`, in order.
pub fn files_under(folder: &Path) -> io::Result<Vec<String>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name() {
        let entry = entry?;
        if let (false, Ok(path)) = (entry.file_type().is_dir(), entry.path().strip_prefix(folder)) {
            files
                .push(path.iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/"));
        }
    }
    Ok(files)
}

impl Staged {
    /// `may_keep` says which of a person's files may stay in the folder.
    pub fn begin(
        target: &Path,
        inputs: &[PathBuf],
        may_keep: impl Fn(&str) -> bool,
    ) -> Result<Self> {
        let place = Place::new(target.display());
        let target = resolved(target);
        if let Some(input) = inputs.iter().find(|input| resolved(input).starts_with(&target)) {
            let error = place.says(format!("this folder holds the input {}", input.display()));
            return Err(error.help("choose a folder of its own for the output"));
        }
        let kept = check_ours(&target, &place, may_keep)?;
        let begin = || {
            fs::create_dir_all(folder_of(&target))?;
            let scratch =
                tempfile::Builder::new().prefix(".bayeswork-").tempdir_in(folder_of(&target))?;
            fs::create_dir(scratch.path().join("new")).map(|()| scratch)
        };
        Ok(Self { scratch: begin().map_err(|error| unwritable(&target, &error))?, target, kept })
    }

    /// Where the new content goes.
    pub fn path(&self) -> PathBuf {
        self.scratch.path().join("new")
    }

    pub fn keeps(&self, name: &str) -> bool {
        self.kept.iter().any(|kept| kept == name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let path = self.path().join(name);
        let written = fs::create_dir_all(folder_of(&path)).and_then(|()| fs::write(&path, content));
        written.map_err(|error| unwritable(&self.target.join(name), &error))
    }

    pub fn finish(self) -> Result<()> {
        let failed = |error| unwritable(&self.target, &error);
        let files = files_under(&self.path()).map_err(failed)?;
        let lines =
            files.iter().map(|file| manifest_line(&self.path(), file).map(|line| line + "\n"));
        self.write(MANIFEST, lines.collect::<io::Result<String>>().map_err(failed)?)?;
        // Someone may have saved a file there while we worked.
        for file in
            check_ours(&self.target, &Place::new(self.target.display()), |file| self.keeps(file))?
        {
            self.write(&file, fs::read(self.target.join(&file)).map_err(failed)?)?;
        }
        let old = self.scratch.path().join("old");
        let had_one = self.target.exists();
        if had_one {
            fs::rename(&self.target, &old).map_err(failed)?;
        }
        let Err(error) = fs::rename(self.path(), &self.target) else { return Ok(()) };
        if had_one && fs::rename(&old, &self.target).is_err() {
            let kept = self.scratch.keep().join("old");
            return Err(unwritable(&self.target, &error)
                .help(format!("the last result is in {}", kept.display())));
        }
        Err(failed(error))
    }
}

fn manifest_line(folder: &Path, file: &str) -> io::Result<String> {
    Ok(format!("{:08x} {file}", crc32fast::hash(&fs::read(folder.join(file))?)))
}

/// The files that a person added or changed, if all of them may be kept.
fn check_ours(
    target: &Path,
    place: &Place,
    may_keep: impl Fn(&str) -> bool,
) -> Result<Vec<String>> {
    if !target.exists() {
        return Ok(Vec::new());
    } else if !target.is_dir() {
        return Err(place
            .says("this is a file, not a folder")
            .help("choose a new or empty folder"));
    }
    let manifest = fs::read_to_string(target.join(MANIFEST)).unwrap_or_default();
    let ours: HashSet<_> = manifest.lines().collect();
    let is_listed = |file: &str| ours.iter().any(|line| line.get(9..) == Some(file));
    let is_ours = |file: &str| {
        !ours.is_empty()
            && target.join(file).is_file()
            && manifest_line(target, file).is_ok_and(|line| ours.contains(&*line))
    };
    // File managers leave these in any folder that they show.
    let is_litter =
        |file: &str| [".DS_Store", "Thumbs.db", MANIFEST].iter().any(|name| file.ends_with(name));
    let mut files = files_under(target).map_err(|error| unwritable(target, &error))?;
    files.retain(|file| !is_litter(file) && !is_ours(file));
    match files.iter().find(|file| !may_keep(file)) {
        Some(file) => {
            let why =
                if is_listed(file) { "someone has changed" } else { "Bayeswork did not write" };
            let error = place.says(format!("this folder holds {}, which {why}", quoted(file)));
            Err(error.help("move that away, or choose a new or empty folder"))
        }
        None => Ok(files),
    }
}
