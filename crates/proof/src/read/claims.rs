//! What a relation between two sides claims.

use bayeswork_kernel::{Index, Signs, Sort, Variable};
use bayeswork_notation::derivation::{Big, Node, Range, Relation};

use super::{Binding, Feature, Read, Reader, Scope, Unreadable, ill_formed};
use crate::conditions::factors;
use crate::show;
use crate::tree::{Claim, Real, SPECIAL, Statement, UNREAD};

/// A statement, and the lines of the definitions that it unfolds, if no `Let` made them.
pub type Reading = (Statement, Vec<usize>);

fn is_set(node: &Node) -> bool {
    matches!(node, Node::Big(Big::ArgMax | Big::ArgMin, ..))
}

impl Scope {
    pub fn statement(
        &self,
        guard: Option<&Node>,
        left: &Node,
        relation: Relation,
        right: &Node,
    ) -> Read<Statement> {
        Ok(self.reading(guard, left, relation, right)?.0)
    }

    pub fn reading(
        &self,
        guard: Option<&Node>,
        left: &Node,
        relation: Relation,
        right: &Node,
    ) -> Read<Reading> {
        let mut reader = self.reader();
        let claim = match relation {
            Relation::Proportional => reader.proportion(left, right)?,
            _ => reader.claim(left, relation, right)?,
        };
        let guard = guard.map(|guard| Ok((reader.event(guard)?, guard))).transpose()?;
        [left, right]
            .into_iter()
            .chain(guard.as_ref().map(|(_, node)| *node))
            .try_for_each(|node| reader.account_for(node))?;
        let mut guards: Vec<_> =
            guard.map(|(event, _)| event).into_iter().chain(reader.guards.clone()).collect();
        for (letter, variable) in reader.free.clone() {
            if let Some(end) = self.ranges.get(&letter) {
                let range = reader.bounded(variable, Some(end))?;
                guards.extend(
                    range
                        .stray_bound
                        .map_or(Ok(range.guard), |_| Err(Unreadable::IllFormed(letter)))?,
                );
            }
        }
        let mut variables: Vec<_> = reader.free.into_iter().map(|(_, variable)| variable).collect();
        variables.sort_by_key(|variable| matches!(variable.sort, Sort::Value(_)));
        Ok((Statement { variables, guards, claim }, reader.unfolded))
    }

    /// For two arg maxes over one parameter: equations between their functions, of which any one makes them equal.
    pub fn sufficient(&self, left: &Node, right: &Node) -> Vec<Reading> {
        let reader = self.reader();
        // Equal functions have the same maxima, also where it is not said what varies.
        if let (Node::Big(kind, range, f), Node::Big(its, same, g)) = (left, right)
            && is_set(left)
            && (kind, range) == (its, same)
            && **range == (Range { index: range.index.clone(), ..Range::default() })
            && ["", "f", "g", "h"].contains(&&*range.index)
        {
            return self.reading(None, f, Relation::Equal, g).into_iter().collect();
        }
        let (Some((parameter, f)), Some((its, g))) =
            (reader.over_parameter(left), reader.over_parameter(right))
        else {
            return Vec::new();
        };
        let is_min = |node: &Node| matches!(node, Node::Big(Big::ArgMin, ..));
        let negated =
            |node: Node, is_negated| if is_negated { Node::Negative(node.into()) } else { node };
        let (f, g) = (negated(f.clone(), is_min(left)), negated(g.clone(), is_min(right)));
        let varying = [&f, &g].map(|own| self.without_constants(own, parameter));
        // Each of these is an increasing function.
        let logs = |node: &Node| {
            [
                Node::Log(node.clone().into()),
                negated(Node::Log(negated(node.clone(), true).into()), true),
            ]
        };
        let mut functions = vec![[f, g], varying];
        functions.dedup();
        let pairs = functions.into_iter().flat_map(|[f, g]| {
            let of_left = logs(&f).map(|log| (log, g.clone()));
            let of_right = logs(&g).map(|log| (f.clone(), log));
            [(f, g)].into_iter().chain(of_left).chain(of_right)
        });
        let readings = pairs.filter_map(|(f, g)| self.reading(None, &f, Relation::Equal, &g).ok());
        readings.filter(|_| parameter == its).collect()
    }

    /// A function without the terms, and the positive factors, that only the data fix.
    fn without_constants(&self, function: &Node, parameter: &str) -> Node {
        let of_data = |node: &Node| {
            let varies = |real: &Real| match real {
                Real::Entry(own) => {
                    let name = show::name(&own.family);
                    name == parameter
                        || own.family.contains(UNREAD)
                        || self.is_parameter(&Node::letter(name))
                }
                Real::Opaque(name, _) => !SPECIAL.contains(&&**name),
                _ => real.is_random(),
            };
            let is_named =
                node.parts().into_iter().filter_map(Node::head).any(|own| own.name == parameter);
            self.meaning(node)
                .ok()
                .map(|own| own.real)
                .filter(|real| !is_named && !real.any(&varies))
        };
        let is_positive = |real: Real| {
            factors(&real).into_iter().all(|factor| {
                let own = if let Real::Inverse(own) = factor { own } else { factor };
                matches!(own, Real::Opaque(..) | Real::Size(_))
                    || matches!(own, Real::Number(number) if number.is_positive())
            })
        };
        let (items, is_sum) = match function {
            Node::Add(terms) => (terms, true),
            Node::Multiply(factors) => (factors, false),
            _ => return function.clone(),
        };
        let mut kept = items.clone();
        kept.retain(|item| !of_data(item).is_some_and(|real| is_sum || is_positive(real)));
        match &kept[..] {
            [] => function.clone(),
            [alone] => self.without_constants(alone, parameter),
            _ if is_sum => Node::Add(kept),
            _ => Node::Multiply(kept),
        }
    }
}

impl Reader<'_> {
    pub(super) fn claim(&mut self, left: &Node, relation: Relation, right: &Node) -> Read<Claim> {
        match (is_set(left), relation, is_set(right)) {
            (true, Relation::Equal, true) => {
                let (variable, first) = self.maximised(left, None)?;
                let second = self.maximised(right, Some(variable.clone()))?.1;
                Ok(Claim::SameMaxima(variable, first, second))
            }
            (true, Relation::Equal, false) => self.claim(right, relation, left),
            // An undeclared y is whatever the rule makes it, which is a definition and no claim.
            (false, Relation::Equal, true)
                if left.bare().is_some_and(|name| name.starts_with('y')) =>
            {
                Err(Unreadable::Unknown("y".into()))
            }
            (false, Relation::Equal, true) => {
                let (variable, function) = self.maximised(right, None)?;
                Ok(Claim::Maximises(self.index(left, Some(&variable.sort))?, variable, function))
            }
            (false, Relation::Equal | Relation::NotEqual, false)
                if self.is_index(left)
                    && (self.is_index(right)
                        || self.is_size(right)
                        || matches!(right, Node::Number(_))) =>
            {
                let event = self.event(&Node::Relation(
                    left.clone().into(),
                    relation,
                    right.clone().into(),
                ))?;
                Ok(Claim::Compare(Real::Indicator(event), Signs::ZERO, Real::whole(1)))
            }
            (false, _, false) => {
                let signs = match relation {
                    Relation::Equal => Signs::ZERO,
                    Relation::NotEqual => Signs::NON_ZERO,
                    Relation::Greater => Signs::POSITIVE,
                    Relation::AtLeast => Signs::NON_NEGATIVE,
                    Relation::Less => Signs::NEGATIVE,
                    Relation::AtMost => Signs::NON_NEGATIVE.times(Signs::NEGATIVE),
                    Relation::Proportional => {
                        return Err(Unreadable::Unsupported(Feature::Proportion));
                    }
                };
                Ok(Claim::Compare(self.real(left)?, signs, self.real(right)?))
            }
            _ => Err(Unreadable::IllFormed("arg max".into())),
        }
    }

    /// The sides are functions of the parameters if they have any, and otherwise of their one class.
    fn proportion(&mut self, left: &Node, right: &Node) -> Read<Claim> {
        self.is_varying = true;
        let (a, b) = (self.real(left)?, self.real(right)?);
        self.is_primed = true;
        let (c, d) = (self.real(left)?, self.real(right)?);
        self.is_primed = false;
        let primed = c.parts().into_iter().chain(d.parts()).find_map(|part| match part {
            Real::Entry(entry) if entry.family.ends_with('′') => {
                Some(show::name(&entry.family).to_owned())
            }
            _ => None,
        });
        if let Some(letter) = primed {
            return Ok(Claim::Proportional(letter, [a, b, c, d].into()));
        }
        let classes: Vec<_> = self.free.iter().filter(|(_, own)| own.sort == Sort::Class).collect();
        let [(letter, _)] = classes[..] else {
            return Err(Unreadable::Unsupported(Feature::Proportion));
        };
        let (letter, other) = (letter.clone(), format!("{letter}′′"));
        let variable = self.variable(&other, Sort::Class, false);
        self.free.push((other, variable.clone()));
        self.bindings.push((letter.clone(), Binding::Index(Index::Free(variable))));
        let (c, d) = (self.real(left)?, self.real(right)?);
        self.bindings.pop();
        Ok(Claim::Proportional(letter, [a, b, c, d].into()))
    }

    /// The parameter and the function of an arg max that is over no index.
    pub(super) fn over_parameter<'n>(&self, node: &'n Node) -> Option<(&'n str, &'n Node)> {
        let Node::Big(Big::ArgMax | Big::ArgMin, range, body) = node else { return None };
        let is_whole = **range == Range { index: range.index.clone(), ..Range::default() };
        let is_parameter =
            range.index.ends_with('_') || self.scope.conventions.variables.contains(&range.index);
        (is_whole && is_parameter).then(|| (range.index.trim_end_matches('_'), &**body))
    }

    /// The variable of an arg max, and its function; that of an arg min is negated.
    fn maximised(&mut self, node: &Node, shared: Option<Variable>) -> Read<(Variable, Real)> {
        let Node::Big(kind, range, body) = node else { return ill_formed(node) };
        if self.over_parameter(node).is_some() {
            return Err(Unreadable::Unsupported(Feature::ParameterArgMax));
        }
        // With nothing under it, it is over the one class that its function names.
        let mut named = ["y", "Y", "c", "k"]
            .into_iter()
            .filter(|letter| body.mentions(letter) && !(*letter == "Y" && body.mentions("k")));
        let range = match (&*range.index, named.next(), named.next()) {
            ("", Some(letter), None) => {
                &Range { index: letter.into(), is_class: true, ..Range::default() }
            }
            ("", ..) => return Err(Unreadable::Unsupported(Feature::PartialArgMax)),
            _ => &**range,
        };
        let (own, function) = self.under(range, shared, |reader| reader.real(body))?;
        if own.guard.is_some() || own.stray_bound.is_some() || own.variable.sort == Sort::Feature {
            return Err(Unreadable::Unsupported(Feature::PartialArgMax));
        }
        Ok((own.variable, if *kind == Big::ArgMin { function.negated() } else { function }))
    }
}
