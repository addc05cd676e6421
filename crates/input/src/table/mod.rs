//! Tables as people save them. Each format yields records, and `header` finds the table in them.

mod arff;
mod delimited;
mod header;
mod separator;
mod spreadsheet;

use bayeswork_problem::{At, Diagnostic, Plan, Problem, Result, quoted};
use encoding_rs::Encoding;

use crate::source::Source;
use header::Sink;

/// How to read a file, where the user has said.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub sheet: Option<At<String>>,
    pub encoding: Option<At<String>>,
    pub delimiter: Option<At<String>>,
    pub no_header: Option<bool>,
    pub transposed: bool,
}

/// `first_line` is the line of `source.place` on which the table's text starts.
pub fn read(
    source: Source,
    first_line: u64,
    layout: &Layout,
    plan: Plan,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Problem> {
    if spreadsheet::is_workbook(&source.head) {
        let mut sink = Sink::new(plan, layout, source.place.clone());
        spreadsheet::read(source, layout.sheet.as_ref(), &mut sink, warnings)?;
        return sink.finish(warnings);
    }
    let encoding = layout.encoding.as_ref().map(|label| {
        Encoding::for_label_no_replacement(label.value.as_bytes()).ok_or_else(|| {
            let error =
                label.place.says(format!("{} is not a known encoding", quoted(&label.value)));
            error.help("try utf-8, gbk, big5, utf-16le or windows-1252")
        })
    });
    let source = source.decoded(encoding.transpose()?, plan.lang)?;
    let sample = String::from_utf8_lossy(&source.head).replace("\r\n", "\n").replace('\r', "\n");
    if sample.contains('\0') || sample.starts_with("%PDF") {
        return Err(source.place.says("this is not text, nor a spreadsheet").help(
            "save the table as CSV or xlsx; for UTF-16 with no byte-order mark, pass `--encoding utf-16le`",
        ));
    } else if arff::is_arff(&sample) {
        return arff::read(source, first_line, plan, warnings);
    }
    let separator = separator::choose(&sample, layout.delimiter.as_ref())?;
    let mut sink = Sink::new(plan, layout, source.place.clone());
    delimited::read(source, first_line, separator, &mut sink)?;
    sink.finish(warnings)
}
