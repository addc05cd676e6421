use std::path::PathBuf;

use bayeswork_derive::Detail;
use bayeswork_derive::internal::{Options, document, json};
use bayeswork_input::{Flags, load};
use bayeswork_problem::{Place, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::report::{self, Format, Output, Status};

/// Write the worked solution of a problem
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bayeswork solve table.csv --query X1=2,X2=S --lambda 1
  bayeswork solve problem.toml --detail question -o sheet.html")]
pub struct Solve {
    /// A TOML problem file, or a table (CSV, text, Markdown, xlsx, ods, ARFF); - is standard input
    problem: PathBuf,
    /// The exercise only, the answer only, steps (1)-(3), or those with checks and theory
    #[arg(long, default_value = "normal", value_parser = details())]
    detail: Detail,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    flags: Flags,
}

fn details() -> impl TypedValueParser<Value = Detail> {
    PossibleValuesParser::new(["question", "brief", "normal", "full"]).map(|name| match &*name {
        "question" => Detail::Question,
        "brief" => Detail::Brief,
        "full" => Detail::Full,
        _ => Detail::Normal,
    })
}

impl Solve {
    pub fn run(self) -> Result<Status> {
        let format = self.output.format()?;
        if format == Format::Json && self.detail == Detail::Question {
            let error = Place::new("--detail")
                .says("JSON always holds the answers, so it cannot be a question");
            return Err(error.help("choose another format, or leave out `--detail`"));
        }
        let loaded = load(&self.problem, &self.flags)?;
        report::warn(&loaded.warnings);
        let options = Options { detail: self.detail, pictures: format == Format::Html };
        self.output.write(
            || document(&loaded.problem, options),
            || json(&loaded.problem),
            &loaded.inputs,
        )?;
        Ok(Status::Done)
    }
}
