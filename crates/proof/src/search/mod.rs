//! Looks for a proof. Nothing here is trusted: it can only ask the kernel to apply its rules.
//!
//! A goal is a polynomial with the signs that it should have. Each move replaces it with a simpler
//! one and remembers the way back; the smallest goal is always tried next.

mod cases;
mod facts;
mod logs;
mod maxima;
mod moves;
mod tables;

use std::collections::BTreeMap;
use std::rc::Rc;

use bayeswork_kernel::{Lemmas, NormalForm, Polynomial, Signs, Term, Theorem};
use foldhash::{HashMap, HashSet};

/// How hard to look.
#[derive(Clone, Copy)]
pub struct Effort {
    /// Units of work in the kernel.
    pub fuel: usize,
    /// Goals looked at for a step, for a side condition, and for the side conditions below that.
    pub goals: [usize; 3],
    /// Whether to name the priors and conditionals, and go through two classes or values one by one.
    pub is_recast: bool,
}

pub struct Prover {
    facts: Vec<Rc<Known>>,
    /// The shapes of each fact's atoms.
    shapes: Vec<HashSet<u64>>,
    /// With K fixed: that each class is one of the first K.
    cover: Option<Theorem>,
    recast: Option<Rc<tables::Recast>>,
    normals: HashMap<Term, Option<(Theorem, Polynomial)>>,
    /// The normal forms of parts of terms, each with how deep the search was.
    parts: HashMap<Term, (Rc<NormalForm>, usize)>,
    /// Each side condition's proof, or else how deep the search was when it failed.
    lemmas: HashMap<(Term, Signs), Result<Theorem, usize>>,
    matches: HashMap<(usize, Term), Vec<facts::Values>>,
    depth: usize,
    goals: [usize; 3],
    pub fuel: usize,
}

/// A theorem about a polynomial's own term.
struct Known {
    theorem: Theorem,
    polynomial: Polynomial,
}

/// How a theorem about a goal gives one about the goal before it.
#[derive(Clone)]
enum Back {
    Across(Theorem),
    /// The goal was this term, less what the theorem is about.
    Plus(Theorem, Term),
    Cancel(Theorem),
}

#[derive(Clone)]
struct Goal {
    polynomial: Polynomial,
    wanted: Signs,
    back: Vec<Back>,
    moves: usize,
}

/// A walk over this many parts of a term takes about as long as a unit of work in the kernel.
const PARTS_PER_UNIT: usize = 8;

fn size(term: &Term) -> usize {
    1 + term.children().map(size).sum::<usize>()
}

impl Lemmas for Prover {
    fn spend(&mut self) -> bool {
        self.fuel = self.fuel.saturating_sub(1);
        self.fuel > 0
    }

    fn keep(&mut self, form: NormalForm) {
        self.parts.insert(form.term().clone(), (form.into(), self.depth));
    }

    fn kept(&self, term: &Term) -> Option<Rc<NormalForm>> {
        self.parts
            .get(term)
            .filter(|(_, depth)| *depth <= self.depth.max(1))
            .map(|(form, _)| form.clone())
    }

    fn find(&mut self, term: &Term, wanted: Signs) -> Option<Theorem> {
        match term {
            Term::Multiply(items) if matches!(&items[..], [a, b] if a == b) => {
                return Some(Theorem::square(&items[0]));
            }
            Term::Number(_)
            | Term::Multiply(_)
            | Term::Inverse(_)
            | Term::Equal(..)
            | Term::Size(_) => return None,
            _ => {}
        }
        let key = (term.clone(), wanted);
        match self.lemmas.get(&key) {
            Some(Ok(theorem)) => return Some(theorem.clone()),
            Some(Err(depth)) if *depth <= self.depth => return None,
            _ if self.depth > 6 => return None,
            _ => {}
        }
        // While it is being looked for, it is not there.
        self.lemmas.insert(key.clone(), Err(0));
        self.depth += 1;
        let found = self.prove(term, wanted);
        self.depth -= 1;
        self.lemmas.insert(key, found.clone().ok_or(self.depth));
        found
    }
}

impl Prover {
    /// Pays for a walk over a term. A large one takes time even when the kernel has nothing to do.
    fn visit(&mut self, term: &Term) -> Option<()> {
        self.fuel = self.fuel.saturating_sub(size(term) / PARTS_PER_UNIT);
        (self.fuel > 0).then_some(())
    }

    pub fn normal(&mut self, term: &Term) -> Option<(Theorem, Polynomial)> {
        self.visit(term)?;
        if let Some(known) = self.normals.get(term) {
            return known.clone();
        }
        let found = Theorem::normalise(term, self);
        // Deep in a search, side conditions are tried less hard, and the form may not be the simplest.
        if self.depth <= 1 {
            self.normals.insert(term.clone(), found.clone());
        }
        found
    }

    fn signs(&mut self, term: &Term, wanted: Signs) -> Option<Theorem> {
        Some(Theorem::signs(term, wanted, self))
            .filter(|theorem| theorem.fact().signs.within(wanted))
    }

    /// The same theorem about another term with the same normal form.
    fn restate(&mut self, theorem: &Theorem, term: &Term) -> Option<Theorem> {
        let (equation, _) =
            self.normal(&term.minus(&theorem.fact().term)).filter(|(_, rest)| rest.0.is_empty())?;
        theorem.across(&self.signs(&Polynomial::default().term(), Signs::ZERO)?.across(&equation)?)
    }

    pub fn prove(&mut self, term: &Term, wanted: Signs) -> Option<Theorem> {
        if wanted == Signs::NON_ZERO {
            let found = self.search(term, Signs::POSITIVE).or_else(|| self.search(term, wanted));
            let minus_one = self.signs(&Term::whole(-1), Signs::NEGATIVE)?;
            return found.or_else(|| {
                self.search(&term.times(&Term::whole(-1)), Signs::POSITIVE)?.cancel(&minus_one)
            });
        }
        self.search(term, wanted)
            .or_else(|| (wanted == Signs::POSITIVE).then(|| self.by_parts(term))?)
    }

    /// Positive, as not negative and not 0.
    fn by_parts(&mut self, term: &Term) -> Option<Theorem> {
        self.facts
            .iter()
            .any(|known| known.theorem.fact().signs == Signs::NON_ZERO)
            .then_some(())?;
        self.search(term, Signs::NON_ZERO)?.and(&self.search(term, Signs::NON_NEGATIVE)?)
    }

    fn search(&mut self, term: &Term, wanted: Signs) -> Option<Theorem> {
        let start = self.goal(term, wanted, Vec::new(), 0)?;
        let mut pending = vec![start.clone()];
        if wanted != Signs::ZERO && self.depth <= 1 && term.has_log() {
            for bound in self.log_bounds(term) {
                pending.extend(self.less(term, wanted, Vec::new(), 0, bound));
            }
        }
        let (mut queue, mut seen) = (BTreeMap::new(), HashSet::default());
        for round in 0..=self.goals[self.depth.min(2)] {
            for goal in pending.drain(..) {
                if let Some(theorem) = self.finish(&goal) {
                    return Some(theorem);
                } else if seen.insert((goal.polynomial.clone(), goal.wanted)) {
                    queue
                        .insert((size(&goal.polynomial.term()) + 4 * goal.moves, seen.len()), goal);
                }
            }
            let (_, goal) = queue
                .pop_first()
                .filter(|_| self.fuel > 0 && round < self.goals[self.depth.min(2)])?;
            for next in self.moves(&goal) {
                // The rest need not be worked out if this one is enough.
                match next(self) {
                    Some(goal)
                        if goal.polynomial.0.is_empty() && Signs::ZERO.within(goal.wanted) =>
                    {
                        return self.finish(&goal);
                    }
                    goal => pending.extend(goal),
                }
            }
        }
        None
    }

    /// A term's normal form, with its denominators cleared and its common factors dropped.
    fn goal(
        &mut self,
        term: &Term,
        wanted: Signs,
        mut back: Vec<Back>,
        moves: usize,
    ) -> Option<Goal> {
        let (equation, mut polynomial) = self.normal(term)?;
        back.push(Back::Across(equation));
        let keeps_sign = if wanted == Signs::ZERO || wanted == Signs::NON_ZERO {
            Signs::NON_ZERO
        } else {
            Signs::POSITIVE
        };
        for _ in 0..12 {
            let Some((scale, equation, scaled)) = self.cleared(&polynomial, keeps_sign) else {
                break;
            };
            back.extend([Back::Cancel(scale), Back::Across(equation)]);
            polynomial = scaled;
        }
        (polynomial.0.len() <= 200).then_some(Goal { polynomial, wanted, back, moves })
    }

    /// A term that is to be 0, as a polynomial with no denominator and no common factor.
    pub fn without_divisors(&mut self, term: &Term) -> Option<Polynomial> {
        Some(self.goal(term, Signs::ZERO, Vec::new(), 0)?.polynomial)
    }

    /// One factor by which to scale a polynomial, the equation for the product, and the product.
    fn cleared(
        &mut self,
        polynomial: &Polynomial,
        keeps_sign: Signs,
    ) -> Option<(Theorem, Theorem, Polynomial)> {
        let divisors = polynomial.0.keys().flatten().filter_map(|atom| {
            if let Term::Inverse(divisor) = atom { Some((**divisor).clone()) } else { None }
        });
        let common = polynomial.0.keys().next().into_iter().flatten().filter(|atom| {
            (polynomial.0.len() > 1 || polynomial.0.keys().all(|atoms| atoms.len() > 1))
                && polynomial.0.keys().all(|atoms| atoms.contains(atom))
                && !matches!(atom, Term::Inverse(_))
        });
        // Sums go last: a lone divisor could cancel the very monomial that clears one.
        let (sums, lone): (Vec<_>, Vec<_>) =
            divisors.partition(|divisor| matches!(divisor, Term::Add(_)));
        let scale = lone
            .into_iter()
            .chain(sums)
            .chain(common.map(Term::inverse))
            .collect::<Vec<_>>()
            .into_iter()
            .find_map(|scale| self.signs(&scale, keeps_sign))?;
        let (equation, scaled) = self.normal(&polynomial.term().times(&scale.fact().term))?;
        Some((scale, equation, scaled))
    }

    /// The goal that is left when what a theorem is about is taken from a term.
    fn less(
        &mut self,
        term: &Term,
        wanted: Signs,
        mut back: Vec<Back>,
        moves: usize,
        theorem: Theorem,
    ) -> Option<Goal> {
        let signs = theorem.fact().signs;
        let wanted = [Signs::NON_NEGATIVE, wanted, Signs::ZERO]
            .into_iter()
            .find(|rest| rest.plus(signs).within(wanted))?;
        let rest = term.minus(&theorem.fact().term);
        back.push(Back::Plus(theorem, term.clone()));
        self.goal(&rest, wanted, back, moves + 1)
    }

    fn finish(&mut self, goal: &Goal) -> Option<Theorem> {
        (goal.wanted != Signs::ZERO || goal.polynomial.0.is_empty()).then_some(())?;
        // The laws of signs alone decide here; searching again for the whole would go round in circles.
        let term = goal.polynomial.term();
        let keys = [goal.wanted, Signs::POSITIVE].map(|wanted| (term.clone(), wanted));
        let fresh: Vec<_> = keys.into_iter().filter(|key| !self.lemmas.contains_key(key)).collect();
        self.lemmas.extend(fresh.iter().map(|key| (key.clone(), Err(0))));
        let is_hopeless = goal.wanted != Signs::NON_ZERO
            && goal.polynomial.0.len() > 1
            && goal.polynomial.0.iter().any(|(atoms, times)| {
                Signs::of(times) == Signs::NEGATIVE
                    && !atoms.iter().any(|atom| matches!(atom, Term::Log(_)))
            });
        let theorem = (!is_hopeless).then(|| self.signs(&term, goal.wanted)).flatten();
        fresh.iter().for_each(|key| drop(self.lemmas.remove(key)));
        goal.back.iter().rev().try_fold(theorem?, |theorem, back| match back {
            Back::Across(equation) => theorem.across(equation),
            Back::Plus(taken, term) => self.restate(&theorem.plus(taken), term),
            Back::Cancel(scale) => theorem.cancel(scale),
        })
    }
}
