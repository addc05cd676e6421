//! Probabilities, expectations, and densities of parameters.

use bayeswork_kernel::{Index, Sort, Variable};
use bayeswork_notation::derivation::{Big, Node, Symbol};

use super::{Binding, Name, Read, Reader, Scope, Unreadable, ill_formed};
use crate::lower::Lowering;
use crate::show;
use crate::tree::{CLASS_OF, Entry, Event, GUESSED, INPUT_OF, Outcome, Range, Real, component};

impl Scope {
    fn is_random(&self, node: &Node) -> bool {
        node.parts()
            .iter()
            .filter_map(|part| part.head())
            .any(|head| self.conventions.random.contains(&head.name))
    }

    /// Whether it is a P or an E that no joint distribution of one X and one Y gives a value:
    /// one of a parameter, of several samples, or given the data.
    pub fn is_density(&self, node: &Node) -> bool {
        let Node::Call(head, events, given) = node else { return false };
        let all = || events.iter().chain(given);
        let values =
            all().map(|event| if let Node::Relation(left, ..) = event { left } else { event });
        let sample = |node: &Node| {
            let symbol = node.head().filter(|own| self.conventions.class_of(own).is_none())?;
            self.conventions.scripts(symbol)?.sample.cloned()
        };
        let lists_samples = |event: &Node| {
            matches!(event, Node::Big(Big::All, range, body) if body.parts().into_iter().any(|part| sample(part).is_some())
                && range.to.as_ref().and_then(Node::bare).is_none_or(|end| self.conventions.size(end, 0) != Some(super::Slot::Feature)))
        };
        let is_data = |event: &Node| matches!(event.bare(), Some("D" | "T" | "𝓓"));
        let mut samples: Vec<_> = values.filter_map(sample).collect();
        samples.dedup();
        match &*head.name {
            "P" | "p" => {
                all().chain(&head.parameters).any(|event| self.is_random(event))
                    || samples.len() > 1
                    || all().any(lists_samples)
                    || events.iter().any(is_data)
                        && given.iter().chain(&head.parameters).any(|node| self.is_parameter(node))
                    || given.iter().any(is_data)
                        && events.iter().any(|event| matches!(event, Node::Relation(..)))
            }
            "E" => events.iter().any(|event| self.is_parameter(event) || self.is_random(event)),
            _ => false,
        }
    }

    pub(super) fn is_parameter(&self, node: &Node) -> bool {
        let Node::Symbol(symbol) = node else { return false };
        symbol.name.starts_with(['θ', 'φ', 'π', 'μ', 'Θ', 'Φ'])
            || self.conventions.variables.contains(&symbol.name)
    }
}

impl Reader<'_> {
    fn with_outcome<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<(Outcome, T)> {
        let outcome = Outcome {
            input: self.variable("X", Sort::Input, true),
            class: self.variable("Y", Sort::Class, true),
        };
        self.outcomes.push(outcome.clone());
        let found = read(self);
        self.outcomes.pop();
        Ok((outcome, found?))
    }

    /// Checks that what follows a semicolon, or a bar, is the parameters that the section began with.
    pub(super) fn parameters(&mut self, head: &Symbol, given: &[&Node]) -> Read<()> {
        let mut letters = Vec::new();
        for node in head.parameters.iter().chain(given.iter().copied()) {
            let Node::Symbol(own) = node else { return Err(Unreadable::Parameters) };
            let is_bound = self.binding(&own.name).is_some_and(|binding| {
                !matches!(binding, Binding::Alias(actual, _) if *actual == own.name)
                    && !matches!(binding, Binding::Real(_) if self.scope.is_parameter(node))
            });
            if is_bound || own.above.is_some() {
                return Err(Unreadable::Parameters);
            }
            let is_numbered = !own.is_conditional
                && own.below.iter().any(|script| matches!(script, Node::Number(_)));
            letters.push(if is_numbered { show::node(node) } else { own.name.clone() });
            self.see_all(node);
        }
        let mut known = self.scope.parameters.borrow_mut();
        if known.iter().all(|letter| letters.contains(letter))
            && known.iter().all(|letter| {
                letters
                    .iter()
                    .all(|own| own == letter || own.chars().next() != letter.chars().next())
            })
        {
            *known = letters;
        } else if !letters.iter().all(|letter| known.contains(letter)) {
            return Err(Unreadable::Parameters);
        }
        Ok(())
    }

    pub(super) fn expectation(
        &mut self,
        head: &Symbol,
        body: &Node,
        given: &[Node],
        node: &Node,
    ) -> Read<Real> {
        let subscript: String = head.below.iter().map(show::node).collect();
        // E_{Y|X} says what is given, if its bracket does not.
        let of_input = [Node::letter("X")];
        let is_given = head.is_conditional && matches!(&*subscript, "YX" | "Yx");
        let given = if is_given && given.is_empty() { &of_input } else { given };
        let (outcome, (body, condition)) = self.with_outcome(|reader| {
            // Under E_x, a small x is the random input.
            let input = reader
                .outcomes
                .last()
                .map(|own| Index::Free(own.input.clone()))
                .filter(|_| subscript == "x");
            let depth = reader.bindings.len();
            reader.bindings.extend(input.map(|input| ("x".into(), Binding::Index(input))));
            let read = (reader.real(body)?, reader.events(given)?);
            reader.bindings.truncate(depth);
            Ok(read)
        })?;
        // What a subscript leaves out must not be there to average over.
        let is_absent = |variable| {
            Lowering::default().real(&body).is_some_and(|term| !term.variables().contains(variable))
        };
        let fixes_input =
            matches!(&condition, Some(Event::Equal(Index::Free(own), _)) if *own == outcome.input);
        let is_whole = match &*subscript {
            _ if head.is_conditional => is_given && fixes_input,
            "" | "XY" | "YX" | "P" => true,
            "X" | "x" => is_absent(&outcome.class),
            "Y" => fixes_input || is_absent(&outcome.input),
            _ => false,
        };
        if !is_whole {
            return ill_formed(node);
        }
        head.below.iter().for_each(|script| self.see(script));
        Ok(match condition {
            None => Real::Expectation(outcome, body.into()),
            Some(condition) => {
                let weighted = Real::Expectation(
                    outcome.clone(),
                    Real::Indicator(condition.clone()).times(body).into(),
                );
                weighted.times(Real::Inverse(Real::Probability(outcome, condition, None).into()))
            }
        })
    }

    pub(super) fn probability(
        &mut self,
        head: &Symbol,
        events: &[Node],
        given: &[Node],
        node: &Node,
    ) -> Read<Real> {
        let (parameters, given): (Vec<_>, Vec<_>) =
            given.iter().partition(|node| self.scope.is_parameter(node));
        // P_θ names its parameters too, and P_X or p_j only repeats what its event says.
        let is_label = |own: &Node| {
            matches!(own.bare(), Some("X" | "Y"))
                || own.bare() == Some("j") && events.iter().any(|event| event.mentions("j"))
        };
        let (labels, below): (Vec<_>, Vec<_>) = head.below.iter().partition(|own| {
            is_label(own) || self.scope.is_parameter(own) && own.bare() != Some("λ")
        });
        let parameters: Vec<_> = parameters
            .into_iter()
            .chain(labels.iter().copied().filter(|own| !is_label(own)))
            .collect();
        self.parameters(head, &parameters)?;
        let (outcome, (event, given)) = self.with_outcome(|reader| {
            let written: Vec<_> = events.iter().chain(given.iter().copied()).collect();
            let nodes: Vec<_> = written.iter().map(|node| reader.of_the_model(node)).collect();
            let (event, given) =
                (reader.events(&nodes[..events.len()])?, reader.events(&nodes[events.len()..])?);
            reader.check_events(&written, &event.iter().chain(&given).collect::<Vec<_>>(), node)?;
            Ok((event, given))
        })?;
        let Some(event) = event else { return ill_formed(node) };
        let name = show::node(&Node::Symbol(Symbol {
            below: below.into_iter().cloned().collect(),
            ..head.clone()
        }));
        head.below.iter().for_each(|script| self.see(script));
        let role = outcome.role(&event, given.as_ref());
        match (&*name, &role) {
            (_, Some(Entry { indices, .. }))
                if let Some(Name::Definition(definition)) = self.name(&name, indices.len()) =>
            {
                self.expand(&definition, indices.clone(), &[])
            }
            ("P" | "p", _) => {
                let real = Real::Probability(outcome, event, given);
                // A step about one probability with and without its parameters is about them.
                let (text, is_named) =
                    (show::real(&real), !(head.parameters.is_empty() && parameters.is_empty()));
                if self.probabilities.contains(&(text.clone(), !is_named))
                    && self.unfolded.is_empty()
                {
                    return Err(Unreadable::Parameters);
                }
                self.probabilities.push((text, is_named));
                Ok(if self.is_in_model { self.factorised(real) } else { real })
            }
            ("P_λ" | "P\u{302}_λ", Some(entry)) if let Some((class, value)) = entry.place() => {
                Real::estimate(class, value, self.real(&Node::letter("λ"))?)
                    .map_or_else(|| ill_formed(node), Ok)
            }
            _ => Err(Unreadable::Unknown(show::node(node))),
        }
    }

    /// The number of samples in which these events hold.
    pub(super) fn count(&mut self, events: &[Node], node: &Node) -> Read<Real> {
        let (outcome, event) = self.with_outcome(|reader| {
            let nodes: Vec<_> = events.iter().map(|node| reader.of_the_model(node)).collect();
            let event = reader.events(&nodes)?;
            reader.check_events(&Vec::from_iter(events), &Vec::from_iter(&event), node)?;
            Ok(event)
        })?;
        let sample = self.variable("i", Sort::Sample, true);
        let of = |name: &str, own: Variable| {
            let at = vec![Index::Free(sample.clone())];
            (Index::Free(own.clone()), Index::Apply(name.into(), at.into(), own.sort))
        };
        let pairs = [of(INPUT_OF, outcome.input), of(CLASS_OF, outcome.class)];
        let Some(event) = event.filter(|event| !event.is_general()) else {
            return ill_formed(node);
        };
        Ok(Real::Sum(Range::whole(sample), Real::Indicator(event.replace(&pairs)).into()))
    }

    /// P(x|c) or P(x, c) as the product that it is in the naive model, whose entries a derivative is by.
    fn factorised(&mut self, real: Real) -> Real {
        let Real::Probability(outcome, event, given) = &real else { return real };
        let is_of = |event: &Event, own| matches!(event, Event::Equal(Index::Free(variable), _) if variable == own);
        let (input, class) = match (event, given) {
            (input, Some(class)) => (input, class),
            (Event::And(both), None) if both.len() == 2 && is_of(&both[0], &outcome.class) => {
                (&both[1], &both[0])
            }
            (Event::And(both), None) if both.len() == 2 => (&both[0], &both[1]),
            _ => return real,
        };
        let (Event::Equal(own, value), true) =
            (input, is_of(input, &outcome.input) && is_of(class, &outcome.class))
        else {
            return real;
        };
        let feature = self.variable("j", Sort::Feature, true);
        let [own, value] =
            [own, value].map(|input| component(input.clone(), Index::Free(feature.clone())));
        let conditional =
            Real::Probability(outcome.clone(), Event::Equal(own, value), Some(class.clone()));
        let product = Real::Product(Range::whole(feature), conditional.into());
        if given.is_some() {
            product
        } else {
            Real::Probability(outcome.clone(), class.clone(), None).times(product)
        }
    }

    /// What the page has defined it to be; or else a posterior by Bayes' rule, and any other by its name alone.
    pub(super) fn density(
        &mut self,
        head: &Symbol,
        events: &[Node],
        given: &[Node],
        node: &Node,
    ) -> Read<Real> {
        self.see_all(node);
        let call = |events: &[Node], given: &[Node]| {
            Node::Call(head.clone(), events.to_vec(), given.to_vec())
        };
        if let Some(Name::Definition(definition)) = self.name(&super::define::key(node), 0) {
            return self.expand(&definition, Vec::new(), &[]);
        } else if head.name == "E" {
            let mean = if let [entry] = events { self.mean(entry, given) } else { None };
            return mean.ok_or_else(|| Unreadable::Unknown(show::node(node)));
        } else if events.iter().all(|node| self.scope.is_random(node))
            && !given.is_empty()
            && !given.iter().any(|node| {
                self.scope.is_parameter(node)
                    || node.bare().is_some_and(|letter| "αβλ".contains(letter))
            })
        {
            let evidence = Node::Inverse(call(given, &[]).into());
            return self.real(&Node::Multiply(vec![
                call(given, events),
                call(events, &[]),
                evidence,
            ]));
        }
        // Its arguments only show what it depends on.
        let mut arguments = Vec::new();
        for symbol in super::symbols(node).into_iter().filter_map(Node::head) {
            if self.scope.conventions.random.contains(&symbol.name) {
                let family =
                    format!("{}#{GUESSED}{}", symbol.name, if self.is_primed { "′" } else { "" });
                arguments.push(Real::Entry(Entry { family: family.into(), indices: Vec::new() }));
            }
            let scripts = self.scope.conventions.scripts(symbol).map(|own| {
                [(own.sample, Some(Sort::Sample)), (own.feature, Some(Sort::Feature))].into()
            });
            let scripts: Vec<_> = scripts
                .unwrap_or_else(|| symbol.below.iter().map(|own| (Some(own), None)).collect());
            // The index of dots is bound within it.
            let is_outer =
                |script: &&Node| script.bare().is_some_and(|letter| node.mentions(letter));
            for (script, sort) in scripts
                .into_iter()
                .filter_map(|(script, sort)| Some((script.filter(is_outer)?, sort)))
            {
                let index = self.index(script, sort.as_ref())?;
                let first = index.sort().map(|sort| Index::Nth(1, sort.clone()));
                arguments.extend(first.map(|first| Real::Indicator(Event::Equal(index, first))));
            }
        }
        Ok(Real::Opaque(super::define::key(node).into(), arguments))
    }
}
