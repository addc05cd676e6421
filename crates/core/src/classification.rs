use crate::{Rational, Score, formula};

/// What the exact scores, or the risks, say about one instance.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Decision {
    /// This class alone is best.
    Winner(usize),
    /// These classes are equally good, and better than the rest.
    Tie(Vec<usize>),
    /// Every score is zero, so no posterior exists.
    Undefined,
}

impl Decision {
    /// The best classes: one, several, or none.
    pub fn classes(&self) -> &[usize] {
        match self {
            Self::Winner(class) => std::slice::from_ref(class),
            Self::Tie(classes) => classes,
            Self::Undefined => &[],
        }
    }
}

/// Steps (2) and (3) for one instance.
///
/// Methods that take a class panic if the model has no such class.
#[derive(Clone, Debug)]
pub struct Classification {
    likelihoods: Vec<Option<Score>>,
    scores: Vec<Score>,
    evidence: Score,
    posteriors: Option<Vec<Score>>,
    risks: Option<Vec<Score>>,
    decision: Decision,
}

impl Classification {
    pub(crate) fn new(
        likelihoods: Vec<Option<Rational>>,
        scores: Vec<Rational>,
        loss: Option<&[Vec<Rational>]>,
    ) -> Self {
        let evidence = formula::sum(&scores);
        let posteriors: Option<Vec<_>> =
            scores.iter().map(|score| formula::posterior(score, &evidence)).collect();
        let risks: Option<Vec<_>> = loss.zip(posteriors.as_ref()).map(|(loss, posteriors)| {
            (0..scores.len()).map(|decided| formula::risk(loss, decided, posteriors)).collect()
        });
        let decision = risks.as_deref().map_or_else(|| formula::greatest(&scores), formula::least);
        let wrap = |values: Vec<Rational>| values.into_iter().map(Score).collect::<Vec<_>>();
        Self {
            likelihoods: likelihoods.into_iter().map(|value| value.map(Score)).collect(),
            scores: wrap(scores),
            evidence: Score(evidence),
            posteriors: posteriors.map(wrap),
            risks: risks.map(wrap),
            decision,
        }
    }

    /// P(X=x | Y=c): the product of the conditionals. `None` for a class with no samples at λ = 0.
    pub fn likelihood(&self, class: usize) -> Option<&Score> {
        self.likelihoods[class].as_ref()
    }

    /// P(X=x, Y=c): the prior times the likelihood.
    pub fn score(&self, class: usize) -> &Score {
        &self.scores[class]
    }

    /// P(X=x): the sum of the scores.
    pub fn evidence(&self) -> &Score {
        &self.evidence
    }

    /// P(Y=c | X=x). `None` when every score is 0.
    pub fn posterior(&self, class: usize) -> Option<&Score> {
        self.posteriors.as_ref().map(|posteriors| &posteriors[class])
    }

    /// The expected loss of deciding on this class. `None` without a loss matrix or a posterior.
    pub fn risk(&self, class: usize) -> Option<&Score> {
        self.risks.as_ref().map(|risks| &risks[class])
    }

    /// The class with the greatest score or, under a loss matrix, the least risk.
    pub fn decision(&self) -> &Decision {
        &self.decision
    }
}
