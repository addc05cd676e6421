//! What to tell a student about one fault: the right value, the rows to count, and the likely cause.

use bayeswork_core::gaussian::Variance;
use bayeswork_core::number::Decimal;
use bayeswork_core::{Rational, real};
use bayeswork_derive::internal as derive;
use bayeswork_problem::Misconception::{self, *};
use bayeswork_problem::{Lang, Part, Quantity};
use bayeswork_render::{Chain, Math, Text, say};

use crate::claim::{Claim, Fault, FaultKind};

pub fn name(part: &Part, quantity: Quantity) -> String {
    derive::quantity(part, quantity).plain()
}

/// `28/459 ≈ 0.0610`
pub fn number(value: &Rational) -> String {
    let text =
        Math::from(derive::with_result(Chain::new(Math::notation("")), &value.clone().into()))
            .plain();
    text.trim_start_matches([' ', '=']).into()
}

/// `P(X1=2|Y=1) = (3+1)/(9+3×1) = 4/12`
pub fn right_chain(part: &Part, quantity: Quantity) -> Option<Chain> {
    let (name, value) = (Chain::new(derive::quantity(part, quantity)), part.score(quantity)?);
    Some(match derive::worked(part, quantity) {
        Some(worked) => name.equals(worked.into()),
        None => derive::with_result(name, &value),
    })
}

pub fn right_value(part: &Part, quantity: Quantity) -> Option<String> {
    right_chain(part, quantity).map(|chain| Math::from(chain).plain())
}

pub fn misconception_name(lang: Lang, cause: Misconception) -> &'static str {
    let (english, chinese) = match cause {
        NoSmoothing => ("λ left out", "漏加 λ"),
        UnwantedSmoothing => ("Smoothed when λ = 0", "不该平滑却平滑"),
        PriorSmoothing => ("Other convention for the prior", "先验概率的平滑约定不符"),
        SmoothingDenominator => ("Wrong amount added below", "平滑时分母加错"),
        JointForConditional => ("Divided by N", "误除以样本总数"),
        ReversedConditional => ("Conditional reversed", "条件与结果颠倒"),
        OtherClass => ("Another class's count", "用了别的类的频数"),
        VarianceConvention => ("Other convention for the variance", "方差的约定不符"),
        DeviationForVariance => ("σ and σ² mixed up", "混淆 σ 与 σ²"),
        TokensForDocuments => ("Tokens counted, not documents", "该数文档却数了词次"),
        DocumentsForTokens => ("Documents counted, not tokens", "该数词次却数了文档"),
        AbsentWordsOmitted => ("Absent words left out", "漏乘未出现的词"),
        UnknownWordKept => ("Unknown word kept", "没有略去词表外的词"),
        Miscount => ("Miscount", "数错一个"),
        PriorOmitted => ("Prior left out", "漏乘先验概率"),
        FactorOmitted => ("Feature left out", "漏乘特征"),
        SumForProduct => ("Added, not multiplied", "把连乘写成相加"),
        EvidenceFromMarginals => ("Evidence from marginals", "用边缘概率之积作分母"),
        Arithmetic => ("Arithmetic", "计算错误"),
        WrongDecision => ("Wrong class chosen", "选错了类"),
    };
    lang.pick(english, chinese)
}

/// What is wrong, and what would be right.
pub fn correction(part: &Part, claim: &Claim, fault: &Fault) -> Text {
    let lang = part.lang;
    let classes =
        |classes: &[usize]| lang.list(classes.iter().map(|&class| &part.data.class.values[class]));
    let right = fault.quantity.and_then(|quantity| right_value(part, quantity));
    let right =
        right.or_else(|| claim.expected.as_ref().filter(|_| claim.subject.is_none()).map(number));
    let in_logs = |value: &Rational| {
        let log = real::ln(value)? / claim.base?.ln()?;
        Some(Decimal::round_at(&log, -3).to_string())
    };
    let log = fault.quantity.and_then(|quantity| in_logs(&part.value(quantity)?));
    let right = right.map(|right| match log {
        Some(log) => lang
            .pick(format!("{right}, whose logarithm is {log}"), format!("{right}，其对数为 {log}")),
        None => right,
    });
    let is_said =
        matches!(&fault.kind, FaultKind::Link(value) if Some(value) == claim.expected.as_ref());
    let right = right
        .filter(|_| !is_said)
        .map(|right| say!(lang, "The right value is {right}.", "正确的值是 {right}。", right));
    let what = match &fault.kind {
        FaultKind::Value => None,
        FaultKind::Link(value) => Some(say!(
            lang,
            "What stands before this comes to {value}.",
            "前面的式子算出来是 {value}。",
            value = in_logs(value).unwrap_or_else(|| number(value))
        )),
        FaultKind::Lacks(factors) => Some(say!(
            lang,
            "This product lacks {factors}.",
            "这个乘积少了 {factors}。",
            factors = lang.list(factors.iter().take(12).map(|&factor| name(part, factor)))
        )),
        FaultKind::Digits(digits) => Some(say!(
            lang,
            "Give the fraction, or at least {digits} significant digits.",
            "请写出分数，或至少保留 {digits} 位有效数字。",
            digits = *digits
        )),
        FaultKind::Comparison => {
            Some(say!(lang, "These values are the other way round.", "这里的大小关系写反了。"))
        }
        FaultKind::Decision(favoured) => Some(match favoured[..] {
            [] => say!(
                lang,
                "Every score is 0, so no class can be chosen.",
                "所有得分都是 0，无法选出任何一个类。"
            ),
            [_] => say!(
                lang,
                "Your own numbers favour {class}.",
                "按你自己算出的数，应当选 {class}。",
                class = classes(favoured)
            ),
            _ => say!(
                lang,
                "Your own numbers give a tie between {classes}.",
                "按你自己算出的数，{classes} 并列最优。",
                classes = classes(favoured)
            ),
        }),
    };
    let rows = fault
        .quantity
        .filter(|_| matches!(fault.kind, FaultKind::Value))
        .and_then(|quantity| rows(part, quantity));
    lang.sentences(what.into_iter().chain(right).chain(rows))
}

fn rows(part: &Part, quantity: Quantity) -> Option<Text> {
    let (lang, data, total) = (part.lang, &part.data, part.estimate(quantity)?.total());
    let class = &data.class.values[quantity.class()?];
    data.has_table().then_some(())?;
    Some(match quantity {
        Quantity::Conditional { feature, value, class: k } if data.features[feature].is_text() => {
            let count = &data.features[feature].counts[value][k];
            (!part.is_absence(quantity)).then(|| {
                say!(
                    lang,
                    "In class {class} the word is counted {count} times among {total} ({rows}).",
                    "在 {class} 类中，这个词计 {count} 次，总数为 {total}（训练集中：{rows}）。",
                    class,
                    count = count.samples,
                    total,
                    rows = derive::rows(lang, count)
                )
            })?
        }
        Quantity::Conditional { feature, value, class: k } => {
            let (variable, count) =
                (&data.features[feature].variable, &data.features[feature].counts[value][k]);
            say!(
                lang,
                "Of the {total} samples counted in class {class}, {name}={value} holds in {count} ({rows}).",
                "{class} 类参与计数的 {total} 个样本中，{name}={value} 的有 {count} 个（训练集中：{rows}）。",
                total,
                class,
                name = &variable.name,
                value = &variable.values[value],
                count = count.samples,
                rows = derive::rows(lang, count),
            )
        }
        _ => {
            let count = &data.class_counts[quantity.class()?];
            say!(
                lang,
                "Class {class} has {count} of the {total} samples ({rows}).",
                "{total} 个样本中，{class} 类有 {count} 个（训练集中：{rows}）。",
                class,
                count = count.samples,
                total,
                rows = derive::rows(lang, count)
            )
        }
    })
}

/// Why a student might have written it, and what to do instead.
pub fn explanation(part: &Part, cause: Misconception, quantity: Option<Quantity>) -> Text {
    let lang = part.lang;
    let outcomes = quantity
        .and_then(|quantity| part.estimate(quantity))
        .map_or(0, |estimate| estimate.outcomes());
    match cause {
        OtherClass if outcomes == 0 => {
            say!(lang, "It looks as if this is another class's value.", "看起来这是别的类的数值。")
        }
        SmoothingDenominator if part.method.m.is_some() => say!(
            lang,
            "It looks as if the wrong amounts were added. The count gains m/{outcomes}, since there are that many values, and the total gains m.",
            "看起来加错了。该特征有 {outcomes} 个取值，所以分子加 m 的这么多分之一，分母加 m。",
            outcomes
        ),
        NoSmoothing if part.method.m.is_some() => say!(
            lang,
            "It looks as if m was left out. Every count gains its share of m.",
            "看起来漏加了 m。每个频数都要加上它分得的那一份。"
        ),
        NoSmoothing => say!(
            lang,
            "It looks as if λ was left out. Every count gains λ, not only the zero ones.",
            "看起来漏加了 λ。每个频数都要加 λ，不只是为零的那些。"
        ),
        UnwantedSmoothing => say!(
            lang,
            "It looks as if you smoothed. Here λ = 0, so the plain counts stand, even a zero.",
            "看起来你作了平滑。本题 λ = 0，应直接使用频数，即使频数为零。"
        ),
        PriorSmoothing if part.method.prior_lambda == Rational::ZERO => say!(
            lang,
            "It looks as if you smoothed the prior. Books differ on this; this exercise smooths only the conditionals.",
            "看起来你对先验概率也作了平滑。各书约定不同，本题只平滑条件概率。"
        ),
        PriorSmoothing => say!(
            lang,
            "It looks as if you used another convention for the prior. In this exercise each class count gains {lambda}.",
            "看起来你对先验概率用了另一种约定。本题中每个类的频数都要加 {lambda}。",
            lambda = bayeswork_core::number::plain(&part.method.prior_lambda)
        ),
        SmoothingDenominator => say!(
            lang,
            "It looks as if the denominator gained the wrong amount. There are {outcomes} counts that each gain λ, so their total gains λ that many times. Check it yourself: only then do the estimates add up to 1.",
            "看起来分母加错了。一共有 {outcomes} 个频数各加了 λ，分母就要加同样多个 λ。可以自己验算：只有这样，各个估计之和才等于 1。",
            outcomes,
        ),
        JointForConditional => say!(
            lang,
            "It looks as if you divided by all the samples, which gives a joint probability. A conditional divides by the class's samples only.",
            "看起来你除以了样本总数，那样得到的是联合概率。条件概率只除以该类的样本数。"
        ),
        ReversedConditional => say!(
            lang,
            "It looks as if you found P(class|value), dividing by the samples that have the value. Start from the class's samples instead.",
            "看起来你算的是 P(类|取值)，即除以了取该值的样本数。应当先限定在该类的样本中再计数。"
        ),
        OtherClass => say!(
            lang,
            "It looks as if a count or a total comes from another class. Take both from the same class.",
            "看起来分子或分母取自别的类。两者应取自同一个类。"
        ),
        VarianceConvention if part.method.variance == Variance::Sample => say!(
            lang,
            "It looks as if you divided the squared deviations by N_k. Books differ on this; this exercise takes the sample variance, and divides by N_k − 1.",
            "看起来你把离差平方和除以了 N_k。各书约定不同，本题用样本方差，应除以 N_k − 1。"
        ),
        VarianceConvention => say!(
            lang,
            "It looks as if you divided the squared deviations by N_k − 1. Books differ on this; this exercise takes the population variance, and divides by N_k.",
            "看起来你把离差平方和除以了 N_k − 1。各书约定不同，本题用总体方差，应除以 N_k。"
        ),
        DeviationForVariance => say!(
            lang,
            "It looks as if σ and σ² were mixed up. The variance σ² stands in the exponent and under the root; its root σ is the standard deviation.",
            "看起来你混淆了 σ 与 σ²。指数中和根号下都是方差 σ²，它的平方根 σ 才是标准差。"
        ),
        TokensForDocuments => say!(
            lang,
            "It looks as if you counted tokens. In this model a word counts once in a document, however often it occurs there.",
            "看起来你数的是词次。在本题的模型中，一个词在一篇文档里不论出现几次，都只计一次。"
        ),
        DocumentsForTokens => say!(
            lang,
            "It looks as if you counted a word once in each document. In the multinomial model every token counts, in training and in x.",
            "看起来你对每篇文档中的同一个词只计了一次。在多项式模型中，训练文档和 x 里的每个词次都要计入。"
        ),
        AbsentWordsOmitted => say!(
            lang,
            "In the Bernoulli model, absent words count too: each word of the vocabulary that x lacks gives the factor 1 − P(word|class).",
            "在伯努利模型中，未出现的词也要计入：词表里 x 没有的每个词都贡献因子 1 − P(词|类)。"
        ),
        UnknownWordKept => say!(
            lang,
            "A word that no training document has is dropped: it gives no factor, and is no part of the vocabulary.",
            "训练文档中没有的词应当略去：它不贡献因子，也不计入词表。"
        ),
        Miscount => {
            say!(lang, "A count looks to be off by one.", "看起来有一个频数数错了，相差 1。")
        }
        PriorOmitted => say!(
            lang,
            "A score is the prior times the conditionals. Without the prior, a rare class counts as much as a common one.",
            "得分是先验概率与各条件概率的乘积。漏掉先验概率，就等于把少见的类和常见的类同等看待。"
        ),
        FactorOmitted => say!(
            lang,
            "Each feature that x gives puts one conditional into the product.",
            "x 给出的每个特征，都要在乘积中贡献一个条件概率。"
        ),
        SumForProduct => say!(
            lang,
            "It looks as if you added the factors. The features must all hold at once, so their probabilities multiply.",
            "看起来你把各因子相加了。各特征要同时成立，所以概率应当相乘。"
        ),
        EvidenceFromMarginals => say!(
            lang,
            "It looks as if you took P(x) to be the product of the features' overall shares. They are independent only within a class; P(x) is the sum of the scores.",
            "看起来你把各特征的边缘概率相乘当作 P(x)。特征只在类确定时才独立；P(x) 应是各类得分之和。"
        ),
        Arithmetic => say!(lang, "Work this step out again.", "请把这一步重算一遍。"),
        WrongDecision if part.loss.is_some() => say!(
            lang,
            "With a loss matrix, choose the class with the least risk.",
            "给定损失矩阵时，应选条件风险最小的类。"
        ),
        WrongDecision => {
            say!(lang, "Choose the class with the greatest score.", "应选得分最大的类。")
        }
    }
}

/// Why the label is the wrong name for the number.
pub fn relabelling(part: &Part, called: Quantity, subject: Quantity) -> Text {
    let (lang, name) = (part.lang, name(part, subject));
    match (called, subject) {
        (_, Quantity::Conditional { .. }) => say!(
            lang,
            "The two sides of the bar are swapped: this number is {name}.",
            "竖线两边写反了：这个数是 {name}。",
            name
        ),
        (Quantity::Posterior(_), Quantity::Score(_)) => say!(
            lang,
            "This number is the score {name}. It becomes the posterior only when divided by P(X=x), so write ∝ or rename it.",
            "这个数是得分 {name}，除以 P(X=x) 之后才是后验概率。请改用 ∝，或改写名称。",
            name
        ),
        (_, Quantity::Score(_)) => say!(
            lang,
            "This number is the prior times the conditionals, which is the joint probability {name}.",
            "这个数是先验概率与各条件概率的乘积，即联合概率 {name}。",
            name
        ),
        _ => say!(lang, "This number is {name}.", "这个数是 {name}。", name),
    }
}
