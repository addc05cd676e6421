//! Each rule, applied at random. Whatever comes out must hold in each model of its hypotheses.

use std::collections::BTreeMap;

use bayeswork_kernel::{Fact, Index, SameMaxima, Signs, Sort, Term, Theorem, Variable};

use super::meaning::{everywhere, holds, value};
use super::{Dice, models, prover};
use crate::refute::Value;
use crate::tree::{CLASS_OF, INPUT_OF, component};

const SIGNS: [Signs; 5] =
    [Signs::POSITIVE, Signs::NON_NEGATIVE, Signs::NON_ZERO, Signs::ZERO, Signs::NEGATIVE];

fn variables() -> [Variable; 6] {
    let feature = Variable { id: 4, sort: Sort::Feature };
    let values = Sort::Value(Index::Free(feature).into());
    [
        (1, Sort::Class),
        (2, Sort::Class),
        (3, Sort::Sample),
        (4, Sort::Feature),
        (5, values),
        (6, Sort::Input),
    ]
    .map(|(id, sort)| Variable { id, sort })
}

impl Dice {
    fn class(&mut self) -> Index {
        let [k, m, i, ..] = variables().map(Index::Free);
        self.pick(&[
            k.clone(),
            k,
            m,
            Index::Apply(CLASS_OF.into(), [i].into(), Sort::Class),
            Index::Nth(1, Sort::Class),
            Index::Last(Sort::Class),
        ])
    }

    fn term(&mut self, depth: usize) -> Term {
        let [_, _, i, j, l, x] = variables().map(Index::Free);
        if depth == 0 {
            let sample = Index::Apply(INPUT_OF.into(), [i].into(), Sort::Input);
            return match self.below(9) {
                0 | 1 => Term::whole(self.pick(&[-2, -1, 0, 1, 2])),
                2 => Term::Size(self.pick(&variables()).sort),
                3 | 4 => Term::Symbol(self.pick(&["t", "w"]).into(), [self.class()].into()),
                5 => Term::Joint(self.pick(&[x, sample]), self.class()),
                6 => Term::Equal(component(self.pick(&[x, sample]), j), l),
                _ => Term::Equal(self.class(), self.class()),
            };
        }
        let (shallower, variable) = (self.below(depth), self.pick(&variables()));
        let (a, b) = (self.term(depth - 1), self.term(shallower));
        // A feature can be bound only once its values are.
        let body = if variable.sort == Sort::Feature { a.sum(&variables()[4]) } else { a.clone() };
        match self.below(14) {
            0 | 1 => a.plus(&b),
            2 => a.minus(&b),
            3 | 4 => a.times(&b),
            5 => a.times(&b).times(&a.inverse()),
            6 => b.times(&a.inverse()),
            7 => a.times(&b).log().times(&self.term(0)),
            8 => Term::Power(a.into(), b.into()),
            9 => Term::Exp(a.log().times(&b).into()),
            10 | 11 => body.sum(&variable),
            12 => Term::Product(variable.sort.clone(), body.close(&variable).into()),
            _ => {
                let class = &variables()[0];
                let alpha = b
                    .plus(&Term::whole(1))
                    .plus(&Term::Equal(Index::Free(class.clone()), self.class()));
                Term::Dirichlet(Sort::Class, alpha.close(class).into())
            }
        }
    }

    /// A theorem about this term: what its signs give, or else a hypothesis.
    fn about(&mut self, term: &Term) -> Theorem {
        let signs = self.pick(&SIGNS);
        let known = Theorem::signs(term, signs, &mut prover());
        if known.fact().signs == Signs::ANY {
            Theorem::assume(Fact { term: term.clone(), signs }.into())
        } else {
            known
        }
    }
}

#[test]
fn every_rule_agrees_with_evaluation() {
    let (mut dice, models, mut checked) = (Dice(1), models(12), BTreeMap::<_, usize>::new());
    for _ in 0..250 {
        let (s, t, deep, variable) =
            (dice.term(1), dice.term(0), dice.term(3), dice.pick(&variables()));
        let (a, b) = (dice.about(&s), dice.about(&t));
        let normal =
            |term: &Term| Theorem::normalise(term, &mut prover()).map(|(equation, _)| equation);
        let results = [
            ("signs", Some(Theorem::signs(&deep, dice.pick(&SIGNS), &mut prover()))),
            ("normalise", normal(&deep)),
            ("normalise", normal(&dice.term(2))),
            (
                "rewrite",
                Some(Theorem::rewrite(&deep, &mut |part| (*part != deep).then(|| normal(part))?)),
            ),
            ("across", normal(&s).and_then(|equation| a.across(&equation))),
            ("square", Some(Theorem::square(&s))),
            ("plus", Some(a.plus(&b))),
            ("times", Some(a.times(&b))),
            ("cancel", dice.about(&s.times(&t)).cancel(&b)),
            ("and", a.and(&dice.about(&s))),
            ("discharge", Some(a.discharge(&dice.about(&s)))),
            ("instantiate", a.instantiate(&[(variable.clone(), dice.class())])),
            ("summed", a.summed(&variable)),
            ("summand", a.summand(&variable)),
            ("log_bound", Theorem::log_bound(&a, &b)),
            ("log_order", Theorem::log_order(&a, &b, &dice.about(&s.minus(&t)))),
        ];
        for (rule, theorem) in results {
            let count = checked.entry(rule).or_default();
            let Some(theorem) = theorem else { continue };
            for model in models.iter().filter(|model| {
                theorem.hypotheses().iter().all(|fact| holds(fact, model) == Some(true))
            }) {
                let found = holds(theorem.fact(), model);
                assert_ne!(found, Some(false), "{rule}: {theorem:?}");
                *count += usize::from(found.is_some());
            }
        }
    }
    assert!(checked.values().all(|&count| count >= 10), "{checked:?}");
}

#[test]
fn functions_with_the_same_maxima_are_in_the_same_order() {
    let (mut dice, models, [k, m, ..], mut checked) = (Dice(2), models(8), variables(), 0);
    for _ in 0..300 {
        let (g, scale, shift) = (dice.term(1), dice.term(0), dice.term(0));
        let f = scale.times(&g).plus(&shift);
        let equation = Theorem::rewrite(&f, &mut |_| None);
        let affine = SameMaxima::affine(&k, &g, &dice.about(&scale), &shift, &equation);
        let log = SameMaxima::log(&k, dice.pick(&[1, -1]), &dice.about(&g));
        let round = affine.clone().and_then(|affine| affine.clone().then(affine.reversed()));
        for same in [affine, log, round].into_iter().flatten() {
            let moved = |f: &Term| {
                f.replace(&[(Index::Free(k.clone()), Index::Free(Variable { id: 9, ..m.clone() }))])
            };
            let [first, second] = same.about().1.clone().map(|f| f.minus(&moved(&f)));
            for model in models.iter().filter(|model| {
                same.grounds().hypotheses().iter().all(|fact| holds(fact, model) == Some(true))
            }) {
                let signs = everywhere(model, &first.plus(&second).variables(), &mut |at| {
                    [&first, &second].map(|gap| value(gap, at).as_ref().and_then(Value::sign))
                });
                assert!(
                    signs.iter().all(|[a, b]| a.zip(*b).is_none_or(|(a, b)| a == b)),
                    "{same:?}"
                );
                checked += 1;
            }
        }
    }
    assert!(checked > 200, "{checked}");
}
