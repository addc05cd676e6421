//! From a path and flags to a problem.

use std::path::{Path, PathBuf};

use bayeswork_messages::tell;
use bayeswork_problem::{
    At, Diagnostic, Exercise, Lang, Place, Plan, Problem, Result, Settings, Sheet, Task, names,
    question, quoted,
};

use crate::Flags;
use crate::problem_file::{Data, ProblemFile};
use crate::script::Script;
use crate::source::{Source, place_of};
use crate::table::{self, Layout};
use crate::toml_value::{Entry, Toml, find};
use crate::{sheet_file, task_file};

const MAX_PARTS: usize = 1_000;
/// In MiB.
pub const MAX_PROBLEM_FILE: u64 = 64;

pub struct Loaded<T = Problem> {
    pub problem: T,
    pub warnings: Vec<Diagnostic>,
    /// Every file that was read.
    pub inputs: Vec<PathBuf>,
}

/// Reads a problem that has numbers.
pub fn load(path: &Path, flags: &Flags) -> Result<Loaded> {
    let Loaded { mut problem, warnings, inputs } = open(path, flags)?;
    if let Exercise::Sheet(Sheet { exercises, only: Some(only), .. }) = &mut problem {
        problem = exercises.swap_remove(*only).exercise;
    }
    match problem {
        Exercise::Problem(problem) => Ok(Loaded { problem, warnings, inputs }),
        Exercise::Task(_) => Err(place_of(path)
            .says(tell!(input::sets_derivation_problem_numbers))
            .help(tell!(input::derivation_works_solve_check))),
        Exercise::Sheet(_) => Err(place_of(path)
            .says(tell!(input::sheet_one_problem_needed))
            .help(tell!(input::pick_one_exercise))),
    }
}

/// Reads a problem file of any kind, or a bare data file.
pub fn open(path: &Path, flags: &Flags) -> Result<Loaded<Exercise>> {
    let mut files = Files { root: flags.root.as_deref(), inputs: Vec::new(), warnings: Vec::new() };
    let (source, place) = (files.open(path)?, place_of(path));
    let problem = if is_problem_file(path, &source.head) {
        let text = source.into_text(Lang::Zh, MAX_PROBLEM_FILE)?;
        let toml = Toml::at(&text, path)?;
        let entries = toml.root().entries()?;
        match find(&entries, "exercise") {
            Some(_) => Exercise::Sheet(sheet_file::parse(&entries, flags, &mut files)?),
            None => files.exercise(&entries, None, &place, flags)?,
        }
    } else {
        files.exercise(&[], Some(source), &place, flags)?
    };
    if flags.exercise.is_some() && !matches!(problem, Exercise::Sheet(_)) {
        return Err(place
            .says(tell!(input::no_sheet_exercise_picks))
            .help(tell!(input::leave_out_use_part)));
    }
    Ok(Loaded { problem, warnings: files.warnings, inputs: files.inputs })
}

/// What has been read for one problem file.
pub struct Files<'a> {
    root: Option<&'a Path>,
    inputs: Vec<PathBuf>,
    warnings: Vec<Diagnostic>,
}

impl Files<'_> {
    fn open(&mut self, path: &Path) -> Result<Source<'static>> {
        self.inputs.push(path.into());
        Source::open_within(path, self.root)
    }

    /// The file that this key names.
    pub fn named(&mut self, key: &str, path: &At<PathBuf>) -> Result<Source<'static>> {
        self.open(&path.value).map_err(|error| {
            let error = path.place.says(format!("{}: {}", path.value.display(), error.message));
            Diagnostic {
                lacks_file: true,
                ..error.help(tell!(input::relative_problem_file_own, key))
            }
        })
    }

    /// A problem or a task from its keys, and from a bare data file if there is one.
    pub fn exercise(
        &mut self,
        entries: &[Entry],
        bare: Option<Source>,
        place: &Place,
        flags: &Flags,
    ) -> Result<Exercise> {
        let task = task_file::parse(entries, flags, |path| {
            let script = self.open(&path.value).and_then(|own| Script::read(own, Lang::Zh));
            let help = tell!(input::solution_relative_task_own);
            let text = script.map_err(|error| error.within(&path.place).help(help))?.text;
            Ok(place_of(&path.value).line(1).at(text))
        })?;
        if let Some(task) = task {
            return Ok(Exercise::Task(task.into()));
        }
        let mut file = ProblemFile::parse(entries, &mut |data| match data {
            Data::Inline(text) => table::inline_test(text),
            Data::File(path) => table::test(self.named("test", &path)?),
        })?;
        if bare.is_some() {
            file.data = Some(Data::File(place.at(PathBuf::new())));
        }
        let mut loaded = resolve(file, place, flags, |path, layout, plan, warnings| {
            table::read(bare.map_or_else(|| self.named("data", &path), Ok)?, layout, plan, warnings)
        })?;
        self.warnings.append(&mut loaded.warnings);
        Ok(Exercise::Problem(loaded.problem))
    }
}

fn no_file<T>(path: &At<PathBuf>) -> Result<T> {
    Err(path.place.says(tell!(input::no_file_can_opened)))
}

/// A task from the text of a file that names no other.
pub fn task_from_text(text: &str) -> Result<Task> {
    let place = Place::default();
    task_file::parse(&Toml::parse(text, &place)?.root().entries()?, &Flags::default(), no_file)?
        .ok_or_else(|| place.says(tell!(input::sets_no_derivation)))
}

/// The same for the text of a problem file that names no other, or else of a table.
///
/// It uses no decoder and no reader of workbooks, so a browser need not download them.
pub fn from_text(text: &str, is_file: bool, place: &Place, flags: &Flags) -> Result<Loaded> {
    let file = match is_file {
        true => {
            ProblemFile::parse(
                &Toml::parse(text, place)?.root().entries()?,
                &mut |data| match data {
                    Data::Inline(text) => table::inline_test(text),
                    Data::File(path) => no_file(&path),
                },
            )?
        }
        false => ProblemFile {
            data: Some(Data::Inline(place.line(1).at(text.into()))),
            ..ProblemFile::default()
        },
    };
    resolve(file, place, flags, |path, _, _, _| no_file(&path))
}

fn resolve(
    mut file: ProblemFile,
    place: &Place,
    flags: &Flags,
    read_file: impl FnOnce(At<PathBuf>, &Layout, Plan, &mut Vec<Diagnostic>) -> Result<Problem>,
) -> Result<Loaded> {
    let (data, layout, mut warnings) =
        (file.data.take(), flags.layout(std::mem::take(&mut file.layout)), Vec::new());
    if let Some(curves) = file.settings.gaussian.first().filter(|_| data.is_some()) {
        let error = curves.feature.place.says(tell!(input::both_table_stated_curves));
        return Err(error.help(tell!(input::keep_table_list_column)));
    }
    if data.is_some() && (file.settings.class_counts.is_some() || !file.settings.counts.is_empty())
    {
        return Err(place
            .says(tell!(input::both_table_stated_counts))
            .help(tell!(input::keep_table_class_counts)));
    }
    let plan = plan(file, flags)?;
    if plan.parts.len() > MAX_PARTS {
        return Err(place
            .says(tell!(input::parts_pass_limit, parts = plan.parts.len(), limit = MAX_PARTS))
            .help(tell!(input::share_parts_queries_among)));
    }
    let problem = match data {
        Some(Data::File(name)) => read_file(name, &layout, plan, &mut warnings)?,
        Some(Data::Inline(text)) => {
            let source = Source::new(text.value.as_bytes(), Place::new(&text.place.source))?;
            table::read_text(source, text.place.line.unwrap_or(1), &layout, plan, &mut warnings)?
        }
        None if plan.states_numbers() => plan.without_table(place, &mut warnings)?,
        None => plan.only_words(place).ok_or_else(|| {
            place.says(tell!(input::problem_no_table)).help(tell!(input::add_data_file_table))
        })??,
    };
    if flags.part.is_none() && flags.parts().is_empty() {
        question::check_prices(&problem.parts)?;
    }
    // Parts that count the table differently can each raise the same warning.
    let mut seen = std::collections::HashSet::new();
    warnings.retain(|warning| seen.insert(warning.to_string()));
    Ok(Loaded { problem, warnings, inputs: Vec::new() })
}

/// Whether a TOML file is some other program's, such as `book.toml`.
pub fn is_other_toml(path: &Path) -> bool {
    let text = Source::open(path).and_then(|source| source.into_text(Lang::Zh, MAX_PROBLEM_FILE));
    text.is_ok_and(|text| ProblemFile::is_foreign(&text))
}

/// By its extension or, with none, by a line that gives a problem its numbers.
pub fn is_problem_file(path: &Path, head: &[u8]) -> bool {
    let sets_table = |line: &str| {
        matches!(names::trim(line), "[prior]" | "[class-counts]" | "[derivation]" | "[[exercise]]")
            || line.starts_with("[counts.")
            || line
                .split_once('=')
                .is_some_and(|(key, _)| matches!(names::trim(key), "data" | "table"))
    };
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
        || String::from_utf8_lossy(head).lines().any(sets_table)
}

/// A flag beats a part, which beats the file; `--query` replaces the parts.
fn plan(file: ProblemFile, flags: &Flags) -> Result<Plan> {
    let (mut shared, overrides) = (file.settings, flags.settings()?);
    let (title, mut question) = (shared.title.take(), shared.question.take());
    let heading = shared.heading.take();
    let mut parts = flags.parts();
    if parts.is_empty() {
        parts = file.parts;
    } else if shared.query.is_some() || !file.parts.is_empty() {
        // The teacher's words were about another instance.
        question = None;
    }
    if let Some(name) = &flags.part {
        let names: Vec<_> =
            parts.iter().map(|part| part.name.clone().unwrap_or_default()).collect();
        let index = names::find(&names, name).ok_or_else(|| {
            Place::new("--part")
                .says(tell!(input::no_part_named, name = quoted(name)))
                .help(names::suggest(&names, name))
        })?;
        parts = vec![parts.swap_remove(index)];
    }
    if parts.is_empty() {
        parts.push(Settings::default());
    }
    let lang = overrides.lang.unwrap_or(*shared.lang.get_or_insert(flags.default_lang));
    let parts = parts.into_iter().map(|part| overrides.clone().over(&part.over(&shared))).collect();
    Ok(Plan { title, question, heading, lang, parts })
}
