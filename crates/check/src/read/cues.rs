//! The words that announce, compare, doubt or deny a conclusion.

/// Stands for a formula within a sentence.
pub(super) const FORMULA: char = '§';

#[rustfmt::skip]
pub(super) const ANNOUNCES: &[&str] = &[
    "answer", "ans:", "predict", "classified", "classify it", "classify x", "classification", "classifier", "decision", "decide", "conclu", "choose", "chosen", "pick", "select",
    "assign", "verdict", "winner", "belongs", "output", "result", "argmax", "arg max", "go with", "goes to", "says", "label", "final",
    "判", "预测", "结论", "答", "属于", "归", "选", "分类为", "分为", "分到", "结果", "输出", "决策", "类别为", "类别是", "标记为", "认为",
];

#[rustfmt::skip]
pub(super) const FOLLOWS: &[&str] = &[
    "so ", "so,", "so:", "therefore", "hence", "thus", "⇒", "→", "consequently", "again", "still", "we get", "gives", "means", "it's", "its ", "it is", "class is",
    "故", "所以", "因此", "因而", "于是", "即", "仍", "可知", "可得", "综上", "应", "则", "从而", "说明",
];

#[rustfmt::skip]
pub(super) const GREATER: &[&str] = &["larger", "largest", "greater", "greatest", "bigger", "biggest", "higher", "highest", "more likely", "most likely", "more probable", "beats", "大", "高", "胜"];

pub(super) const LESSER: &[&str] =
    &["smaller", "smallest", "lower", "lowest", "less", "least", "小", "低"];

#[rustfmt::skip]
pub(super) const WHAT_IF: &[&str] = &["if ", "would have", "tempt", "might", "unless", "suppose", "otherwise", "without", "whether", "although", "though", "prior", "如果", "若", "假如", "否则", "虽然", "尽管", "是否", "先验", "本来", "不考虑", "不平滑"];

#[rustfmt::skip]
pub(super) const PASSES_OVER: &[&str] = &[
    "not", "than", "instead of", "over", "beats", "against", "versus", "vs", "for", "of", "with", "among", "given", "rules out", "exclude", "eliminates",
    "不是", "而非", "不", "非", "比", "大于", "高于", "小于", "低于", "对于", "对", "排除", "不属于", "不选", ">", "<",
];

pub(super) const TIE: &[&str] = &["tie", "tied", "ties", "draw", "平局", "并列", "打平", "平手"];

pub(super) const EQUAL: &[&str] = &[
    "equal",
    "equally",
    "same",
    "identical",
    "either",
    "相等",
    "相同",
    "一样",
    "均可",
    "都可",
    "任选",
];

#[rustfmt::skip]
pub(super) const UNDECIDED: &[&str] = &["no decision", "no class", "no prediction", "no winner", "neither", "cannot", "can't", "unable", "undefined", "undecided", "impossible", "无法", "不能", "没法", "分不出", "判不了"];

/// How a yes-or-no answer is put into words.
pub(super) const ACTS: &[&str] = &["play", "buy", "go ", "good", "打", "买", "玩", "去", "嫁"];

pub(super) const DENIALS: &[&str] =
    &["not ", "'t", "no ", "never", "wont", "dont", "bad", "不", "没", "未"];

/// Where the last of these words ends, taking English ones only at the start of a word.
pub(super) fn last_of(text: &str, words: &[&str]) -> Option<usize> {
    let ends = words.iter().flat_map(|word| {
        let starts = text.match_indices(word).filter(move |(at, _)| {
            !word.starts_with(char::is_alphabetic)
                || !word.is_ascii()
                || !text[..*at].ends_with(|c: char| c.is_ascii_alphabetic())
        });
        starts.map(|(at, word)| at + word.len())
    });
    ends.max()
}

pub(super) fn has_word(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| {
        text.match_indices(word).any(|(at, _)| {
            !word.is_ascii()
                || !text[..at].ends_with(|c: char| c.is_ascii_alphabetic())
                    && !text[at + word.len()..].starts_with(|c: char| c.is_ascii_alphabetic())
        })
    })
}
