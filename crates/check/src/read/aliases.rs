//! Learns a writer's own names, such as C1 for a class or 晴 for Sunny: from their definitions,
//! their places in formulas, and the numbers given to them.

use std::cell::OnceCell;

use bayeswork_notation::is_han;
use bayeswork_notation::working::{Expr, Form, Line};
use bayeswork_problem::Part;

use super::definitions::sentences;
use super::meaning::{cuts, items};
use super::vocabulary::{Event, Meaning, StandIns, Vocabulary, key};
use crate::budget::Budget;
use crate::known::Known;

const MAX_ALIASES: usize = 40;
const MAX_USES: usize = 400;
/// Readings that may be tried for all parts together. A name that is not learnt by then stays unread.
const MAX_TRIALS: usize = 150_000;

/// A probability as written, and the first number given for it if it stands alone.
struct Use<'a> {
    text: &'a str,
    /// Its items, each with the key of its value.
    names: Vec<(String, String)>,
    value: Option<&'a Expr>,
    /// Whether that number may be worked out, to see what the names stand for.
    is_telling: bool,
    known: OnceCell<Option<Known>>,
    /// Whether it multiplies, or is multiplied out.
    in_product: bool,
}

impl<'a> Vocabulary<'a> {
    /// Each part's vocabulary, with the names that these lines teach it.
    pub fn as_used(parts: &'a [Part], lines: &[Line]) -> Vec<Self> {
        Self::learnt(parts, lines, &uses(lines))
    }

    /// The same without looking at any number.
    pub fn as_defined(parts: &'a [Part], lines: &[Line]) -> Vec<Self> {
        let blind: Vec<_> =
            uses(lines).into_iter().map(|used| Use { is_telling: false, ..used }).collect();
        Self::learnt(parts, lines, &blind)
    }

    fn learnt(parts: &'a [Part], lines: &[Line], uses: &[Use]) -> Vec<Self> {
        let (sentences, mut trials) = (sentences(lines), MAX_TRIALS);
        let learnt = parts.iter().map(|part| {
            let mut vocabulary = Self::new(part);
            vocabulary.learn(uses, &sentences, &mut trials);
            vocabulary.settled = Some(Default::default());
            vocabulary
        });
        learnt.collect()
    }

    fn learn(&mut self, uses: &[Use], sentences: &[&str], trials: &mut usize) {
        // A value that many columns share is slow to look up.
        let slowness = 1 + self.values.values().map(Vec::len).max().unwrap_or(0) / 100;
        let mut afford = |count: usize| {
            trials.checked_sub(count * slowness).inspect(|left| *trials = *left).is_some()
        };
        if !afford(uses.len()) {
            return;
        }
        let (mut unknown, mut named) = self.unknown(uses);
        self.adopt_spellings(uses);
        let symbols = unknown.clone();
        // A name that is learnt can make the claims of another readable.
        for last_round in [false, false, true] {
            unknown.retain(|&name| {
                let its_uses: Vec<_> = uses
                    .iter()
                    .filter(|used| used.names.iter().any(|(_, short)| short == name))
                    .collect();
                if !afford(its_uses.len() * candidates(self.part).count()) {
                    return false;
                }
                let event = self
                    .defined(name, &symbols, sentences)
                    .or_else(|| self.best(name, &its_uses, &named))
                    .or_else(|| last_round.then(|| self.by_place(name, &its_uses, &named))?);
                named.extend(event);
                event.map(|event| self.aliases.insert(name.clone(), event)).is_none()
            });
        }
    }

    /// A class as this writer spells it in formulas is a name of it in their prose too.
    fn adopt_spellings(&mut self, uses: &[Use]) {
        for (name, short) in uses.iter().flat_map(|used| &used.names) {
            if short.len() > 1
                && self.aliases.len() < MAX_ALIASES
                && !name.contains('=')
                && self.exactly(name).is_empty()
                && let [class @ Event::Class(_), ..] = self.events(name)[..]
            {
                self.aliases.insert(short.clone(), class);
                self.longest = self.longest.max(short.chars().count().min(40));
            }
        }
    }

    /// The names that need learning, and what the others stand for.
    fn unknown<'u>(&self, uses: &'u [Use]) -> (Vec<&'u String>, Vec<Event>) {
        let (mut unknown, mut named) = (Vec::new(), Vec::new());
        for item @ (name, short) in uses.iter().flat_map(|used| &used.names) {
            let events = self.events(name);
            let valued =
                || uses.iter().any(|used| used.value.is_some() && used.names.contains(item));
            // `e` is usually the evidence, but may be short for the class edible.
            let is_initial =
                || self.part.data.class.values.iter().any(|class| key(class).starts_with(short));
            let is_free = events == [Event::General]
                || events == [Event::Instance] && short != "x" && is_initial();
            if !unknown.contains(&short)
                && (events.is_empty() || is_free && short.len() == 1 && valued())
            {
                unknown.push(short);
            }
            named.extend(events);
        }
        unknown.truncate(MAX_ALIASES);
        (unknown, named)
    }

    fn best(&mut self, name: &str, uses: &[&Use], named: &[Event]) -> Option<Event> {
        let mut scored: Vec<_> = candidates(self.part)
            .map(|event| {
                self.aliases.insert(name.into(), event);
                (uses.iter().filter(|used| self.is_right(used)).count(), event)
            })
            .collect();
        self.aliases.remove(name);
        // One lucky number shows little, unless the name is plainly a symbol or a translation.
        let is_translation = |event| {
            self.label(event).is_some_and(|label| label.contains(is_han) != name.contains(is_han))
        };
        let is_stand_in = |event| name.chars().count() <= 2 || is_translation(event);
        scored.retain(|&(right, event)| match named.contains(&event) {
            true if is_translation(event) => right >= 1 && right * 2 >= uses.len(),
            true => right >= 2 && right * 2 > uses.len(),
            false => right >= 2 || right == 1 && is_stand_in(event),
        });
        scored.sort_by_key(|(right, event)| (std::cmp::Reverse(*right), named.contains(event)));
        let (right, best) = *scored.first()?;
        // A name that is right now as one thing, and now as another, is a general letter.
        let mut is_right_as = |event| {
            self.aliases.insert(name.into(), event);
            uses.iter().map(|used| self.is_right(used)).collect::<Vec<_>>()
        };
        let is_torn = scored
            .get(1)
            .is_some_and(|&(its, next)| its == right && is_right_as(next) != is_right_as(best));
        self.aliases.remove(name);
        (!is_torn).then_some(best)
    }

    fn is_right(&self, used: &Use) -> bool {
        let Some(expr) = used.value.filter(|_| used.is_telling) else { return false };
        let Some(known) = used.known.get_or_init(|| Known::arithmetic(expr)) else { return false };
        self.probability(used.text, StandIns::default()).iter().any(|meaning| {
            let Meaning::Quantity(quantity) = meaning else { return false };
            self.part
                .value(*quantity)
                .is_some_and(|value| Known::exact(value).admits(expr, known, false))
        })
    }

    /// With no number to go by: a name opposite a class is x, and one opposite values is the class left over.
    fn by_place(&self, name: &str, uses: &[&Use], named: &[Event]) -> Option<Event> {
        let is_class =
            |side: &str| self.events(side).iter().any(|event| matches!(event, Event::Class(_)));
        let sides = |used: &&Use| {
            let (left, right) = cuts(used.text)[0];
            (left.to_owned(), right.to_owned())
        };
        let is_instance = uses.iter().any(|used| {
            let (left, right) = sides(used);
            is(&right, name) && is_class(&left) && !right.contains('=')
                || used.in_product && is(&left, name) && is_class(&right) && used.value.is_some()
        });
        let mut left_over =
            self.part.classes().map(Event::Class).filter(|class| !named.contains(class));
        let conditions = uses
            .iter()
            .map(sides)
            .filter(|(left, right)| is(right, name) && !self.events(left).is_empty())
            .count();
        if is_instance {
            Some(Event::Instance)
        } else {
            left_over.next().filter(|_| left_over.next().is_none() && conditions >= 2)
        }
    }
}

/// What a writer may have a name of their own for.
fn candidates(part: &Part) -> impl Iterator<Item = Event> {
    part.classes().map(Event::Class).chain(part.given().map(|(j, l)| Event::Value(j, l))).take(200)
}

fn value_key(item: &str) -> String {
    key(item.rsplit('=').next().unwrap_or_default())
}

fn is(item: &str, name: &str) -> bool {
    value_key(item) == name
}

fn names(text: &str) -> Vec<(String, String)> {
    let (left, right) = cuts(text)[0];
    [left, right].into_iter().flat_map(items).map(|item| (item.clone(), value_key(&item))).collect()
}

fn uses(lines: &[Line]) -> Vec<Use<'_>> {
    let chains = lines.iter().flat_map(|line| &line.cells).flat_map(|cell| cell.chains());
    let mut budget = Budget::default();
    let uses = chains.filter_map(|chain| {
        let value = chain.links.iter().map(|link| &link.expr).find(|expr| expr.has_number())?;
        let head = &chain.links.first()?.expr;
        let in_product = matches!(value.form, Form::Product(_));
        let factors =
            if matches!(head.form, Form::Product(_)) { head.children() } else { vec![head] };
        // In P(c)P(…|c), the second factor can only be x.
        let stands_for_all = factors.len() <= 2;
        let is_telling = stands_for_all && head.has_probability() && budget.afford(chain);
        Some(factors.into_iter().filter_map(move |factor| match &factor.form {
            Form::Probability(text) => Some(Use {
                text,
                names: names(text),
                value: stands_for_all.then_some(value),
                is_telling,
                known: OnceCell::new(),
                in_product,
            }),
            _ => None,
        }))
    });
    uses.flatten().take(MAX_USES).collect()
}
