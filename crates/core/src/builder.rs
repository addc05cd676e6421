use std::collections::HashMap;

use crate::model::Feature;
use crate::{Error, Model, Rational};

/// The counts and settings of a [`Model`]. Features are numbered in the order they are added.
#[derive(Clone, Debug)]
#[must_use]
pub struct ModelBuilder {
    model: Model,
    prior_lambda: Option<Rational>,
}

fn rows<T>(table: impl IntoIterator<Item = impl IntoIterator<Item = T>>) -> Vec<Vec<T>> {
    table.into_iter().map(|row| row.into_iter().collect()).collect()
}

impl ModelBuilder {
    pub(crate) fn new(class_counts: Vec<u64>) -> Self {
        let model = Model {
            class_counts,
            samples: 0,
            features: Vec::new(),
            lambda: Rational::ZERO,
            prior_lambda: Rational::ZERO,
            m: None,
            stated_priors: None,
            stated: HashMap::new(),
            loss: None,
        };
        Self { model, prior_lambda: None }
    }

    fn feature(mut self, feature: Feature) -> Self {
        self.model.features.push(feature);
        self
    }

    /// Adds a feature from its counts N_jlk: a row for each value, a column for each class.
    ///
    /// A column's sum stands for N_k, so a sample that lacks this feature is simply not counted.
    pub fn categorical(
        self,
        counts: impl IntoIterator<Item = impl IntoIterator<Item = u64>>,
    ) -> Self {
        self.feature(Feature::Counted { counts: rows(counts), totals: Vec::new(), repeats: false })
    }

    /// Adds the words of documents from their counts: a row for each word, a column for each class.
    ///
    /// ```
    /// use bayeswork_core::{Instance, Model};
    ///
    /// let model = Model::builder([1, 1]).multinomial([[3, 1], [1, 1]]).build()?;
    /// let result = model.classify(&Instance::new().value(0, 0).value(0, 0))?;
    /// assert_eq!(result.score(0).to_string(), "9/32"); // 1/2 × (3/4)²
    /// # Ok::<(), bayeswork_core::Error>(())
    /// ```
    pub fn multinomial(
        self,
        counts: impl IntoIterator<Item = impl IntoIterator<Item = u64>>,
    ) -> Self {
        self.feature(Feature::Counted { counts: rows(counts), totals: Vec::new(), repeats: true })
    }

    /// Adds a numeric feature from its mean and its variance in each class.
    ///
    /// ```
    /// use bayeswork_core::{Instance, Model};
    ///
    /// let model = Model::builder([1]).gaussian([(0, 1)]).build()?;
    /// let result = model.classify(&Instance::new().measurement(0, 0))?;
    /// assert_eq!(result.score(0).to_string(), "3.9894228040143268e-1"); // 1/√(2π)
    /// # Ok::<(), bayeswork_core::Error>(())
    /// ```
    pub fn gaussian(
        self,
        classes: impl IntoIterator<Item = (impl Into<Rational>, impl Into<Rational>)>,
    ) -> Self {
        self.feature(Feature::Gaussian(
            classes.into_iter().map(|(mean, variance)| (mean.into(), variance.into())).collect(),
        ))
    }

    /// Sets what every count gains. The default, 0, is maximum likelihood; 1 is Laplace smoothing.
    pub fn lambda(mut self, lambda: impl Into<Rational>) -> Self {
        self.model.lambda = lambda.into();
        self
    }

    /// Sets what each class count gains, where that is not λ.
    pub fn prior_lambda(mut self, lambda: impl Into<Rational>) -> Self {
        self.prior_lambda = Some(lambda.into());
        self
    }

    /// Makes the conditionals m-estimates, with p = 1 / S_j, whatever λ is.
    pub fn m(mut self, m: impl Into<Rational>) -> Self {
        self.model.m = Some(m.into());
        self
    }

    /// Replaces the 0-1 loss: a row for each true class, a column for each decision.
    ///
    /// ```
    /// use bayeswork_core::{Decision, Instance, Model};
    ///
    /// // Class 0 is rare, but missing it costs 10.
    /// let model = Model::builder([1, 3]).loss([[0, 10], [1, 0]]).build()?;
    /// let result = model.classify(&Instance::new())?;
    /// assert_eq!(result.risk(1).unwrap().to_string(), "5/2"); // 10 × 1/4
    /// assert_eq!(result.decision(), &Decision::Winner(0));
    /// # Ok::<(), bayeswork_core::Error>(())
    /// ```
    pub fn loss(
        mut self,
        loss: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Rational>>>,
    ) -> Self {
        self.model.loss = Some(rows(loss.into_iter().map(|row| row.into_iter().map(Into::into))));
        self
    }

    /// Checks the counts and settings.
    pub fn build(self) -> Result<Model, Error> {
        let mut model = self.model;
        model.prior_lambda = self.prior_lambda.unwrap_or_else(|| model.lambda.clone());
        let classes = model.class_counts.len();
        let fits = |feature: &Feature| match feature {
            Feature::Counted { counts, .. } => counts.iter().all(|row| row.len() == classes),
            Feature::Gaussian(each) => each.len() == classes,
        };
        let by_class = model.loss.iter().flatten().chain(&model.stated_priors);
        if model.loss.iter().any(|loss| loss.len() != classes)
            || by_class.clone().any(|row| row.len() != classes)
            || !model.features.iter().all(fits)
        {
            return Err(Error::Shape);
        }
        let spreads_negatively = |feature: &Feature| match feature {
            Feature::Gaussian(each) => each.iter().any(|(_, variance)| variance.is_negative()),
            Feature::Counted { .. } => false,
        };
        let settings = [&model.lambda, &model.prior_lambda].into_iter().chain(&model.m);
        if by_class.flatten().chain(settings).any(Rational::is_negative)
            || model.features.iter().any(spreads_negatively)
        {
            return Err(Error::Negative);
        }
        model.samples = total(model.class_counts.iter().copied())?;
        if model.samples == 0 && model.stated_priors.is_none() {
            return Err(Error::NoSamples);
        }
        for feature in &mut model.features {
            if let Feature::Counted { counts, totals, .. } = feature
                && totals.is_empty()
            {
                let sums = (0..classes).map(|class| total(counts.iter().map(|row| row[class])));
                *totals = sums.collect::<Result<_, _>>()?;
            }
        }
        Ok(model)
    }
}

// What an exercise states. Shared with the other Bayeswork crates; no part of the stable API.
#[doc(hidden)]
impl ModelBuilder {
    /// Adds a feature whose table of counts may leave some values out.
    pub fn partial(self, counts: impl IntoIterator<Item = impl IntoIterator<Item = u64>>) -> Self {
        let totals = self.model.class_counts.clone();
        self.feature(Feature::Counted { counts: rows(counts), totals, repeats: false })
    }

    pub fn stated_priors(mut self, priors: Vec<Rational>) -> Self {
        self.model.stated_priors = Some(priors);
        self
    }

    /// A conditional, by feature, value and class.
    pub fn stated(mut self, cell: (usize, usize, usize), probability: Rational) -> Self {
        self.model.stated.insert(cell, probability);
        self
    }
}

fn total(mut counts: impl Iterator<Item = u64>) -> Result<u64, Error> {
    counts.try_fold(0, u64::checked_add).ok_or(Error::TooLarge)
}
