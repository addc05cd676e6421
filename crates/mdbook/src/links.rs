//! A page's links to other files of its site, and whether they lead anywhere.

use std::ops::Range;
use std::path::{Path, PathBuf};

use bayeswork_input::folder::resolved;
use bayeswork_messages::tell;
use bayeswork_problem::{Diagnostic, Place, quoted};
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

use crate::scan::Span;

pub struct Link {
    /// The folder of its page, from the top of the site.
    pub folder: PathBuf,
    pub file: String,
    pub place: Place,
}

/// Editors paste a picture as its place on the author's own disk: `C:\…` or `file:…`.
fn is_on_disk(file: &str) -> bool {
    file.split_once(':').is_some_and(|(scheme, _)| scheme.len() == 1 || scheme == "file")
}

/// The files that a page links to or shows, and where. Those of other sites are left out.
pub fn files_named(page: &str, spans: &[Span]) -> Vec<(String, Range<usize>)> {
    let events = Parser::new_ext(page, Options::ENABLE_FOOTNOTES).into_offset_iter();
    let named = events.filter_map(|(event, range)| {
        let Event::Start(
            Tag::Link { dest_url, link_type, .. } | Tag::Image { dest_url, link_type, .. },
        ) = event
        else {
            return None;
        };
        let file = dest_url.split(['#', '?']).next()?;
        let is_ours =
            is_on_disk(file) || !(file.is_empty() || file.starts_with('/') || file.contains(':'));
        let is_math = spans.iter().any(|span| span.range.contains(&range.start));
        (is_ours && !is_math && link_type != LinkType::Email)
            .then(|| (percent_decode_str(file).decode_utf8_lossy().into_owned(), range))
    });
    named.collect()
}

impl Link {
    /// A warning, if the built site lacks its file.
    pub fn broken_in(&self, site: &Path) -> Option<Diagnostic> {
        let built = self.file.strip_suffix(".md").map(|stem| format!("{stem}.html"));
        let path = site.join(&self.folder).join(built.as_ref().unwrap_or(&self.file));
        let path = if path.is_dir() { path.join("index.html") } else { path };
        if path.exists() && resolved(&path).starts_with(resolved(site)) {
            return None;
        }
        let warning = self.place.says(tell!(mdbook::link_leads_nowhere, file = quoted(&self.file)));
        Some(warning.help(match built {
            Some(page) if page.ends_with("README.html") => tell!(mdbook::readme_becomes_index),
            Some(_) => tell!(mdbook::mend_link_or_list_page),
            None => tell!(mdbook::mend_link_or_copy_file),
        }))
    }
}
