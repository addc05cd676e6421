//! Opening a file or standard input, and turning its bytes into text.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use bayeswork_messages::{tell, words};
use bayeswork_problem::{Diagnostic, Lang, Place, Result, quoted};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

/// How much of a stream is looked at to learn its kind, encoding and separator.
const SAMPLE_BYTES: u64 = 1 << 16;

pub struct Source<'a> {
    pub place: Place,
    /// The first bytes.
    pub head: Vec<u8>,
    rest: Box<dyn Read + 'a>,
}

pub fn place_of(path: &Path) -> Place {
    if path == Path::new("-") {
        Place::new(tell!(input::standard_input))
    } else {
        Place::new(path.display())
    }
}

pub fn unreadable(place: &Place, error: &io::Error) -> Diagnostic {
    match error.kind() {
        io::ErrorKind::NotFound => {
            // Notepad adds an extension, and Windows hides it.
            let saved = format!("{}.txt", place.source);
            place.says(tell!(input::no_such_file)).help(match Path::new(&saved).is_file() {
                true => tell!(input::name_it_has, name = quoted(&saved)),
                false => tell!(input::check_name_folder).into(),
            })
        }
        io::ErrorKind::IsADirectory => {
            place.says(tell!(input::folder_not_file)).help(tell!(input::name_one_file))
        }
        _ => place.says(tell!(input::cannot_read_this_error, error = in_words(error))),
    }
}

/// The system's own words are in English, whatever the user's language.
pub fn in_words(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => tell!(input::no_such_folder),
        io::ErrorKind::IsADirectory => tell!(input::folder_not_file),
        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
            tell!(input::not_permitted)
        }
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => tell!(input::disk_full),
        _ => return error.to_string(),
    }
    .into()
}

/// The language settles short files that fit several encodings.
pub(crate) fn guess(bytes: &[u8], is_all: bool, lang: Lang) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, is_all);
    detector.guess(
        Some(words!(lang, language::domain).as_bytes()).filter(|own| !own.is_empty()),
        Utf8Detection::Allow,
    )
}

impl<'a> Source<'a> {
    /// `-` is standard input.
    pub fn open(path: &Path) -> Result<Self> {
        let place = place_of(path);
        if path == Path::new("-") {
            return Self::new(io::stdin(), place);
        }
        Self::new(File::open(path).map_err(|error| unreadable(&place, &error))?, place)
    }

    /// Opens a file that, after every link is followed, must be under the root if there is one.
    pub fn open_within(path: &Path, root: Option<&Path>) -> Result<Self> {
        if let Some(root) = root {
            let real = |path: &Path| {
                path.canonicalize().map_err(|error| unreadable(&place_of(path), &error))
            };
            if !real(path)?.starts_with(real(root)?) {
                return Err(place_of(path)
                    .says(tell!(input::outside_book_folder))
                    .help(tell!(input::copy_into_book)));
            }
        }
        Self::open(path)
    }

    pub fn new(mut reader: impl Read + 'a, place: Place) -> Result<Self> {
        // With no room, a short file is read a few bytes at a time.
        let mut head = Vec::with_capacity(1 << 12);
        let read = reader.by_ref().take(SAMPLE_BYTES).read_to_end(&mut head);
        read.map_err(|error| unreadable(&place, &error))?;
        Ok(Self { place, head, rest: Box::new(reader) })
    }

    /// Whether the head is all there is.
    pub fn is_short(&self) -> bool {
        (self.head.len() as u64) < SAMPLE_BYTES
    }

    pub fn into_reader(self) -> impl Read + 'a {
        Cursor::new(self.head).chain(self.rest)
    }

    /// The same stream as UTF-8.
    pub fn decoded(self, encoding: Option<&'static Encoding>, lang: Lang) -> Result<Self> {
        let encoding = encoding.unwrap_or_else(|| guess(&self.head, self.is_short(), lang));
        let place = self.place.clone();
        let mut decoder = DecodeReaderBytesBuilder::new();
        Self::new(
            decoder.encoding(Some(encoding)).bom_override(true).build(self.into_reader()),
            place,
        )
    }

    /// All of the bytes, if they are within a limit in MiB.
    pub fn into_bytes(self, limit: u64) -> Result<Vec<u8>> {
        let (place, mut bytes) = (self.place.clone(), Vec::new());
        let read = self.into_reader().take((limit << 20) + 1).read_to_end(&mut bytes);
        if read.map_err(|error| unreadable(&place, &error))? as u64 > limit << 20 {
            return Err(place.says(tell!(input::larger_than_limit_mib, limit)));
        }
        Ok(bytes)
    }

    /// All of the text, if it is within a limit in MiB.
    pub fn into_text(self, lang: Lang, limit: u64) -> Result<String> {
        let place = self.place.clone();
        let lines = Self::new(Newlines::new(self.decoded(None, lang)?.into_reader()), place)?;
        Ok(String::from_utf8_lossy(&lines.into_bytes(limit)?).into_owned())
    }
}

/// Turns CR LF and a lone CR into LF, so that lines are counted alike in every file.
pub struct Newlines<R> {
    inner: R,
    after_cr: bool,
}

impl<R> Newlines<R> {
    pub fn new(inner: R) -> Self {
        Self { inner, after_cr: false }
    }
}

impl<R: Read> Read for Newlines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.inner.read(buffer)?;
            if length == 0 || (!self.after_cr && memchr::memchr(b'\r', &buffer[..length]).is_none())
            {
                return Ok(length);
            }
            let mut kept = 0;
            for index in 0..length {
                let byte = buffer[index];
                if !(std::mem::replace(&mut self.after_cr, byte == b'\r') && byte == b'\n') {
                    buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                    kept += 1;
                }
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}
