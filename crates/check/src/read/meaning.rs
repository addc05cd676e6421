//! What `P(…)` means, alone or multiplied with others.

use bayeswork_notation::working::{Expr, Form};
use bayeswork_problem::Quantity;
use foldhash::HashSet;

use super::vocabulary::{Event, Meaning, StandIns, Vocabulary, key};

/// The most readings of one list of events that are tried.
const MAX_READINGS: usize = 256;

/// One side of the bar.
#[derive(Clone, Default, PartialEq)]
struct Side {
    class: Option<usize>,
    values: Vec<(usize, usize)>,
    /// Whether it names x itself.
    instance: bool,
    unknown: bool,
    general: bool,
}

/// Cuts at these signs, but not within brackets.
fn split<'t>(text: &'t str, signs: &[char]) -> impl Iterator<Item = &'t str> {
    let mut depth = 0;
    let is_cut = move |c: char| {
        depth += i32::from(matches!(c, '(' | '[' | '{')) - i32::from(matches!(c, ')' | ']' | '}'));
        depth == 0 && signs.contains(&c)
    };
    text.split(is_cut).map(str::trim).filter(|item| !item.is_empty())
}

pub fn items(side: &str) -> Vec<String> {
    if let Some(and) = [" and ", " AND "].into_iter().find(|and| side.contains(and)) {
        return items(&side.replace(and, ","));
    }
    let mut items = Vec::new();
    for item in split(side, &[',', '、', ';', '∧', '∩', '&', '且', '×']) {
        // `x=(2,S)^T` is its own list.
        let list = item.strip_suffix("^T").unwrap_or(item).strip_suffix([')', ']']);
        let list = list.and_then(|item| item.split_once(['(', '['])).filter(|(name, list)| {
            list.contains([',', '、']) && (name.trim().is_empty() || name.trim_end().ends_with('='))
        });
        match list {
            Some((_, list)) => items.extend(split(list, &[',', '、']).map(String::from)),
            None => items.push(item.into()),
        }
    }
    items
}

/// Each way to cut the text into what is before the bar and what is after it.
pub fn cuts(text: &str) -> Vec<(&str, &str)> {
    let bars = ["|", " given ", "/", "丨", "\\", " I ", " l "];
    let Some(bar) = bars.into_iter().find(|bar| text.contains(bar)) else {
        return vec![(text, "")];
    };
    let cuts =
        text.match_indices(bar).take(4).map(|(at, _)| (&text[..at], &text[at + bar.len()..]));
    cuts.chain([(text, "")]).collect()
}

fn quotient(above: Option<Meaning>, below: Option<Meaning>) -> Option<Meaning> {
    let quantity = |meaning| match meaning {
        Some(Meaning::Quantity(Quantity::Posterior(class))) => Some(Quantity::Score(class)),
        Some(Meaning::Quantity(quantity)) => Some(quantity),
        _ => None,
    };
    match (quantity(above.clone())?, quantity(below)) {
        (a, Some(b)) if a != b && b.class().is_some_and(|class| a.for_class(class) == b) => {
            Some(Meaning::Ratio([a, b]))
        }
        (Quantity::Score(class), _) if above == Some(Meaning::Quantity(Quantity::Score(class))) => {
            Some(Meaning::Quantity(Quantity::Posterior(class)))
        }
        _ => None,
    }
}

impl Vocabulary<'_> {
    /// The readings of what stands in `P(…)`, the likeliest first.
    pub fn probability(&self, text: &str, stand_ins: StandIns) -> Vec<Meaning> {
        let Some(settled) = &self.settled else { return self.readings(text, stand_ins) };
        let mut settled = settled.borrow_mut();
        settled
            .entry((text.into(), stand_ins))
            .or_insert_with(|| self.readings(text, stand_ins))
            .clone()
    }

    fn readings(&self, text: &str, stand_ins: StandIns) -> Vec<Meaning> {
        let mut found = Vec::new();
        // A bar always makes a conditional, unless it is in one of the table's own names.
        let is_whole = |(left, right): &(&str, &str)| {
            !right.is_empty() || !left.contains('|') || self.has_barred_name()
        };
        for (left, right) in cuts(text).into_iter().filter(is_whole) {
            // In a class's column, P(a) is within that class.
            let within =
                stand_ins.class.map(|class| Side { class: Some(class), ..Side::default() });
            let rights = if right.is_empty() {
                within.into_iter().chain([Side::default()]).collect()
            } else {
                self.sides(right, stand_ins)
            };
            for left in self.sides(left, stand_ins) {
                found.extend(rights.iter().filter_map(|right| self.combine(&left, right)));
            }
            if !found.is_empty() {
                break;
            }
        }
        found.retain(|meaning| {
            !matches!(meaning, Meaning::Marginal(_)) || stand_ins.class.is_none()
        });
        if found.contains(&Meaning::Quantity(Quantity::Evidence)) {
            found.retain(|meaning| !matches!(meaning, Meaning::Quantity(Quantity::Likelihood(_))));
        }
        let rank = |meaning: &Meaning| match *meaning {
            Meaning::Quantity(Quantity::Conditional { feature, value, .. }) => {
                if self.is_asked(feature, value) {
                    0
                } else {
                    1 + u8::from(self.part.features.binary_search(&feature).is_err())
                }
            }
            Meaning::Quantity(_) | Meaning::Unknown(_) => 0,
            Meaning::General => 4,
            _ => 3,
        };
        found.sort_by_key(rank);
        found.dedup();
        let best = found.first().map_or(0, rank);
        found.retain(|meaning| rank(meaning) <= best.max(1));
        found
    }

    fn has_barred_name(&self) -> bool {
        let features = self.part.data.features.iter().map(|own| &own.variable);
        let mut names = features
            .chain([&self.part.data.class])
            .flat_map(|own| own.values.iter().chain([&own.name]));
        names.any(|name| name.contains('|'))
    }

    fn sides(&self, text: &str, stand_ins: StandIns) -> Vec<Side> {
        let mut items = items(text);
        // A side that lists nothing, as in P(·|c), holds the place of the row's value.
        if items.is_empty() || !self.exactly(text).is_empty() {
            items = vec![text.to_owned()];
        }
        if items.len() == 1
            && self.events(&items[0]).is_empty()
            && !text.contains('=')
            && stand_ins.class.is_none()
        {
            items = split(text, &[' ']).map(String::from).collect();
        }
        // Conditioning on λ or on the data changes nothing.
        items.retain(|item| !matches!(key(item).split('=').next(), Some("λ" | "θ")));
        let events: Vec<_> =
            items.iter().map(|item| self.with_stand_ins(item, stand_ins)).collect();
        let in_order = |events: &[Vec<Event>]| {
            events.len() > 1
                && events.len() == self.part.given().count()
                && self
                    .part
                    .given()
                    .zip(events)
                    .filter(|&((j, l), events)| events.contains(&Event::Value(j, l)))
                    .count()
                    == events.len()
        };
        // Dots stand for the rest of the query.
        if in_order(&events)
            || items.len() > 1
                && items.iter().any(|item| item == "…")
                && events[0] != [Event::General]
        {
            return vec![Side { instance: true, ..Side::default() }];
        }
        let sides = events.iter().fold(vec![Side::default()], |sides, events| {
            let grown = sides
                .iter()
                .flat_map(|side| events.iter().filter_map(|&event| self.extend(side, event)));
            grown.take(MAX_READINGS).collect()
        });
        sides.into_iter().filter(|side| *side != Side::default()).collect()
    }

    fn with_stand_ins(&self, item: &str, stand_ins: StandIns) -> Vec<Event> {
        let (events, value) = (self.events(item), stand_ins.value.map(|(j, l)| Event::Value(j, l)));
        let given: Vec<_> = stand_ins.class.map(Event::Class).into_iter().chain(value).collect();
        match (&events[..], stand_ins.value) {
            ([Event::Instance], Some(_)) => value.into_iter().collect(),
            ([.., Event::Feature(feature)], Some((j, _))) if *feature == j => {
                value.into_iter().collect()
            }
            ([] | [Event::General], _) if !given.is_empty() => given,
            // Under a column headed No, the `y` of P(y) and the `play` of P(play) are that class.
            ([Event::Class(_)], _) if stand_ins.class.is_some() && !self.is_class_value(item) => {
                given
            }
            _ => events,
        }
    }

    pub(super) fn is_class_value(&self, item: &str) -> bool {
        let name = key(item.rsplit('=').next().unwrap_or_default());
        let mut events =
            self.values.get(&name).into_iter().flatten().chain(self.aliases.get(&name));
        events.any(|event| event.class().is_some())
    }

    fn extend(&self, side: &Side, event: Event) -> Option<Side> {
        let mut side = side.clone();
        let (feature, value) = match event {
            Event::Class(class) => return side.class.replace(class).is_none().then_some(side),
            Event::Instance => {
                return side.values.is_empty().then_some(Side { instance: true, ..side });
            }
            Event::Unknown => return Some(Side { unknown: true, ..side }),
            Event::General => return Some(Side { general: true, ..side }),
            Event::Value(feature, value) => (feature, value),
            Event::Feature(feature) => (feature, self.query_value(feature)?),
        };
        let is_new = side.values.iter().all(|&(other, _)| other != feature)
            || self.part.data.features[feature].is_text();
        side.values.push((feature, value));
        (is_new && !side.instance).then_some(side)
    }

    fn combine(&self, left: &Side, right: &Side) -> Option<Meaning> {
        let values = |side: &Side| {
            if side.instance { self.part.given().collect() } else { side.values.clone() }
        };
        let is_query = |side: &Side| side.instance || self.is_whole_query(&side.values);
        let conditionals = |class| {
            values(left).into_iter().map(move |(feature, value)| Quantity::Conditional {
                feature,
                value,
                class,
            })
        };
        let (has_left, has_right) =
            (left.instance || !left.values.is_empty(), right.instance || !right.values.is_empty());
        Some(match (left.class, has_left, right.class, has_right) {
            _ if left.general || right.general => Meaning::General,
            (Some(class), false, None, false) => Meaning::Quantity(Quantity::Prior(class)),
            (None, false, Some(class), false) if left.unknown => Meaning::Unknown(class),
            (None, true, Some(class), false)
                if left.instance || left.values.len() > 1 && is_query(left) =>
            {
                Meaning::Quantity(Quantity::Likelihood(class))
            }
            (None, true, Some(class), false) => {
                self.product_of(class, conditionals(class).collect())
            }
            (Some(class), true, None, false)
                if is_query(left) && !(left.instance && self.part.given().next().is_none()) =>
            {
                Meaning::Quantity(Quantity::Score(class))
            }
            (Some(class), true, None, false) => self.product_of(
                class,
                [Quantity::Prior(class)].into_iter().chain(conditionals(class)).collect(),
            ),
            (Some(class), false, None, true) if is_query(right) => {
                Meaning::Quantity(Quantity::Posterior(class))
            }
            (Some(class), false, None, true) => Meaning::Reversed(class, values(right)),
            (None, true, None, false) if is_query(left) => Meaning::Quantity(Quantity::Evidence),
            (None, true, None, false) => Meaning::Marginal(values(left)),
            _ => return None,
        })
    }

    fn product_of(&self, class: usize, factors: Vec<Quantity>) -> Meaning {
        let is_all = |whole: &Quantity| {
            let all = self.part.factors(*whole);
            self.part.query.is_some() && all.len() == factors.len() && {
                all.iter().collect::<HashSet<_>>() == factors.iter().collect()
            }
        };
        match (
            &factors[..],
            [Quantity::Score(class), Quantity::Likelihood(class)].into_iter().find(is_all),
        ) {
            (&[one], _) | (_, Some(one)) => Meaning::Quantity(one),
            _ => Meaning::Partial(class, factors),
        }
    }

    /// The readings of a formula that holds no numbers. None means that it cannot be read.
    pub fn meanings(&self, expr: &Expr, stand_ins: StandIns) -> Vec<Meaning> {
        let first = |expr| self.meanings(expr, stand_ins).into_iter().next();
        let found = match &expr.form {
            Form::Probability(text) => return self.probability(text, stand_ins),
            Form::Risk(text) => {
                let side = cuts(text)[0].0;
                let decided = side.replace("decide", "").replace("判为", "");
                // Action α₁ decides on ω₁.
                let twin = ["ω", "w", "c"].iter().find_map(|letter| {
                    let name = key(side)
                        .strip_prefix(['α', 'a'])
                        .map(|index| format!("{letter}{index}"))?;
                    self.aliases.contains_key(&name).then_some(name)
                });
                match self
                    .with_stand_ins(&twin.unwrap_or(decided.replace("α_", "")), stand_ins)
                    .into_iter()
                    .find(|event| matches!(event, Event::Class(_) | Event::General))
                {
                    Some(Event::Class(class)) => Some(Meaning::Quantity(Quantity::Risk(class))),
                    other => other.map(|_| Meaning::General),
                }
            }
            Form::Product(_) => self
                .named_factors(expr, stand_ins)
                .map(|(class, factors)| self.product_of(class, factors)),
            Form::Fraction(above, below) => quotient(first(above), first(below)),
            Form::Sum(terms) if terms.len() == self.part.classes().len() => {
                let scores = terms
                    .iter()
                    .all(|term| matches!(first(term), Some(Meaning::Quantity(Quantity::Score(_)))));
                scores.then_some(Meaning::Quantity(Quantity::Evidence))
            }
            _ => None,
        };
        let is_unknown = |form: &Form| matches!(form, Form::Probability(text) if self.probability(text, stand_ins).is_empty());
        let is_risk = matches!(expr.form, Form::Risk(_));
        found
            .or_else(|| (!is_risk && !expr.any(&is_unknown)).then_some(Meaning::General))
            .into_iter()
            .collect()
    }

    /// The class of a product of probabilities, and its estimates in the order written.
    pub fn named_factors(
        &self,
        expr: &Expr,
        stand_ins: StandIns,
    ) -> Option<(usize, Vec<Quantity>)> {
        let Form::Product(items) = &expr.form else { return None };
        let (mut factors, mut has_rest) = (Vec::new(), false);
        for item in items.iter().filter(|item| !matches!(item.form, Form::Name(_))) {
            let readings =
                self.meanings(item, stand_ins).into_iter().map(|meaning| match meaning {
                    Meaning::Quantity(quantity) => self.part.factors(quantity),
                    Meaning::Partial(_, factors) => factors,
                    _ => Vec::new(),
                });
            let readings: Vec<_> = readings.collect();
            let fresh = readings
                .iter()
                .find(|new| !new.iter().take(50).any(|factor| factors.contains(factor)))
                .or(readings.first())?;
            has_rest |= fresh.is_empty();
            factors.extend(fresh);
        }
        // A slip in one label does not change whose score this is.
        let class = factors.iter().min().and_then(|factor| factor.class())?;
        factors
            .iter()
            .all(|factor| matches!(factor, Quantity::Prior(_) | Quantity::Conditional { .. }))
            .then_some(())?;
        let factors: Vec<_> = factors.into_iter().map(|factor| factor.for_class(class)).collect();
        // ∏ and dots stand for all of the conditionals.
        let whole = if factors.contains(&Quantity::Prior(class)) {
            Quantity::Score(class)
        } else {
            Quantity::Likelihood(class)
        };
        Some((class, if has_rest { self.part.factors(whole) } else { factors }))
    }
}
