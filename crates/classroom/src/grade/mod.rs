//! Marks a whole class. A script that a person must see is flagged, and never silently scored.

mod overrides;
mod pages;
mod result;
mod sheets;
mod submissions;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use bayeswork_input::folder::{Staged, files_under, resolved};
use bayeswork_problem::{Diagnostic, Place, Problem, Result};
use bayeswork_render::html;

use overrides::Override;
use result::Graded;
use submissions::Submission;

pub struct Job<'a> {
    pub problem: &'a Problem,
    /// The problem's own files.
    pub inputs: &'a [PathBuf],
    pub submissions: &'a Path,
    pub overrides: Option<&'a Path>,
    pub output: &'a Path,
    /// Told how many scripts are done, and how many there are.
    pub progress: &'a (dyn Fn(usize, usize) + Sync),
}

pub struct Tally {
    pub students: usize,
    pub flagged: usize,
    /// The files in the output that list what a person must see.
    pub reviews: Vec<String>,
}

fn is_review(file: &str) -> bool {
    file.starts_with("review") && file.ends_with(".csv")
}

impl Job<'_> {
    pub fn run(&self, warnings: &mut Vec<Diagnostic>) -> Result<Tally> {
        let output = resolved(self.output);
        if output.starts_with(resolved(self.submissions)) {
            return Err(Place::new(self.output.display())
                .says("the output cannot go among the submissions")
                .help("choose a folder beside them"));
        }
        // A teacher's own overrides may live in the output folder.
        let own = self.overrides.map(resolved).and_then(|file| {
            Some(file.strip_prefix(&output).ok()?.to_string_lossy().replace('\\', "/"))
        });
        let inputs = [self.inputs, &[self.submissions.to_owned()]].concat();
        let staged = Staged::begin(self.output, &inputs, |file| {
            is_review(file) || Some(file) == own.as_deref()
        })?;
        let submissions = submissions::read(self.submissions, self.problem.lang)?;
        let students: Vec<_> =
            submissions.iter().map(|submission| submission.student.as_str()).collect();

        let mut reviews = files_under(&output).unwrap_or_default();
        reviews.retain(|file| is_review(file));
        reviews.sort_by_key(|file| (staged.keeps(file), file.len()));
        let mut rows = Vec::new();
        for file in &reviews {
            rows.extend(overrides::read(
                &self.output.join(file),
                self.problem,
                &students,
                staged.keeps(file),
                Some(warnings),
            )?);
        }
        if let Some(file) = self.overrides {
            rows.extend(overrides::read(
                file,
                self.problem,
                &students,
                own.as_deref().is_some_and(is_review),
                None,
            )?);
        }
        let graded = self.grade_all(&submissions, &rows, &staged)?;

        reviews.retain(|file| staged.keeps(file));
        let fresh = sheets::review(self.problem, &graded, &rows);
        let mut names =
            ["review.csv".to_owned()].into_iter().chain((2..).map(|n| format!("review-{n}.csv")));
        if let Some(name) =
            names.find(|name| !staged.keeps(name)).filter(|_| fresh.len() > 1 || reviews.is_empty())
        {
            staged.write(&name, sheets::csv(&fresh))?;
            reviews.push(name);
        }
        staged.write("grades.csv", sheets::csv(&sheets::grades(self.problem, &graded)))?;
        staged.write("summary.html", html::page(&pages::summary(self.problem, &graded)))?;
        staged.finish()?;
        Ok(Tally {
            students: graded.len(),
            flagged: graded.iter().filter(|graded| graded.needs_review()).count(),
            reviews,
        })
    }

    /// Checks each script and writes its feedback, on every core.
    fn grade_all(
        &self,
        submissions: &[Submission],
        rows: &[Override],
        staged: &Staged,
    ) -> Result<Vec<Graded>> {
        let files = file_names(submissions.iter().map(|submission| submission.student.as_str()));
        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let work = || {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .take_while(|&index| index < submissions.len());
            let graded = indices.map(|index| {
                let (mut graded, verdicts) = Graded::new(self.problem, &submissions[index], rows);
                graded.settle(self.problem);
                staged.write(
                    &format!("feedback/{}.html", files[index]),
                    html::page(&pages::feedback(self.problem, &graded, verdicts)),
                )?;
                (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, submissions.len());
                Ok((index, graded))
            });
            graded.collect::<Result<Vec<_>>>()
        };
        let mut graded = std::thread::scope(|scope| {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            let start =
                |_| std::thread::Builder::new().stack_size(16 << 20).spawn_scoped(scope, work);
            let helpers: Vec<_> = (1..cores).map(start).filter_map(|thread| thread.ok()).collect();
            let own = work();
            let all = helpers.into_iter().map(|thread| {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            all.chain([own]).collect::<Result<Vec<_>>>()
        })?
        .concat();
        graded.sort_by_key(|(index, _)| *index);
        Ok(graded.into_iter().map(|(_, graded)| graded).collect())
    }
}

/// A file name for each, safe on every system and distinct whatever the letter case.
fn file_names<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken: HashSet<String> = ["con", "prn", "aux", "nul"].map(String::from).into();
    let file_name = |name: &str| {
        let safe = name[..name.floor_char_boundary(150)]
            .replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), "_");
        let safe = if safe.starts_with('.') || safe.is_empty() { format!("_{safe}") } else { safe };
        let mut candidates = [safe.clone()].into_iter().chain((2..).map(|n| format!("{safe}-{n}")));
        candidates.find(|candidate| taken.insert(candidate.to_lowercase())).unwrap_or_default()
    };
    names.map(file_name).collect()
}
