//! Indices. A letter's kind comes from its use, and otherwise from the letter.

use bayeswork_kernel::{Index, Sort, Variable};
use bayeswork_notation::derivation::{Node, Symbol};

use super::{Binding, Name, Read, Reader, Scripts, Slot, Unreadable, ill_formed};
use crate::show;
use crate::tree::{CLASS_OF, INPUT_OF, component};

pub fn usual_slot(letter: &str) -> Slot {
    match letter.chars().next() {
        Some('i') => Slot::Sample,
        Some('j') => Slot::Feature,
        Some('l') => Slot::Value,
        Some('x') => Slot::Input,
        _ => Slot::Class,
    }
}

impl Reader<'_> {
    /// The id keeps the letter, for showing it again. Bound variables get greater ids than free ones.
    pub(super) fn variable(&mut self, letter: &str, sort: Sort, is_bound: bool) -> Variable {
        self.nodes += 1;
        let code = letter.chars().next().map_or(0, |c| u64::from(c) & 0xfff)
            + 0x1000 * (letter.chars().count().min(8) as u64 - 1);
        Variable {
            id: code
                + ((self.scope.first_id as u64) << 16)
                + if is_bound { (self.nodes as u64) << 16 } else { 0 },
            sort,
        }
    }

    pub(super) fn sort_of(&mut self, slot: Slot, feature: Option<&Index>) -> Read<Sort> {
        Ok(match (slot, feature) {
            (Slot::Sample, _) => Sort::Sample,
            (Slot::Class, _) => Sort::Class,
            (Slot::Feature, _) => Sort::Feature,
            (Slot::Input, _) => Sort::Input,
            (Slot::Value, Some(feature)) => Sort::Value(feature.clone().into()),
            (Slot::Value, None) => Sort::Value(self.letter("j", Some(&Sort::Feature))?.into()),
        })
    }

    pub(super) fn binding(&self, letter: &str) -> Option<&Binding> {
        self.bindings.iter().rfind(|(own, _)| own == letter).map(|(_, binding)| binding)
    }

    pub(super) fn letter(&mut self, letter: &str, wanted: Option<&Sort>) -> Read<Index> {
        let place = self.bindings.iter().rposition(|(own, _)| own == letter);
        let hint = match place.map(|place| &self.bindings[place].1) {
            Some(Binding::Index(index)) => return Ok(index.clone()),
            Some(Binding::Pending(hint)) => hint.clone(),
            Some(_) => return Err(Unreadable::IllFormed(letter.into())),
            None => match self.free.iter().find(|(own, _)| own == letter) {
                Some((_, variable)) => return Ok(self.free_letter(letter, variable.clone())),
                None => self
                    .scope
                    .ranges
                    .get(letter)
                    .map(|end| self.bound_sort(end))
                    .transpose()?
                    .flatten(),
            },
        };
        let sort =
            wanted.cloned().or(hint).map_or_else(|| self.sort_of(usual_slot(letter), None), Ok)?;
        let variable = self.variable(letter, sort, place.is_some());
        match place {
            Some(place) => self.bindings[place].1 = Binding::Index(Index::Free(variable.clone())),
            None => {
                self.free.push((letter.into(), variable.clone()));
                return Ok(self.free_letter(letter, variable));
            }
        }
        Ok(Index::Free(variable))
    }

    fn free_letter(&self, letter: &str, variable: Variable) -> Index {
        match self.scope.is_pointwise {
            true => Index::Apply(format!("{letter}#fixed").into(), [].into(), variable.sort),
            false => Index::Free(variable),
        }
    }

    fn size_slot(&self, node: &Node) -> Option<Slot> {
        let Node::Symbol(Symbol { name, below, above: None, .. }) = node else { return None };
        let is_free =
            self.binding(name).is_none() && !self.names.contains_key(&(name.clone(), below.len()));
        self.scope.conventions.size(name, below.len()).filter(|_| is_free)
    }

    pub(super) fn is_size(&self, node: &Node) -> bool {
        self.size_slot(node).is_some()
    }

    /// The sort of which this is the size.
    pub(super) fn size(&mut self, node: &Node) -> Read<Option<Sort>> {
        let Some(slot) = self.size_slot(node) else { return Ok(None) };
        self.see(node);
        let feature =
            node.children().first().map(|own| self.index(own, Some(&Sort::Feature))).transpose()?;
        self.sort_of(slot, feature.as_ref()).map(Some)
    }

    pub(super) fn is_index(&self, node: &Node) -> bool {
        match node {
            Node::Call(head, ..) => matches!(self.name(&head.name, 0), Some(Name::Classifier(_))),
            Node::Symbol(symbol @ Symbol { name, below, .. })
                if self.name(name, below.len()).is_none()
                    && !matches!(self.binding(name), Some(Binding::Real(_)))
                    && !self.is_size(node) =>
            {
                let conventions = &self.scope.conventions;
                conventions.class_of(symbol).is_some()
                    || name.len() == 1 && conventions.scripts(symbol).is_some()
                    || matches!((&**name, below.len()), ("a", 2) | ("i" | "j" | "k" | "l" | "m", 0))
            }
            _ => false,
        }
    }

    /// The element that a label, a value or a subscript names by a number.
    fn numbered(&self, node: &Node, sort: &Sort) -> Option<Index> {
        let number = match node {
            Node::Number(number) => number.integer::<i32>()?,
            Node::Negative(one) if one.is(1) => -1,
            _ => return None,
        };
        let conventions = &self.scope.conventions;
        let second = match sort {
            Sort::Class => conventions.second_label.map(i32::from),
            Sort::Value(_) => conventions.is_binary.then_some(0),
            _ => None,
        };
        match second {
            Some(second) if number != 1 => (number == second).then(|| Index::Nth(2, sort.clone())),
            _ => Some(Index::Nth(u32::try_from(number).ok().filter(|&n| n > 0)?, sort.clone())),
        }
    }

    pub(super) fn index(&mut self, node: &Node, wanted: Option<&Sort>) -> Read<Index> {
        self.spend()?;
        self.see(node);
        let index = match node {
            _ if let Some(index) = wanted.and_then(|sort| self.numbered(node, sort)) => index,
            _ if let Some(sort) = self.size(node)? => {
                match self.scope.classes.filter(|_| sort == Sort::Class) {
                    Some(classes) => Index::Nth(classes, sort),
                    None => Index::Last(sort),
                }
            }
            Node::Call(head, arguments, given)
                if let (Some(Name::Classifier(name)), [input], []) =
                    (self.name(&head.name, head.below.len()), &arguments[..], &given[..]) =>
            {
                self.parameters(head, &[])?;
                Index::Apply(name, [self.index(input, Some(&Sort::Input))?].into(), Sort::Class)
            }
            Node::Symbol(symbol) => self.symbol(symbol, wanted, node)?,
            _ => return ill_formed(node),
        };
        if wanted.is_some_and(|wanted| index.sort() != Some(wanted)) {
            ill_formed(node)
        } else {
            Ok(index)
        }
    }

    /// The conventions, and then what its place says of a lone subscript of x.
    pub(super) fn scripts<'n>(
        &self,
        symbol: &'n Symbol,
        wanted: Option<&Sort>,
    ) -> Option<Scripts<'n>> {
        let scripts = self.scope.conventions.scripts(symbol)?;
        let is_feature = symbol.name == "x"
            && symbol.above.is_none()
            && scripts.feature.is_none()
            && (matches!(wanted, Some(Sort::Value(_)))
                || wanted.is_none() && scripts.sample.is_some_and(|own| self.is_feature(own)));
        Some(if is_feature { Scripts { sample: None, feature: scripts.sample } } else { scripts })
    }

    fn symbol(&mut self, symbol: &Symbol, wanted: Option<&Sort>, node: &Node) -> Read<Index> {
        let name = &*symbol.name;
        let is_free = self.name(name, symbol.below.len()).is_none()
            || self.binding(name).is_some()
            || self.takes_arguments(name);
        if let Some(class) = self.scope.conventions.class_of(symbol) {
            return self.index(class, Some(&Sort::Class));
        } else if let ("a", [feature, value]) = (name, &symbol.below[..]) {
            let feature = self.index(feature, Some(&Sort::Feature))?;
            return self.index(value, Some(&Sort::Value(feature.into())));
        }
        let is_label = name.starts_with(['y', 'Y']);
        let base = match (self.scripts(symbol, wanted), self.outcomes.last()) {
            (Some(Scripts { sample: Some(sample), .. }), _) if name.len() == 1 => {
                let sample = vec![self.index(sample, Some(&Sort::Sample))?];
                if is_label {
                    Index::Apply(CLASS_OF.into(), sample.into(), Sort::Class)
                } else {
                    Index::Apply(INPUT_OF.into(), sample.into(), Sort::Input)
                }
            }
            (Some(Scripts { sample: None, feature: Some(feature) }), _)
                if let Some(key) = feature
                    .bare()
                    .map(|letter| format!("x_{letter}"))
                    .filter(|key| name == "x" && self.binding(key).is_some()) =>
            {
                self.see(feature);
                return self.letter(&key, None);
            }
            (Some(Scripts { sample: None, .. }), Some(outcome)) if name == "Y" => {
                Index::Free(outcome.class.clone())
            }
            (Some(Scripts { sample: None, .. }), Some(outcome)) if name == "X" => {
                Index::Free(outcome.input.clone())
            }
            (Some(Scripts { sample: None, .. }), _) if !is_label => {
                let letter =
                    if name.starts_with(['x', 'X']) { name.replace('X', "x") } else { "x".into() };
                self.letter(&letter, Some(&Sort::Input))?
            }
            _ if is_free && node.bare().is_some() => {
                return self.letter(&name.replace('Y', "y"), wanted);
            }
            _ => return Err(Unreadable::Unknown(show::node(node))),
        };
        Ok(match self.scripts(symbol, wanted).and_then(|scripts| scripts.feature) {
            Some(feature) => component(base, self.index(feature, Some(&Sort::Feature))?),
            None => base,
        })
    }

    /// Two indices of one sort. A lone letter or number takes the sort of the other.
    pub(super) fn pair(&mut self, a: &Node, b: &Node) -> Read<(Index, Index)> {
        let is_loose = |node: &Node| {
            matches!(node, Node::Number(_) | Node::Negative(_))
                || node.bare().is_some_and(|letter| {
                    !"XYx".contains(letter)
                        && !matches!(self.binding(letter), Some(Binding::Index(_)))
                })
        };
        let is_open = |node: &Node| {
            matches!(
                node.bare().and_then(|letter| self.binding(letter)),
                Some(Binding::Pending(None))
            )
        };
        if is_loose(a) && (!is_loose(b) || is_open(a) && !is_open(b) && b.bare().is_some()) {
            return self.pair(b, a).map(|(b, a)| (a, b));
        }
        let first = self.index(a, None)?;
        Ok((first.clone(), self.index(b, first.sort())?))
    }

    /// Whether it is a letter that runs over the features, as i does in ∏_{i=1}^n P(x_i|y).
    fn is_feature(&self, node: &Node) -> bool {
        match node.bare().and_then(|letter| self.binding(letter)) {
            Some(Binding::Pending(sort)) => *sort == Some(Sort::Feature),
            Some(Binding::Index(index)) => index.sort() == Some(&Sort::Feature),
            _ => false,
        }
    }
}
