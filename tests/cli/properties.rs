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

/// The counts are made here by filtering, one at a time.
#[test]
fn a_long_table_is_counted_exactly_however_it_is_quoted() {
    let long = "a value of more than fifteen bytes";
    let rows: Vec<_> = (0..3_000_usize)
        .map(|i| {
            let mixed = i.wrapping_mul(2_654_435_761) >> 7;
            (
                ["a", "A ", "?", long, "bb"][mixed % 5],
                format!("v{}", i % 23),
                ["p", "q", "r"][mixed / 5 % 3],
                1 + i % 4,
            )
        })
        .collect();
    for quote in ["", "\""] {
        let lines = rows.iter().map(|(u, v, y, n)| format!("{quote}{u}{quote},{v},{y},{n}\n"));
        let desk = Desk::new();
        desk.write("t.csv", "u,v,y,n\n".to_owned() + &lines.collect::<String>());
        let solved = desk.solve("t.csv --count n");
        for class in ["p", "q", "r"] {
            let count = |is_it: &dyn Fn(&str, &str) -> bool| {
                whole(
                    rows.iter()
                        .filter(|row| row.2 == class && is_it(row.0, &row.1))
                        .map(|row| row.3)
                        .sum::<usize>(),
                )
            };
            let present = count(&|u, _| u != "?");
            for (feature, value, share) in [
                ("u", "a", count(&|u, _| ["a", "A "].contains(&u)) / &present),
                ("u", long, count(&|u, _| u == long) / &present),
                ("v", "v7", count(&|_, v| v == "v7") / count(&|_, _| true)),
            ] {
                assert_eq!(solved["conditionals"][feature][value][class], share.to_string());
            }
        }
    }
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
