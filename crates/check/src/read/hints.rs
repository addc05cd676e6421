//! What the words beside a number say it is: "Likelihood of yes", or a table's row and column.

use bayeswork_notation::lexicon::{Cue, Words, is_spaced};
use bayeswork_notation::working::{Expr, Form};
use bayeswork_problem::Quantity;

use super::meaning::{cuts, items};
use super::mentions::Mention;
use super::vocabulary::{Event, Meaning, Vocabulary, key};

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
const TOPICS: [(Topic, Cue); 10] = [
    (Topic::Other, Cue::Ratio),
    (Topic::Risk, Cue::Risk),
    (Topic::Score, Cue::Score),
    (Topic::Posterior, Cue::Posterior),
    (Topic::Prior, Cue::Prior),
    (Topic::Density, Cue::Density),
    (Topic::Conditional, Cue::Conditional),
    (Topic::Likelihood, Cue::Likelihood),
    (Topic::Evidence, Cue::Evidence),
    (Topic::Other, Cue::Count),
];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hints {
    pub class: Option<usize>,
    pub feature: Option<usize>,
    pub value: Option<(usize, usize)>,
    /// Whether other features have a value of that name, and nothing says which is meant.
    pub is_ambiguous: bool,
    /// Whether it lists values of several features, and they are not the query's.
    pub is_other_instance: bool,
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
            is_ambiguous: if self.value.is_some() {
                self.is_ambiguous
            } else {
                further.is_ambiguous
            },
            topic: self.topic.or(further.topic),
            ..self
        }
    }
}

/// The topic of a text with no names left in it, and how many of its words say something else.
fn topic_and_stray(text: &str) -> (Option<Topic>, usize) {
    let (words, mut rest) = (Words::of(text), text.to_owned());
    let known =
        [&TOPICS.map(|(_, cue)| cue)[..], &[Cue::Filler, Cue::Smoothing, Cue::Unsmoothed]].concat();
    words
        .ranges(&known)
        .for_each(|range| rest.replace_range(range.clone(), &" ".repeat(range.len())));
    let spaced = rest.split(|c| !is_spaced(c)).filter(|word| !word.is_empty()).count();
    let unspaced = rest.chars().filter(|&c| c.is_alphabetic() && !is_spaced(c)).count();
    let topic = TOPICS.iter().find(|(_, cue)| words.has(*cue)).map(|(topic, _)| *topic);
    (topic, spaced + unspaced.div_ceil(2))
}

impl Vocabulary<'_> {
    /// `known` is what the other axis of a table says: if it has the class, `yes` here is a value.
    pub fn hints(&self, text: &str, known: Hints) -> Hints {
        let text =
            self.without_remark(&text[text.ceil_char_boundary(text.len().saturating_sub(200))..]);
        let mut mentions = self.mentions(text);
        if mentions.is_empty()
            && text.len() > 2
            && text.split(' ').count() <= 3
            && topic_and_stray(text).0.is_none()
        {
            let events = self.events(text.trim_end_matches([':', ' ']));
            let is_guessed = !matches!(events[..], [] | [Event::General | Event::Instance]);
            mentions.extend(is_guessed.then_some(Mention { range: 0..text.len(), events }));
        }
        let (mut hints, mut rest, mut values) = (Hints::default(), text.to_owned(), Vec::new());
        for mention in &mentions {
            rest.replace_range(mention.range.clone(), &" ".repeat(mention.range.len()));
            self.note(&mention.events, &mut hints, known);
            values.extend(hints.value.filter(|value| !values.contains(value)));
        }
        if values.iter().any(|(feature, _)| *feature != values[0].0) {
            hints.is_other_instance = values.iter().any(|&(j, l)| !self.is_asked(j, l));
            if self.is_whole_query(&values) {
                (hints.value, hints.feature, hints.stray) = (None, None, 0);
            }
        }
        // A label such as "low risk" sets no topic.
        let (topic, stray) = topic_and_stray(&rest);
        Hints { topic, stray: hints.stray + stray, ..hints }
    }

    /// The same for a table's head, where the class column's name is no class but may head the priors.
    pub fn heading(&self, text: &str, known: Hints) -> Hints {
        match key(text) == key(&self.part.data.class.name) && !self.values.contains_key(&key(text))
        {
            true => Hints::default(),
            false => self.hints(text, known),
        }
    }

    /// `Y=1 (9 samples)`: numbers in a remark are no values.
    fn without_remark<'t>(&self, text: &'t str) -> &'t str {
        let Some((name, remark)) = text.split_once('(') else { return text };
        let is_remark = !name.is_empty()
            && !name.ends_with(['^', '_'])
            && remark.contains(|c: char| c.is_ascii_digit())
            && remark.contains(char::is_alphabetic)
            && (remark.contains("n=") || !remark.contains('=') && !self.mentions(name).is_empty());
        if is_remark { name } else { text }
    }

    /// A later label of a row, with the earlier ones. Values of several features make an instance.
    pub fn beside(&self, later: Hints, earlier: Hints) -> Hints {
        let is_other = earlier.is_other_instance || later.is_other_instance;
        match (earlier.value, later.value) {
            (Some(first), Some(second)) if first.0 != second.0 => {
                let is_other_instance =
                    is_other || [first, second].iter().any(|&(j, l)| !self.is_asked(j, l));
                let is_all = self.part.given().last().is_some_and(|(j, _)| j == second.0);
                Hints {
                    value: Some(second).filter(|_| !is_all),
                    feature: None,
                    is_other_instance,
                    ..later.or(earlier)
                }
            }
            _ if later.feature.is_some() => later.or(Hints { value: None, ..earlier }),
            _ => Hints { is_other_instance: is_other, ..later.or(earlier) },
        }
    }

    /// What a value is, if `column` is the name of its column.
    pub fn value_of(&self, column: &str, value: &str) -> Option<Hints> {
        (self.columns.contains_key(&key(column)) && !value.is_empty()).then_some(())?;
        match self.exactly(&format!("{column}={value}"))[..] {
            [Event::Class(class)] => Some(Hints { class: Some(class), ..Hints::default() }),
            [Event::Value(j, l)] => Some(Hints { value: Some((j, l)), ..Hints::default() }),
            _ => None,
        }
    }

    /// The values that are spelt as this one is, those of the query first.
    pub fn namesakes(&self, (feature, value): (usize, usize)) -> Vec<(usize, usize)> {
        let events = self.label(Event::Value(feature, value)).map(|label| self.exactly(label));
        let mut values: Vec<_> =
            events.iter().flatten().filter_map(|event| event.value()).take(40).collect();
        values.retain(|(j, _)| self.part.features.binary_search(j).is_ok());
        values.sort_by_key(|&(j, l)| !self.is_asked(j, l));
        values
    }

    /// The class that a `P(…)` names outright, after its bar if it has one.
    pub fn class_within(&self, expr: &Expr) -> Option<usize> {
        let Form::Probability(text) = &expr.form else {
            return expr.operands().find_map(|inner| self.class_within(inner));
        };
        let (left, right) = cuts(text)[0];
        let named = |side| {
            items(side)
                .iter()
                .filter(|item| self.is_class_value(item))
                .find_map(|item| self.exactly(item).iter().find_map(|event| event.class()))
        };
        named(right).or_else(|| {
            named(left).filter(|_| right.is_empty() || self.events(right) != [Event::General])
        })
    }

    /// The class that each head of a table stands for, if they are initials, such as Y and N.
    pub fn initials<'t>(&self, heads: impl Iterator<Item = &'t str>) -> Vec<Option<usize>> {
        let class = |head: &str| {
            let name =
                head.strip_prefix("P(").and_then(|name| name.strip_suffix(')')).unwrap_or(head);
            self.events(Some(name).filter(|name| name.len() == 1)?).first()?.class()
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
        let is_used = |(j, _): &(usize, usize)| {
            self.part.features.binary_search(j).is_ok()
                || events.len() == 1 && known.class.is_some()
        };
        let values = events.iter().filter_map(|event| event.value()).filter(is_used);
        let wanted = feature.or(known.feature);
        let value = values.clone().min_by_key(|&(j, l)| (Some(j) != wanted, !self.is_asked(j, l)));
        match (events.last(), events.iter().find_map(|event| event.class()), value) {
            (Some(&Event::Feature(feature)), ..) => hints.feature = Some(feature),
            (_, Some(class), _)
                if value.is_none_or(|(j, _)| Some(j) != feature && known.class.is_none()) =>
            {
                // 是 is also the verb, so any other class outranks it.
                let is_verb = |class: usize| self.part.data.class.values[class] == "是";
                if !(is_verb(class) && hints.class.is_some()) {
                    let other = hints.class.replace(class);
                    hints.stray += 3 * usize::from(
                        other.is_some_and(|other| other != class && !is_verb(other)),
                    );
                }
            }
            (.., Some(value)) => {
                hints.is_ambiguous = Some(value.0) != wanted && values.count() > 1;
                hints.stray +=
                    3 * usize::from(hints.value.replace(value).is_some_and(|other| other != value))
            }
            _ => {}
        }
    }

    /// What hints may mean, the likeliest first.
    pub fn hinted(&self, hints: Hints) -> Vec<Meaning> {
        use Quantity::{Conditional, Evidence, Likelihood, Posterior, Prior, Risk, Score};
        let value =
            hints.value.or_else(|| Some((hints.feature?, self.query_value(hints.feature?)?)));
        let mut quantities = match (hints.class, value, hints.topic) {
            (None, Some(value), _) if hints.value.is_some() => {
                return vec![Meaning::Marginal(vec![value])];
            }
            (None, _, Some(Topic::Evidence)) => vec![Evidence],
            (None, ..) | (.., Some(Topic::Other | Topic::Evidence)) => Vec::new(),
            (Some(class), Some(value), None | Some(Topic::Conditional | Topic::Likelihood)) => {
                let values = if hints.is_ambiguous { self.namesakes(value) } else { vec![value] };
                values
                    .into_iter()
                    .map(|(feature, value)| Conditional { feature, value, class })
                    .collect()
            }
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
        };
        quantities.retain(|quantity| quantity.is_estimate() || self.part.query.is_some());
        quantities.into_iter().map(Meaning::Quantity).collect()
    }
}
