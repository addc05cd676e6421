//! Rewrites one page. What a directive writes is never scanned again.

use std::ops::Range;
use std::path::Path;

use bayeswork_messages::{tell, words};
use bayeswork_problem::{Lang, Place, Result, quoted};
use bayeswork_render::{Text, html, katex};

use crate::assets::with_assets;
use crate::directive::{Context, Expansion, HEADING_LEVEL};
use crate::embed::inert;
use crate::links::{Link, files_named};
use crate::scan::{Kind, OPENING, Span, scan};

/// Stands in every page, and goes on with its language.
pub const LABEL: &str = r#"class="bw-page" data-lang=""#;

/// A book may hold several languages, so a page's top folder or its title says which it is in.
pub fn language(file: &Path, text: &str, of_book: Lang) -> Lang {
    if let Some(lang) = Lang::ALL.into_iter().find(|lang| file.starts_with(lang.code())) {
        return lang;
    }
    let title = text.lines().find(|line| line.starts_with('#')).unwrap_or_default();
    if title.contains(|c| ('一'..='鿿').contains(&c)) { Lang::Zh } else { of_book }
}

pub struct Page<'a> {
    /// The text after mdBook's own preprocessors.
    pub text: &'a str,
    /// The file as the author wrote it.
    pub source: &'a str,
    pub path: &'a Path,
    /// Its folder, from the top of the site.
    pub folder: &'a Path,
    pub lang: Lang,
    /// `prev`, `next` or both, where that page is in another language.
    pub ends: &'a str,
}

impl Page<'_> {
    pub fn rewrite(&self, context: &mut Context) -> Result<String> {
        let spans = scan(self.text);
        context.links.extend(files_named(self.text, &spans).into_iter().map(|(file, range)| {
            Link { folder: self.folder.into(), file, place: self.place(&range) }
        }));
        let mut spans = spans.iter().filter(|span| !self.is_escaped(span)).peekable();
        let (mut page, mut done, mut has_box) = (String::new(), 0, false);
        // Where an open solution began: in the text, in the page, and among the shown answers.
        let mut solution: Option<(&Span, usize, usize)> = None;
        while let Some(span) = spans.next() {
            page += &self.text[done..span.range.start];
            done = span.range.end;
            let place = || self.place(&span.range);
            match span.kind {
                Kind::Unclosed(closing) => {
                    return Err(place()
                        .says(tell!(mdbook::never_closed, closing))
                        .help(tell!(mdbook::close_any_quotation)));
                }
                Kind::Math { display } => {
                    let inner =
                        std::iter::from_fn(|| spans.next_if(|inner| inner.range.start < done));
                    page += &self.math(span, display, inner, context)?;
                }
                Kind::Directive => {
                    match (self.expand(span, context)?, solution) {
                        (Expansion::Number(number), _) => {
                            page += &inert(&html::text(&Text::from(number)))
                        }
                        (Expansion::Blocks(blocks), _) => {
                            page += &self
                                .block(span, &inert(&html::fragment(&blocks, HEADING_LEVEL)))?;
                        }
                        (Expansion::Practice(html), _) => {
                            has_box = true;
                            page += &self.block(span, &inert(&html))?;
                        }
                        (Expansion::Solution, None) => {
                            solution = Some((span, page.len(), context.answered.len()));
                            let summary = words!(self.lang, mdbook::solution_notes);
                            page += &self.block(
                            span,
                            &format!("<div class=\"bw bw-notes\"><details><summary>{summary}</summary>"),
                        )?;
                        }
                        (Expansion::End, Some((_, start, answered))) => {
                            page += &self.block(span, "</details></div>")?;
                            if !context.solutions {
                                page.truncate(start);
                            }
                            context.answered.truncate(answered);
                            solution = None;
                        }
                        _ => return Err(place().says(tell!(mdbook::solution_end_must_take))),
                    }
                }
            }
        }
        match solution {
            Some((span, ..)) => Err(self
                .place(&span.range)
                .says(tell!(mdbook::solution_never_ends))
                .help(tell!(mdbook::add_bayeswork_end_after))),
            None => Ok(self.label(context) + &with_assets(&(page + &self.text[done..]), has_box)),
        }
    }

    /// What the page's script needs to know of it. Only a language other than the book's is named.
    fn label(&self, context: &Context) -> String {
        let lang = if self.lang == context.lang { "" } else { self.lang.tag() };
        let scroll = words!(self.lang, mdbook::scroll_sideways_rest);
        format!(
            "<div hidden {LABEL}{lang}\" data-ends=\"{}\" data-scroll=\"{scroll}\"></div>\n\n",
            self.ends
        )
    }

    fn expand(&self, span: &Span, context: &mut Context) -> Result<Expansion> {
        let arguments = &self.text[span.range.start + OPENING.len()..span.range.end - 2];
        let folder = self.path.parent().unwrap_or(Path::new(""));
        // In a table, an author escapes a bar out of habit.
        context.expand(&arguments.replace(r"\|", "|"), folder, &self.place(&span.range))
    }

    fn math<'s>(
        &self,
        span: &Span,
        display: bool,
        inner: impl Iterator<Item = &'s Span>,
        context: &mut Context,
    ) -> Result<String> {
        let signs = if display { 2 } else { 1 };
        let (mut tex, mut done) = (String::new(), span.range.start + signs);
        for directive in inner {
            let expansion = (directive.kind == Kind::Directive)
                .then(|| self.expand(directive, context))
                .transpose()?;
            let Some(Expansion::Number(number)) = expansion else {
                return Err(self
                    .place(&directive.range)
                    .says(tell!(mdbook::only_whole_value_directive)));
            };
            tex += &format!(
                "{}{{{}}}",
                &self.text[done..directive.range.start],
                katex::source(&number)
            );
            done = directive.range.end;
        }
        tex += &self.text[done..span.range.end - signs];
        let margin = self.margin(span);
        if margin.trim_start().starts_with('>') {
            tex = tex
                .lines()
                .map(|line| line.trim_start_matches([' ', '>']))
                .collect::<Vec<_>>()
                .join("\n");
        } else if margin.trim_start().starts_with('|') {
            tex = tex.replace(r"\|", "|");
        }
        katex::typeset(&tex, display).map(|html| inert(&html)).map_err(|error| {
            let error = self.place(&span.range).says(tell!(
                mdbook::cannot_typeset,
                tex = quoted(tex.trim()),
                error
            ));
            error.help(tell!(mdbook::mend_formula_plain_dollar))
        })
    }

    /// What stands before a span on its line.
    fn margin(&self, span: &Span) -> &str {
        self.text[..span.range.start].rsplit('\n').next().unwrap_or_default()
    }

    /// HTML as a block of its own, inside whatever list or quotation the directive is in.
    fn block(&self, span: &Span, html: &str) -> Result<String> {
        let margin = self.margin(span);
        let after = self.text[span.range.end..].lines().next().unwrap_or_default();
        if !after.trim().is_empty()
            || !margin.chars().all(|c| c.is_ascii_digit() || " \t>-*+.)".contains(c))
        {
            return Err(self
                .place(&span.range)
                .says(tell!(mdbook::directive_must_alone_line))
                .help(tell!(mdbook::only_value_goes_running)));
        }
        Ok(format!("{html}\n{}", margin.replace(|c| c != '>' && c != '\t', " ")))
    }

    /// Where the same text stands in the author's file, which `{{#include}}` may have shifted.
    fn in_source(&self, range: &Range<usize>) -> Option<usize> {
        let text = &self.text[range.clone()];
        let earlier = self.text[..range.start].matches(text).count();
        self.source.match_indices(text).nth(earlier).map(|(at, _)| at)
    }

    fn place(&self, range: &Range<usize>) -> Place {
        let line = |text: &str| text.matches('\n').count() as u64 + 1;
        match self.in_source(range) {
            Some(at) => Place::new(self.path.display()).line(line(&self.source[..at])),
            None => Place::new(tell!(mdbook::path_with_its_includes, path = self.path.display()))
                .line(line(&self.text[..range.start])),
        }
    }

    /// mdBook drops the `\` of `\{{#…}}` before we run, so only the source shows it.
    fn is_escaped(&self, span: &Span) -> bool {
        span.kind == Kind::Directive
            && self.in_source(&span.range).is_some_and(|at| self.source[..at].ends_with('\\'))
    }
}
