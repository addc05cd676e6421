//! Cells whose counts have all the row numbers that they keep, so that only their number matters.
//! Nearly every cell of a long table ends here, and costs one look-up and one addition.

use crate::row::{Key, Row};
use crate::values::Values;

const SLOTS: usize = 1 << 12;

/// A feature whose cell is no repeat, with room for its value.
pub type Other = (usize, Option<usize>);

/// It has no room until the first cell is admitted. A cell whose slot is taken is never admitted.
#[derive(Default)]
pub struct Repeats(Vec<Repeat>);

#[derive(Clone, Copy, Default)]
pub struct Repeat {
    pub cell: Cell,
    pub value: u32,
    pub samples: u64,
}

/// What a row of some class has in some column. The default is no cell's.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cell {
    key: Key,
    /// The column, from 1, over the class.
    place: u64,
}

impl Cell {
    #[inline(always)]
    pub fn new(key: Key, column: usize, class: usize) -> Self {
        Self { key, place: (column as u64 + 1) << 32 | (class as u64) << 16 }
    }

    pub fn column(self) -> usize {
        (self.place >> 32) as usize - 1
    }

    pub fn class(self) -> usize {
        usize::from((self.place >> 16) as u16)
    }

    /// Fibonacci hashing.
    #[inline(always)]
    fn slot(self) -> usize {
        let mixed = (self.key.0 ^ self.key.1 ^ self.place).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed >> (u64::BITS - SLOTS.ilog2())) as usize
    }
}

impl Repeats {
    /// Counts a row's cells that were admitted, and lists the other features.
    #[inline(never)]
    pub fn absorb(
        &mut self,
        row: &Row,
        class: usize,
        samples: u64,
        features: &[Values],
        others: &mut Vec<Other>,
    ) {
        others.clear();
        let Some(slots) = self.0.first_chunk_mut::<SLOTS>() else {
            return others.extend((0..features.len()).map(|feature| (feature, None)));
        };
        for (feature, values) in features.iter().enumerate() {
            match row.key(values.column).map(|key| Cell::new(key, values.column, class)) {
                Some(cell) if slots[cell.slot()].cell == cell => {
                    slots[cell.slot()].samples += samples
                }
                _ => others.push((feature, None)),
            }
        }
    }

    pub fn admit(&mut self, cell: Cell, value: usize) {
        self.0.resize(SLOTS, Repeat::default());
        let repeat = &mut self.0[cell.slot()];
        if repeat.cell == Cell::default() {
            *repeat = Repeat { cell, value: value as u32, samples: 0 };
        }
    }

    pub fn counted(&self) -> impl Iterator<Item = &Repeat> {
        self.0.iter().filter(|repeat| repeat.samples > 0)
    }
}
