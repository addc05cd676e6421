//! Events: about X and Y, about indices, or general ones as in P(A|B).
//!
//! A general event is any set of inputs: those that a classifier of its own sends to c_1. With enough
//! inputs, such sets overlap each other and the classes in every way, so what holds for all of them holds
//! for any events.

use bayeswork_kernel::{Index, Sort};
use bayeswork_notation::derivation::{Big, Node, Relation, Symbol};

use super::{Feature, Read, Reader, Unreadable, all, ill_formed};
use crate::show;
use crate::tree::{EVENT, Event, component};

const BAR: char = '\u{304}';
/// Capitals that stand for the chapter's own variables and sizes, or for a class.
const TAKEN: &str = "CKNXY";

impl Reader<'_> {
    pub(super) fn events(&mut self, nodes: &[Node]) -> Read<Option<Event>> {
        Ok(all(nodes.iter().map(|node| self.event(node)).collect::<Read<_>>()?))
    }

    pub(super) fn event(&mut self, node: &Node) -> Read<Event> {
        self.spend()?;
        match node {
            Node::Relation(left, relation @ (Relation::Equal | Relation::NotEqual), right) => {
                let is_y = left.bare() == Some("y")
                    && !self.outcomes.is_empty()
                    && self.binding("y").is_none();
                self.see(left);
                let (a, b) = if is_y {
                    self.pair(&Node::letter("Y"), right)?
                } else {
                    self.pair(left, right)?
                };
                let is_random = |index: &Index| index.any(&mut |inner| self.is_random(inner));
                let event = if is_random(&b) && !is_random(&a) {
                    Event::Equal(b, a)
                } else {
                    Event::Equal(a, b)
                };
                Ok(if *relation == Relation::Equal { event } else { Event::Not(event.into()) })
            }
            Node::Relation(left, Relation::Less, right) if self.is_size(right) => {
                self.pair(left, right).map(|(a, b)| Event::Not(Event::Equal(a, b).into()))
            }
            Node::Relation(..) => Err(Unreadable::Unsupported(Feature::Order)),
            Node::Big(Big::All, range, body) => {
                let (range, event) = self.under(range, None, |reader| reader.event(body))?;
                // The full list of features is the whole vector.
                if let (Event::Equal(Index::Apply(_, a, _), Index::Apply(_, b, _)), None, None) =
                    (&event, &range.guard, &range.stray_bound)
                {
                    let own = Index::Free(range.variable.clone());
                    if [a, b].iter().all(|side| {
                        side.len() == 2
                            && side[1] == own
                            && !side[0].any(&mut |inner| *inner == own)
                    }) {
                        return Ok(Event::Equal(a[0].clone(), b[0].clone()));
                    }
                }
                Ok(Event::All(range.into(), event.into()))
            }
            Node::Not(inner) => Ok(Event::Not(self.event(inner)?.into())),
            Node::Power(inner, mark) if matches!(mark.bare(), Some("c" | "C")) => {
                self.see(mark);
                Ok(Event::Not(self.event(inner)?.into()))
            }
            Node::And(events) | Node::Multiply(events) => {
                self.events(events)?.map_or_else(|| ill_formed(node), Ok)
            }
            _ if let Some(event) = self.general_event(node) => {
                self.see(node);
                Ok(event)
            }
            // A bare value names its event. A bare X or Y is that of the expectation around it, if there is one.
            _ => {
                let Some(outcome) = self.outcomes.pop() else { return ill_formed(node) };
                let value = self.index(node, None);
                self.outcomes.push(outcome.clone());
                let (value, input) = (value?, Index::Free(outcome.input));
                match value.sort().cloned() {
                    Some(Sort::Class) => Ok(Event::Equal(Index::Free(outcome.class), value)),
                    Some(Sort::Input) => Ok(Event::Equal(input, value)),
                    Some(Sort::Value(feature)) => {
                        Ok(Event::Equal(component(input, (*feature).clone()), value))
                    }
                    _ => ill_formed(node),
                }
            }
        }
    }

    /// In P(y_i = c_k) or P(x_j = 1), the left side is the model's X or Y: all samples have its distribution.
    pub(super) fn of_the_model(&mut self, node: &Node) -> Node {
        let rebuilt = |reader: &mut Self, nodes: &[Node]| {
            nodes.iter().map(|node| reader.of_the_model(node)).collect()
        };
        let (left, relation, right) = match node {
            Node::Relation(left, relation, right) => (left, *relation, right),
            Node::Not(inner) => return Node::Not(self.of_the_model(inner).into()),
            Node::And(events) => return Node::And(rebuilt(self, events)),
            Node::Big(Big::All, range, body) => {
                return Node::Big(Big::All, range.clone(), self.of_the_model(body).into());
            }
            _ => return node.clone(),
        };
        let Node::Symbol(own) = &**left else { return node.clone() };
        let is_value = !right
            .parts()
            .iter()
            .filter_map(|part| part.head())
            .any(|head| ["X", "Y"].contains(&&*head.name))
            && (own.name == "Y"
                || right.head().is_none_or(|head| head.name != own.name || own.name == "X"));
        let scripts = self
            .scope
            .conventions
            .scripts(own)
            .filter(|_| own.name.len() == 1 && self.scope.conventions.class_of(own).is_none());
        let variable = match scripts {
            // A feature that is compared with a number is the model's, even where x is some input.
            _ if !is_value
                || self.binding(&own.name).is_some()
                    && (own.below.is_empty() || !matches!(**right, Node::Number(_))) =>
            {
                return node.clone();
            }
            None if left.bare() == Some("C") => Node::letter("Y"),
            Some(scripts) => {
                scripts.sample.into_iter().for_each(|sample| self.see(sample));
                let below = scripts.feature.cloned().into_iter().collect();
                Node::Symbol(Symbol {
                    name: if own.name.starts_with(['y', 'Y']) { "Y" } else { "X" }.into(),
                    below,
                    ..Symbol::default()
                })
            }
            None => return node.clone(),
        };
        self.see(left);
        Node::Relation(variable.into(), relation, right.clone())
    }

    /// `None` if the node is not a letter for a general event, or one with a bar.
    fn general_event(&self, node: &Node) -> Option<Event> {
        let written = node.bare()?;
        let letter = written.strip_suffix(BAR).unwrap_or(written);
        let is_free = self.binding(letter).is_none() && self.name(letter, 0).is_none();
        let is_capital = letter == "𝓓"
            || letter.len() == 1 && letter.bytes().all(|byte| byte.is_ascii_uppercase());
        let is_listed = self.scope.conventions.events.iter().any(|own| own == letter);
        (is_free && (is_listed || is_capital && !TAKEN.contains(letter))).then_some(())?;
        let input = Index::Free(self.outcomes.last()?.input.clone());
        let event = Event::Equal(
            Index::Apply(format!("{letter}{EVENT}").into(), [input].into(), Sort::Class),
            Index::Nth(1, Sort::Class),
        );
        Some(if letter == written { event } else { Event::Not(event.into()) })
    }

    /// Refuses the events of one P if a lone letter could be misread, or if some part is not random.
    pub(super) fn check_events(
        &self,
        written: &[&Node],
        events: &[&Event],
        whole: &Node,
    ) -> Read<()> {
        let lone = written
            .iter()
            .filter(|node| self.general_event(node).is_none())
            .filter_map(|node| node.bare());
        let lone: Vec<_> = lone.filter(|letter| !letter.starts_with(['x', 'X', 'Y'])).collect();
        let is_doubtful = |letter: &&str| {
            letter.ends_with(BAR) || letter.ends_with('′') && letter.starts_with(char::is_uppercase)
        };
        let atoms: Vec<_> = events.iter().flat_map(|event| event.atoms()).collect();
        let is_general = |(a, _): &&(&Index, &Index)| matches!(a, Index::Apply(name, ..) if name.ends_with(EVENT));
        let has_input = |(a, b): &&(&Index, &Index)| {
            [a, b].iter().any(|side| {
                side.any(&mut |inner| self.is_random(inner) && inner.sort() == Some(&Sort::Input))
            })
        };
        let general = atoms.iter().filter(is_general).count();
        if general > 0 && atoms.iter().filter(has_input).count() > general
            || lone.len() > 1
            || lone.iter().any(is_doubtful)
        {
            Err(Unreadable::MixedEvents)
        } else if atoms
            .iter()
            .all(|(a, b)| [a, b].iter().any(|side| side.any(&mut |inner| self.is_random(inner))))
        {
            Ok(())
        } else {
            Err(Unreadable::NotRandom(show::node(whole)))
        }
    }

    fn is_random(&self, index: &Index) -> bool {
        let (Index::Free(variable), Some(outcome)) = (index, self.outcomes.last()) else {
            return false;
        };
        *variable == outcome.input || *variable == outcome.class
    }
}
