//! A CSV file that is to be written back: every cell is kept as it is.

use bayeswork_problem::{Lang, Place, Result};

use super::separator::{self, Separator};
use super::spreadsheet::is_workbook;
use crate::output::csv_text;
use crate::source::Source;

/// In MiB.
const MAX_SHEET: u64 = 64;

pub struct Sheet {
    pub place: Place,
    /// Each with its line.
    pub rows: Vec<(u64, Vec<String>)>,
    delimiter: u8,
    /// Whether to write a byte-order mark: it had one, or it was not UTF-8 and now will be.
    is_marked: bool,
}

impl Sheet {
    pub fn read(source: Source) -> Result<Self> {
        let place = source.place.clone();
        if is_workbook(&source.head) {
            return Err(place
                .says("this is a workbook, and the platforms take CSV")
                .help("give the CSV file as it was downloaded"));
        }
        let bytes = source.into_bytes(MAX_SHEET)?;
        let is_marked = bytes.starts_with("\u{feff}".as_bytes()) || str::from_utf8(&bytes).is_err();
        let text = Source::new(&bytes[..], place.clone())?.into_text(Lang::Zh, MAX_SHEET)?;
        if text.contains('\u{fffd}') {
            return Err(place
                .says("some of this is not text in the file's encoding")
                .help("download it again, or save it as UTF-8"));
        }
        // A title above the header has no separator.
        let header = text
            .lines()
            .filter(|line| line.contains([',', ';', '\t']))
            .take(5)
            .collect::<Vec<_>>()
            .join("\n");
        let delimiter = if let Separator::Ascii(delimiter) = separator::choose(&header, None)? {
            delimiter
        } else {
            b','
        };
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(text.as_bytes());
        let rows = reader.records().map(|record| {
            let record =
                record.map_err(|error| crate::source::unreadable(&place, &error.into()))?;
            Ok((
                record.position().map_or(0, csv::Position::line),
                record.iter().map(String::from).collect(),
            ))
        });
        Ok(Self { rows: rows.collect::<Result<_>>()?, place, delimiter, is_marked })
    }

    pub fn bytes(&self) -> Vec<u8> {
        let start = if self.is_marked { "\u{feff}" } else { "" };
        (start.to_owned() + &csv_text(self.rows.iter().map(|(_, row)| row), self.delimiter)).into()
    }
}
