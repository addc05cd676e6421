//! One part's working, and how much of a large problem it shows.

use bayeswork_core::Rational;
use bayeswork_problem::{Lang, Origin, Part, Quantity};
use bayeswork_render::{Block, Chain, Math, Text};

use crate::document::Options;
use crate::{Detail, numbers, symbols};

pub const MAX_FEATURES: usize = 40;
pub const MAX_VALUES: usize = 16;
const MAX_CLASSES: usize = 12;

pub struct Working<'a> {
    pub part: &'a Part,
    pub lang: Lang,
    pub full: bool,
    pub pictures: bool,
    /// The classes shown, in the table's order: all, or else those with the greatest scores.
    pub classes: Vec<usize>,
}

impl<'a> Working<'a> {
    pub fn new(part: &'a Part, options: Options) -> Self {
        let mut classes: Vec<_> = part.classes().collect();
        if let Some(result) = part.result.as_ref().filter(|_| classes.len() > MAX_CLASSES) {
            classes.sort_by(|&a, &b| result.score(b).compare(result.score(a)));
            classes.sort_by_key(|class| !result.decision().classes().contains(class));
        }
        classes.truncate(MAX_CLASSES);
        classes.sort_unstable();
        Self {
            part,
            lang: part.lang,
            full: options.detail == Detail::Full,
            pictures: options.pictures,
            classes,
        }
    }

    /// The steps that the part calls for, each with its title.
    pub fn steps(&self) -> Vec<(Text, Vec<Block>)> {
        let mut steps = vec![self.estimates()];
        let reaches = |step: u8| {
            self.part.ask.as_ref().is_none_or(|ask| ask.iter().any(|q| step_of(*q) >= step))
        };
        if let Some(result) = &self.part.result {
            steps.extend(reaches(2).then(|| self.scores(result)));
            steps.extend(reaches(3).then(|| self.decision(result)));
        }
        if let (Some((_, last)), Some(_)) = (steps.last_mut(), &self.part.ask) {
            last.extend(self.asked());
        }
        steps
    }

    pub fn all_classes(&self) -> bool {
        self.classes.len() == self.part.classes().len()
    }

    pub fn asks(&self, is_it: impl Fn(&Quantity) -> bool) -> bool {
        self.part.ask.iter().flatten().any(is_it)
    }

    pub fn name(&self, quantity: Quantity) -> Math {
        symbols::quantity(self.part, quantity)
    }

    /// `name = result`, unless it is undefined.
    pub fn stated(&self, quantity: Quantity) -> Option<Chain> {
        Some(numbers::with_result(Chain::new(self.name(quantity)), &self.part.score(quantity)?))
    }

    /// A quantity as an operand of a later step: its fraction, or its name if that is too long.
    /// One that is no fraction is rounded.
    pub fn operand(&self, quantity: Quantity) -> Math {
        let part = self.part;
        let shown = match (part.estimate(quantity), part.method.stated.get(&quantity)) {
            _ if let Some(present) =
                part.opposite(quantity).filter(|_| part.is_absence(quantity)) =>
            {
                Some(Math::join([Math::notation(1), self.operand(present)], "−").bracketed())
            }
            (Some(estimate), _) => numbers::counted(&estimate),
            (_, Some((stated, _))) => {
                numbers::is_readable(stated).then(|| numbers::setting(stated))
            }
            _ => part.score(quantity).and_then(|score| match score.exact() {
                Some(_) => numbers::readable(&score),
                None => Some(numbers::decimal(&score.rounded(numbers::DIGITS + 1))),
            }),
        };
        shown.unwrap_or_else(|| self.name(quantity))
    }

    pub fn has_densities(&self) -> bool {
        self.part.is_density(Quantity::Evidence)
    }

    /// What leads to a formula of operands.
    pub fn relation(&self) -> &'static str {
        if self.has_densities() { "≈" } else { "=" }
    }
}

/// How a prior or a conditional comes about, if it is counted or stated.
pub fn worked(part: &Part, quantity: Quantity) -> Option<Chain> {
    if let Some((stated, origin)) = part.method.stated.get(&quantity) {
        let value = numbers::setting(stated);
        return Some(match origin {
            Origin::Typed => Chain::new(value),
            Origin::Inferred => {
                let rest = numbers::setting(&(Rational::from(1) - stated));
                Chain::new(Math::join([Math::notation(1), rest], "−")).equals(value)
            }
        });
    }
    let m = part.method.m.as_ref().filter(|_| !matches!(quantity, Quantity::Prior(_)));
    part.estimate(quantity).map(|estimate| numbers::substituted(&estimate, m))
}

fn step_of(quantity: Quantity) -> u8 {
    match quantity {
        _ if quantity.is_estimate() => 1,
        Quantity::Likelihood(_) | Quantity::Score(_) => 2,
        _ => 3,
    }
}
