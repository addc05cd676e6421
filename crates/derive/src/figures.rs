//! Pictures of the result: the posteriors, and how they move with λ.

use bayeswork_core::number::{self, Decimal, whole};
use bayeswork_core::{Classification, Rational};
use bayeswork_render::{Bar, Block, FULL_SCALE, Figure, Plot, say};
use num_traits::ToPrimitive;

use crate::numbers;
use crate::symbols::class_event;
use crate::working::Working;

const POINTS: u32 = 30;
/// Each point is an exact classification, so larger models get no curve.
const MAX_CURVE_COUNTS: usize = 20_000;
const MAX_CURVE_FACTORS: usize = 600;

/// A share from 0 to 1, on the scale of a figure.
fn scaled(share: &Rational) -> u32 {
    let scaled = Decimal::round_at(share, -3).value() * whole(FULL_SCALE);
    scaled.to_integer().to_u32().unwrap_or(0)
}

impl Working<'_> {
    pub fn figures(&self, result: &Classification) -> Vec<Block> {
        let bars = self.classes.iter().filter_map(|&class| {
            let posterior = result.posterior(class)?.value();
            let (relation, decimal) = numbers::rounded(posterior);
            Some(Bar {
                label: class_event(self.part, class).plain(),
                length: scaled(posterior),
                value: format!("{relation} {}", decimal.plain()),
            })
        });
        let caption = say!(self.lang, "The posterior of each class", "各类的后验概率");
        [Figure::Bars(caption, bars.collect())]
            .into_iter()
            .chain(self.curve())
            .map(Block::Figure)
            .collect()
    }

    fn curve(&self) -> Option<Figure> {
        let (part, classes) = (self.part, self.part.classes().len());
        let counts: usize =
            part.data.features.iter().map(|feature| feature.counts.len() * classes).sum();
        if counts > MAX_CURVE_COUNTS
            || part.features.len() * classes > MAX_CURVE_FACTORS
            || !numbers::is_readable(&part.lambda)
        {
            return None;
        }
        // Five equal steps that reach past the exercise's own λ.
        let tick = (&part.lambda / whole(4)).ceil().max(whole(1));
        let end = &tick * whole(5);
        // The curves bend most near 0, so the points crowd there.
        let mut lambdas: Vec<_> =
            (0..=POINTS).map(|i| &end * whole(i * i) / whole(POINTS * POINTS)).collect();
        lambdas.push(part.lambda.clone());
        lambdas.sort();
        let points = lambdas.iter().filter_map(|lambda| {
            let prior_lambda =
                if part.prior_lambda == part.lambda { lambda } else { &part.prior_lambda };
            Some((scaled(&(lambda / &end)), part.classify_with(lambda, prior_lambda)?))
        });
        let points: Vec<_> = points.collect();
        let curves = self.classes.iter().map(|&class| {
            let points = points
                .iter()
                .filter_map(|(x, result)| Some((*x, scaled(result.posterior(class)?.value()))));
            (class_event(part, class).plain(), points.collect())
        });
        let plot = Plot {
            x_name: "λ".into(),
            x_ticks: (0..=5)
                .map(|i| (i * FULL_SCALE / 5, number::plain(&(&tick * whole(i)))))
                .collect(),
            y_ticks: (0..=4)
                .map(|i| (i * FULL_SCALE / 4, number::plain(&(whole(i) / whole(4)))))
                .collect(),
            here: scaled(&(&part.lambda / &end)),
            curves: curves.collect(),
        };
        Some(Figure::Plot(
            say!(
                self.lang,
                "The posterior against $λ$; the dotted line is this exercise",
                "后验概率随 $λ$ 的变化（竖直虚线为本题的取值）"
            ),
            plot,
        ))
    }
}
