use std::path::PathBuf;

use bayeswork_classroom::grade::{Class, GRADEBOOK, Job};
use bayeswork_input::Flags;
use bayeswork_problem::Result;

use crate::report::{self, Status};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  bayeswork grade problem.toml submissions.zip -o marked
  bayeswork grade week4/problems download.zip -o marked --gradebook grades.csv --overrides regrades.csv")]
pub struct Grade {
    /// A TOML problem file, a table, or the problems/ folder that `generate` wrote
    problem: PathBuf,
    /// A folder or a zip, with a file or a sub-folder for each student; or Moodle's or Canvas's download
    submissions: PathBuf,
    /// The folder for grades.csv, review.csv, summary.html and feedback/
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// A person's marks, in the columns of review.csv
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
    /// Moodle's grading worksheet or Canvas's gradebook, of which a copy is filled in
    #[arg(long, value_name = "SHEET")]
    gradebook: Option<PathBuf>,
    /// The gradebook's column for the marks, if it has several assignments
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    column: Option<String>,
    #[command(flatten)]
    flags: Flags,
}

impl Grade {
    pub fn run(self) -> Result<Status> {
        let tally = report::with_progress(|progress, warnings| {
            let job = Job {
                class: &Class::load(&self.problem, &self.flags, warnings)?,
                submissions: &self.submissions,
                overrides: self.overrides.as_deref(),
                gradebook: self.gradebook.as_deref(),
                column: self.column.as_deref(),
                output: &self.output,
                progress,
            };
            job.run(warnings)
        })?;
        let within = |name: &str| self.output.join(name).display().to_string();
        report::line(&format!(
            "Marked {} of {}. See {} and {}",
            tally.students - tally.flagged,
            tally.students,
            within("grades.csv"),
            within("summary.html")
        ))?;
        if self.gradebook.is_some() {
            report::line(&format!("The sheet to upload is {}", within(GRADEBOOK)))?;
        }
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
