//! What the index of a sum, a product or a maximum runs over.

use bayeswork_kernel::{Index, Sort, Variable};
use bayeswork_notation::derivation::{self, Node};

use super::{Binding, Feature, Read, Reader, Unreadable, all};
use crate::show;
use crate::tree::{CLASS_OF, Event, GUESSED, INPUT_OF, Range, Real};

impl Reader<'_> {
    /// The sort that a range to this end is over, whether the end is a size or one less.
    pub(super) fn bound_sort(&mut self, end: &Node) -> Read<Option<Sort>> {
        self.size(if let Node::Add(terms) = end { &terms[0] } else { end })
    }

    /// The samples of one class. An index that is called x stands for their inputs.
    fn within<T>(
        &mut self,
        letter: &str,
        class: &Node,
        read: impl FnOnce(&mut Self) -> Read<T>,
    ) -> Read<(Range, T)> {
        let class = self.index(class, Some(&Sort::Class))?;
        let is_input = letter == "x";
        let variable = self.variable(if is_input { "i" } else { letter }, Sort::Sample, true);
        let of = |name: &str, sort| {
            Index::Apply(name.into(), [Index::Free(variable.clone())].into(), sort)
        };
        let guard = Some(Event::Equal(of(CLASS_OF, Sort::Class), class));
        let bound =
            if is_input { of(INPUT_OF, Sort::Input) } else { Index::Free(variable.clone()) };
        self.bindings.push((letter.into(), Binding::Index(bound)));
        let body = read(self)?;
        self.bindings.pop();
        Ok((Range { variable, guard, stray_bound: None }, body))
    }

    /// Reads something under a binder, whose variable is new unless one is given.
    pub(super) fn under<T>(
        &mut self,
        range: &derivation::Range,
        given: Option<Variable>,
        read: impl FnOnce(&mut Self) -> Read<T>,
    ) -> Read<(Range, T)> {
        // Capitals and small letters name one value, so that P(Y|X) can meet P(y|x).
        let own = ["X", "Y"]
            .contains(&&*range.index)
            .then(|| derivation::Range { index: range.index.to_lowercase(), ..range.clone() });
        let range = own.as_ref().unwrap_or(range);
        let conventions = &self.scope.conventions;
        let is_zero_one = range.from.as_ref().is_some_and(|from| from.is(0))
            && range.to.as_ref().is_some_and(|to| to.is(1));
        match &range.within {
            Some(class) if range.only.is_empty() && range.to.is_none() && given.is_none() => {
                return self.within(&range.index, class, read);
            }
            Some(_) => return Err(Unreadable::Syntax(derivation::Fault::Set)),
            None if range.index.is_empty() => {
                return Err(Unreadable::Unsupported(Feature::PartialArgMax));
            }
            None if range.index.ends_with('_')
                || conventions.variables.contains(&range.index) && range.to.is_none() =>
            {
                return Err(Unreadable::Unsupported(Feature::ParameterArgMax));
            }
            None if is_zero_one && conventions.second_label == Some(0) => {
                return self.under(
                    &derivation::Range { from: None, to: None, is_class: true, ..range.clone() },
                    given,
                    read,
                );
            }
            None => {}
        }
        let end = range
            .to
            .as_ref()
            .or_else(|| self.scope.ranges.get(&range.index).filter(|_| range.from.is_none()));
        let hint = if range.is_class {
            Some(Sort::Class)
        } else if let Some(feature) = range.index.strip_prefix("x_") {
            Some(Sort::Value(self.letter(feature, Some(&Sort::Feature))?.into()))
        } else {
            end.map(|end| self.bound_sort(end)).transpose()?.flatten()
        };
        let (place, before) = (self.bindings.len(), self.nodes as u64);
        self.bindings.push((
            range.index.clone(),
            given.map_or(Binding::Pending(hint), |variable| Binding::Index(Index::Free(variable))),
        ));
        let body = read(self)?;
        // Nothing says what an unusual letter runs over, if it is never used as an index.
        let is_unplaced = matches!(self.binding(&range.index), Some(Binding::Pending(None)))
            && !range.index.starts_with(['i', 'j', 'k', 'l', 'm', 'x', 'y', 'c'])
            && end.is_none()
            && range.only.is_empty();
        let variable = match self.letter(&range.index, None)? {
            Index::Free(own) if !is_unplaced && (own.sort == Sort::Class || !range.is_class) => own,
            _ => return Err(Unreadable::IllFormed(range.index.clone())),
        };
        let mut guards: Vec<_> =
            range.only.iter().map(|only| self.event(only)).collect::<Read<_>>()?;
        self.bindings.truncate(place);
        // Its values may not be those of a feature that is bound within it, nor free ones those of it.
        let is_bound_outside = |inner: &Index| {
            self.bindings
                .iter()
                .any(|(_, binding)| matches!(binding, Binding::Index(index) if index == inner))
        };
        let is_outer = |inner: &Index| match inner {
            Index::Free(own) if own.id >> 16 > before + self.scope.first_id as u64 => {
                is_bound_outside(inner)
            }
            _ => true,
        };
        let escapes =
            |index: &Index| index.any(&mut |inner| *inner == Index::Free(variable.clone()));
        let outside = self.free.iter().map(|(_, free)| Index::Free(free.clone())).chain(
            self.bindings.iter().filter_map(|(_, binding)| {
                if let Binding::Index(index) = binding { Some(index.clone()) } else { None }
            }),
        );
        if Index::Last(variable.sort.clone()).any(&mut |inner| !is_outer(inner))
            || outside.collect::<Vec<_>>().iter().any(escapes)
        {
            return Err(Unreadable::IllFormed(range.index.clone()));
        }
        match &range.from {
            Some(from) if from.is(2) => guards.push(Event::Not(
                Event::Equal(Index::Free(variable.clone()), Index::Nth(1, variable.sort.clone()))
                    .into(),
            )),
            Some(from) if !from.is(1) => {
                return Err(Unreadable::Unsupported(Feature::Start));
            }
            _ => {}
        }
        let mut own = self.bounded(variable, end)?;
        own.guard = all(guards.into_iter().chain(own.guard).collect());
        Ok((own, body))
    }

    pub(super) fn bounded(&mut self, variable: Variable, end: Option<&Node>) -> Read<Range> {
        let mut range = Range::whole(variable.clone());
        match end {
            Some(end)
                if variable.sort == Sort::Class
                    && self.scope.classes.is_some_and(|classes| end.is(classes)) => {}
            Some(Node::Add(terms))
                if matches!(&terms[..], [_, Node::Negative(one)] if one.is(1))
                    && self.size(&terms[0])?.as_ref() == Some(&variable.sort) =>
            {
                range.guard = Some(Event::Not(
                    Event::Equal(Index::Free(variable), self.index(&terms[0], None)?).into(),
                ));
            }
            Some(end) if self.size(end)?.as_ref() != Some(&variable.sort) => {
                let bound = self.real(end)?;
                if bound
                    .any(&|part| matches!(part, Real::Entry(own) if own.family.contains(GUESSED)))
                {
                    return Err(Unreadable::Bound(show::node(end)));
                }
                range.stray_bound = Some(bound.into());
            }
            _ => {}
        }
        Ok(range)
    }
}
