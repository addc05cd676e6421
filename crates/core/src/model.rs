use num_traits::{Signed, Zero};

use crate::number::MAX_BITS;
use crate::{Classification, Error, Estimate, Rational, formula};

/// Step (1): the priors and conditionals that a table of counts gives.
///
/// Methods that take a class, feature or value panic if the model has no such thing.
#[derive(Clone, Debug)]
pub struct Model {
    class_counts: Vec<u64>,
    samples: u64,
    features: Vec<Feature>,
    lambda: Rational,
    prior_lambda: Rational,
    loss: Option<Vec<Vec<Rational>>>,
}

#[derive(Clone, Debug)]
struct Feature {
    /// N_jlk, by value and then by class.
    counts: Vec<Vec<u64>>,
    /// The samples of each class that have this feature: N_k, less any missing cells.
    totals: Vec<u64>,
}

impl Model {
    /// Starts a model from N_k, the number of samples in each class.
    pub fn builder(class_counts: impl IntoIterator<Item = u64>) -> ModelBuilder {
        ModelBuilder {
            class_counts: class_counts.into_iter().collect(),
            features: Vec::new(),
            lambda: Rational::zero(),
            prior_lambda: None,
            loss: None,
        }
    }

    /// P(Y=c_k).
    pub fn prior(&self, class: usize) -> Estimate {
        let classes = self.class_counts.len();
        Estimate::new(self.class_counts[class], self.samples, classes, self.prior_lambda.clone())
    }

    /// P(X^(j)=a_jl | Y=c_k), for a categorical feature.
    pub fn conditional(&self, feature: usize, value: usize, class: usize) -> Estimate {
        let Feature { counts, totals } = &self.features[feature];
        Estimate::new(counts[value][class], totals[class], counts.len(), self.lambda.clone())
    }

    /// Scores each class and decides. Features that the instance does not give play no part.
    pub fn classify(&self, instance: &Instance) -> Result<Classification, Error> {
        let mut given = vec![false; self.features.len()];
        for &(feature, value) in &instance.values {
            let known = self.features.get(feature).is_some_and(|f| value < f.counts.len());
            if !known || std::mem::replace(&mut given[feature], true) {
                return Err(Error::Instance);
            }
        }
        let (mut likelihoods, mut scores, mut bits) = (Vec::new(), Vec::new(), 0);
        for class in 0..self.class_counts.len() {
            let prior = self.prior(class).value().ok_or(Error::NoSamples)?;
            let likelihood = match self.likelihood(instance, class) {
                Err(Error::Undefined { .. }) if prior.is_zero() => None,
                other => Some(other?),
            };
            let score = formula::product(likelihood.iter().chain([&prior]));
            // The evidence can have all of the scores' denominators as factors.
            bits += score.denom().bits();
            if bits > MAX_BITS {
                return Err(Error::TooLarge);
            }
            likelihoods.push(likelihood);
            scores.push(score);
        }
        Ok(Classification::new(likelihoods, scores, self.loss.as_deref()))
    }

    fn likelihood(&self, instance: &Instance, class: usize) -> Result<Rational, Error> {
        let (mut factors, mut bits) = (Vec::new(), 0);
        for &(feature, value) in &instance.values {
            let (numerator, denominator) = self.conditional(feature, value, class).counted();
            bits += denominator.bits();
            if denominator.is_zero() {
                return Err(Error::Undefined { feature, class });
            } else if bits > MAX_BITS {
                return Err(Error::TooLarge);
            }
            factors.push(Rational::new_raw(numerator, denominator));
        }
        Ok(formula::product(&factors))
    }
}

/// The counts and settings of a [`Model`]. Features are numbered in the order they are added.
#[derive(Clone, Debug)]
#[must_use]
pub struct ModelBuilder {
    class_counts: Vec<u64>,
    features: Vec<Vec<Vec<u64>>>,
    lambda: Rational,
    prior_lambda: Option<Rational>,
    loss: Option<Vec<Vec<Rational>>>,
}

impl ModelBuilder {
    /// Adds a feature from its counts N_jlk: a row for each value, a column for each class.
    ///
    /// A column's sum stands for N_k, so a sample that lacks this feature is simply not counted.
    pub fn categorical(
        mut self,
        counts: impl IntoIterator<Item = impl IntoIterator<Item = u64>>,
    ) -> Self {
        self.features.push(counts.into_iter().map(|row| row.into_iter().collect()).collect());
        self
    }

    /// Sets what every count gains. The default, 0, is maximum likelihood; 1 is Laplace smoothing.
    pub fn lambda(mut self, lambda: Rational) -> Self {
        self.lambda = lambda;
        self
    }

    /// Sets what each class count gains, where that is not λ.
    pub fn prior_lambda(mut self, lambda: Rational) -> Self {
        self.prior_lambda = Some(lambda);
        self
    }

    /// Replaces the 0-1 loss: a row for each true class, a column for each decision.
    pub fn loss(
        mut self,
        loss: impl IntoIterator<Item = impl IntoIterator<Item = Rational>>,
    ) -> Self {
        self.loss = Some(loss.into_iter().map(|row| row.into_iter().collect()).collect());
        self
    }

    /// Checks the counts and settings.
    pub fn build(self) -> Result<Model, Error> {
        let Self { class_counts, features, lambda, prior_lambda, loss } = self;
        let prior_lambda = prior_lambda.unwrap_or_else(|| lambda.clone());
        let classes = class_counts.len();
        let square = |loss: &Vec<Vec<_>>| {
            loss.len() == classes && loss.iter().all(|row| row.len() == classes)
        };
        if !loss.iter().all(square) || features.iter().flatten().any(|row| row.len() != classes) {
            return Err(Error::Shape);
        }
        if loss.iter().flatten().flatten().chain([&lambda, &prior_lambda]).any(Signed::is_negative)
        {
            return Err(Error::Negative);
        }
        let samples = total(class_counts.iter().copied())?;
        if samples == 0 {
            return Err(Error::NoSamples);
        }
        let features = features.into_iter().map(|counts| {
            let totals = (0..classes).map(|class| total(counts.iter().map(|row| row[class])));
            Ok(Feature { totals: totals.collect::<Result<_, _>>()?, counts })
        });
        let features = features.collect::<Result<_, _>>()?;
        Ok(Model { class_counts, samples, features, lambda, prior_lambda, loss })
    }
}

fn total(mut counts: impl Iterator<Item = u64>) -> Result<u64, Error> {
    counts.try_fold(0, u64::checked_add).ok_or(Error::TooLarge)
}

/// The instance x to classify.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Instance {
    values: Vec<(usize, usize)>,
}

impl Instance {
    /// An instance that gives no feature yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives a categorical feature its value.
    pub fn value(mut self, feature: usize, value: usize) -> Self {
        self.values.push((feature, value));
        self
    }
}
