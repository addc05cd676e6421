//! Step (2): the score of each class.

use bayeswork_core::Classification;
use bayeswork_problem::Quantity;
use bayeswork_render::{Block, Chain, Math, Text, say};
use num_traits::Zero;

use crate::numbers;
use crate::symbols::{class_event, some};
use crate::working::{MAX_FEATURES, Working};

/// With more features, their conditionals are named together as P(X=x|Y=c).
const MAX_NAMED: usize = 4;

impl Working<'_> {
    pub fn scores(&self, result: &Classification) -> (Text, Vec<Block>) {
        let lang = self.lang;
        let mut blocks = vec![Block::Paragraph(say!(
            lang,
            "The score of a class is $P(Y=c_k) ∏_j P(X^(j)=x^(j)|Y=c_k)$. We may multiply because the features are assumed independent given the class.",
            "各类的得分为 $P(Y=c_k) ∏_j P(X^(j)=x^(j)|Y=c_k)$。可以这样连乘，是因为假设各特征在类确定的条件下相互独立。",
        ))];
        let (defined, empty): (Vec<_>, Vec<_>) =
            self.classes.iter().partition(|&&k| result.likelihood(k).is_some());
        if self.asks(|quantity| matches!(quantity, Quantity::Likelihood(_))) {
            let chains = defined.iter().map(|&k| {
                self.product(
                    self.name(Quantity::Likelihood(k)),
                    self.factors(k),
                    Quantity::Likelihood(k),
                )
            });
            blocks.push(Block::Chains(chains.collect()));
        }
        let chains = defined.iter().map(|&class| {
            let factors = [vec![Quantity::Prior(class)], self.factors(class)].concat();
            let named = if factors.len() > MAX_NAMED + 1 {
                &[factors[0], Quantity::Likelihood(class)]
            } else {
                &factors[..]
            };
            let name = match named {
                [_] => self.name(Quantity::Score(class)),
                _ => Math::join(named.iter().map(|&factor| self.name(factor)), ""),
            };
            self.product(name, factors, Quantity::Score(class))
        });
        blocks.push(Block::Chains(
            chains.chain(empty.iter().filter_map(|&k| self.stated(Quantity::Score(k)))).collect(),
        ));
        let mut remarks = vec![say!(
            lang,
            "These are joint probabilities $P(X=x, Y=c_k)$, so they need not sum to 1.",
            "这些得分是联合概率 $P(X=x, Y=c_k)$，它们的和不一定是 1。",
        )];
        remarks.extend(empty.iter().map(|&class| say!(lang,
            "Class {class} has no samples, so its conditionals are undefined and its prior makes its score zero.",
            "{class} 类没有样本，条件概率无定义；它的先验概率为零，所以得分也为零。",
            class = class_event(self.part, class),
        )));
        blocks.push(Block::Paragraph(lang.sentences(remarks)));
        blocks
            .extend(self.zero_factors().into_iter().chain(self.elisions(result)).map(Block::Note));
        (say!(lang, "(2) Score each class", "(2) 计算各类的得分"), blocks)
    }

    fn factors(&self, class: usize) -> Vec<Quantity> {
        self.part
            .given()
            .map(|(feature, value)| Quantity::Conditional { feature, value, class })
            .collect()
    }

    fn product(&self, name: Math, factors: Vec<Quantity>, product: Quantity) -> Chain {
        let mut chain = Chain::new(name);
        if self.part.features.len() <= MAX_FEATURES && !factors.is_empty() {
            chain = chain
                .equals(Math::join(factors.into_iter().map(|factor| self.operand(factor)), "×"));
        }
        numbers::with_result(chain, &self.part.value(product).unwrap_or_default())
    }

    pub fn zero_factors(&self) -> Option<Text> {
        let factors = self.classes.iter().flat_map(|&class| self.factors(class));
        let zeros: Vec<_> = factors
            .filter(|&factor| self.part.value(factor).is_some_and(|p| p.is_zero()))
            .collect();
        (!zeros.is_empty()).then(|| say!(self.lang,
            "A zero count wipes out a whole product, whatever the other features say. That happens here with {zeros}. A Bayesian estimate, with $λ > 0$, avoids it.",
            "只要有一个频数为零，不论其他特征如何，整个乘积都是零。这里的零因子是 {zeros}。改用贝叶斯估计（$λ > 0$）可以避免这个问题。",
            zeros = some(self.lang, zeros.into_iter().map(|factor| self.name(factor))),
        ))
    }

    fn elisions(&self, result: &Classification) -> Option<Text> {
        let (lang, features) = (self.lang, self.part.features.len());
        let mut notes = Vec::new();
        if features > MAX_FEATURES {
            notes.push(say!(
                lang,
                "The {features} conditionals in each product are not listed.",
                "每个乘积有 {features} 个条件概率，这里不逐一列出。",
                features
            ));
        }
        let results = self
            .classes
            .iter()
            .flat_map(|&k| [Some(result.score(k)), result.posterior(k), result.risk(k)]);
        if results
            .flatten()
            .chain([result.evidence()])
            .any(|score| !numbers::is_readable(score.value()))
        {
            notes.push(say!(lang,
                "Fractions too long to read are shown only as rounded decimals. The decision uses the exact values, which the JSON output keeps.",
                "过长的分数只给出四舍五入后的小数。判定依据的是精确值，精确值见 JSON 输出。",
            ));
        }
        (!notes.is_empty()).then(|| lang.sentences(notes))
    }
}
