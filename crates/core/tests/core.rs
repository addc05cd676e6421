use bayeswork_core::number::{self, Decimal, NumberError, whole};
use bayeswork_core::{Decision, Error, Instance, Model, ModelBuilder, Rational, formula};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn exact(text: &str) -> Rational {
    number::parse(text).unwrap()
}

fn li_hang() -> ModelBuilder {
    Model::builder([9, 6]).categorical([[2, 3], [3, 2], [4, 1]]).categorical([
        [1, 3],
        [4, 2],
        [4, 1],
    ])
}

fn two_s() -> Instance {
    Instance::new().value(0, 1).value(1, 0)
}

#[test]
fn the_books_examples() {
    for (lambda, scores) in [("0", ["1/45", "1/15"]), ("1", ["5/153", "28/459"])] {
        let result = li_hang().lambda(exact(lambda)).build().unwrap().classify(&two_s()).unwrap();
        assert_eq!([0, 1].map(|class| result.score(class).to_string()), scores);
        assert_eq!(result.decision(), &Decision::Winner(1));
    }
}

#[test]
fn a_raw_prior_gives_scikit_learns_posterior() {
    let model = li_hang().lambda(whole(1)).prior_lambda(whole(0)).build().unwrap();
    assert_eq!(model.classify(&two_s()).unwrap().posterior(1).unwrap().to_string(), "16/25");
}

#[test]
fn a_loss_matrix_can_overturn_the_decision() {
    // The posteriors are 1/4 and 3/4, so the risks are 1 × 3/4 and 4 × 1/4.
    let model = li_hang().loss([[0, 4].map(whole), [1, 0].map(whole)]).build().unwrap();
    let result = model.classify(&two_s()).unwrap();
    assert_eq!([0, 1].map(|class| result.risk(class).unwrap().to_string()), ["3/4", "1"]);
    assert_eq!(result.decision(), &Decision::Winner(0));
}

#[test]
fn ties_zeros_and_empty_classes() {
    let classify = |builder: ModelBuilder, x: Instance| builder.build().unwrap().classify(&x);
    let first = || Instance::new().value(0, 0);
    let tie = classify(Model::builder([2, 2]).categorical([[1, 1], [1, 1]]), first()).unwrap();
    assert_eq!(tie.decision(), &Decision::Tie(vec![0, 1]));

    let zeros = classify(Model::builder([1, 1]).categorical([[0, 0], [1, 1]]), first()).unwrap();
    assert_eq!((zeros.decision(), zeros.posterior(0)), (&Decision::Undefined, None));

    let empty = classify(Model::builder([1, 0]).categorical([[1, 0]]), first()).unwrap();
    assert_eq!((empty.likelihood(1), empty.score(1).to_string()), (None, "0".into()));

    let unobserved = classify(Model::builder([1, 1]).categorical([[1, 0]]), first());
    assert!(matches!(unobserved, Err(Error::Undefined { feature: 0, class: 1, .. })));
}

#[test]
fn nonsense_is_refused() {
    assert_eq!(Model::builder([0]).build().unwrap_err(), Error::NoSamples);
    assert_eq!(Model::builder([u64::MAX, 1]).build().unwrap_err(), Error::TooLarge);
    assert_eq!(li_hang().lambda(whole(-1)).build().unwrap_err(), Error::Negative);
    assert_eq!(li_hang().categorical([[1]]).build().unwrap_err(), Error::Shape);
    let model = li_hang().build().unwrap();
    for instance in [Instance::new().value(2, 0), Instance::new().value(0, 3), two_s().value(0, 0)]
    {
        assert_eq!(model.classify(&instance).unwrap_err(), Error::Instance);
    }
}

#[test]
fn an_enormous_product_is_refused_before_it_is_taken() {
    let builder = (0..40).fold(Model::builder([2]), |model, _| model.categorical([[1], [1]]));
    let instance = (0..40).fold(Instance::new(), |x, feature| x.value(feature, 0));
    let model = builder.lambda(exact("1e-10000")).build().unwrap();
    assert_eq!(model.classify(&instance).unwrap_err(), Error::TooLarge);
}

#[test]
fn numbers_are_read_as_typed() {
    let tenth = Rational::new(1, 10);
    for text in ["0.1", ".10", "1e-1", "+1/10", "0.5 / 5"] {
        assert_eq!(exact(text), tenth);
    }
    for text in ["", "1/0", "1.2.3", "nan", "1e", "--1", "1/2/3"] {
        assert_eq!(number::parse(text), Err(NumberError::Malformed), "{text}");
    }
    assert_eq!(number::parse("1e999999999"), Err(NumberError::TooLong));
}

#[test]
fn long_close_fractions_are_ordered() {
    // Ratios of Fibonacci numbers share all but the end of their continued fractions, and alternate.
    let step = |ratio: &Rational| whole(1) + whole(1) / ratio;
    let even = (0..20_000).fold(whole(1), |ratio, _| step(&ratio));
    assert!(even < step(&even));
}

#[test]
fn a_fraction_prints_as_it_is_read() {
    for text in ["0", "-3", "-1/45", "1/100000000000000000000"] {
        assert_eq!(text.parse::<Rational>().unwrap().to_string(), text);
    }
    assert_eq!(format!("{:>6}", exact("-2/6")), "  -1/3");
    assert_eq!("1/0".parse::<Rational>(), Err(Error::Number));
}

#[test]
fn rounding_is_half_away_from_zero() {
    let cases =
        [("28/459", 3, "0.0610"), ("1/8", 2, "0.13"), ("-1/8", 2, "-0.13"), ("0.9996", 3, "1.00")];
    for (value, digits, shown) in cases {
        assert_eq!(Decimal::round(&exact(value), digits).to_string(), shown);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn rounding_is_within_half_a_unit(a in 1..u64::MAX, b in 1..u64::MAX, digits in 1..9usize) {
        let value = Rational::new(a, b);
        let rounded = Decimal::round(&value, digits);
        let error = (rounded.value() - value) * whole(2) / number::power_of_ten(rounded.place());
        prop_assert!(whole(-1) <= error && error <= whole(1));
        prop_assert_eq!(rounded.significant(), digits);
    }

    #[test]
    fn distributions_sum_to_one(counts in vec(vec(0..9u64, 3), 1..5), lambda in 1..30u32) {
        let totals = (0..3).map(|class| 1 + counts.iter().map(|row| row[class]).sum::<u64>());
        let model = Model::builder(totals).categorical(counts.clone()).lambda(whole(lambda) / whole(7));
        let model = model.build().unwrap();
        let result = model.classify(&Instance::new().value(0, 0)).unwrap();
        let sum = |values: Vec<Rational>| values.into_iter().sum::<Rational>();
        prop_assert_eq!(sum((0..3).map(|k| model.prior(k).value().unwrap()).collect()), whole(1));
        prop_assert_eq!(sum((0..3).map(|k| result.posterior(k).unwrap().value().clone()).collect()), whole(1));
        for class in 0..3 {
            let values = (0..counts.len()).map(|l| model.conditional(0, l, class).value().unwrap());
            prop_assert_eq!(sum(values.collect()), whole(1));
        }
    }

    #[test]
    fn the_least_zero_one_risk_is_the_greatest_score(scores in vec(1..4u32, 1..5)) {
        let scores: Vec<_> = scores.into_iter().map(whole).collect();
        let classes = 0..scores.len();
        let loss: Vec<Vec<_>> = classes.clone().map(|k| classes.clone().map(|m| whole(u8::from(k != m))).collect()).collect();
        let risks: Vec<_> = classes.map(|decided| formula::risk(&loss, decided, &scores)).collect();
        prop_assert_eq!(formula::least(&risks), formula::greatest(&scores));
    }
}
