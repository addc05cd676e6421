//! Derivatives, and integrals over a parameter.

use std::rc::Rc;

use bayeswork_kernel::{Index, Sort};
use bayeswork_notation::derivation::{Formula, Node, Symbol};

use super::{Binding, Feature, Name, Names, Read, Reader, Scope, Slot, Unreadable};
use crate::conditions::factors;
use crate::show;
use crate::tree::{CONSTANT, Dependent, Entry, Event, PROBABILITY, Real, SPECIAL, UNREAD};

impl Reader<'_> {
    pub(super) fn calculus(&mut self, node: &Node) -> Read<Real> {
        match node {
            Node::Derivative(body, by) => self.derivative(body, by),
            Node::Integral(size, point, body) if **size == Node::Dots => self.total(point, body),
            Node::Integral(size, point, body) => self.integral(size, point, body),
            _ => self.real(node),
        }
    }

    fn derivative(&mut self, body: &Node, by: &Node) -> Read<Real> {
        let by = self.real(by)?.entry().ok_or(Unreadable::Unsupported(Feature::Variable))?;
        let is_like = |own: &Dependent| {
            own.entry.family == by.family && own.entry.indices.len() == by.indices.len()
        };
        let mut dependents = Vec::from_iter(self.complement(&by));
        let declared =
            self.scope.dependents.iter().filter(|(own, _)| is_like(own) && dependents.is_empty());
        for (dependent, is_left_out) in declared.collect::<Vec<_>>() {
            let pairs = by.indices.iter().zip(&dependent.entry.indices);
            for (index, _) in pairs.filter(|(_, own)| *is_left_out && matches!(own, Index::Last(_)))
            {
                let is_bound = self
                    .bindings
                    .iter()
                    .any(|(_, own)| matches!(own, Binding::Index(own) if own == index));
                let last = index
                    .sort()
                    .filter(|_| !is_bound && !matches!(index, Index::Last(_)))
                    .cloned()
                    .map(Index::Last);
                self.guards
                    .extend(last.map(|last| Event::Not(Event::Equal(index.clone(), last).into())));
            }
            dependents.push(dependent.clone());
        }
        self.guards.dedup();
        let outer = std::mem::replace(&mut self.is_in_model, *by.family == *PROBABILITY);
        let body = self.real(body)?;
        self.is_in_model = outer;
        if self.is_tied(&body, &by) {
            return Err(Unreadable::TiedDerivative);
        }
        Ok(Real::Derivative(body.into(), by, dependents))
    }

    /// Of two classes or two values, the other one's probability is 1 less this one's.
    fn complement(&self, by: &Entry) -> Option<Dependent> {
        let conventions = &self.scope.conventions;
        let (probability, own) = match by.place().filter(|_| *by.family == *PROBABILITY)? {
            (Index::Nth(own, _), None) if conventions.second_label.is_some() => ("P(Y=c_#)", own),
            (_, Some(Index::Nth(own, _))) if conventions.is_binary => {
                ("P(X^{(j)}=a_{j#}|Y=c_k)", own)
            }
            _ => return None,
        };
        // It gets ids of its own, so that no variable of the step can be taken for one of them.
        let scope = Scope { first_id: 1 << 19, ..Scope::default() };
        let read = |number: u32| {
            let node =
                scope.parse(&Formula::new(&probability.replace('#', &number.to_string()))).ok()?;
            scope.reader().real(&node).ok()
        };
        Some(Dependent {
            entry: read(3 - own)?.entry()?,
            value: Real::Add(vec![Real::whole(1), read(*own)?.negated()]),
        })
    }

    /// Whether the body depends on the unknown through P or a density, which a derivative would not see.
    fn is_tied(&self, body: &Real, by: &Entry) -> bool {
        let is_tied = |family: &str| {
            self.scope.tied.iter().any(|value| value.has_family(family))
                || self.scope.parameters.borrow().iter().any(|letter| letter == show::name(family))
        };
        body.any(&|inner| match inner {
            Real::Probability(..) | Real::Expectation(..) => {
                is_tied(&by.family)
                    || by.family.contains(crate::tree::GUESSED)
                        && !self
                            .scope
                            .conventions
                            .multipliers
                            .iter()
                            .any(|own| own == show::name(&by.family))
            }
            Real::Entry(own) => *by.family == *PROBABILITY && is_tied(&own.family),
            Real::Opaque(name, _) => !SPECIAL.contains(&&**name) && !name.starts_with(CONSTANT),
            _ => false,
        })
    }

    /// Over the simplex of this size.
    fn integral(&mut self, size: &Node, point: &str, body: &Node) -> Read<Real> {
        let sort = self.size(size)?.ok_or_else(|| Unreadable::IllFormed(show::node(size)))?;
        let family: Rc<str> = format!("{point}#∫{}", self.nodes).into();
        let slot = if matches!(sort, Sort::Value(_)) { Slot::Value } else { Slot::Class };
        let names = Names::from([(
            (point.into(), 1),
            Name::Family(family.clone(), vec![slot], Vec::new()),
        )]);
        self.bindings.extend([
            (point.into(), Binding::Alias(point.into(), names.into())),
            (family.to_string(), Binding::Index(Index::Last(sort.clone()))),
        ]);
        let body = self.real(body)?;
        self.bindings.truncate(self.bindings.len() - 2);
        Ok(Real::Integral(sort, family, body.into()))
    }

    /// E(θ_k | D), if the page has given p(θ | D) as a formula in the entries of θ. Its constants cancel.
    pub(super) fn mean(&mut self, entry: &Node, given: &[Node]) -> Option<Real> {
        let point = &entry.head()?.name;
        let density = Node::Call(
            Symbol { name: "p".into(), ..Symbol::default() },
            vec![Node::letter(point)],
            given.to_vec(),
        );
        let Name::Definition(definition) = self.name(&super::define::key(&density), 0)? else {
            return None;
        };
        let Real::Entry(entry) = self.real(entry).ok()? else { return None };
        let ([index], false) = (&entry.indices[..], self.is_varying && self.is_primed) else {
            return None;
        };
        let density = self.expand(&definition, Vec::new(), &[]).ok()?;
        // Another density, or a probability, may depend on θ without showing it.
        let is_hidden = |own: &Real| {
            own.is_random()
                || matches!(own, Real::Entry(its) if show::name(&its.family) == point && its.family != entry.family || its.family.contains(UNREAD))
        };
        (!density.any(&is_hidden) && density.has_family(&entry.family)).then_some(())?;
        let family: Rc<str> = format!("{point}#∫{}", self.nodes).into();
        let varying = factors(&density).into_iter().filter(|own| own.has_family(&entry.family));
        let weight = Real::Multiply(varying.cloned().collect()).renamed(&entry.family, &family);
        let over =
            |body: Real| Some(Real::Integral(index.sort()?.clone(), family.clone(), body.into()));
        let weighted =
            Real::Entry(Entry { family: family.clone(), ..entry.clone() }).times(weight.clone());
        Some(over(weighted)?.times(Real::Inverse(over(weight)?.into())))
    }

    /// Any other integral over a parameter is a number that is known only by its integrand.
    pub(super) fn total(&mut self, point: &str, body: &Node) -> Read<Real> {
        if let Node::Multiply(factors) = body
            && let [entry @ Node::Symbol(own), density] | [density, entry @ Node::Symbol(own)] =
                &factors[..]
            && own.name == point
            && let Node::Call(_, events, given) = density
            && self.scope.is_density(density)
            && events[..] == [Node::letter(point)]
            && let Some(mean) = self.mean(entry, given)
        {
            self.see_all(density);
            return Ok(mean);
        }
        let outer = std::mem::take(&mut self.is_primed);
        let body = self.real(body)?;
        self.is_primed = outer;
        Ok(Real::Opaque(format!("∫d{point}").into(), vec![body]))
    }
}
