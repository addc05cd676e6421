//! Identities that hold for any table.

use bayeswork_core::Rational;
use bayeswork_core::number::{parse, whole};
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::Value;

use crate::harness::{Desk, seeded};

type Row = (u8, u8, u8, usize);

fn rows() -> impl Strategy<Value = Vec<Row>> {
    vec((0..3u8, 0..4u8, 0..3u8, 1..4usize), 1..14)
}

fn line(&(a, b, class, _): &Row) -> String {
    format!("a{a},b{b},c{class}")
}

/// The solution without what follows the order of the rows. JSON objects compare in any order.
fn solved(table: String, first: &Row, flags: &str) -> Value {
    let mut part = Desk::new()
        .write("t.csv", table)
        .solve(&format!("t.csv --query a{},b{} {flags}", first.0, first.1));
    for list in ["classes", "decision"] {
        part[list].as_array_mut().unwrap().sort_by_key(Value::to_string);
    }
    part
}

fn table<'a>(rows: impl IntoIterator<Item = &'a Row>) -> String {
    rows.into_iter().fold("u,v,y\n".into(), |table, row| table + &line(row) + "\n")
}

fn sum<'a>(values: impl Iterator<Item = &'a Value>) -> Rational {
    values.map(|value| parse(value.as_str().unwrap()).unwrap()).sum()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn distributions_sum_to_one(rows in rows(), lambda in 0..9u8) {
        let part = solved(table(&rows), &rows[0], &format!("--lambda {lambda}/4"));
        for distribution in ["priors", "posteriors"] {
            prop_assert_eq!(sum(part[distribution].as_object().unwrap().values()), whole(1));
        }
        for feature in part["conditionals"].as_object().unwrap().values() {
            for class in part["priors"].as_object().unwrap().keys() {
                prop_assert_eq!(sum(feature.as_object().unwrap().values().map(|value| &value[class])), whole(1));
            }
        }
    }

    #[test]
    fn the_order_of_rows_is_irrelevant((rows, shuffled) in rows().prop_flat_map(|rows| (Just(rows.clone()), Just(rows).prop_shuffle()))) {
        prop_assert_eq!(solved(table(&rows), &rows[0], "--lambda 1"), solved(table(&shuffled), &rows[0], "--lambda 1"));
    }

    #[test]
    fn a_frequency_equals_repeated_rows(rows in rows()) {
        let repeated = table(rows.iter().flat_map(|row| std::iter::repeat_n(row, row.3)));
        let weighted = rows.iter().fold("u,v,y,n\n".to_owned(), |table, row| format!("{table}{},{}\n", line(row), row.3));
        prop_assert_eq!(solved(repeated, &rows[0], "--lambda 0.5"), solved(weighted, &rows[0], "--lambda 0.5 --count n"));
    }
}
