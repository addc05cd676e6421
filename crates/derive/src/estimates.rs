//! Step (1): the priors and the conditionals.

use bayeswork_core::{Estimate, Rational, formula};
use bayeswork_problem::Quantity;
use bayeswork_render::{Block, Chain, Math, Table, Text, say};
use num_traits::Zero;

use crate::numbers::{self, ratio};
use crate::statement::lambda_is;
use crate::symbols::{self, class_event, label};
use crate::working::{MAX_FEATURES, MAX_VALUES, Working};

/// Classes side by side in one table.
const CLASSES_ACROSS: usize = 3;

/// A row of the table of conditionals.
#[derive(Clone, Copy)]
struct Row {
    feature: usize,
    value: usize,
    used: bool,
}

impl Working<'_> {
    pub fn estimates(&self) -> (Text, Vec<Block>) {
        let mut blocks = self.priors();
        if self.part.ask.is_some() && !self.asks(|quantity| !matches!(quantity, Quantity::Prior(_)))
        {
            return (say!(self.lang, "(1) Estimate the priors", "(1) 计算先验概率"), blocks);
        }
        let (rows, elided) = self.rows();
        if !rows.is_empty() {
            blocks.extend(self.conditionals(&rows));
        }
        blocks.extend(elided.map(Block::Note));
        if self.full {
            blocks.extend(
                self.rows_behind(&rows).into_iter().chain(self.sums()).chain(self.parameters()),
            );
        }
        (
            say!(
                self.lang,
                "(1) Estimate the priors and the conditionals",
                "(1) 计算先验概率及条件概率"
            ),
            blocks,
        )
    }

    fn priors(&self) -> Vec<Block> {
        let (lang, part) = (self.lang, self.part);
        let rule =
            |above, below| Chain::new(Math::notation("P(Y=c_k)")).equals(ratio(above, below));
        let mut why = vec![match part.prior_lambda.is_zero() {
            true => say!(
                lang,
                "The prior is a class's share of the samples: {rule}.",
                "先验概率是各类样本所占的比例：{rule}。",
                rule = rule("N_k", "N")
            ),
            false => say!(
                lang,
                "The prior is {rule}. Each of the $K$ class counts gains $λ$, so their total gains $Kλ$.",
                "先验概率为 {rule}。$K$ 个类的频数各加 $λ$，所以总数要加 $Kλ$。",
                rule = rule("N_k + λ", "N + Kλ"),
            ),
        }];
        if part.prior_lambda != part.lambda {
            why.push(say!(
                lang,
                "For the priors alone, this exercise takes {lambda}.",
                "本题估计先验概率时另取 {lambda}。",
                lambda = lambda_is(&part.prior_lambda)
            ));
        }
        let chains = self.classes.iter().map(|&class| {
            numbers::named(
                self.name(Quantity::Prior(class)),
                numbers::worked(&part.model.prior(class)),
            )
        });
        vec![Block::Paragraph(lang.sentences(why)), Block::Chains(chains.collect())]
    }

    /// The rows to show, and a note on what they leave out.
    fn rows(&self) -> (Vec<Row>, Option<Text>) {
        let (lang, part) = (self.lang, self.part);
        let asked = part.ask.iter().flatten().filter_map(|quantity| match *quantity {
            Quantity::Conditional { feature, value, .. } => Some((feature, value)),
            _ => None,
        });
        let asked: std::collections::BTreeSet<_> = asked.collect();
        let given: std::collections::BTreeSet<_> = part.given().collect();
        let mut features: Vec<_> =
            part.features.iter().copied().chain(asked.iter().map(|pair| pair.0)).collect();
        features.sort_unstable();
        features.dedup();
        let size = |feature: usize| part.data.features[feature].counts.len();
        let all_rows: usize = features.iter().map(|&feature| size(feature)).sum();
        // A long table keeps only what step (2) needs, unless the full detail is wanted.
        let terse = all_rows > 60 && !self.full && !given.is_empty();
        let mut rows = Vec::new();
        for &feature in features.iter().take(MAX_FEATURES) {
            let wanted = |value: &usize| {
                given.contains(&(feature, *value))
                    || (asked.contains(&(feature, *value)) && asked.len() <= 200)
                    || (!terse && *value < MAX_VALUES)
            };
            let values = (0..size(feature)).filter(wanted);
            rows.extend(values.map(|value| Row {
                feature,
                value,
                used: given.contains(&(feature, value)),
            }));
        }
        let mut notes = Vec::new();
        if rows.len() < all_rows {
            notes.push(say!(
                lang,
                "Only {shown} of the {all_rows} feature values are shown.",
                "特征取值共 {all_rows} 个，这里只列出 {shown} 个。",
                shown = rows.len(),
                all_rows
            ));
        }
        if !self.all_classes() {
            notes.push(say!(
                lang,
                "Only {shown} of the {all} classes are shown.",
                "共 {all} 个类，这里只列出 {shown} 个。",
                shown = self.classes.len(),
                all = part.classes().len()
            ));
        }
        let json = say!(lang, "The JSON output has them all.", "完整结果见 JSON 输出。");
        (rows, (!notes.is_empty()).then(|| lang.sentences(notes.into_iter().chain([json]))))
    }

    fn conditionals(&self, rows: &[Row]) -> Vec<Block> {
        let (lang, part) = (self.lang, self.part);
        let rule = |above, below| {
            Chain::new(Math::notation("P(X^(j)=a_jl|Y=c_k)")).equals(ratio(above, below))
        };
        let why = match self.is_smoothed() {
            false => say!(
                lang,
                "A conditional is {rule}. Count within the class only: of its $N_k$ samples, $N_jlk$ have the value.",
                "条件概率为 {rule}。只在该类内部计数：它的 $N_k$ 个样本中，有 $N_jlk$ 个取这个值。",
                rule = rule("N_jlk", "N_k"),
            ),
            true => say!(
                lang,
                "A conditional is {rule}. Count within the class only. Each of the feature's $S_j$ values gains $λ$, so the class's total gains $S_j λ$.",
                "条件概率为 {rule}。只在该类内部计数；该特征的 $S_j$ 个取值各加 $λ$，所以分母要加 $S_j λ$。",
                rule = rule("N_jlk + λ", "N_k + S_j λ"),
            ),
        };
        let mut blocks = vec![Block::Paragraph(why)];
        blocks.extend(self.by_class(rows, |row, class| {
            let estimate = part.model.conditional(row.feature, row.value, class);
            match estimate.value() {
                Some(_) => numbers::worked(&estimate).into(),
                None => say!(lang, "undefined", "无定义"),
            }
        }));
        // The largest count in use makes the clearest example.
        let count =
            |row: &Row, class: usize| &part.data.features[row.feature].counts[row.value][class];
        let cells = rows
            .iter()
            .filter(|row| row.used)
            .flat_map(|row| self.classes.iter().map(move |&k| (row, k)));
        if let Some((row, class)) =
            cells.max_by_key(|&(row, class)| (!count(row, class).more, count(row, class).samples))
        {
            blocks.push(Block::Paragraph(say!(lang,
                "The marked rows are the ones that $x$ needs. For example, the count {count} for {event} in class {class} comes from {rows}.",
                "带标记的行是 $x$ 要用到的。例如，{class} 类中 {event} 的频数 {count} 来自训练集的{rows}。",
                count = count(row, class).samples,
                event = symbols::event(&part.data.features[row.feature].variable, row.value),
                class = class_event(part, class),
                rows = symbols::rows(lang, count(row, class)),
            )));
        }
        blocks
    }

    /// Tables with a row for each feature value and a column for each class.
    fn by_class(&self, rows: &[Row], cell: impl Fn(Row, usize) -> Text) -> Vec<Block> {
        let (lang, data) = (self.lang, &self.part.data);
        let tables = self.classes.chunks(CLASSES_ACROSS).map(|classes| {
            let heads = classes.iter().map(|&class| {
                // With missing cells, the class's size is not every row's denominator.
                if rows.iter().any(|row| data.missing(row.feature) > 0) {
                    return class_event(self.part, class).into();
                }
                let samples = symbols::samples(lang, data.class_counts[class].samples);
                say!(
                    lang,
                    "{class} ({samples})",
                    "{class}（{samples}）",
                    class = class_event(self.part, class),
                    samples
                )
            });
            let mut table = Table::new([say!(lang, "Value", "特征取值")].into_iter().chain(heads));
            for (index, &row) in rows.iter().enumerate() {
                let event = symbols::event(&data.features[row.feature].variable, row.value);
                table.push(
                    [event.into()].into_iter().chain(classes.iter().map(|&class| cell(row, class))),
                );
                table.marked.extend(row.used.then_some(index));
            }
            Block::Table(table)
        });
        tables.collect()
    }

    fn rows_behind(&self, rows: &[Row]) -> Vec<Block> {
        let (lang, data) = (self.lang, &self.part.data);
        let classes = self.classes.iter().map(|&k| {
            say!(
                lang,
                "Class {class} has {rows}.",
                "{class} 类：{rows}。",
                class = class_event(self.part, k),
                rows = symbols::rows(lang, &data.class_counts[k])
            )
        });
        let mut blocks = vec![
            Block::Paragraph(say!(
                lang,
                "These are the rows behind each count.",
                "各个频数来自训练集的以下各行。"
            )),
            Block::List(None, classes.collect()),
        ];
        if !rows.is_empty() {
            blocks.extend(self.by_class(rows, |row, class| {
                symbols::rows(lang, &data.features[row.feature].counts[row.value][class])
            }));
        }
        blocks
    }

    /// The check that each distribution sums to 1.
    fn sums(&self) -> Vec<Block> {
        let (part, model) = (self.part, &self.part.model);
        let sum = |name: Math, estimates: Vec<Estimate>| {
            let values: Vec<Rational> =
                estimates.iter().map(Estimate::value).collect::<Option<_>>()?;
            let terms: Option<Vec<_>> = estimates.iter().map(numbers::counted).collect();
            let mut chain = Chain::new(name);
            if let Some(terms) = terms.filter(|terms| terms.len() <= MAX_VALUES) {
                chain = chain.equals(Math::join(terms, "+"));
            }
            (!values.is_empty()).then(|| chain.equals(numbers::fraction(&formula::sum(&values))))
        };
        let text = Math::notation;
        let name = Math::Unit(vec![text("Σ_k P("), label(&part.data.class.name), text("=c_k)")]);
        let mut chains =
            Vec::from_iter(sum(name, part.classes().map(|class| model.prior(class)).collect()));
        for &j in part.features.iter().take(MAX_FEATURES) {
            let variable = &part.data.features[j].variable;
            for &k in &self.classes {
                let name = vec![
                    text("Σ_l P("),
                    label(&variable.name),
                    text("=a_l|"),
                    class_event(part, k),
                    text(")"),
                ];
                chains.extend(sum(
                    Math::Unit(name),
                    (0..variable.values.len()).map(|l| model.conditional(j, l, k)).collect(),
                ));
            }
        }
        let why = say!(
            self.lang,
            "As a check, each distribution sums to 1:",
            "验算：每个分布的概率之和都是 1。"
        );
        vec![Block::Paragraph(why), Block::Chains(chains)]
    }

    fn parameters(&self) -> Vec<Block> {
        let part = self.part;
        let sizes: Vec<_> =
            part.features.iter().map(|&j| part.data.features[j].counts.len().max(1)).collect();
        let count = |rule: &str, count: Rational| match numbers::is_readable(&count) {
            true => Chain::new(Math::notation(rule)).equals(numbers::fraction(&count)),
            false => numbers::with_result(Chain::new(Math::notation(rule)), &count),
        };
        vec![Block::Paragraph(say!(
            self.lang,
            "With no assumption, the joint distribution has {joint} free parameters. Independence given the class leaves {naive}.",
            "不作任何假设时，联合分布有 {joint} 个自由参数；在条件独立性假设下只需 {naive} 个。",
            joint = count(
                "K ∏_j S_j − 1",
                formula::joint_parameters(part.classes().len(), &sizes).into()
            ),
            naive = count(
                "K − 1 + K Σ_j (S_j − 1)",
                formula::naive_parameters(part.classes().len(), &sizes).into()
            ),
        ))]
    }
}
