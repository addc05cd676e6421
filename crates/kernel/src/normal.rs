//! Normal forms: the laws of a field, of indicators, of logarithms and of powers.
//!
//! Each law that needs a side condition asks `holds` for it, and is passed over without one.
//! `None` means that the work ran out, or that a term was outside what these laws cover.

use crate::theorem::Session;
use crate::{Index, Polynomial, Rational, Signs, Term};

/// The highest whole power that is multiplied out.
const MAX_POWER: u32 = 12;
const MAX_DEPTH: usize = 150;

impl Session<'_> {
    pub fn normal(&mut self, term: &Term) -> Option<Polynomial> {
        (self.lemmas.spend() && self.depth < MAX_DEPTH).then_some(())?;
        self.depth += 1;
        let is_costly = matches!(
            term,
            Term::Sum(..)
                | Term::Product(..)
                | Term::Inverse(_)
                | Term::Exp(_)
                | Term::Ln(_)
                | Term::Log(_)
                | Term::Dirichlet(..)
        );
        let normal = if is_costly { self.once(term, Self::by_kind) } else { self.by_kind(term) };
        self.depth -= 1;
        normal
    }

    /// The normal form of something that must be a real number.
    pub fn finite(&mut self, term: &Term) -> Option<Polynomial> {
        (!term.is_infinite()).then(|| self.normal(term))?
    }

    fn by_kind(&mut self, term: &Term) -> Option<Polynomial> {
        match term {
            Term::Number(number) => Some(Polynomial::monomial(number.clone(), Vec::new())),
            Term::Equal(a, b) if a == b => Some(Polynomial::one()),
            Term::Equal(Index::Nth(a, _), Index::Nth(b, _)) if a != b => {
                Some(Polynomial::default())
            }
            // The side with the later variable stands first, and is the one that gets replaced.
            Term::Equal(a, b) if weight(a) < weight(b) => {
                Some(Polynomial::atom(Term::Equal(b.clone(), a.clone())))
            }
            Term::Size(_) | Term::Symbol(..) | Term::Joint(..) | Term::Equal(..) => {
                Some(Polynomial::atom(term.clone()))
            }
            Term::Add(items) => items.iter().try_fold(Polynomial::default(), |mut sum, item| {
                sum.add(self.normal(item)?, &Rational::ONE);
                Some(sum)
            }),
            Term::Multiply(items) => self.factors(items),
            Term::Inverse(inner) => self.finite(inner).and_then(|inner| self.inverse(&inner)),
            Term::Log(inner) => self.finite(inner).and_then(|inner| self.log(&inner, false)),
            Term::Ln(inner) => self.finite(inner).and_then(|inner| self.log(&inner, true)),
            Term::Power(base, exponent) => self.power(base, exponent),
            Term::Exp(exponent) => self
                .is_proper(exponent, &Term::whole(1))
                .then(|| self.normal(exponent))?
                .and_then(|exponent| self.exp(exponent)),
            Term::Sum(..) => {
                self.open(term).and_then(|(variable, body)| self.sum(vec![variable], &body))
            }
            Term::Product(..) => self.big_product(term),
            Term::Dirichlet(..) => self.dirichlet(term),
        }
    }

    /// A logarithm matters only where the factors beside it are not 0.
    fn factors(&mut self, items: &[Term]) -> Option<Polynomial> {
        let (logs, plain): (Vec<_>, Vec<_>) = items.iter().partition(|item| item.has_log());
        let before = self.non_zero.len();
        let mut factors =
            plain.into_iter().map(|item| self.normal(item)).collect::<Option<Vec<_>>>()?;
        for factor in factors.iter().filter(|_| !logs.is_empty()) {
            let (_, atoms, rest) = split(factor);
            self.non_zero
                .extend(atoms.into_iter().chain([rest.term()]).filter(|atom| !atom.is_infinite()));
        }
        let logs: Option<Vec<_>> = logs.into_iter().map(|item| self.normal(item)).collect();
        self.non_zero.truncate(before);
        factors.extend(logs?);
        let mut factors = factors.into_iter();
        let first = factors.next().unwrap_or_else(Polynomial::one);
        factors.try_fold(first, |product, factor| self.multiply(&product, &factor))
    }

    pub fn multiply(&mut self, a: &Polynomial, b: &Polynomial) -> Option<Polynomial> {
        let mut product = Polynomial::default();
        for ((left, x), (right, y)) in
            a.0.iter().flat_map(|left| b.0.iter().map(move |right| (left, right)))
        {
            let atoms = [&left[..], right].concat();
            if left.is_empty() || right.is_empty() {
                product.add_monomial(x * y, atoms);
            } else {
                product.add(self.monomial(atoms)?, &(x * y));
            }
        }
        Some(product)
    }

    /// The laws between the atoms of one product.
    fn monomial(&mut self, mut atoms: Vec<Term>) -> Option<Polynomial> {
        self.lemmas.spend().then_some(())?;
        atoms.sort();
        atoms.dedup_by(|a, b| a == b && matches!(a, Term::Equal(..)));
        for (index, atom) in atoms.iter().enumerate() {
            let others = || [&atoms[..index], &atoms[index + 1..]].concat();
            let product = |atoms: Vec<Term>| Term::Multiply(atoms.into());
            match atom {
                // I(a = b) f(a) = I(a = b) f(b). A feature is left alone, as sorts depend on it.
                Term::Equal(a, b)
                    if a.sort() == b.sort()
                        && a.sort() != Some(&crate::Sort::Feature)
                        && !b.any(&mut |inner| inner == a)
                        && product(others()).any_index(&mut |inner| inner == a) =>
                {
                    return self.normal(
                        &atom.times(&product(others()).replace(&[(a.clone(), b.clone())])),
                    );
                }
                // q/q = 1, used to take out q's greatest monomial.
                Term::Inverse(divisor) => {
                    let mut tail = self.normal(divisor)?;
                    let (lead, coefficient) = tail
                        .lead()
                        .map(|(lead, coefficient)| (lead.clone(), coefficient.clone()))?;
                    if let Some(rest) = Polynomial::without(&others(), &lead)
                        .filter(|_| !lead.is_empty() && self.holds(divisor, Signs::NON_ZERO))
                    {
                        tail.0.remove(&lead);
                        let quotient = Term::whole(1)
                            .minus(&tail.term().times(atom))
                            .times(&Term::Number(coefficient.recip()));
                        return self.normal(&quotient.times(&product(rest)));
                    }
                }
                Term::Exp(a) if let Some(Term::Exp(b)) = atoms.get(index + 1) => {
                    let merged = self.normal(&a.plus(b)).and_then(|exponent| self.exp(exponent))?;
                    return self.multiply(
                        &merged,
                        &Polynomial::monomial(
                            Rational::ONE,
                            [&atoms[..index], &atoms[index + 2..]].concat(),
                        ),
                    );
                }
                _ => {}
            }
        }
        Some(Polynomial::monomial(Rational::ONE, atoms))
    }

    /// A polynomial as a number times factors, with no fraction left within a sum.
    fn factorise(&mut self, polynomial: &Polynomial) -> Option<(Rational, Vec<Term>)> {
        let (coefficient, mut atoms, rest) = split(polynomial);
        let mut inverses = rest.0.keys().flatten().filter_map(|atom| {
            if let Term::Inverse(divisor) = atom { Some((atom, divisor)) } else { None }
        });
        if let Some((inverse, divisor)) =
            inverses.find(|(_, divisor)| self.holds(divisor, Signs::NON_ZERO))
        {
            let cleared = self.normal(&rest.term().times(divisor))?;
            let (inner, factors) = self.factorise(&cleared)?;
            return Some((coefficient * inner, [atoms, factors, vec![inverse.clone()]].concat()));
        }
        atoms.extend((rest != Polynomial::one()).then(|| rest.term()));
        Some((coefficient, atoms))
    }

    fn inverse(&mut self, polynomial: &Polynomial) -> Option<Polynomial> {
        if polynomial.0.is_empty() {
            return Some(Polynomial::default());
        }
        let (coefficient, factors) = self.factorise(polynomial)?;
        factors.iter().try_fold(
            Polynomial::monomial(coefficient.recip(), Vec::new()),
            |product, factor| {
                let inverse = match factor {
                    Term::Inverse(inner) => self.normal(inner)?,
                    Term::Equal(..) => Polynomial::atom(factor.clone()),
                    Term::Exp(exponent) if self.holds(factor, Signs::NON_ZERO) => self
                        .normal(&Term::whole(-1).times(exponent))
                        .and_then(|negated| self.exp(negated))?,
                    _ => Polynomial::atom(factor.inverse()),
                };
                self.multiply(&product, &inverse)
            },
        )
    }

    /// log ab = log a + log b where neither is 0. Within `Exp`, only a divisor must not be.
    fn log(&mut self, polynomial: &Polynomial, within_exp: bool) -> Option<Polynomial> {
        let log = |term: Term| {
            Polynomial::atom(if within_exp { Term::Ln(term.into()) } else { term.log() })
        };
        let whole = log(polynomial.term());
        if polynomial.0.is_empty() {
            return Some(if within_exp { whole } else { Polynomial::default() });
        }
        let (coefficient, factors) = self.factorise(polynomial)?;
        let may_vanish = |factor: &Term| within_exp && !matches!(factor, Term::Inverse(_));
        if !factors.iter().all(|factor| may_vanish(factor) || self.holds(factor, Signs::NON_ZERO)) {
            return Some(whole);
        }
        let (mut sum, size) = (Polynomial::default(), coefficient.abs());
        for (mut number, sign) in [(size.numer(), 1), (size.denom(), -1)] {
            for prime in [2, 3, 5, 7] {
                while &number % prime == 0.into() {
                    number /= prime;
                    sum.add(log(Term::whole(prime)), &Rational::from(sign));
                }
            }
            sum.add(
                if number == 1.into() {
                    Polynomial::default()
                } else {
                    log(Term::Number(Rational::new(number, 1)))
                },
                &Rational::from(sign),
            );
        }
        for factor in factors {
            match &factor {
                Term::Inverse(divisor) => sum.add(
                    self.normal(divisor).and_then(|divisor| self.log(&divisor, within_exp))?,
                    &-Rational::ONE,
                ),
                Term::Exp(exponent) if within_exp => {
                    sum.add(self.normal(exponent)?, &Rational::ONE)
                }
                Term::Exp(exponent) => {
                    sum.add(self.normal(&made_finite(exponent))?, &Rational::ONE)
                }
                _ => sum.add(log(factor), &Rational::ONE),
            }
        }
        Some(sum)
    }

    fn power(&mut self, base: &Term, exponent: &Term) -> Option<Polynomial> {
        let (base, exponent) = (self.finite(base)?.term(), self.finite(exponent)?.term());
        let logarithm = exponent.times(&Term::Ln(base.clone().into()));
        match self.is_proper(&logarithm, &Term::whole(1)) {
            true => self.normal(&logarithm).and_then(|logarithm| self.exp(logarithm)),
            false => Some(Polynomial::atom(Term::Power(base.into(), exponent.into()))),
        }
    }

    /// Whether an exponent can never be +∞, nor ∞ − ∞. Only then do the laws of exponents hold.
    fn is_proper(&mut self, exponent: &Term, cofactor: &Term) -> bool {
        match exponent {
            _ if !exponent.is_infinite() => true,
            Term::Ln(inner) => {
                self.holds(inner, Signs::NON_ZERO) || self.holds(cofactor, Signs::NON_NEGATIVE)
            }
            Term::Add(items) => items.iter().all(|item| self.is_proper(item, cofactor)),
            Term::Sum(..) => exponent
                .open(self.last_id().max(cofactor.last_id()))
                .is_some_and(|(_, body)| self.is_proper(&body, cofactor)),
            Term::Multiply(items) => {
                let (infinite, finite): (Vec<_>, Vec<_>) =
                    items.iter().cloned().partition(Term::is_infinite);
                matches!(&infinite[..], [one] if self.is_proper(one, &cofactor.times(&Term::Multiply(finite.into()))))
            }
            _ => false,
        }
    }

    /// e^(c log a + t) = a^c e^t, for whole c and a > 0; a may be 0 if nothing else is in the exponent.
    pub fn exp(&mut self, mut exponent: Polynomial) -> Option<Polynomial> {
        let mut factors = Vec::new();
        let is_plain = exponent.0.iter().all(|(atoms, times)| {
            matches!(atoms[..], [Term::Ln(_)]) && times.is_positive() && times.is_integer()
        });
        for (atoms, times) in exponent.0.clone() {
            let count = times.abs().integer::<u32>().filter(|&count| count <= MAX_POWER);
            let ([Term::Ln(base) | Term::Log(base)], Some(count)) = (&atoms[..], count) else {
                continue;
            };
            if self.holds(base, if is_plain { Signs::NON_NEGATIVE } else { Signs::POSITIVE }) {
                factors.extend(
                    (0..count).map(|_| {
                        if times.is_positive() { (**base).clone() } else { base.inverse() }
                    }),
                );
                exponent.0.remove(&atoms);
            }
        }
        let rest = if exponent.0.is_empty() {
            Polynomial::one()
        } else {
            Polynomial::atom(Term::Exp(exponent.term().into()))
        };
        self.normal(&Term::Multiply(factors.into()))
            .and_then(|factors| self.multiply(&factors, &rest))
    }
}

fn weight(index: &Index) -> (u64, usize, &Index) {
    let mut size = 0;
    index.any(&mut |_| {
        size += 1;
        false
    });
    (Term::Equal(index.clone(), index.clone()).last_id(), size, index)
}

/// An exponent that is known to be finite, with its own `Ln` as `Log`.
fn made_finite(term: &Term) -> Term {
    match term {
        Term::Ln(inner) => inner.log(),
        Term::Exp(_) => term.clone(),
        _ => term.rebuilt(made_finite),
    }
}

/// A polynomial as a number, the atoms common to its monomials, and what is left.
fn split(polynomial: &Polynomial) -> (Rational, Vec<Term>, Polynomial) {
    let Some((lead, coefficient)) = polynomial.lead() else {
        return (Rational::ONE, Vec::new(), Polynomial::default());
    };
    let mut common = Vec::new();
    for atom in lead {
        common.push(atom.clone());
        common.truncate(
            common.len()
                - usize::from(
                    polynomial.0.keys().any(|atoms| Polynomial::without(atoms, &common).is_none()),
                ),
        );
    }
    // The sign stays with the rest where that keeps a constant positive, so 1 − θ is not turned round.
    let constant = polynomial
        .0
        .get(&common)
        .filter(|constant| constant.is_positive() != coefficient.is_positive());
    let coefficient = if constant.is_some() { -coefficient } else { coefficient.clone() };
    let rest = polynomial.0.iter().filter_map(|(atoms, own)| {
        Some((Polynomial::without(atoms, &common)?, own / &coefficient))
    });
    (coefficient.clone(), common.clone(), Polynomial(rest.collect()))
}
