//! The moves of the search: cancel a monomial against a fact, under sums too, or rewrite with an equation.

use bayeswork_core::Rational;
use bayeswork_kernel::{Index, Polynomial, Signs, Sort, Term, Theorem, Variable};

use super::facts::{indices, shape};
use super::{Back, Goal, Known, Prover};
use crate::tree::INPUT_OF;

type Move<'a> = Box<dyn FnOnce(&mut Prover) -> Option<Goal> + 'a>;

/// A monomial with its sums opened.
fn opened(mut atoms: Vec<Term>, above: u64) -> (Vec<Variable>, Vec<Term>) {
    let mut variables: Vec<Variable> = Vec::new();
    while let Some(at) = atoms.iter().position(|atom| matches!(atom, Term::Sum(..))) {
        let Some((variable, body)) =
            atoms.remove(at).open(variables.last().map_or(above, |last| last.id))
        else {
            break;
        };
        variables.push(variable);
        atoms.extend(if let Term::Multiply(items) = &body { items.to_vec() } else { vec![body] });
    }
    (variables, atoms)
}

impl Prover {
    pub(super) fn moves<'a>(&mut self, goal: &'a Goal) -> Vec<Move<'a>> {
        let term = goal.polynomial.term();
        let (context, above) = (indices(&term), term.last_id());
        let mut moves: Vec<Move> = Vec::new();
        for fact in (0..self.facts.len())
            .filter(|&fact| self.facts[fact].theorem.fact().signs == Signs::ZERO && self.depth <= 1)
        {
            let is_in_goal = |wanted: &u64| term.any(&|inner| shape(inner) == *wanted);
            let mut shapes: Vec<_> = self.shapes[fact].iter().copied().filter(is_in_goal).collect();
            shapes.sort_unstable();
            moves.extend(shapes.into_iter().map(|wanted| {
                Box::new(move |prover: &mut Self| {
                    prover.rewritten(goal, &mut |prover, atom| {
                        prover.solved(fact, wanted, atom, above)
                    })
                }) as Move
            }));
        }
        if self.cover.is_some() && self.depth <= 1 {
            moves.push(Box::new(|prover| prover.rewritten(goal, &mut Self::spelt_out)));
        }
        let mut taken = Vec::new();
        for (atoms, times) in &goal.polynomial.0 {
            taken.extend(self.cancelling(times, atoms, goal.wanted, &context));
            for (at, sum) in atoms
                .iter()
                .enumerate()
                .filter(|(_, atom)| matches!(atom, Term::Sum(..)) && self.depth <= 2)
                .collect::<Vec<_>>()
            {
                let (variables, inner) = opened(vec![sum.clone()], above);
                taken.extend(self.under_sums(
                    times,
                    &[&atoms[..at], &atoms[at + 1..]].concat(),
                    &variables,
                    &inner,
                    goal.wanted,
                    &context,
                ));
            }
        }
        if goal.wanted == Signs::POSITIVE && self.depth <= 1 && matches!(term, Term::Sum(..)) {
            taken.extend(self.lower_bounds(&term, &context));
        }
        moves.extend(taken.into_iter().map(|theorem| {
            Box::new(move |prover: &mut Self| {
                prover.less(
                    &goal.polynomial.term(),
                    goal.wanted,
                    goal.back.clone(),
                    goal.moves,
                    theorem,
                )
            }) as Move
        }));
        moves
    }

    /// Multiples of facts in which this monomial occurs, and which may be taken from the goal.
    fn cancelling(
        &mut self,
        times: &Rational,
        atoms: &[Term],
        wanted: Signs,
        context: &[Index],
    ) -> Vec<Theorem> {
        let mut found = Vec::new();
        for (at, atom) in atoms.iter().enumerate().filter(|(at, atom)| !atoms[..*at].contains(atom))
        {
            let usable = |signs: Signs| {
                signs == Signs::ZERO
                    || wanted != Signs::ZERO
                        && (signs == Signs::NON_ZERO) == (wanted == Signs::NON_ZERO)
            };
            let facts: Vec<_> = (0..self.facts.len())
                .filter(|&fact| {
                    usable(self.facts[fact].theorem.fact().signs)
                        && (self.depth <= 2 || self.facts[fact].theorem.fact().signs != Signs::ZERO)
                })
                .collect();
            let mut instances = self.instances(&facts, atom, context);
            if wanted != Signs::ZERO && Signs::of(times) == Signs::NEGATIVE && self.depth <= 2 {
                instances.extend(self.upper_bounds(atom));
            }
            for Known { theorem, polynomial } in instances {
                for (own, its) in polynomial.0.iter().filter(|(own, _)| {
                    own.contains(atom) && !own.iter().any(|other| atoms[..at].contains(other))
                }) {
                    let Some(rest) = Polynomial::without(atoms, own) else { continue };
                    let ratio = times / its;
                    let needed = if theorem.fact().signs == Signs::ZERO {
                        Signs::ANY
                    } else if wanted == Signs::NON_ZERO {
                        wanted
                    } else {
                        Signs::NON_NEGATIVE
                    };
                    if needed != Signs::NON_NEGATIVE || Signs::of(&ratio) == Signs::POSITIVE {
                        let multiple = Polynomial::monomial(ratio, rest).term();
                        let strict = (wanted == Signs::POSITIVE && theorem.fact().signs == wanted)
                            .then(|| self.signs(&multiple, wanted))
                            .flatten();
                        found.extend(
                            strict
                                .or_else(|| self.signs(&multiple, needed))
                                .map(|multiple| multiple.times(&theorem)),
                        );
                    }
                }
            }
        }
        found
    }

    /// The same for a sum's summand, with one of its indices perhaps still summed.
    fn under_sums(
        &mut self,
        times: &Rational,
        outside: &[Term],
        variables: &[Variable],
        inside: &[Term],
        wanted: Signs,
        context: &[Index],
    ) -> Vec<Theorem> {
        let mut found = Vec::new();
        let context = [context, &indices(&Term::Multiply(inside.into()))].concat();
        for kept in
            [None].into_iter().chain(variables.iter().filter(|_| variables.len() > 1).map(Some))
        {
            let mut body = Term::Multiply(inside.into());
            if let Some(kept) = kept {
                if variables.iter().any(|other| Term::Size(other.sort.clone()).mentions(kept)) {
                    continue;
                }
                body = body.sum(kept);
            }
            let Some((_, body)) = self
                .normal(&body.times(&Term::Multiply(outside.into())))
                .filter(|(_, body)| body.0.len() == 1)
            else {
                continue;
            };
            for (atoms, own) in &body.0 {
                let open: Vec<_> =
                    variables.iter().filter(|variable| Some(*variable) != kept).collect();
                let is_new = |theorem: &Theorem| match &theorem.fact().term {
                    Term::Multiply(parts) => {
                        open.iter().any(|variable| parts[1].mentions(variable))
                    }
                    _ => false,
                };
                let summands = self
                    .cancelling(&(times * own), atoms, wanted, &context)
                    .into_iter()
                    .filter(is_new);
                found.extend(summands.filter_map(|summand| {
                    open.iter()
                        .rev()
                        .try_fold(summand, |theorem, variable| theorem.summed(variable))
                }));
            }
        }
        found
    }

    /// An indicator is at most 1, and what is not negative is at most its sum over an index.
    fn upper_bounds(&mut self, atom: &Term) -> Vec<Known> {
        if matches!(atom, Term::Equal(..)) {
            return self
                .normalised(&Theorem::square(&Term::whole(1).minus(atom)))
                .into_iter()
                .collect();
        }
        let bounds = indices(atom).into_iter().filter_map(|index| {
            let variable = Variable {
                id: atom.last_id() + 1,
                sort: index
                    .sort()
                    .filter(|sort| matches!(sort, Sort::Class | Sort::Value(_) | Sort::Input))?
                    .clone(),
            };
            let general = atom.replace(&[(index.clone(), Index::Free(variable.clone()))]);
            let bound = self
                .signs(&general, Signs::NON_NEGATIVE)?
                .summand(&variable)?
                .instantiate(&[(variable, index)])?;
            self.normalised(&bound)
        });
        bounds.collect()
    }

    /// A sum is at least one summand, or perhaps at least something that is known to be positive.
    fn lower_bounds(&mut self, sum: &Term, context: &[Index]) -> Vec<Theorem> {
        let Some((variable, body)) = sum.open(0) else { return Vec::new() };
        let inputs = context
            .iter()
            .filter(|index| index.sort() == Some(&Sort::Sample))
            .map(|sample| Index::Apply(INPUT_OF.into(), [sample.clone()].into(), Sort::Input));
        let candidates: Vec<_> = context.iter().cloned().chain(inputs).collect();
        let summand =
            self.signs(&body, Signs::NON_NEGATIVE).and_then(|each| each.summand(&variable));
        let summands = candidates.iter().filter_map(|index| {
            summand.as_ref()?.instantiate(&[(variable.clone(), index.clone())])
        });
        let is_like = |known: &Known| {
            known.theorem.fact().signs == Signs::POSITIVE
                && matches!(known.theorem.fact().term, Term::Sum(..) | Term::Joint(..))
                && is_count(&known.theorem.fact().term) == is_count(sum)
        };
        let positives = (0..self.facts.len())
            .filter(|&fact| is_like(&self.facts[fact]))
            .flat_map(|fact| self.blind_instances(fact, &candidates));
        summands.chain(positives).collect()
    }

    fn rewritten(
        &mut self,
        goal: &Goal,
        equation: &mut dyn FnMut(&mut Self, &Term) -> Option<Theorem>,
    ) -> Option<Goal> {
        let term = goal.polynomial.term();
        let rewriting = Theorem::rewrite(&term, &mut |atom| equation(self, atom));
        let new = rewriting.sides().map(|(_, new)| new.clone()).filter(|new| *new != term)?;
        self.goal(
            &new,
            goal.wanted,
            [&goal.back[..], &[Back::Across(rewriting)]].concat(),
            goal.moves + 1,
        )
    }

    /// An atom in terms of the rest of an equation in which it stands to the first power.
    fn solved(&mut self, fact: usize, wanted: u64, atom: &Term, above: u64) -> Option<Theorem> {
        // The joint distribution within a marginal is that marginal's own definition.
        let defines = matches!(atom, Term::Joint(Index::Free(input), _) if input.id > above);
        (!defines && shape(atom) == wanted).then_some(())?;
        self.instances(&[fact], atom, &indices(atom)).into_iter().find_map(
            |Known { theorem, polynomial }| {
                let (mut cofactor, mut rest) = (Polynomial::default(), Polynomial::default());
                for (atoms, times) in polynomial.0 {
                    match Polynomial::without(&atoms, std::slice::from_ref(atom)) {
                        Some(others) if others.contains(atom) => return None,
                        Some(others) => cofactor.0.insert(others, times),
                        None => rest.0.insert(atoms, -times),
                    };
                }
                let cofactor = self.signs(&cofactor.term(), Signs::NON_ZERO)?;
                let equation = atom.minus(&rest.term().times(&cofactor.fact().term.inverse()));
                self.restate(&theorem, &equation.times(&cofactor.fact().term))?.cancel(&cofactor)
            },
        )
    }

    /// With K fixed, a sum over the classes is its terms.
    fn spelt_out(&mut self, sum: &Term) -> Option<Theorem> {
        let (variables, atoms) =
            opened(vec![matches!(sum, Term::Sum(..)).then(|| sum.clone())?], sum.last_id());
        let class = variables.iter().find(|variable| variable.sort == Sort::Class)?;
        let cover = self.cover.clone()?;
        let cover = cover
            .instantiate(&[(cover.fact().term.variables().pop()?, Index::Free(class.clone()))])?;
        let summand = self
            .signs(&Term::whole(-1).times(&Term::Multiply(atoms.into())), Signs::ANY)?
            .times(&cover);
        let zero = variables
            .iter()
            .rev()
            .try_fold(summand, |theorem, variable| theorem.summed(variable))?;
        self.restate(&zero, &sum.minus(&sum.minus(&zero.fact().term)))
    }
}

fn is_count(term: &Term) -> bool {
    !term.any(&|inner| matches!(inner, Term::Joint(..)))
}
