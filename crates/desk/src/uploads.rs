//! The files that a teacher picks on the start page. A browser gives no paths, so they are copied beside the marked folder.

use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use bayeswork_classroom::grade::{Inputs, Job, Progress};
use bayeswork_input::folder::files_under;
use bayeswork_input::output::unwritable;
use bayeswork_input::{Flags, open};
use bayeswork_messages::{tell, words};
use bayeswork_problem::{Lang, Place, Result};

use crate::fields::{Fields, unknown};
use crate::state::{State, is_marked};

pub const COPIES: &str = "bayeswork-inputs";
const KINDS: [&str; 3] = ["problem", "submissions", "gradebook"];

/// A path that stays within the folder which it is joined to.
fn within(path: &str) -> Result<&Path> {
    let is_plain = Path::new(path).components().all(|own| matches!(own, Component::Normal(_)));
    (is_plain && !path.is_empty()).then(|| Path::new(path)).ok_or_else(|| unknown("file"))
}

/// The files of one sending of the form.
fn batch(home: &Path, fields: &Fields) -> Result<PathBuf> {
    Ok(home.join(COPIES).join(within(fields.text("batch"))?))
}

pub fn store(home: &Path, query: &Fields, body: &mut dyn Read) -> Result<()> {
    let kind =
        KINDS.iter().find(|own| **own == query.text("kind")).ok_or_else(|| unknown("file"))?;
    let path = batch(home, query)?.join(kind).join(within(query.text("name"))?);
    let mut write = || {
        fs::create_dir_all(path.parent().unwrap_or(home))?;
        io::copy(body, &mut fs::File::create_new(&path)?).map(drop)
    };
    write().map_err(|error| unwritable(&path, &error))
}

/// The folder that was picked, or the one that holds the files that were; and those files.
fn picked(folder: PathBuf) -> Option<(PathBuf, Vec<PathBuf>)> {
    let entries: Vec<_> = folder.read_dir().ok()?.flatten().map(|own| own.path()).collect();
    let folder =
        entries.first().filter(|own| entries.len() == 1 && own.is_dir()).cloned().unwrap_or(folder);
    let files = files_under(&folder).ok()?.iter().map(|file| folder.join(file)).collect();
    Some((folder, files))
}

fn ends_in(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Of several problem files, the sheet that names the others; or else they are variants.
fn problem((folder, files): (PathBuf, Vec<PathBuf>)) -> PathBuf {
    let problems: Vec<_> =
        files.iter().filter(|own| files.len() == 1 || ends_in(own, "toml")).collect();
    let names_the_rest = |own: &&&PathBuf| {
        let read = open(own, &Flags::default()).map(|own| own.inputs).unwrap_or_default();
        problems.len() == 1 || read.iter().filter(|file| ends_in(file, "toml")).count() > 1
    };
    let sheet = problems.iter().filter(|_| !folder.join("problems").is_dir()).find(names_the_rest);
    sheet.map_or(folder, |own| (*own).clone())
}

fn submissions((folder, mut files): (PathBuf, Vec<PathBuf>)) -> PathBuf {
    files.pop().filter(|own| files.is_empty() && ends_in(own, "zip")).unwrap_or(folder)
}

/// The marked folders that the start page offers.
pub fn marked_folders(home: &Path) -> Vec<String> {
    let entries =
        home.read_dir().into_iter().flatten().flatten().filter(|own| is_marked(&own.path()));
    let mut names: Vec<_> = entries.filter_map(|own| own.file_name().into_string().ok()).collect();
    names.sort();
    names
}

/// Opens a marked folder, or marks the picked files into a new one or into the one that is open.
pub fn start(state: &mut State, form: &Fields, lang: Lang, progress: Progress) -> Result<()> {
    let folder = if form.text("do") == "open" {
        let name = marked_folders(&state.home).into_iter().find(|own| own == form.text("folder"));
        state.home.join(name.ok_or_else(|| unknown("class"))?)
    } else {
        let batch = batch(&state.home, form)?;
        // The page still has the files, and sends them anew.
        mark(state, &batch, form, lang, progress).inspect_err(|_| _ = fs::remove_dir_all(&batch))?
    };
    if state.folder.as_ref() != Some(&folder) {
        state.undo.fill(None);
    }
    (state.folder, state.marking) = (Some(folder), None);
    Ok(())
}

fn mark(
    state: &State,
    batch: &Path,
    form: &Fields,
    lang: Lang,
    progress: Progress,
) -> Result<PathBuf> {
    let known = state.folder.clone().filter(|_| form.has("again"));
    let old = known.as_deref().map(Inputs::open).transpose()?.flatten();
    let [own_problem, own_submissions, gradebook] = KINDS.map(|kind| picked(batch.join(kind)));
    let lacking = || Place::default().says(words!(lang, desk::choose_both_problem_submissions));
    let problem = own_problem
        .map(problem)
        .or(old.as_ref().map(|own| own.problem.clone()))
        .ok_or_else(lacking)?;
    let submissions = own_submissions
        .map(submissions)
        .or(old.as_ref().map(|own| own.submissions.clone()))
        .ok_or_else(lacking)?;
    let mut inputs = Inputs { problem, submissions, ..old.unwrap_or_default() };
    inputs.gradebook = gradebook.and_then(|(_, mut files)| files.pop()).or(inputs.gradebook);
    inputs.column = form.has("column").then(|| form.text("column").trim().into()).or(inputs.column);
    let mut names = ["marked".into()]
        .into_iter()
        .chain((2..).map(|n| format!("marked-{n}")))
        .map(|name: String| state.home.join(name));
    let output = known.or_else(|| names.find(|own| !own.exists())).unwrap_or_default();
    let job = Job { inputs: &inputs, drops_missing: form.has("drop"), output: &output, progress };
    job.run(&mut Vec::new()).map(|_| output).map_err(|mut error| {
        // The teacher knows the files by their own names, and not by those of our copies.
        for kind in KINDS {
            let copies = batch.join(kind).join("").display().to_string();
            error.place.source = error.place.source.replace(&copies, "");
            error.message = error.message.replace(&copies, "");
        }
        if error.lacks_file {
            error.help = Some(tell!(desk::choose_file_too).into());
        }
        error
    })
}
