//! Every number of a solution, exact and never elided.

use bayeswork_problem::{Part, Problem, Quantity};
use serde_json::{Map, Value, json};

/// The answers of every part.
pub fn json(problem: &Problem) -> Value {
    json!({ "schema": 1, "parts": problem.parts.iter().map(part).collect::<Vec<_>>() })
}

fn part(part: &Part) -> Value {
    let (data, classes) = (&part.data, &part.data.class.values);
    let number = |quantity| Value::from(part.value(quantity).map(|value| value.to_string()));
    let by_class = |quantity: &dyn Fn(usize) -> Quantity| -> Value {
        classes
            .iter()
            .enumerate()
            .map(|(class, name)| (name.clone(), number(quantity(class))))
            .collect()
    };
    let conditionals = part.features.iter().map(|&feature| {
        let variable = &data.features[feature].variable;
        let values = variable.values.iter().enumerate().map(|(value, name)| {
            (name.clone(), by_class(&|class| Quantity::Conditional { feature, value, class }))
        });
        (variable.name.clone(), values.collect())
    });
    let mut json = json!({
        "name": part.name,
        "exact": true,
        "classes": classes,
        "priors": by_class(&Quantity::Prior),
    });
    json["conditionals"] = conditionals.collect::<Map<_, _>>().into();
    if let Some(result) = &part.result {
        let if_defined = |quantity| result.posterior(0).map_or(Value::Null, |_| by_class(quantity));
        json["likelihoods"] = by_class(&Quantity::Likelihood);
        json["scores"] = by_class(&Quantity::Score);
        json["evidence"] = number(Quantity::Evidence);
        json["posteriors"] = if_defined(&Quantity::Posterior);
        if part.loss.is_some() {
            json["risks"] = if_defined(&Quantity::Risk);
        }
        json["decision"] =
            result.decision().classes().iter().map(|&k| classes[k].clone()).collect();
    }
    json
}
