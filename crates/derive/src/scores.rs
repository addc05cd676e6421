//! Step (2): the score of each class.

use bayeswork_core::Classification;
use bayeswork_problem::Quantity;
use bayeswork_render::{Block, Chain, Math, Text, say};

use crate::numbers;
use crate::symbols::{class_event, some};
use crate::working::{MAX_FEATURES, Working};

/// With more features, their conditionals are named together as P(X=x|Y=c).
const MAX_NAMED: usize = 4;

impl Working<'_> {
    pub fn scores(&self, result: &Classification) -> (Text, Vec<Block>) {
        let lang = self.lang;
        let rule = match self.has_densities() {
            true => say!(lang, derive::score_class_prior_times,),
            false
                if self.document().is_some()
                    && self.part.features.iter().all(|&j| self.part.data.features[j].is_text()) =>
            {
                say!(lang, derive::score_class_we_may)
            }
            false => say!(lang, derive::score_class_we_may_multiply,),
        };
        let mut blocks = vec![Block::Paragraph(Text::sentences(
            lang,
            [rule].into_iter().chain(self.word_factors()),
        ))];
        let (defined, empty): (Vec<_>, Vec<_>) =
            self.classes.iter().partition(|&&k| result.likelihood(k).is_some());
        if self.asks(|quantity| matches!(quantity, Quantity::Likelihood(_))) {
            let chains = defined.iter().map(|&k| {
                self.product(self.name(Quantity::Likelihood(k)), Quantity::Likelihood(k))
            });
            blocks.push(Block::Chains(chains.collect()));
        }
        let chains = defined.iter().map(|&class| {
            let factors = self.part.factors(Quantity::Score(class));
            let named = if factors.len() > MAX_NAMED + 1
                || self.part.data.corpus.is_some() && factors.len() > 1
            {
                &[factors[0], Quantity::Likelihood(class)]
            } else {
                &factors[..]
            };
            let name = match named {
                [_] => self.name(Quantity::Score(class)),
                _ => Math::join(named.iter().map(|&factor| self.name(factor)), ""),
            };
            self.product(name, Quantity::Score(class))
        });
        blocks.push(Block::Chains(
            chains.chain(empty.iter().filter_map(|&k| self.stated(Quantity::Score(k)))).collect(),
        ));
        let mut remarks = vec![match self.has_densities() {
            true => say!(lang, derive::joint_densities_they_need),
            false => say!(lang, derive::joint_probabilities_they_need,),
        }];
        remarks.extend(
            empty.iter().map(|&class| {
                say!(
                    lang,
                    derive::class_no_samples_conditionals,
                    class = class_event(self.part, class),
                )
            }),
        );
        blocks.push(Block::Paragraph(Text::sentences(lang, remarks)));
        blocks.extend(self.log_scores(result));
        blocks
            .extend(self.zero_factors().into_iter().chain(self.elisions(result)).map(Block::Note));
        (say!(lang, derive::score_each_class), blocks)
    }

    fn product(&self, name: Math, product: Quantity) -> Chain {
        let (mut chain, factors) = (Chain::new(name), self.part.factors(product));
        if self.distinct_factors() <= MAX_FEATURES && !factors.is_empty() {
            let powers = factors.chunk_by(|a, b| a == b).map(|run| match run.len() {
                1 => self.operand(run[0]),
                times => self.operand(run[0]).power(times),
            });
            chain = chain.link(self.relation(), Math::join(powers, "×"));
        }
        self.part.score(product).iter().fold(chain, numbers::with_result)
    }

    fn distinct_factors(&self) -> usize {
        self.part.factors(Quantity::Likelihood(0)).chunk_by(|a, b| a == b).count()
    }

    pub fn zero_factors(&self) -> Option<Text> {
        let factors =
            self.classes.iter().flat_map(|&class| self.part.factors(Quantity::Likelihood(class)));
        let mut zeros: Vec<_> = factors
            .filter(|&factor| {
                self.part.estimate(factor).is_some_and(|estimate| {
                    let (count, total) = estimate.counted();
                    count.is_zero() && !total.is_zero()
                })
            })
            .collect();
        zeros.dedup();
        (!zeros.is_empty()).then(|| {
            say!(
                self.lang,
                derive::zero_count_wipes_out,
                zeros = some(self.lang, zeros.into_iter().map(|factor| self.name(factor))),
            )
        })
    }

    fn elisions(&self, result: &Classification) -> Option<Text> {
        let (lang, features) = (self.lang, self.distinct_factors());
        let mut notes = Vec::new();
        if features > MAX_FEATURES {
            notes.push(say!(lang, derive::conditionals_each_product_not, features));
        }
        let results = self
            .classes
            .iter()
            .flat_map(|&k| [Some(result.score(k)), result.posterior(k), result.risk(k)]);
        if results
            .flatten()
            .chain([result.evidence()])
            .any(|score| score.exact().is_some_and(|exact| !numbers::is_readable(exact)))
        {
            notes.push(say!(lang, derive::fractions_too_long_read,));
        }
        (!notes.is_empty()).then(|| Text::sentences(lang, notes))
    }
}
