//! mdBook's protocol: a book in, the same book out with its pages rewritten.

use std::cell::RefCell;
use std::io::Read;
use std::rc::Rc;

use bayeswork_input::folder::files_under;
use bayeswork_messages::tell;
use bayeswork_problem::{Diagnostic, Lang, Place, Result};
use mdbook_preprocessor::book::Book;
use mdbook_preprocessor::{Preprocessor, PreprocessorContext};

use crate::directive::Context;
use crate::page::{self, Page};

pub const NO_SOLUTIONS: &str = "preprocessor.bayeswork.no-solutions";
pub const AFTER: &str = "preprocessor.bayeswork.after";

/// Reads what stock mdBook sends, and returns what it expects back.
pub fn preprocess(input: impl Read, warnings: &mut Vec<Diagnostic>) -> Result<String> {
    let failed = |error: &dyn std::fmt::Display| {
        Place::default().says(format!("{error:#}")).help(tell!(mdbook::mdbook_bayeswork_run_mdbook))
    };
    let (context, book) =
        mdbook_preprocessor::parse_input(input).map_err(|error| failed(&error))?;
    let after: Vec<String> = context.config.get(AFTER).ok().flatten().unwrap_or_default();
    if !after.iter().any(|name| name == "links")
        && book.chapters().any(|page| page.content.contains("{{#include"))
    {
        let warning = Place::new("book.toml").says(tell!(mdbook::directives_math_included_files));
        warnings.push(warning.help(tell!(mdbook::add_after_links_under)));
    }
    let (book, mut seen) = rewrite(&context, book, false)?;
    // Stock mdBook publishes every file beside the pages, and a preprocessor cannot stop it.
    let source = context.root.join(&context.config.book.src);
    let files = files_under(&source).unwrap_or_default();
    if let Some(key) = files.iter().find(|file| !seen.solutions && is_key(file)) {
        let error =
            Place::new(source.join(key).display()).says(tell!(mdbook::mdbook_would_publish_answer));
        return Err(error.help(tell!(mdbook::move_problems_their_keys)));
    }
    warnings.append(&mut seen.warnings);
    serde_json::to_string(&book).map_err(|error| failed(&error))
}

pub fn is_key(file: &str) -> bool {
    file.ends_with(".key.json")
}

fn rewrite(
    mdbook: &PreprocessorContext,
    mut book: Book,
    practice: bool,
) -> Result<(Book, Context)> {
    let no_solutions = mdbook
        .config
        .get(NO_SOLUTIONS)
        .map_err(|_| Place::new("book.toml").says(tell!(mdbook::no_solutions_must_true)))?;
    let language = mdbook.config.book.language.as_deref().unwrap_or_default();
    let mut context = Context {
        root: mdbook.root.clone(),
        lang: Lang::of_tag(language),
        solutions: no_solutions != Some(true),
        practice,
        warnings: Vec::new(),
        exercises: Vec::new(),
        answered: Vec::new(),
        links: Vec::new(),
    };
    // In the order of reading, which is not that of the walk below.
    let pages = book.chapters().filter(|chapter| chapter.source_path.is_some());
    let pages: Vec<_> = pages
        .map(|chapter| {
            (
                chapter.source_path.clone(),
                page::language(
                    chapter.path.as_deref().unwrap_or("".as_ref()),
                    &chapter.content,
                    context.lang,
                ),
            )
        })
        .collect();
    let mut outcome = Ok(());
    book.for_each_chapter_mut(|chapter| {
        let (Ok(()), Some(file)) = (&outcome, &chapter.source_path) else { return };
        let path = mdbook.root.join(&mdbook.config.book.src).join(file);
        let source = std::fs::read_to_string(&path).unwrap_or_default();
        let at = pages.iter().position(|(own, _)| *own == chapter.source_path).unwrap_or_default();
        let lang = pages[at].1;
        let ends = [("prev", at.wrapping_sub(1)), ("next", at + 1)].map(|(way, to)| {
            if pages.get(to).is_some_and(|(_, own)| *own != lang) { way } else { "" }
        });
        let page = Page {
            text: &chapter.content,
            source: &source,
            path: &path,
            folder: file.parent().unwrap_or("".as_ref()),
            lang,
            ends: &ends.join(" "),
        };
        outcome = page.rewrite(&mut context).map(|text| chapter.content = text);
    });
    outcome?;
    for (problem, place) in &context.answered {
        if !context.solutions && context.exercises.contains(problem) {
            let warning = place.says(tell!(mdbook::shows_answers_problem_also));
            context.warnings.push(warning.help(tell!(mdbook::hide_them_put_between)));
        }
    }
    Ok((book, context))
}

/// The preprocessor within our own build, which keeps what it met for its caller.
#[derive(Clone, Default)]
pub struct InProcess {
    pub practice: bool,
    pub seen: Rc<RefCell<Option<Context>>>,
}

impl Preprocessor for InProcess {
    fn name(&self) -> &str {
        "bayeswork"
    }

    fn run(
        &self,
        context: &PreprocessorContext,
        book: Book,
    ) -> mdbook_preprocessor::errors::Result<Book> {
        let (book, seen) = rewrite(context, book, self.practice)?;
        self.seen.replace(Some(seen));
        Ok(book)
    }
}
