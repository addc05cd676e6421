//! The facts at hand, and which of their instances bear on an atom.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use bayeswork_kernel::{Index, Polynomial, Signs, Sort, Term, Theorem, Variable};

use super::{Effort, Known, Prover, size};
use crate::tree::CLASS_OF;

/// Ways to fill one fact's variables that are tried.
const MAX_INSTANCES: usize = 48;

pub type Values = Vec<(Variable, Index)>;

/// A hash that ignores indices and the order of terms, to rule out most matches cheaply.
pub fn shape(term: &Term) -> u64 {
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    std::mem::discriminant(term).hash(&mut hasher);
    if let Term::Symbol(name, _) = term {
        name.hash(&mut hasher);
    }
    term.children().map(shape).fold(0_u64, u64::wrapping_add).hash(&mut hasher);
    hasher.finish()
}

/// The indices in a term that hold no bound variable.
pub fn indices(term: &Term) -> Vec<Index> {
    let mut all = Vec::new();
    term.any_index(&mut |index| {
        if !all.contains(index) && !index.any(&mut |inner| matches!(inner, Index::Bound(_))) {
            all.push(index.clone());
        }
        false
    });
    all
}

pub fn pairs(values: &Values) -> Vec<(Index, Index)> {
    values.iter().map(|(variable, value)| (Index::Free(variable.clone()), value.clone())).collect()
}

/// Each way to give these variables values of their sorts. One with no candidate gets the first element.
pub fn fillings(start: Values, variables: &[Variable], candidates: &[Index]) -> Vec<Values> {
    variables.iter().fold(vec![start], |partials, variable| {
        let extended = partials.into_iter().flat_map(|values| {
            let sort = Index::Last(variable.sort.clone()).replace(&pairs(&values)).sort().cloned();
            let mut fitting: Vec<_> =
                candidates.iter().filter(|index| index.sort() == sort.as_ref()).cloned().collect();
            fitting.extend(sort.filter(|_| fitting.is_empty()).map(|sort| Index::Nth(1, sort)));
            fitting
                .into_iter()
                .map(move |index| [&values[..], &[(variable.clone(), index)]].concat())
        });
        extended.take(MAX_INSTANCES).collect()
    })
}

impl Prover {
    pub fn new(mut given: Vec<Theorem>, covers: Vec<Theorem>, effort: Effort) -> Self {
        let is_of_classes = |cover: &Theorem| cover.fact().term.variables().len() == 1;
        let mut prover = Self {
            facts: Vec::new(),
            shapes: Vec::new(),
            cover: covers.into_iter().find(is_of_classes),
            recast: None,
            normals: Default::default(),
            lemmas: Default::default(),
            parts: Default::default(),
            matches: Default::default(),
            depth: 0,
            goals: effort.goals,
            fuel: effort.fuel,
        };
        given.extend(prover.built_in());
        // Small facts about signs come first, since they simplify the others.
        given.sort_by_key(|theorem| {
            (theorem.fact().signs == Signs::ZERO, size(&theorem.fact().term))
        });
        for theorem in &given {
            let Some(known) = prover.add(theorem) else { continue };
            // A condition for each class or value often says most when it is added up.
            let variables =
                known.polynomial.term().variables().into_iter().rev().filter(|_| {
                    theorem.fact().signs == Signs::ZERO && known.polynomial.0.len() <= 4
                });
            for summed in variables
                .filter(|variable| matches!(variable.sort, Sort::Class | Sort::Value(_)))
                .filter_map(|variable| known.theorem.summed(&variable))
                .collect::<Vec<_>>()
            {
                if !summed.fact().term.any(&|term| matches!(term, Term::Exp(_))) {
                    prover.add(&summed);
                }
            }
        }
        prover
    }

    /// Each size is at least 1; with K fixed, the classes' counts and probabilities add up.
    fn built_in(&mut self) -> Vec<Theorem> {
        let variable = |id, sort| Variable { id, sort };
        let (sample, input) = (variable(1, Sort::Sample), variable(2, Sort::Input));
        let values = Sort::Value(Index::Free(variable(3, Sort::Feature)).into());
        let one = Theorem::signs(&Term::whole(1), Signs::POSITIVE, self);
        let mut facts: Vec<_> = [Sort::Sample, Sort::Class, Sort::Feature, values]
            .into_iter()
            .filter_map(|sort| one.summand(&variable(4, sort)))
            .collect();
        if let Some((cover, class)) = self
            .cover
            .clone()
            .and_then(|cover| Some((cover.clone(), cover.fact().term.variables().pop()?)))
        {
            let label =
                Index::Apply(CLASS_OF.into(), [Index::Free(sample.clone())].into(), Sort::Class);
            let weight = Theorem::signs(
                &Term::Joint(Index::Free(input.clone()), Index::Free(class.clone())),
                Signs::ANY,
                self,
            );
            facts.extend(
                cover
                    .instantiate(&[(class.clone(), label)])
                    .and_then(|cover| cover.summed(&sample)),
            );
            facts.extend(cover.times(&weight).summed(&class).and_then(|sum| sum.summed(&input)));
            facts.push(cover);
        }
        facts
    }

    pub(super) fn add(&mut self, theorem: &Theorem) -> Option<Rc<Known>> {
        let known = self.known(theorem).filter(|known| !known.polynomial.0.is_empty())?;
        let is_same = |other: &Rc<Known>| {
            other.polynomial == known.polynomial
                && other.theorem.fact().signs.within(known.theorem.fact().signs)
        };
        (!self.facts.iter().any(is_same)).then_some(())?;
        self.shapes.push(known.polynomial.0.keys().flatten().map(shape).collect());
        self.facts.push(Rc::new(known));
        // What failed, or stayed unsimplified, for want of this fact may now work.
        self.lemmas.retain(|_, found| found.is_ok());
        if theorem.fact().signs != Signs::ZERO {
            self.normals.clear();
            self.parts.clear();
            self.matches.clear();
        }
        self.facts.last().cloned()
    }

    /// A theorem in normal form, with its denominators cleared.
    fn known(&mut self, theorem: &Theorem) -> Option<Known> {
        let (equation, mut polynomial) = self.normal(&theorem.fact().term)?;
        let mut theorem = theorem.across(&equation)?;
        let keeps_sign =
            if theorem.fact().signs == Signs::ZERO { Signs::NON_ZERO } else { Signs::POSITIVE };
        for _ in 0..12 {
            let Some((scale, equation, scaled)) = self.cleared(&polynomial, keeps_sign) else {
                break;
            };
            (theorem, polynomial) = (theorem.times(&scale).across(&equation)?, scaled);
        }
        Some(Known { theorem, polynomial })
    }

    /// The instances of these facts in which this atom occurs; `context` fills their other variables.
    pub(super) fn instances(
        &mut self,
        facts: &[usize],
        atom: &Term,
        context: &[Index],
    ) -> Vec<Known> {
        let (wanted, mut found) = (shape(atom), Vec::new());
        for &fact in facts {
            if self.visit(atom).is_some() && self.shapes[fact].contains(&wanted) {
                found.extend(self.instances_of(fact, atom, context));
            }
        }
        found
    }

    fn instances_of(&mut self, fact: usize, atom: &Term, context: &[Index]) -> Vec<Known> {
        let known = Rc::clone(&self.facts[fact]);
        let key = (fact, atom.clone());
        let partials = self.matches.get(&key).cloned().unwrap_or_else(|| {
            let (wanted, candidates, mut found) = (shape(atom), indices(atom), Vec::new());
            for pattern in
                known.polynomial.0.keys().flatten().filter(|pattern| shape(pattern) == wanted)
            {
                for values in fillings(Vec::new(), &pattern.variables(), &candidates) {
                    let instance = pattern.replace(&pairs(&values));
                    let is_it = instance == *atom
                        || atom.children().next().is_some()
                            && self
                                .normal(&instance)
                                .is_some_and(|(_, normal)| normal.term() == *atom);
                    found.extend((is_it && !found.contains(&values)).then_some(values));
                }
            }
            self.matches.insert(key, found.clone());
            found
        });
        let variables =
            if partials.is_empty() { Vec::new() } else { known.polynomial.term().variables() };
        let complete = partials.into_iter().flat_map(|values| {
            let rest: Vec<_> = variables
                .iter()
                .filter(|variable| values.iter().all(|(own, _)| own != *variable))
                .cloned()
                .collect();
            fillings(values, &rest, context).into_iter().take(6)
        });
        complete
            .collect::<Vec<_>>()
            .iter()
            .filter_map(|values| self.normalised(&known.theorem.instantiate(values)?))
            .collect()
    }

    /// Instances of a fact that need share no atom with the goal.
    pub(super) fn blind_instances(&self, fact: usize, context: &[Index]) -> Vec<Theorem> {
        let theorem = &self.facts[fact].theorem;
        fillings(Vec::new(), &theorem.fact().term.variables(), context)
            .iter()
            .take(2)
            .filter_map(|values| theorem.instantiate(values))
            .collect()
    }

    pub(super) fn normalised(&mut self, theorem: &Theorem) -> Option<Known> {
        let (equation, polynomial): (_, Polynomial) = self.normal(&theorem.fact().term)?;
        Some(Known { theorem: theorem.across(&equation)?, polynomial })
    }
}
