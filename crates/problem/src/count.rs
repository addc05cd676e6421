//! How many samples show something, and which rows they are.

const KEPT_ROW_NUMBERS: usize = 20;

#[derive(Clone, Debug, Default)]
pub struct Count {
    pub samples: u64,
    /// Whether there are more rows than [`rows`](Self::rows) gives.
    pub more: bool,
    kept: u8,
    /// Row numbers below 256 stay off the heap, since a wide table has very many counts.
    early: [u8; KEPT_ROW_NUMBERS],
    late: Vec<u64>,
}

impl Count {
    /// A count with no rows to show for it.
    pub fn of(samples: u64) -> Self {
        Self { samples, ..Self::default() }
    }

    /// The first rows behind it, numbered from 1.
    pub fn rows(&self) -> Vec<u64> {
        let early = &self.early[..usize::from(self.kept) - self.late.len()];
        early.iter().map(|&row| row.into()).chain(self.late.iter().copied()).collect()
    }

    /// Rows must come in order.
    #[inline(always)]
    pub(crate) fn add(&mut self, samples: u64, row: u64) {
        self.samples += samples;
        if usize::from(self.kept) == KEPT_ROW_NUMBERS {
            self.more |= samples > 0;
        } else if samples > 0 {
            match u8::try_from(row) {
                Ok(row) => self.early[usize::from(self.kept)] = row,
                Err(_) => self.late.push(row),
            }
            self.kept += 1;
        }
    }
}

#[test]
fn the_first_twenty_rows_are_kept_on_both_sides_of_255() {
    let mut count = Count::default();
    (250..280).for_each(|row| count.add(2, row));
    assert_eq!((count.samples, count.rows(), count.more), (60, (250..270).collect(), true));
}
