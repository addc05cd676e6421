use std::path::PathBuf;

use bayeswork_classroom::keys::{self, Standing};
use bayeswork_problem::Result;

use crate::report::{self, Status};

#[derive(clap::Subcommand)]
pub enum Keys {
    /// Write NAME.key.json beside each NAME.toml
    #[command(after_help = "Example:\n  bayeswork keys update problems")]
    Update(Paths),
    /// Recompute the answers, and exit with 1 if any differs from its key
    #[command(after_help = "Example:\n  bayeswork keys verify problems")]
    Verify(Paths),
}

#[derive(clap::Args)]
pub struct Paths {
    /// Problem files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

impl Keys {
    pub fn run(self) -> Result<Status> {
        let update = matches!(self, Self::Update(_));
        let (Self::Update(Paths { paths }) | Self::Verify(Paths { paths })) = self;
        let problems = keys::problems(&paths)?;
        let (mut current, mut failed) = (0, false);
        for problem in &problems {
            let mut warnings = Vec::new();
            let standing = keys::review(problem, update, &mut warnings);
            report::warn(&warnings);
            // One broken problem must not hide what happened to the others.
            let Ok(standing) = standing.inspect_err(report::error) else {
                failed = true;
                continue;
            };
            current += usize::from(
                standing == Standing::Current || (update && standing != Standing::Orphaned),
            );
            let (name, key) = (problem.display(), keys::key_of(problem));
            match standing {
                Standing::Current => {}
                Standing::Missing if update => {
                    report::line(&format!("written   {}", key.display()))?
                }
                Standing::Missing => {
                    report::line(&format!("missing   {}, the key of {name}", key.display()))?
                }
                Standing::Orphaned => {
                    report::line(&format!(
                        "orphaned  {}: there is no {name}; restore it, or delete the key",
                        key.display()
                    ))?;
                }
                Standing::Changed(moved) => {
                    report::line(&format!(
                        "{}   {name}",
                        if update { "updated" } else { "changed" }
                    ))?;
                    moved.iter().try_for_each(|line| report::line(&format!("  {line}")))?;
                }
            }
        }
        let sound = current == problems.len();
        let advice = if sound || update || failed {
            ""
        } else {
            " If the changes are meant, run `bayeswork keys update`."
        };
        report::line(&format!("Keys up to date: {current} of {}.{advice}", problems.len()))?;
        Ok(match () {
            () if failed => Status::Failed,
            () if sound || update => Status::Done,
            () => Status::Wrong,
        })
    }
}
