//! Means, variances and densities, which writers round at every step.

use bayeswork_core::number::{Decimal, whole};
use bayeswork_core::{Rational, gaussian, real};
use bayeswork_notation::working::Expr;
use bayeswork_problem::{Misconception, Moment, Quantity};

use super::Judge;
use crate::budget::DENSITY;
use crate::known::{Known, Taint};
use crate::misconceptions::misused_spread;

impl Judge<'_> {
    /// Whether it is a moment or one feature's density.
    pub(super) fn is_measured(&self, quantity: Quantity) -> bool {
        matches!(quantity, Quantity::Moment(..))
            || quantity.is_estimate() && self.part.is_density(quantity)
    }

    /// The densities that the query needs, for a formula that does not say which it is.
    pub(super) fn densities(&self, class: Option<usize>) -> Vec<Quantity> {
        let mut all = self.part.step("densities").unwrap_or_default();
        all.retain(|density| class.is_none_or(|class| density.class() == Some(class)));
        all.sort_by_key(|&density| self.ledger.has(density));
        all.truncate(60);
        all
    }

    /// The writer's σ², by way of σ if they gave that, and then as they gave it.
    fn variances(&self, feature: usize, class: usize) -> Vec<Known> {
        let own = |moment| self.ledger.own(Quantity::Moment(moment, feature, class)).last();
        let squared = own(Moment::Deviation).and_then(|deviation| {
            Known::mixing([deviation], |[deviation]| Some(deviation * deviation))
        });
        squared.into_iter().chain(own(Moment::Variance).cloned()).collect()
    }

    /// What follows for a moment or a density from the moments that the writer gave.
    pub(super) fn following_moments(&self, quantity: Quantity) -> Vec<Known> {
        let (Quantity::Moment(_, feature, class) | Quantity::Conditional { feature, class, .. }) =
            quantity
        else {
            return Vec::new();
        };
        let of = |moment| Quantity::Moment(moment, feature, class);
        let mean = self.ledger.own(of(Moment::Mean)).last();
        let about_mean = mean.and_then(|mean| {
            let moments = &self.part.sample(feature, class)?.moments;
            Known::mixing([mean], |[mean]| moments.variance_about(mean, self.part.method.variance))
        });
        let variances = self.variances(feature, class).into_iter().chain(about_mean);
        match quantity {
            Quantity::Moment(Moment::Mean, ..) => Vec::new(),
            Quantity::Moment(Moment::Variance, ..) => variances.collect(),
            Quantity::Conditional { value, .. } => {
                let (x, mean) =
                    (self.part.measurement(feature, value), self.current(of(Moment::Mean)));
                let variances = variances.chain(
                    self.truth(of(Moment::Variance)).filter(|_| self.ledger.has(of(Moment::Mean))),
                );
                let density = |variance: Known| {
                    Known::mixing([mean.as_ref()?, &variance], |[mean, variance]| {
                        self.spend(DENSITY);
                        Some(gaussian::density(x.as_ref()?, mean, variance)?.value())
                    })
                };
                variances.filter_map(density).collect()
            }
            _ => variances
                .filter_map(|variance| {
                    Known::mixing([&variance], |[variance]| real::sqrt(variance))
                })
                .collect(),
        }
    }

    /// Small differences of rounded numbers leave so much slack that it would hide another rule.
    pub(super) fn admits_measure(
        &self,
        quantity: Quantity,
        known: &Known,
        expr: &Expr,
        value: &Known,
    ) -> bool {
        let distance = |from: &Rational| (from - &value.written).abs();
        let own = distance(&known.exact).min(distance(&known.written));
        let percent = match quantity {
            Quantity::Moment(Moment::Mean, ..) => 0,
            Quantity::Moment(..) => 3,
            _ => 15,
        };
        let is_nearer = |(_, wrong): &(Misconception, Rational)| {
            distance(wrong) * whole(4) < own
                && distance(wrong) * whole(200) < wrong.abs()
                && &own * whole(200) > wrong.abs()
        };
        known.admits(expr, value, false)
            || known.admits(expr, value, true)
                && &own * whole(100) <= known.exact.abs() * whole(percent)
                && !self.wrong_values(quantity).iter().any(is_nearer)
    }

    /// A formula that spells out a wrong moment follows from it, however near the truth it lands.
    pub(super) fn carried_into(
        &self,
        quantity: Quantity,
        expr: &Expr,
        value: &Known,
    ) -> Option<Known> {
        let truth = self
            .truth(quantity)
            .filter(|_| self.is_measured(quantity) && expr.number().is_none())?;
        let distance = |known: &Known| (&known.written - &value.written).abs();
        let is_spelt = |known: &Known| {
            known.taint != Taint::Sound && distance(known) * whole(100) < distance(&truth)
        };
        self.following_moments(quantity).into_iter().find(is_spelt)
    }

    /// A density from moments that were rounded as books do, but not written where they could be read.
    pub(super) fn after_rounding(
        &self,
        quantity: Quantity,
        expr: &Expr,
        written: &Known,
    ) -> Option<Known> {
        let Quantity::Conditional { feature, value, class } = quantity else { return None };
        let (x, truth) = (self.part.measurement(feature, value)?, self.truth(quantity)?);
        ((&truth.exact - &written.written).abs() * whole(5) < truth.exact
            && self.variances(feature, class).is_empty())
        .then_some(())?;
        let moment = |moment| self.part.value(Quantity::Moment(moment, feature, class));
        let (mean, variance, deviation) =
            (moment(Moment::Mean)?, moment(Moment::Variance)?, moment(Moment::Deviation)?);
        let is_other_rule = self
            .wrong_values(quantity)
            .into_iter()
            .any(|(_, wrong)| Known::exact(wrong).admits(expr, written, false));
        let places = (1..4)
            .map(|digits| Decimal::round(&deviation, 1).magnitude() - digits)
            .filter(|_| !is_other_rule);
        let mut pairs = places.flat_map(|place| {
            let at = |value: &Rational| Decimal::round_at(value, place).value();
            [at(&deviation).pow(2), at(&variance), variance.clone()]
                .map(|variance| (at(&mean), variance))
        });
        let agrees = |(mean, variance): (Rational, Rational)| {
            gaussian::density(&x, &mean, &variance)
                .is_some_and(|density| Known::exact(density.value()).admits(expr, written, false))
        };
        pairs.any(agrees).then_some(truth)
    }

    /// Wrong rules for a density, on the writer's own moments.
    pub(super) fn misused_moments(&self, quantity: Quantity) -> Vec<(Misconception, Rational)> {
        let Quantity::Conditional { feature, value, class } = quantity else { return Vec::new() };
        let own = |moment| Some(self.current(Quantity::Moment(moment, feature, class))?.written);
        let misused = || {
            Some(misused_spread(
                &self.part.measurement(feature, value)?,
                &own(Moment::Mean)?,
                &own(Moment::Variance)?,
                &own(Moment::Deviation)?,
            ))
        };
        self.part.is_density(quantity).then(misused).flatten().unwrap_or_default()
    }
}
