//! Output folders. One is replaced only if everything in it is ours, and only by a finished result.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use bayeswork_problem::{Place, Result, quoted};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::output::{folder_of, unwritable};

/// Lists the files that we wrote in a folder, one a line.
pub const MANIFEST: &str = ".bayeswork-output";

/// A folder that is written beside its target, and takes its place when finished.
pub struct Staged {
    target: PathBuf,
    scratch: TempDir,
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
    pub fn begin(target: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let place = Place::new(target.display());
        let target = resolved(target);
        if let Some(input) = inputs.iter().find(|input| resolved(input).starts_with(&target)) {
            let error = place.says(format!("this folder holds the input {}", input.display()));
            return Err(error.help("choose a folder of its own for the output"));
        }
        check_ours(&target, &place)?;
        let begin = || {
            fs::create_dir_all(folder_of(&target))?;
            let scratch =
                tempfile::Builder::new().prefix(".bayeswork-").tempdir_in(folder_of(&target))?;
            fs::create_dir(scratch.path().join("new")).map(|()| scratch)
        };
        Ok(Self { scratch: begin().map_err(|error| unwritable(&target, &error))?, target })
    }

    /// Where the new content goes.
    pub fn path(&self) -> PathBuf {
        self.scratch.path().join("new")
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let path = self.path().join(name);
        let written = fs::create_dir_all(folder_of(&path)).and_then(|()| fs::write(&path, content));
        written.map_err(|error| unwritable(&self.target.join(name), &error))
    }

    pub fn finish(self) -> Result<()> {
        let failed = |error| unwritable(&self.target, &error);
        self.write(MANIFEST, files_under(&self.path()).map_err(failed)?.join("\n") + "\n")?;
        // Someone may have saved a file there while we worked.
        check_ours(&self.target, &Place::new(self.target.display()))?;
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

fn check_ours(target: &Path, place: &Place) -> Result<()> {
    if !target.exists() {
        return Ok(());
    } else if !target.is_dir() {
        return Err(place
            .says("this is a file, not a folder")
            .help("choose a new or empty folder"));
    }
    let manifest = fs::read_to_string(target.join(MANIFEST)).unwrap_or_default();
    let ours: HashSet<_> = manifest.lines().chain([MANIFEST]).collect();
    // File managers leave these in any folder that they show.
    let is_litter = |file: &str| [".DS_Store", "Thumbs.db"].iter().any(|name| file.ends_with(name));
    let files = files_under(target).map_err(|error| unwritable(target, &error))?;
    match files.iter().find(|file| !ours.contains(file.as_str()) && !is_litter(file)) {
        Some(file) => Err(place
            .says(format!("this folder holds {}, which Bayeswork did not write", quoted(file)))
            .help("move that away, or choose a new or empty folder")),
        None => Ok(()),
    }
}
