//! Each side condition, with a case that would get through without it.

use bayeswork_kernel::{Fact, Index, SameMaxima, Signs, Sort, Term, Theorem, Variable};

use super::meaning::holds;
use super::{models, prover, term};

fn assume(term: &Term, signs: Signs) -> Theorem {
    Theorem::assume(Fact { term: term.clone(), signs }.into())
}

fn class(id: u64) -> Variable {
    Variable { id, sort: Sort::Class }
}

fn entry(variable: &Variable) -> Term {
    Term::Symbol("t".into(), [Index::Free(variable.clone())].into())
}

#[test]
fn laws_wait_for_their_side_conditions() {
    let models = models(150);
    #[rustfmt::skip]
    let formulas = [
        "N_k/N_k", r"\frac{u+v}{u+v}", r"\frac{1}{1+1/N_k}", r"\log(2 N_k)", r"\log(u v)", r"N_m \log(2 N_k)", r"\log(K^u N_k^N)",
        r"\exp(\log N_k)", r"\exp(\log u)", r"N_k^{N_m} N_k^{-N_m}", r"N_k^{t_k} N_k^{w_k}", r"\frac{N_k^N}{N_k^N}", r"(1/N_k)^N N_k^N",
        r"u^{I(k=k)}", r"\prod_k t_k", r"\prod_k N_k^{t_k}", r"\sum_k I(k=m) t_k", r"\sum_k \sum_m I(y_i=c_k) t_m w_k", r"\sum_j \sum_l 1",
        r"\sum_x P(X=x, Y=c_k)", r"\sum_k P(X=x, Y=c_k)", r"\int_{\Delta_K} z_m \prod_k z_k^{N_k - 1} dz", r"\int_{\Delta_K} z_m \prod_k z_k^{N_k} dz",
    ];
    for formula in formulas {
        let (equation, _) = Theorem::normalise(&term(formula), &mut prover()).unwrap();
        let found: Vec<_> =
            models.iter().filter_map(|model| holds(equation.fact(), model)).collect();
        assert!(found.len() > 10 && !found.contains(&false), "{formula}");
    }
}

#[test]
fn signs_allow_for_zeros_and_for_an_even_number_of_factors() {
    let cases = [
        ("N_k^N", Signs::POSITIVE),
        (r"\prod_k (-1)", Signs::NEGATIVE),
        (r"\sum_k N_k - 1", Signs::POSITIVE),
        (r"\log K", Signs::POSITIVE),
        (r"\int_{\Delta_K} \prod_k z_k^{N_k - 1} dz", Signs::POSITIVE),
    ];
    let vanishing = Term::Exp(Term::Ln(term("N_k").into()).into());
    for (term, wanted) in cases
        .map(|(formula, wanted)| (term(formula), wanted))
        .into_iter()
        .chain([(vanishing, Signs::POSITIVE)])
    {
        assert!(
            !Theorem::signs(&term, wanted, &mut prover()).fact().signs.within(wanted),
            "{term:?}"
        );
    }
    assert!(Theorem::normalise(&Term::Ln(term("N_k").into()), &mut prover()).is_none());
}

#[test]
fn rules_refuse_premises_of_the_wrong_sign_or_term() {
    let (u, v) = (term("u"), term("v"));
    let (positive, weak) =
        (|term| assume(term, Signs::POSITIVE), |term| assume(term, Signs::NON_NEGATIVE));
    let (product, gap) = (assume(&u.times(&v), Signs::ZERO), assume(&u.minus(&v), Signs::POSITIVE));
    let equation = assume(&u.minus(&v), Signs::ZERO);
    let (one, negative) = (Term::whole(1), assume(&u, Signs::NEGATIVE));
    let pairs = [
        (product.cancel(&positive(&v)), product.cancel(&weak(&v))),
        (product.cancel(&positive(&v)), product.cancel(&positive(&one))),
        (weak(&u).and(&positive(&u)), weak(&u).and(&positive(&v))),
        (weak(&u).summand(&class(1)), negative.summand(&class(1))),
        (weak(&u).across(&equation), weak(&u).across(&gap)),
        (weak(&v).across(&equation), weak(&one).across(&equation)),
        (
            weak(&u).across(&equation),
            weak(&u).across(&assume(&u.plus(&Term::whole(2).times(&v)), Signs::ZERO)),
        ),
        (
            Theorem::log_bound(&weak(&u), &positive(&v)),
            Theorem::log_bound(&negative, &positive(&v)),
        ),
        (Theorem::log_bound(&weak(&u), &positive(&v)), Theorem::log_bound(&weak(&u), &weak(&v))),
        (
            Theorem::log_order(&positive(&u), &positive(&v), &gap),
            Theorem::log_order(&weak(&u), &positive(&v), &gap),
        ),
        (
            Theorem::log_order(&positive(&u), &positive(&v), &gap),
            Theorem::log_order(&positive(&u), &weak(&v), &gap),
        ),
        (
            Theorem::log_order(&positive(&u), &positive(&v), &gap),
            Theorem::log_order(&positive(&v), &positive(&u), &gap),
        ),
    ];
    for (case, (allowed, refused)) in pairs.iter().enumerate() {
        assert!(allowed.is_some() && refused.is_none(), "case {case}");
    }
    let rewritten = Theorem::rewrite(&one, &mut |_| Some(equation.clone()));
    assert_eq!(rewritten.sides(), Some((&one, &one)));
}

#[test]
fn a_hypothesis_goes_only_with_a_proof_as_strong() {
    let size = term("N");
    let proof = Theorem::signs(&size, Signs::POSITIVE, &mut prover());
    let left = |term: &Term, signs| assume(term, signs).discharge(&proof).hypotheses().len();
    assert_eq!(
        [left(&size, Signs::NON_ZERO), left(&size, Signs::ZERO), left(&term("u"), Signs::POSITIVE)],
        [0, 1, 1]
    );
}

#[test]
fn indices_keep_their_sorts_and_their_scope() {
    let (k, feature) = (class(1), Variable { id: 2, sort: Sort::Feature });
    let put =
        |index| assume(&entry(&k), Signs::POSITIVE).instantiate(&[(k.clone(), index)]).is_some();
    let open = Index::Apply("y".into(), [Index::Bound(0)].into(), Sort::Class);
    assert_eq!(
        [put(Index::Last(Sort::Class)), put(Index::Last(Sort::Sample)), put(open)],
        [true, false, false]
    );

    let value = Variable { id: 3, sort: Sort::Value(Index::Free(feature.clone()).into()) };
    let each = assume(&entry(&value), Signs::POSITIVE);
    assert!(each.summed(&feature).is_none() && each.summand(&feature).is_none());
    assert!(each.summed(&value).unwrap().summed(&feature).is_some());

    // Σ_k I(k = f(k)) counts the fixed points of f, and is not 1.
    let own = Index::Free(k.clone());
    let fixed =
        Term::Equal(own.clone(), Index::Apply("f".into(), [own].into(), Sort::Class)).sum(&k);
    assert!(matches!(Theorem::normalise(&fixed, &mut prover()).unwrap().1.term(), Term::Sum(..)));
}

#[test]
fn maxima_survive_only_a_positive_constant_factor_and_a_constant_term() {
    let (k, u) = (class(1), term("u"));
    let g = entry(&k);
    let affine = |scale: &Term, signs, shift: &Term, f: Option<&Term>| {
        let equation = Theorem::rewrite(f.unwrap_or(&scale.times(&g).plus(shift)), &mut |_| None);
        SameMaxima::affine(&k, &g, &assume(scale, signs), shift, &equation)
    };
    let same = affine(&u, Signs::POSITIVE, &u, None).unwrap();
    assert!(affine(&u, Signs::NON_NEGATIVE, &u, None).is_none());
    assert!(affine(&g, Signs::POSITIVE, &u, None).is_none());
    assert!(affine(&u, Signs::POSITIVE, &g, None).is_none());
    assert!(affine(&u, Signs::POSITIVE, &u, Some(&u)).is_none());
    assert!(SameMaxima::log(&k, 1, &assume(&g, Signs::NON_NEGATIVE)).is_none());
    assert!(same.clone().then(same).is_none());
}

#[test]
fn a_second_class_is_not_taken_for_granted() {
    let (k, second) = (class(1), Index::Nth(2, Sort::Class));
    let instance = Theorem::square(&entry(&k)).instantiate(&[(k, second)]).unwrap();
    let (collapsed, _) = Theorem::normalise(&term(r"\sum_k I(c_k = c_2)"), &mut prover()).unwrap();
    let enough = Fact { term: term("K").minus(&Term::whole(2)), signs: Signs::NON_NEGATIVE };
    for theorem in [instance, collapsed] {
        assert_eq!(theorem.hypotheses(), [enough.clone().into()]);
    }
}
