//! `mdbook-bayeswork`, which stock mdBook runs for a book with `[preprocessor.bayeswork]`.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// The mdBook preprocessor of Bayeswork. mdBook runs it; you need not
#[derive(Parser)]
#[command(
    name = "mdbook-bayeswork",
    version,
    after_help = "Example, in book.toml:\n  [preprocessor.bayeswork]\n  after = [\"links\"]"
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Exit with 0 if this renderer is supported
    Supports { renderer: String },
}

fn main() -> ExitCode {
    if let Some(Command::Supports { renderer }) = Cli::parse().command {
        return ExitCode::from(u8::from(!matches!(&*renderer, "html" | "markdown")));
    }
    let mut warnings = Vec::new();
    let book = bayeswork_mdbook::preprocess(io::stdin().lock(), &mut warnings);
    warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    let written = book.map_err(|error| error.to_string()).and_then(|book| {
        io::stdout().write_all(book.as_bytes()).map_err(|error| error.to_string())
    });
    written.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}
