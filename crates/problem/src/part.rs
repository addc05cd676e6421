//! A problem and its parts, resolved and solved.

use std::ops::Range;
use std::sync::Arc;

use bayeswork_core::number::whole;
use bayeswork_core::{Classification, Error, Instance, Model, Rational};

use crate::roles::Roles;
use crate::settings::Loss;
use crate::{
    At, Dataset, Diagnostic, Lang, Marks, Place, Quantity, Result, Settings, Variable, names,
    quoted,
};

#[derive(Clone, Debug)]
pub struct Problem {
    pub title: Option<String>,
    /// Markdown.
    pub question: Option<String>,
    /// Where this problem starts in a file that answers a whole assignment.
    pub heading: Option<String>,
    pub lang: Lang,
    /// At least one.
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug)]
pub struct Part {
    pub name: Option<String>,
    pub title: Option<String>,
    pub question: Option<String>,
    pub lang: Lang,
    pub data: Arc<Dataset>,
    /// The features that the query gives or, with no query, all that are not ignored.
    pub features: Vec<usize>,
    /// The value of each of those.
    pub query: Option<Vec<usize>>,
    /// The names of columns that the query does not give.
    pub not_given: Vec<String>,
    pub lambda: Rational,
    pub prior_lambda: Rational,
    /// By true class and then by decision.
    pub loss: Option<Vec<Vec<Rational>>>,
    /// What the teacher asks for, where that is not steps (1)-(3).
    pub ask: Option<Vec<Quantity>>,
    /// The words of `ask`.
    pub ask_words: Vec<String>,
    /// Where this part starts in a student's file, if not at its name.
    pub heading: Option<String>,
    /// The marks of a part that a person judges.
    pub manual: Option<Rational>,
    /// The model answer, in Markdown.
    pub answer: Option<String>,
    pub marks: Marks,
    pub model: Model,
    /// Present when there is a query.
    pub result: Option<Classification>,
}

impl Part {
    pub(crate) fn new(
        settings: Settings,
        roles: Roles,
        data: Arc<Dataset>,
        table: &Place,
    ) -> Result<Self> {
        let by_column =
            |column: &usize| data.features.binary_search_by_key(column, |f| f.variable.column).ok();
        let features: Vec<_> = roles.features.iter().filter_map(by_column).collect();
        let query = roles.query.map(|values| {
            let pairs = features.iter().zip(&values);
            pairs
                .map(|(&j, value)| find_value(&data.features[j].variable, value))
                .collect::<Result<Vec<_>>>()
        });
        let lambda = settings.lambda.unwrap_or_default();
        let prior_lambda = settings.prior_lambda.unwrap_or_else(|| lambda.clone());
        let loss = settings.loss.map(|entries| loss_matrix(&data.class, entries)).transpose()?;
        let place = settings.query.as_ref().map_or(table, |query| &query.place);
        let model = build_model(&data, &lambda, &prior_lambda, loss.as_deref());
        let mut part = Self {
            name: settings.name,
            title: settings.title,
            question: settings.question,
            lang: settings.lang.unwrap_or_default(),
            not_given: roles.not_given.iter().map(|&column| data.header[column].clone()).collect(),
            query: query.transpose()?,
            model: model.map_err(|error| explain(error, &data, place))?,
            heading: settings.heading,
            manual: settings.manual,
            answer: settings.answer,
            marks: settings.marks,
            result: None,
            ask: None,
            ask_words: Vec::new(),
            features,
            lambda,
            prior_lambda,
            loss,
            data,
        };
        if part.query.is_some() {
            let result = part.model.classify(&part.instance());
            part.result = Some(result.map_err(|error| explain(error, &part.data, place))?);
        }
        if let Some(ask) = settings.ask {
            part.ask = Some(Quantity::resolve_all(&ask, &part)?);
            part.ask_words = ask.value;
        }
        Ok(part)
    }

    pub fn classes(&self) -> Range<usize> {
        0..self.data.class.values.len()
    }

    /// The query, as features with their values.
    pub fn given(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        self.features.iter().copied().zip(self.query.iter().flatten().copied())
    }

    fn instance(&self) -> Instance {
        self.given().fold(Instance::new(), |x, (feature, value)| x.value(feature, value))
    }

    /// The result under other smoothing.
    pub fn classify_with(
        &self,
        lambda: &Rational,
        prior_lambda: &Rational,
    ) -> Option<Classification> {
        let model = build_model(&self.data, lambda, prior_lambda, self.loss.as_deref()).ok()?;
        model.classify(&self.instance()).ok()
    }
}

fn build_model(
    data: &Dataset,
    lambda: &Rational,
    prior_lambda: &Rational,
    loss: Option<&[Vec<Rational>]>,
) -> std::result::Result<Model, Error> {
    let mut builder = Model::builder(data.class_counts.iter().map(|count| count.samples));
    for feature in &data.features {
        builder =
            builder.categorical(feature.counts.iter().map(|row| row.iter().map(|c| c.samples)));
    }
    if let Some(loss) = loss {
        builder = builder.loss(loss.iter().cloned());
    }
    builder.lambda(lambda.clone()).prior_lambda(prior_lambda.clone()).build()
}

pub(crate) fn find_value(variable: &Variable, value: &At<String>) -> Result<usize> {
    names::find(&variable.values, &value.value).ok_or_else(|| {
        let (shown, name) = (quoted(&value.value), quoted(&variable.name));
        let mut all: Vec<_> = variable.values.iter().take(6).map(String::as_str).collect();
        all.extend((variable.values.len() > 6).then_some("…").into_iter().chain([&*value.value]));
        value.place.says(format!("{shown} is not a value of {name}")).help(format!(
            "{}. If it is a value that never occurs, declare it: `--values '{}={}'`, or under `[values]`",
            names::suggest(&variable.values, &value.value), variable.name, all.join(","),
        ))
    })
}

/// Entries that the teacher leaves out are those of the 0-1 loss.
fn loss_matrix(class: &Variable, entries: Vec<Loss>) -> Result<Vec<Vec<Rational>>> {
    let classes = 0..class.values.len();
    let row = |truth| classes.clone().map(|decided| whole(u8::from(decided != truth))).collect();
    let mut matrix: Vec<Vec<_>> = classes.clone().map(row).collect();
    for (truth, decided, loss) in entries {
        matrix[find_value(class, &truth)?][find_value(class, &decided)?] = loss;
    }
    Ok(matrix)
}

fn explain(error: Error, data: &Dataset, place: &Place) -> Diagnostic {
    match error {
        Error::Undefined { feature, class, .. } => {
            let feature = quoted(&data.features[feature].variable.name);
            let class = quoted(&data.class.values[class]);
            place
                .says(format!("no sample of class {class} has a value for {feature}, so its conditional is 0/0"))
                .help(format!("set `lambda` (λ) above 0, or take {feature} out of the query"))
        }
        Error::TooLarge => {
            place.says(error.to_string()).help("use fewer features or classes, or a shorter λ")
        }
        _ => place.says(error.to_string()),
    }
}
