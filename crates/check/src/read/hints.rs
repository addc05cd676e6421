//! What the words beside a number say it is: "Likelihood of yes", or a table's row and column.

use std::ops::Range;

use bayeswork_problem::Quantity;

use super::vocabulary::{Event, Vocabulary};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topic {
    Prior,
    Conditional,
    Density,
    Likelihood,
    Score,
    Posterior,
    Risk,
    Evidence,
    /// Counts, totals and the like, which are no step of the algorithm.
    Other,
}

/// The first that occurs decides, so "unnormalised posterior" is a score.
#[rustfmt::skip]
const TOPICS: &[(Topic, &[&str])] = &[
    (Topic::Other, &["ratio", "odds", "difference", "比值", "倍"]),
    (Topic::Risk, &["risk", "expected loss", "expected cost", "风险", "期望损失"]),
    (Topic::Score, &["score", "product", "joint", "numerator", "unnormal", "×", "得分", "分数", "乘积", "分子", "联合", "连乘", "未归一"]),
    (Topic::Posterior, &["posterior", "normalis", "normaliz", "后验", "归一"]),
    (Topic::Prior, &["prior", "先验"]),
    (Topic::Density, &["density", "densities", "pdf", "密度"]),
    (Topic::Conditional, &["conditional", "条件概率"]),
    (Topic::Likelihood, &["likelihood", "似然"]),
    (Topic::Evidence, &["evidence", "证据"]),
    (Topic::Other, &["total", "sum", "count", "overall", "marginal", "loss", "cost", "损失", "合计", "总计", "频数", "词频", "次数", "计数", "边缘"]),
];
#[rustfmt::skip]
pub const FILLERS: &[&str] = &[
    "p", "of", "for", "the", "class", "is", "and", "given", "so", "then", "a", "to", "probability", "prob", "value", "v", "nb", "s", "row", "rows", "samples", "n", "log", "ln", "f",
];
const HAN_FILLERS: &str = "数类的为是对于时概率得分先后验乘积似然条件风险联合和则即";

/// A name found in prose.
pub struct Mention {
    pub range: Range<usize>,
    pub events: Vec<Event>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hints {
    pub class: Option<usize>,
    pub feature: Option<usize>,
    pub value: Option<(usize, usize)>,
    pub topic: Option<Topic>,
    /// Words that say something else. With few of them, the text is a label and not a sentence.
    pub stray: usize,
}

impl Hints {
    /// These, with the gaps filled from hints that stand further off.
    pub fn or(self, further: Self) -> Self {
        Self {
            class: self.class.or(further.class),
            feature: self.feature.or(further.feature),
            value: self.value.or(further.value),
            topic: self.topic.or(further.topic),
            stray: self.stray,
        }
    }
}

fn is_han(c: char) -> bool {
    !c.is_ascii() && c.is_alphabetic()
}

impl Vocabulary<'_> {
    /// The longest names in a text, from left to right.
    pub fn mentions(&self, text: &str) -> Vec<Mention> {
        let is_border = |at: usize| {
            let (before, after) = (text[..at].chars().next_back(), text[at..].chars().next());
            let is_word =
                |c: Option<char>| c.is_some_and(|c| c.is_ascii_alphanumeric() || c == '\'');
            let in_number = matches!(before, Some('.' | '-'))
                && after.is_some_and(|c| c.is_ascii_digit())
                || after == Some('.') && text[at + 1..].starts_with(|c: char| c.is_ascii_digit());
            !(is_word(before) && is_word(after) || in_number)
        };
        let borders: Vec<_> = text
            .char_indices()
            .map(|(at, _)| at)
            .chain([text.len()])
            .filter(|&at| is_border(at))
            .collect();
        let mut mentions: Vec<Mention> = Vec::new();
        for (index, &start) in borders.iter().enumerate() {
            if mentions.last().is_some_and(|last| start < last.range.end)
                || text[start..].starts_with([' ', '(', ')', '_', ':'])
            {
                continue;
            }
            let ends = borders[index + 1..].iter().take(16).rev().filter(|&&end| {
                let piece = &text[start..end];
                let balanced = piece.matches('(').count() == piece.matches(')').count();
                piece.chars().count() <= 2 * self.longest + 12
                    && !piece.ends_with([' ', '_'])
                    && balanced
                    && !piece.contains(':')
            });
            let mut found = ends
                .map(|&end| Mention { range: start..end, events: self.exactly(&text[start..end]) });
            mentions.extend(found.find(|mention| !mention.events.is_empty()));
        }
        mentions
    }

    /// `known` is what the other axis of a table says: if it has the class, `yes` here is a value.
    pub fn hints(&self, text: &str, known: Hints) -> Hints {
        let text = &text[text.ceil_char_boundary(text.len().saturating_sub(200))..];
        let topic_of = |text: &str| {
            let lower =
                text.to_lowercase().replace("极大似然", "").replace("maximum likelihood", "");
            TOPICS
                .iter()
                .find(|(_, words)| words.iter().any(|word| lower.contains(word)))
                .map(|(topic, _)| *topic)
        };
        let (topic, mut hints) = (topic_of(text), Hints::default());
        // `Y=1 (9 samples)`: numbers in a remark are no values.
        let remark = text.find('(').filter(|&at| {
            at > 0
                && text[at..].contains(|c: char| c.is_ascii_digit())
                && !text[..at].ends_with(['^', '_'])
                && text[at..].contains(char::is_alphabetic)
        });
        let text = if remark.is_some_and(|at| {
            !self.mentions(&text[..at]).is_empty() && !text[at..].contains('=')
                || text[at..].contains("n=")
        }) {
            &text[..remark.unwrap_or(0)]
        } else {
            text
        };
        let mut mentions = self.mentions(text);
        if mentions.is_empty() && topic.is_none() && text.len() > 2 && text.split(' ').count() <= 3
        {
            let events = self.events(text.trim_end_matches([':', ' ']));
            mentions.extend(
                (!matches!(events[..], [] | [Event::General | Event::Instance]))
                    .then_some(Mention { range: 0..text.len(), events }),
            );
        }
        let mut rest = text.to_owned();
        for mention in &mentions {
            rest.replace_range(mention.range.clone(), &" ".repeat(mention.range.len()));
            self.note(&mention.events, &mut hints, known);
        }
        // A label such as "low risk" sets no topic.
        hints.topic = topic_of(&rest);
        let words = rest
            .split(|c: char| !c.is_ascii_alphabetic())
            .filter(|word| !word.is_empty())
            .map(str::to_lowercase);
        let is_topic = |word: &str| {
            TOPICS
                .iter()
                .flat_map(|(_, words)| *words)
                .any(|topic| word.starts_with(topic) || topic.ends_with(word))
        };
        hints.stray += words.filter(|word| !FILLERS.contains(&&**word) && !is_topic(word)).count();
        hints.stray +=
            rest.chars().filter(|&c| is_han(c) && !HAN_FILLERS.contains(c)).count().div_ceil(2);
        hints
    }

    /// The class that each head of a table stands for, if they are initials, such as Y and N.
    pub fn initials<'t>(&self, heads: impl Iterator<Item = &'t str>) -> Vec<Option<usize>> {
        let class = |head: &str| match self.events(head)[..] {
            [Event::Class(class)] if head.len() == 1 => Some(class),
            _ => None,
        };
        let mut classes: Vec<_> = heads.take(100).map(class).collect();
        // Alone, Y heads the column of classes.
        if classes.iter().flatten().min() == classes.iter().flatten().max() {
            classes.clear();
        }
        classes
    }

    fn note(&self, events: &[Event], hints: &mut Hints, known: Hints) {
        let feature = hints.feature.filter(|_| hints.value.is_none());
        let values = events
            .iter()
            .filter_map(|event| if let Event::Value(j, l) = *event { Some((j, l)) } else { None });
        let values = values.filter(|(j, _)| {
            self.part.features.binary_search(j).is_ok()
                || events.len() == 1 && known.class.is_some()
        });
        let wanted = feature.or(known.feature);
        let value = values.min_by_key(|&(j, l)| (Some(j) != wanted, !self.is_asked(j, l)));
        let class = events
            .iter()
            .find_map(|event| if let Event::Class(class) = *event { Some(class) } else { None });
        match (events.last(), class, value) {
            (Some(&Event::Feature(feature)), ..) => hints.feature = Some(feature),
            (_, Some(class), _)
                if value.is_none_or(|(j, _)| Some(j) != feature && known.class.is_none()) =>
            {
                // 是 is also the verb, so any other class outranks it.
                let is_verb = |class: usize| self.part.data.class.values[class] == "是";
                if !(is_verb(class) && hints.class.is_some()) {
                    hints.stray += 3 * usize::from(
                        hints
                            .class
                            .replace(class)
                            .is_some_and(|other| other != class && !is_verb(other)),
                    );
                }
            }
            (.., Some(value)) => {
                hints.stray +=
                    3 * usize::from(hints.value.replace(value).is_some_and(|other| other != value))
            }
            _ => {}
        }
    }

    /// The quantities that hints may mean, the likeliest first.
    pub fn hinted(&self, hints: Hints) -> Vec<Quantity> {
        use Quantity::{Conditional, Evidence, Likelihood, Posterior, Prior, Risk, Score};
        let value =
            hints.value.or_else(|| Some((hints.feature?, self.query_value(hints.feature?)?)));
        match (hints.class, value, hints.topic) {
            (None, _, Some(Topic::Evidence)) => vec![Evidence],
            (None, ..) | (.., Some(Topic::Other | Topic::Evidence)) => Vec::new(),
            (
                Some(class),
                Some((feature, value)),
                None | Some(Topic::Conditional | Topic::Likelihood),
            ) => vec![Conditional { feature, value, class }],
            (Some(class), value, Some(Topic::Density)) => {
                let named = value.map(|(feature, value)| Conditional { feature, value, class });
                named.into_iter().chain([Likelihood(class), Score(class)]).collect()
            }
            (Some(class), _, Some(Topic::Prior)) => vec![Prior(class)],
            (Some(class), _, Some(Topic::Likelihood | Topic::Conditional)) => {
                vec![Likelihood(class), Score(class)]
            }
            (Some(class), _, Some(Topic::Score)) => vec![Score(class), Likelihood(class)],
            (Some(class), _, Some(Topic::Posterior)) => vec![Posterior(class), Score(class)],
            (Some(class), _, Some(Topic::Risk)) => vec![Risk(class)],
            (Some(class), None, None) => {
                // Under 0-1 loss, one class's risk would pass for the other's score.
                let risk = self.part.loss.as_ref().map(|_| Risk(class));
                [Score(class), Prior(class), Posterior(class), Likelihood(class)]
                    .into_iter()
                    .chain(risk)
                    .collect()
            }
        }
    }
}
