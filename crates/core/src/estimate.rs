use crate::Rational;

/// A probability estimated by counting: (count + λ) / (total + outcomes × λ).
///
/// A prior has N_k, N and K in those places; a conditional has N_jlk, N_k and S_j.
/// λ = 0 gives the maximum-likelihood estimate.
///
/// ```
/// let prior = bayeswork_core::Model::builder([9, 6]).lambda(1).build()?.prior(0);
/// assert_eq!((prior.count(), prior.total(), prior.outcomes()), (9, 15, 2));
/// assert_eq!(prior.value(), Some("10/17".parse()?));
/// # Ok::<(), bayeswork_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Estimate {
    count: u64,
    total: u64,
    outcomes: usize,
    lambda: Rational,
}

impl Estimate {
    // Marking runs this formula on the wrong inputs, to recognise a misconception.
    #[doc(hidden)]
    pub fn new(count: u64, total: u64, outcomes: usize, lambda: Rational) -> Self {
        Self { count, total, outcomes, lambda }
    }

    /// The samples in which the outcome occurs.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The samples among which it was counted.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// How many outcomes share the total.
    pub fn outcomes(&self) -> usize {
        self.outcomes
    }

    /// What each outcome's count gains.
    pub fn lambda(&self) -> &Rational {
        &self.lambda
    }

    // The numerator and denominator as counted, such as 9 and 15, times the denominator of λ.
    #[doc(hidden)]
    pub fn counted(&self) -> (Rational, Rational) {
        let (added, scale) = self.lambda.terms();
        let scaled = |count: u64| &scale * Rational::from(count);
        (scaled(self.count) + &added, scaled(self.total) + added * Rational::from(self.outcomes))
    }

    // The same, with so much taken from its count and from its total.
    #[doc(hidden)]
    pub fn without(self, count: u64, total: u64) -> Self {
        Self { count: self.count - count, total: self.total - total, ..self }
    }

    // Whether it is not 0/0, which takes no arithmetic to tell.
    #[doc(hidden)]
    pub fn is_defined(&self) -> bool {
        self.total > 0 || self.outcomes > 0 && !self.lambda.is_zero()
    }

    /// The probability in lowest terms, or `None` for 0/0.
    pub fn value(&self) -> Option<Rational> {
        let (numerator, denominator) = self.counted();
        (!denominator.is_zero()).then(|| numerator / denominator)
    }
}
