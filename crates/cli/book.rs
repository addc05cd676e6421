use std::path::PathBuf;

use bayeswork_messages::tell;
use bayeswork_problem::{Lang, Result};
use tracing_subscriber::filter::LevelFilter;

use crate::report::{self, Status};
use crate::usage::{Language, examples};

#[derive(clap::Subcommand)]
pub enum Book {
    #[command(about = tell!(help::start_small_course_new))]
    #[command(after_help = examples(&["bayeswork book new my-course"]))]
    New {
        dir: PathBuf,
        #[command(flatten)]
        language: Language,
    },
    #[command(about = tell!(help::build_book_site_works))]
    #[command(after_help = examples(&["bayeswork book build my-course --no-solutions"]))]
    Build {
        #[arg(help = tell!(help::folder_holds_book_toml))]
        #[arg(default_value = ".")]
        dir: PathBuf,
        #[arg(help = tell!(help::where_site_goes_default))]
        #[arg(short, long, value_name = "OUT")]
        dest_dir: Option<PathBuf>,
        #[arg(help = tell!(help::leave_exercises_answers_out))]
        #[arg(long)]
        no_solutions: bool,
        #[arg(help = tell!(help::mark_working_browser_bundle))]
        #[arg(long, value_name = "BUNDLE")]
        practice: Option<PathBuf>,
        #[command(flatten)]
        language: Language,
    },
}

impl Book {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::New { dir, .. } => {
                bayeswork_mdbook::create(&dir, Lang::of_user())?;
                report::line(&tell!(cli::started_course_build_bayeswork, dir = dir.display()))?;
            }
            Self::Build { dir, dest_dir, no_solutions, practice, .. } => {
                // mdBook reports a failed include or an unclosed tag only in its log.
                let log = tracing_subscriber::fmt().with_writer(std::io::stderr).without_time();
                log.with_target(false).with_max_level(LevelFilter::WARN).init();
                let mut warnings = Vec::new();
                let site = bayeswork_mdbook::build(
                    &dir,
                    dest_dir.as_deref(),
                    no_solutions,
                    practice.as_deref(),
                    &mut warnings,
                );
                report::warn(&warnings);
                report::line(&tell!(
                    cli::built_site_open,
                    site = site?.join("index.html").display()
                ))?;
            }
        }
        Ok(Status::Done)
    }
}
