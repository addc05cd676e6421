//! One record of a table, as it was saved.

use std::ops::{Index, Range};

/// Its cells share one string, since a table may have very many.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// The cells, one byte apart, and then [`PADDING`].
    text: String,
    /// Where each cell starts, and where one more would.
    starts: Vec<u32>,
}

/// With this after it, any cell can be read as sixteen bytes at once.
const PADDING: &str = "                ";

/// A cell of up to 15 bytes, as a number that no other cell has.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Key(pub u64, pub u64);

impl Row {
    /// Takes other cells, in the room that it has.
    pub fn refill(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        self.text.clear();
        self.starts.clear();
        self.starts.push(0);
        for cell in cells {
            self.text += cell.as_ref();
            self.text.push(',');
            self.starts.push(offset(self.text.len()));
        }
        self.text += PADDING;
    }

    /// The same for a line with no quotation, which each of these ASCII bytes cuts.
    pub fn recut(&mut self, line: &str, separator: u8) {
        line.clone_into(&mut self.text);
        self.text += PADDING;
        self.starts.clear();
        self.starts.push(0);
        for (bytes, after) in line.as_bytes().chunks(64).zip((1..).step_by(64)) {
            let mut left = places(bytes, separator);
            self.starts.extend((0..left.count_ones()).map(move |_| {
                let start = after + left.trailing_zeros();
                left &= left - 1;
                start
            }));
        }
        self.starts.push(offset(line.len() + 1));
    }

    pub fn width(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.width()).map(|column| &self[column])
    }

    #[inline(always)]
    fn range(&self, column: usize) -> Range<usize> {
        let end = self.starts[column + 1] - 1;
        self.starts[column] as usize..end as usize
    }

    /// It takes no branch on a short cell's length, which a processor could not predict.
    #[inline(always)]
    pub(crate) fn key(&self, column: usize) -> Option<Key> {
        const MASKS: [u128; 16] = {
            let (mut masks, mut length) = ([0; 16], 1);
            while length < 16 {
                masks[length] = masks[length - 1] << 8 | 0xff;
                length += 1;
            }
            masks
        };
        let Range { start, end } = self.range(column);
        let bytes = u128::from_le_bytes(*self.text.as_bytes()[start..].first_chunk()?);
        let key = bytes & MASKS.get(end - start)? | ((end - start) as u128) << 120;
        Some(Key(key as u64, (key >> 64) as u64))
    }
}

fn offset(bytes: usize) -> u32 {
    bytes.try_into().expect("no reader takes a row of 4 GiB")
}

/// A bit for each of up to 64 bytes that is the separator. In short cells, `memchr` is far slower.
fn places(bytes: &[u8], separator: u8) -> u64 {
    let mut flags = [0_u8; 64];
    flags.iter_mut().zip(bytes).for_each(|(flag, &byte)| *flag = u8::from(byte == separator));
    // The multiplication gathers the low bits of eight bytes into the top byte.
    let gather = |&eight| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().map(gather).rfold(0, |bits, eight| bits << 8 | eight)
}

impl Index<usize> for Row {
    type Output = str;

    fn index(&self, column: usize) -> &str {
        &self.text[self.range(column)]
    }
}

impl<S: AsRef<str>> FromIterator<S> for Row {
    fn from_iter<I: IntoIterator<Item = S>>(cells: I) -> Self {
        let mut row = Self::default();
        row.refill(cells);
        row
    }
}

#[test]
fn keys_are_equal_only_for_equal_cells() {
    let long = "x".repeat(15);
    let cells = ["", "a", "a\0", "a ", "é", &long[1..], &long, "a", "", &long];
    let row: Row = cells.iter().chain([&&*format!("{long}x")]).collect();
    for (a, b) in (0..cells.len()).flat_map(|a| (0..cells.len()).map(move |b| (a, b))) {
        assert_eq!(row.key(a).unwrap() == row.key(b).unwrap(), cells[a] == cells[b]);
    }
    assert!(row.key(cells.len()).is_none());
}

#[test]
fn a_line_is_cut_as_split_cuts_it() {
    let mut row = Row::default();
    for length in 0..140 {
        let line: String = "a,,青绿,low,".chars().cycle().skip(length % 5).take(length).collect();
        row.recut(&line, b',');
        assert!(row.cells().eq(line.split(',')), "{line}");
    }
}
