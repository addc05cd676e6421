use std::path::PathBuf;

use bayeswork_classroom::grade::Job;
use bayeswork_input::{Flags, load};
use bayeswork_problem::Result;
use indicatif::ProgressBar;

use crate::report::{self, Status};

/// Mark a class's submissions, with feedback for each student
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bayeswork grade problem.toml submissions.zip -o marked
  bayeswork grade problem.toml submissions.zip -o marked --overrides regrades.csv")]
pub struct Grade {
    /// A TOML problem file, or a table
    problem: PathBuf,
    /// A folder or a zip, with a file or a sub-folder for each student
    submissions: PathBuf,
    /// The folder for grades.csv, review.csv, summary.html and feedback/
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// A person's marks, in the columns of review.csv
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

impl Grade {
    pub fn run(self) -> Result<Status> {
        let mut loaded = load(&self.problem, &self.flags)?;
        // It draws only on a terminal.
        let bar = ProgressBar::no_length();
        let job = Job {
            problem: &loaded.problem,
            inputs: &loaded.inputs,
            submissions: &self.submissions,
            overrides: self.overrides.as_deref(),
            output: &self.output,
            progress: &|done, all| {
                bar.set_length(all as u64);
                bar.set_position(done as u64);
            },
        };
        let tally = job.run(&mut loaded.warnings);
        bar.finish_and_clear();
        report::warn(&loaded.warnings);
        let (tally, within) = (tally?, |name: &str| self.output.join(name).display().to_string());
        report::line(&format!(
            "Marked {} of {}. See {} and {}",
            tally.students - tally.flagged,
            tally.students,
            within("grades.csv"),
            within("summary.html")
        ))?;
        if tally.flagged == 0 {
            return Ok(Status::Done);
        }
        let reviews: Vec<_> = tally.reviews.iter().map(|name| within(name)).collect();
        report::line(&format!(
            "A person must look at {}. Fill in {}, and run this again.",
            tally.flagged,
            reviews.join(" and ")
        ))?;
        Ok(Status::Unsure)
    }
}
