//! Small finite worlds. Making them is not trusted: every assumption is then checked exactly.
//!
//! Random numbers rarely satisfy an equation, so each world mixes families that often do.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use bayeswork_core::number::whole;
use bayeswork_core::{Estimate, Rational};
use bayeswork_kernel::{Index, Sort};
use smallvec::SmallVec;

use crate::tree::Entry;

/// So that the weights of a large model can be added up.
const MAX_WEIGHT: u64 = 1 << 50;

pub(super) type Subscripts = SmallVec<[usize; 3]>;
/// A family, and the subscripts of one of its entries.
pub(super) type Place = (Rc<str>, Subscripts);

/// Elements are numbered from 0. An input is a number with one digit for each feature.
#[derive(Clone)]
pub struct Model {
    pub classes: usize,
    /// S_j.
    pub sizes: Vec<usize>,
    /// Each sample's input and class.
    pub samples: Vec<(usize, usize)>,
    pub lambda: Rational,
    joint: OnceCell<Vec<Vec<u64>>>,
    /// The entries and the classifiers' values that have been asked for.
    pub entries: RefCell<BTreeMap<Place, Rational>>,
    pub decisions: RefCell<BTreeMap<(Rc<str>, usize), usize>>,
    /// The entries that are asked for while a repair listens.
    pub(super) asked: RefCell<Option<Vec<Place>>>,
    fit: Option<Fit>,
    seed: u64,
}

/// A world in which every count is positive, and P and the unknowns are estimates from the data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fit {
    Likelihood,
    Smoothed,
}

pub(super) fn factorial(n: i32) -> Rational {
    (1..=n).map(whole).product()
}

/// FNV-1a with a final mix. Unlike the standard hasher, it is the same in every release.
struct Dice(u64);

impl Hasher for Dice {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes
            .iter()
            .fold(self.0, |state, &byte| (state ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    }

    fn write_usize(&mut self, number: usize) {
        self.write(&(number as u64).to_le_bytes());
    }

    fn finish(&self) -> u64 {
        (self.0 ^ (self.0 >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32
    }
}

impl Model {
    pub(super) fn roll(&self, what: impl Hash, sides: usize) -> usize {
        let mut dice = Dice(self.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ 0xcbf2_9ce4_8422_2325);
        what.hash(&mut dice);
        dice.finish() as usize % sides
    }

    #[cfg(test)]
    pub fn new(samples: usize, classes: usize, sizes: &[usize], seed: u64) -> Self {
        Self::fitted(samples, classes, sizes, seed, None)
    }

    pub fn fitted(
        samples: usize,
        classes: usize,
        sizes: &[usize],
        seed: u64,
        fit: Option<Fit>,
    ) -> Self {
        let mut model = Self {
            asked: RefCell::default(),
            fit,
            classes,
            sizes: sizes.to_vec(),
            samples: Vec::new(),
            lambda: whole(0),
            joint: OnceCell::new(),
            entries: RefCell::default(),
            decisions: RefCell::default(),
            seed,
        };
        let spread = model.roll("spread", 3) > 0;
        let sample = |i: usize| {
            (
                model.roll(("x", i), model.inputs()),
                if spread && i < classes { i } else { model.roll(("y", i), classes) },
            )
        };
        // Each class with each value in turn, since few samples seldom make every count positive.
        let balanced = |i: usize| {
            (
                sizes.iter().rev().fold(0, |input, size| input * size + i / classes % size),
                i % classes,
            )
        };
        let is_balanced = model.roll("balanced", 3) == 0;
        let covering = classes * sizes.iter().max().unwrap_or(&1);
        let is_even = |i| if fit.is_some() { i < covering } else { is_balanced };
        model.samples =
            (0..samples).map(|i| if is_even(i) { balanced(i) } else { sample(i) }).collect();
        let halves = [2, 2, 4, 4, 0, 6, 1][model.roll("λ", if fit.is_some() { 4 } else { 7 })];
        model.lambda = Rational::new(halves, 2);
        model
    }

    /// Whole-number weights, by input and then by class. Many steps have no probability, and never ask.
    pub fn joint(&self) -> &[Vec<u64>] {
        self.joint.get_or_init(|| {
            let row = |input| (0..self.classes).map(|class| self.weight(input, class)).collect();
            let mut rows: Vec<Vec<_>> = (0..self.inputs()).map(row).collect();
            if rows.iter().flatten().all(|&weight| weight == 0) {
                rows[0][0] = 1;
            }
            rows
        })
    }

    pub fn inputs(&self) -> usize {
        self.sizes.iter().product()
    }

    pub fn total(&self) -> u64 {
        self.joint().iter().flatten().sum()
    }

    pub fn value(&self, input: usize, feature: usize) -> usize {
        input / self.sizes[..feature].iter().product::<usize>() % self.sizes[feature]
    }

    pub fn count(&self, class: usize, value: Option<(usize, usize)>) -> u64 {
        self.samples
            .iter()
            .filter(|&&(input, own)| {
                own == class && value.is_none_or(|(j, l)| self.value(input, j) == l)
            })
            .count() as u64
    }

    fn weight(&self, input: usize, class: usize) -> u64 {
        let features = || (0..self.sizes.len()).map(|j| (j, self.value(input, j)));
        let least = u64::from(self.roll("zeros", 4) > 0);
        let any = |what: (&str, usize, usize, usize)| least + self.roll(what, 3) as u64;
        // Rows of a table with one total, so that dividing by it keeps the weights whole.
        let row = |key: usize, size: usize, at: usize| {
            least
                + (0..6_u64.saturating_sub(size as u64 * least))
                    .filter(|ball| self.roll(("ball", key, ball), size) == at)
                    .count() as u64
        };
        match if self.fit.is_some() { 5 } else { self.roll("joint", 9) } {
            0..=2 => {
                features().map(|(j, l)| row(j * 10 + class, self.sizes[j], l)).product::<u64>()
                    * (1 + self.roll(("prior", class), 3) as u64)
            }
            3 => {
                features().map(|(j, l)| row(j, self.sizes[j], l)).product::<u64>()
                    * row(100 + input, self.classes, class)
            }
            4 => u64::from((features().map(|(_, l)| l).sum::<usize>() + class).is_multiple_of(2)),
            // The data's own frequencies, smoothed or not, with the features independent.
            5 => {
                let added = if self.lambda.is_integer()
                    && self.fit.map_or(self.roll("smoothed", 2) == 0, |fit| fit == Fit::Smoothed)
                {
                    self.lambda.integer().unwrap_or(0)
                } else {
                    0
                };
                let others = (0..self.classes).filter(|&other| other != class).flat_map(|other| {
                    self.sizes
                        .iter()
                        .map(move |&size| (self.count(other, None) + added * size as u64).max(1))
                });
                features()
                    .map(|value| self.count(class, Some(value)) + added)
                    .chain(others)
                    .chain([self.count(class, None) + added])
                    .fold(1, u64::saturating_mul)
                    .min(MAX_WEIGHT)
            }
            6 if self.roll("uniform", 2) == 0 => {
                features().map(|(j, l)| row(j * 10 + class, self.sizes[j], l)).product()
            }
            _ => any(("p", input, class, 0)),
        }
    }

    pub fn decision(&self, classifier: &Rc<str>, input: usize) -> usize {
        let best = (0..self.classes)
            .max_by_key(|&class| self.joint()[input][class])
            .filter(|_| self.roll(classifier, 2) == 0);
        *self
            .decisions
            .borrow_mut()
            .entry((classifier.clone(), input))
            .or_insert(best.unwrap_or_else(|| self.roll((classifier, input), self.classes)))
    }

    pub fn entry(&self, entry: &Entry, at: Subscripts) -> Rational {
        if *entry.family == *"λ" {
            return self.lambda.clone();
        }
        let place = (entry.family.clone(), at);
        self.asked.borrow_mut().iter_mut().for_each(|asked| asked.push(place.clone()));
        let draw = |(family, at): &Place| {
            self.draw(family, &entry.indices.iter().filter_map(Index::sort).collect::<Vec<_>>(), at)
        };
        self.entries.borrow_mut().entry(place).or_insert_with_key(draw).clone()
    }

    /// Γ and the binomial coefficient at whole numbers, and any positive value for what has no other.
    pub fn opaque(&self, name: &str, arguments: &[Rational]) -> Option<Rational> {
        let whole_number = |own: &Rational| own.integer::<i32>().filter(|n| (0..200).contains(n));
        match (name, arguments) {
            ("Γ", [n]) => Some(factorial(whole_number(&(n - whole(1)))?)),
            ("binom", [n, k]) => Some(
                factorial(whole_number(n)?)
                    / factorial(whole_number(k)?)
                    / factorial(whole_number(&(n - k))?),
            ),
            _ if crate::tree::SPECIAL.contains(&name) => None,
            _ => Some(
                whole(
                    1 + self.roll(
                        (name, arguments.iter().map(Rational::to_string).collect::<Vec<_>>()),
                        5,
                    ),
                ) / whole(7),
            ),
        }
    }

    fn draw(&self, family: &str, sorts: &[&Sort], at: &[usize]) -> Rational {
        let place = |wanted: fn(&Sort) -> bool| sorts.iter().position(|sort| wanted(sort));
        let (class, feature, value) = (
            place(|sort| *sort == Sort::Class),
            place(|sort| *sort == Sort::Feature),
            place(|sort| matches!(sort, Sort::Value(_))),
        );
        let (samples, size) = (self.samples.len() as u64, feature.map(|j| self.sizes[at[j]]));
        // All families share the shift, as a point and its multiplier must.
        let shift = match self.fit.map_or(self.roll("shift", 7), |fit| 3 * fit as usize) {
            0..=2 => Rational::ZERO,
            3 | 4 => self.lambda.clone(),
            5 => &self.lambda - Rational::ONE,
            _ => Rational::ONE,
        };
        let in_class = class.map_or(samples, |k| self.count(at[k], None));
        let counted = match (class, feature.zip(value)) {
            (Some(k), Some((j, l))) => Estimate::new(
                self.count(at[k], Some((at[j], at[l]))),
                in_class,
                self.sizes[at[j]],
                shift,
            ),
            (Some(_), None) if feature.is_none() => {
                Estimate::new(in_class, samples, self.classes, shift)
            }
            _ => Estimate::new(self.count(0, None), in_class, size.unwrap_or(self.classes), shift),
        };
        let total = || whole(counted.total()) + counted.lambda() * whole(counted.outcomes());
        let summed = value.or(class.filter(|_| feature.is_none()));
        let weight = |at: &[usize]| whole(1 + self.roll((family, at), 4));
        let fitted = self.fit.map(|_| if summed.is_some() { 0 } else { 5 });
        match (fitted.unwrap_or(self.roll(family, 8)), summed) {
            (0..=2, Some(_)) => counted.value().unwrap_or_default(),
            (3..=5, Some(slot)) => {
                let others = (0..if value.is_some() { size.unwrap_or(1) } else { self.classes })
                    .map(|other| weight(&[&at[..slot], &[other], &at[slot + 1..]].concat()));
                weight(at) / others.sum::<Rational>()
            }
            (0 | 1, None) => total(),
            (2 | 3, None) => -total(),
            (4, None) => counted.value().unwrap_or_default(),
            (5, None) => weight(at) / whole(5),
            (6, _) => weight(at) / whole(2),
            _ => weight(at) - whole(2),
        }
    }
}
