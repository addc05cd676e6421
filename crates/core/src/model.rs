use std::collections::HashMap;

use crate::gaussian::Product;
use crate::number::{MAX_BITS, whole};
use crate::{Classification, Error, Estimate, ModelBuilder, Rational, formula};

/// Step (1): the priors and conditionals that a table of counts gives.
///
/// Methods that take a class, feature or value panic if the model has no such thing.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) class_counts: Vec<u64>,
    pub(crate) samples: u64,
    pub(crate) features: Vec<Feature>,
    pub(crate) lambda: Rational,
    pub(crate) prior_lambda: Rational,
    pub(crate) m: Option<Rational>,
    pub(crate) stated_priors: Option<Vec<Rational>>,
    /// By feature, value and class.
    pub(crate) stated: HashMap<(usize, usize, usize), Rational>,
    pub(crate) loss: Option<Vec<Vec<Rational>>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Feature {
    Counted {
        /// N_jlk, by value and then by class.
        counts: Vec<Vec<u64>>,
        /// What each class's counts are shares of: N_k, less any missing cells.
        totals: Vec<u64>,
        /// Whether an instance may give it many times, as a document gives words.
        repeats: bool,
    },
    /// The mean and the variance in each class.
    Gaussian(Vec<(Rational, Rational)>),
}

impl Model {
    /// Starts a model from N_k, the number of samples in each class.
    pub fn builder(class_counts: impl IntoIterator<Item = u64>) -> ModelBuilder {
        ModelBuilder::new(class_counts.into_iter().collect())
    }

    /// P(Y=c_k).
    pub fn prior(&self, class: usize) -> Estimate {
        let classes = self.class_counts.len();
        Estimate::new(self.class_counts[class], self.samples, classes, self.prior_lambda.clone())
    }

    /// P(X^(j)=a_jl | Y=c_k), for a feature that is counted. An m-estimate has λ = m / S_j.
    pub fn conditional(&self, feature: usize, value: usize, class: usize) -> Estimate {
        let Feature::Counted { counts, totals, .. } = &self.features[feature] else {
            panic!("feature {feature} is Gaussian, and has no counts");
        };
        let lambda =
            self.m.as_ref().map_or_else(|| self.lambda.clone(), |m| m / whole(counts.len()));
        Estimate::new(counts[value][class], totals[class], counts.len(), lambda)
    }

    /// Scores each class and decides. Features that the instance does not give play no part.
    pub fn classify(&self, instance: &Instance) -> Result<Classification, Error> {
        self.check(instance)?;
        let (mut likelihoods, mut scores, mut bits) = (Vec::new(), Vec::new(), 0);
        for class in 0..self.class_counts.len() {
            let stated = self.stated_priors.as_ref().map(|priors| priors[class].clone());
            let prior = stated.or_else(|| self.prior(class).value()).ok_or(Error::NoSamples)?;
            let likelihood = match self.likelihood(instance, class) {
                Err(Error::Undefined { .. }) if prior.is_zero() => None,
                other => Some(other?),
            };
            let score = likelihood
                .as_ref()
                .map_or_else(|| Product::of(whole(0)), |product| product.times(&prior));
            // The evidence can have all of the scores' denominators as factors.
            bits += score.fraction.denom().bits();
            if bits > MAX_BITS {
                return Err(Error::TooLarge);
            }
            likelihoods.push(likelihood);
            scores.push(score);
        }
        Ok(Classification::new(&likelihoods, &scores, self.loss.as_deref()))
    }

    fn check(&self, instance: &Instance) -> Result<(), Error> {
        let mut given = vec![false; self.features.len()];
        let mut is_new = |feature: usize| !std::mem::replace(&mut given[feature], true);
        let counted = instance.values.iter().all(|&(feature, value)| {
            matches!(self.features.get(feature), Some(Feature::Counted { counts, repeats, .. })
                if value < counts.len() && (*repeats || is_new(feature)))
        });
        let measured = instance.measurements.iter().all(|&(feature, _)| {
            matches!(self.features.get(feature), Some(Feature::Gaussian(_))) && is_new(feature)
        });
        if counted && measured { Ok(()) } else { Err(Error::Instance) }
    }

    fn likelihood(&self, instance: &Instance, class: usize) -> Result<Product, Error> {
        let (mut factors, mut bits) = (Vec::new(), 0);
        for &(feature, value) in &instance.values {
            let (numerator, denominator) = match self.stated.get(&(feature, value, class)) {
                Some(stated) => stated.terms(),
                None => self.conditional(feature, value, class).counted(),
            };
            // Its own denominator, 1, has one bit.
            bits += denominator.bits() - 1;
            if denominator.is_zero() {
                return Err(Error::Undefined { feature, class });
            } else if bits > MAX_BITS {
                return Err(Error::TooLarge);
            }
            factors.push(numerator / denominator);
        }
        let mut product = Product::of(formula::product(&factors));
        for &(feature, ref x) in &instance.measurements {
            match &self.features[feature] {
                Feature::Gaussian(classes) if !classes[class].1.is_zero() => {
                    product.multiply_density(x, &classes[class].0, &classes[class].1)?;
                }
                _ => return Err(Error::Undefined { feature, class }),
            }
        }
        Ok(product)
    }
}

/// The instance x to classify.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Instance {
    values: Vec<(usize, usize)>,
    measurements: Vec<(usize, Rational)>,
}

impl Instance {
    /// An instance that gives no feature yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives a categorical feature its value, or a multinomial one another token.
    pub fn value(mut self, feature: usize, value: usize) -> Self {
        self.values.push((feature, value));
        self
    }

    /// Gives a Gaussian feature its value.
    pub fn measurement(mut self, feature: usize, value: impl Into<Rational>) -> Self {
        self.measurements.push((feature, value.into()));
        self
    }
}
