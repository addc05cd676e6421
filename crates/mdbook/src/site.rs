//! Starting a book, and building its site with no separate mdBook.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use bayeswork_input::folder::{self, Staged, files_under, resolved};
use bayeswork_input::output::unwritable;
use bayeswork_messages::tell;
use bayeswork_problem::{Diagnostic, Lang, Place, Result};
use mdbook_driver::MDBook;
use mdbook_driver::config::Config;
use mdbook_driver::errors::Error;

use crate::assets::linked;
use crate::page::LABEL;
use crate::practice::Bundle;
use crate::preprocessor::{AFTER, InProcess, NO_SOLUTIONS, is_key};

macro_rules! starter {
    ($lang:literal) => {
        starter!($lang: "" "book.toml", "src/" "SUMMARY.md", "src/" "exercise.md", "problems/" "bus.toml")
    };
    ($lang:literal: $($folder:literal $file:literal),*) => {
        &[
            $((concat!($folder, $file), include_bytes!(concat!("../assets/starter/", $lang, "/", $file))),)*
            (".gitignore", b"/site\n"),
        ]
    };
}

/// A language with no course of its own gets the English one.
pub fn create(root: &Path, lang: Lang) -> Result<()> {
    folder::start(root, if lang == Lang::Zh { starter!("zh") } else { starter!("en") })
}

/// Builds the site, and returns its folder. mdBook empties the folder that it builds in, so it
/// gets a fresh one.
pub fn build(
    root: &Path,
    destination: Option<&Path>,
    no_solutions: bool,
    practice: Option<&Path>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<PathBuf> {
    let settings = root.join("book.toml");
    if !settings.is_file() {
        return Err(Place::new(root.display())
            .says(tell!(mdbook::no_book_toml))
            .help(tell!(mdbook::start_book_bayeswork_book)));
    }
    let failed = |error: Error| {
        error.downcast().unwrap_or_else(|error: Error| {
            let message = format!("{error:#}");
            Place::new(root.display())
                .says(message.split_whitespace().collect::<Vec<_>>().join(" "))
        })
    };
    let bundle = practice.map(Bundle::open).transpose()?;
    let mut config = Config::from_disk(&settings).map_err(failed)?;
    config.update_from_env().map_err(failed)?;
    let destination =
        destination.map_or_else(|| root.join(&config.build.build_dir), Path::to_owned);
    let pages = root.join(&config.book.src);
    if resolved(&destination).starts_with(resolved(&pages)) {
        let error = Place::new(destination.display()).says(tell!(mdbook::site_cannot_go_inside));
        return Err(error.help(tell!(mdbook::choose_another_dest_dir)));
    }
    let staged = Staged::begin(
        &destination,
        &[settings, pages.clone()]
            .into_iter()
            .chain(practice.map(Path::to_owned))
            .collect::<Vec<_>>(),
        |_| false,
    )?;
    config.build.build_dir = staged.path();
    // A page that the summary names by mistake should fail the build, not appear empty.
    config.build.create_missing = false;
    let mut after: Vec<String> = config.get(AFTER).map_err(failed)?.unwrap_or_default();
    after.push("links".into());
    config.set(AFTER, after).map_err(failed)?;
    if no_solutions {
        config.set(NO_SOLUTIONS, true).map_err(failed)?;
    }
    let preprocessor = InProcess { practice: bundle.is_some(), ..InProcess::default() };
    let mut book = MDBook::load_with_config(root, config).map_err(failed)?;
    book.with_preprocessor(preprocessor.clone()).build().map_err(failed)?;
    if let Some(mut seen) = preprocessor.seen.take() {
        warnings.append(&mut seen.warnings);
        warnings.extend(seen.links.iter().filter_map(|link| link.broken_in(&staged.path())));
        // mdBook has copied every file beside the pages, and some of those hold answers.
        let files =
            files_under(&staged.path()).map_err(|error| unwritable(&destination, &error))?;
        let tells =
            |file: &&String| is_key(file) || seen.exercises.contains(&resolved(&pages.join(file)));
        for file in files.iter().filter(|_| !seen.solutions).filter(tells) {
            fs::remove_file(staged.path().join(file))
                .map_err(|error| unwritable(&destination, &error))?;
        }
    }
    let files = files_under(&staged.path()).map_err(|error| unwritable(&destination, &error))?;
    let mut assets = BTreeMap::new();
    for file in files.iter().filter(|file| file.ends_with(".html")) {
        let Ok(page) = fs::read_to_string(staged.path().join(file)) else { continue };
        let page = in_own_language(&page).filter(|_| file != "print.html").unwrap_or(page);
        staged.write(file, linked(&page, &"../".repeat(file.matches('/').count()), &mut assets))?;
    }
    assets.iter().try_for_each(|(name, content)| staged.write(name, content))?;
    bundle.iter().try_for_each(|bundle| bundle.install(&staged))?;
    staged.finish().map(|()| destination)
}

/// mdBook gives every page the book's language. The page's script mends that only where scripts run.
fn in_own_language(page: &str) -> Option<String> {
    let lang = page.split_once(LABEL)?.1.split('"').next().filter(|lang| !lang.is_empty())?;
    let (before, rest) = page.split_once(r#"<html lang=""#)?;
    Some(format!(r#"{before}<html lang="{lang}"{}"#, rest.split_once('"')?.1))
}
