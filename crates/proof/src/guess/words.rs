//! What prose says of the formulas around it. A sentence that denies or asks asserts nothing.

use bayeswork_notation::derivation::Paragraph;

use crate::read::Slot;

/// What the last such word before a formula makes of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Cue {
    #[default]
    None,
    Assume,
    /// "Where" or "since": a side condition may follow.
    Given,
    Define,
    Goal,
    Then,
    /// It restates the formula before.
    Equivalent,
    /// A condition, a denial or a question.
    Hedged,
}

#[rustfmt::skip]
const CUES: [(Cue, &[&str]); 7] = [
    (Cue::Assume, &["assume", "assumes", "assuming", "suppose", "subject to", "s.t.", "assumption is", "假设是", "假设为", "约束为", "约束条件为", "约束条件是", "使得"]),
    (Cue::Given, &["where", "with", "since", "because", "constraint", "satisfy", "satisfies", "其中", "式中", "这里", "因为", "由于", "约束", "满足", "已知"]),
    (Cue::Define, &["let", "define", "write", "put", "denote", "call", "names", "记", "令", "设", "定义"]),
    (Cue::Goal, &["show", "prove", "claim", "goal", "want", "wish", "hope", "aim", "verify", "check", "求证", "要证", "试证", "欲证", "待证", "目标是", "希望", "证明公式", "需要证明", "来证明"]),
    (Cue::Then, &["then", "so", "hence", "thus", "therefore", "gives", "get", "have", "obtain", "yields", "becomes", "follows", "则", "得", "有", "所以", "因此", "于是", "即", "故", "那么", "可知", "改写", "写成", "写为", "代入", "就是"]),
    (Cue::Equivalent, &["equivalent", "equivalently", "if and only if", "iff", "exactly when", "等价于", "当且仅当"]),
    (Cue::Hedged, &["if", "when", "whenever", "whether", "unless", "some", "or", "若", "如果", "当", "是否", "某", "或", "除"]),
];
#[rustfmt::skip]
const DENIALS: [&str; 22] = ["not", "no", "never", "cannot", "t", "without", "false", "drop", "instead", "fail*", "violat*", "pair*", "nonzero", "non-zero", "?", "？", "不", "非", "无", "未", "没", "两两"];
/// They have the sign of a denial, but deny nothing.
const NO_DENIALS: [&str; 10] =
    ["s.t", "不同", "不妨", "不难", "不相关", "不影响", "互不", "非常", "无关", "未知"];

/// They have the sign of a cue, but are none.
const NO_CUES: [&str; 7] = ["假设", "当做", "当成", "当作", "相当", "应当", "所有"];

/// Where each phrase ends in the text. An English one must be whole, unless it ends in a star.
fn ends<'a>(text: &'a str, phrases: &'a [&str]) -> impl Iterator<Item = usize> + 'a {
    // To ask whether a phrase is there is much quicker than to set up a search for it.
    let present = phrases.iter().filter(|phrase| text.contains(phrase.trim_end_matches('*')));
    present.flat_map(move |phrase| {
        let stem = phrase.trim_end_matches('*');
        let is_letter = |c: char| c.is_ascii_alphabetic();
        let whole = text.match_indices(stem).filter(move |(at, _)| {
            !stem.starts_with(is_letter)
                || !text[..*at].ends_with(is_letter)
                    && (stem.len() < phrase.len()
                        || !text[at + stem.len()..].starts_with(is_letter))
        });
        whole.map(move |(at, _)| at + stem.len())
    })
}

fn has(text: &str, phrases: &[&str]) -> bool {
    ends(text, phrases).next().is_some()
}

/// The text with blanks for these phrases, but where a cue starts with one.
fn without(text: &str, phrases: &[&str]) -> String {
    let mut blanked = text.to_owned();
    let present = phrases.iter().filter(|phrase| text.contains(*phrase));
    for (at, phrase) in present.flat_map(|phrase| text.match_indices(phrase)) {
        let mut cues = CUES.iter().flat_map(|(_, cues)| *cues).filter(|cue| !cue.is_ascii());
        if !cues.any(|cue| cue.len() > phrase.len() && text[at..].starts_with(cue)) {
            blanked.replace_range(at..at + phrase.len(), &" ".repeat(phrase.len()));
        }
    }
    blanked
}

pub fn denies(text: &str) -> bool {
    has(&without(text, &NO_DENIALS), &DENIALS)
}

/// Without HTML's tags and spaces.
fn untagged(text: &str) -> String {
    let is_tag =
        |piece: &&str| piece.trim_start_matches('/').starts_with(|c: char| c.is_ascii_alphabetic());
    let mut pieces = text.split('<');
    let first = pieces.next().unwrap_or_default().to_owned();
    let words = pieces.fold(first, |words, piece| {
        words
            + piece.split_once('>').filter(|(tag, _)| is_tag(tag)).map_or(piece, |(_, after)| after)
    });
    ["&emsp;", "&ensp;", "&nbsp;"].iter().fold(words, |words, space| words.replace(space, " "))
}

/// The words before, between and after a paragraph's formulas, in small letters. A formula that is only 0 is a word too.
pub fn pieces(text: &str, paragraph: &Paragraph) -> Vec<String> {
    let starts =
        [paragraph.span.start].into_iter().chain(paragraph.inlines.iter().map(|own| own.span.end));
    let ends = paragraph.inlines.iter().map(|own| Some(&own.span)).chain([None]);
    let piece = |(start, next): (usize, Option<&bayeswork_notation::Span>)| {
        let is_zero = next.is_some_and(|span| text[span.clone()].trim_matches(['$', ' ']) == "0");
        untagged(&text[start..next.map_or(paragraph.span.end, |span| span.start)]).to_lowercase()
            + if is_zero { "0" } else { "" }
    };
    starts.zip(ends).map(piece).collect()
}

/// Each with its closing mark.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let is_end = |&(at, c): &(usize, char)| {
            "。！？?!\n".contains(c)
                || c == '.'
                    && !rest[at + 1..].starts_with(|c: char| !c.is_whitespace() && c != '*')
                    && !["i.e", "e.g", "i.d", "s.t", "r.t"]
                        .iter()
                        .any(|short| rest[..at].ends_with(short))
        };
        let end = rest.char_indices().find(is_end).map_or(rest.len(), |(at, c)| at + c.len_utf8());
        let (sentence, after) = rest.split_at(end);
        rest = after;
        (!sentence.is_empty()).then_some(sentence)
    })
}

/// The last sentence so far, with `$` for each formula.
#[derive(Clone, Default)]
pub struct Sentence(String);

impl Sentence {
    pub fn add(&mut self, words: &str) {
        let whole = format!("{} {}", self.0, words.trim());
        let last = sentences(whole.trim()).last().unwrap_or_default();
        self.0 = last[last.ceil_char_boundary(last.len().saturating_sub(400))..].into();
    }

    /// Only English is wrapped in the middle of a sentence.
    pub fn new_line(&mut self) {
        if !self
            .0
            .trim_end_matches(['*', '$', ' '])
            .ends_with(|c: char| c.is_ascii_alphabetic() || ",，".contains(c))
        {
            self.0.clear();
        }
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    /// Whether the next formula says what a letter stands for: only formulas have come since "where".
    pub fn explains(&self) -> bool {
        let end = ends(&self.0, &["where", "其中", "式中", "这里"]).max();
        end.is_some_and(|end| !self.0[end..].replace("and", "").contains(char::is_alphabetic))
    }

    pub fn cue(&self) -> Cue {
        let text = self.0.trim();
        let clause = text
            .rsplit([',', '，', ';', '；'])
            .find(|clause| !clause.trim().is_empty())
            .unwrap_or_default();
        // As a noun, 假设 may only cite an assumption.
        let opening = clause
            .trim_start_matches(|c: char| !c.is_alphabetic() || "我们再先并且现在这里".contains(c));
        let assumes = opening.starts_with("假设") || opening.starts_with("假定");
        let verb = assumes.then(|| {
            (opening.as_ptr() as usize - text.as_ptr() as usize + "假设".len(), 7, Cue::Assume)
        });
        let text = &without(text, &NO_CUES);
        let found = CUES.iter().zip((0..7).rev()).flat_map(|((cue, phrases), rank)| {
            ends(text, phrases).map(move |end| (end, rank, *cue))
        });
        match found.chain(verb).max_by_key(|(end, rank, _)| (*end, *rank)) {
            _ if denies(clause) => Cue::Hedged,
            Some((.., Cue::Goal)) => Cue::Goal,
            _ if text.ends_with(['.', '。', '!', '！']) => Cue::None,
            found => found.map_or(Cue::None, |(.., cue)| cue),
        }
    }
}

/// Whether the words after a formula take back what it says.
pub fn takes_back(after: &str) -> bool {
    let clause = after.split([',', '，', ';', '；', '。', '.']).next().unwrap_or_default();
    denies(clause)
        || clause.trim_start().starts_with('时')
        || has(clause, &["some", "or", "if", "when", "unless", "或"])
}

const INDEPENDENT: [&str; 2] = ["independen*", "独立"];
const SAMPLES: [&str; 11] = [
    "sample*",
    "example*",
    "draw*",
    "data*",
    "observation*",
    "label*",
    "i.i.d*",
    "iid",
    "identically",
    "样本",
    "同分布",
];
const FEATURES: [&str; 7] = ["feature*", "attribute*", "word*", "特征", "属性", "分量", "词"];

pub fn names_independence(sentence: &str) -> bool {
    let conditions = [
        "conditional*",
        "given",
        "once",
        "within",
        "条件",
        "给定",
        "已知",
        "确定",
        "independence assumption",
        "独立假设",
        "独立性假设",
    ];
    let is_named = has(
        sentence,
        &[
            "naive bayes assumption",
            "naive assumption",
            "nb assumption",
            "朴素贝叶斯假设",
            "朴素假设",
        ],
    );
    let is_named = is_named
        || has(sentence, &["be naive", "being naive", "naively"]) && has(sentence, &["assum*"]);
    let is_of_samples = has(sentence, &SAMPLES)
        && !has(sentence, &FEATURES)
        && !has(sentence, &["conditional*", "条件独立"]);
    (is_named || has(sentence, &INDEPENDENT) && has(sentence, &conditions) && !is_of_samples)
        && !denies(sentence)
}

pub fn speaks_of_independence(sentence: &str) -> bool {
    (has(sentence, &INDEPENDENT)
        || has(sentence, &["naive*", "朴素"]) && has(sentence, &["assum*", "假设"]))
        && !denies(sentence)
}

/// Whether the page goes on without independence.
pub fn drops_independence(sentence: &str) -> bool {
    has(sentence, &INDEPENDENT)
        && has(
            sentence,
            &[
                "without",
                "drop*",
                "no longer",
                "not assum*",
                "t assum*",
                "不假设",
                "不再",
                "去掉",
                "没有",
                "不用",
            ],
        )
}

/// Whether words may grant something about probabilities that no formula says. General events have no known independence.
pub fn grants_more(sentence: &str, has_events: bool) -> bool {
    let even = [
        "uniform*",
        "equally",
        "equiprobable",
        "equal prior*",
        "same prior",
        "balanced",
        "均匀",
        "等可能",
        "等概率",
        "先验相",
        "先验概率相",
        "先验概率都",
    ];
    let apart = [
        "disjoint",
        "exclusive",
        "subset",
        "partition",
        "implies",
        "互斥",
        "不相容",
        "划分",
        "完备",
    ];
    let is_independent = has(sentence, &INDEPENDENT)
        && !denies(sentence)
        && (has_events
            || !names_independence(sentence)
                && (has(sentence, &FEATURES) || !has(sentence, &SAMPLES)));
    has(sentence, &even) || has_events && has(sentence, &apart) || is_independent
}

/// Whether an assumption in words only sets the scene, as all of the chapter takes it.
pub fn sets_the_scene(sentence: &str) -> bool {
    let scene = [
        "i.i.d*",
        "iid",
        "identically",
        "loss",
        "dirichlet",
        "training",
        "dataset",
        "独立同分布",
        "损失",
        "狄利克雷",
        "训练",
        "数据集",
        "取值",
        "个样本",
        "个特征",
        "个类",
        "种可能",
    ];
    (has(sentence, &scene) || has(sentence, &INDEPENDENT) && has(sentence, &SAMPLES))
        && !has(sentence, &["every", "each", "only", "每", "都", "只"])
}

pub fn sets_to_zero(sentence: &str) -> bool {
    let zero = [
        "zero",
        "to 0",
        "equal 0",
        "stationary",
        "vanish*",
        "first-order",
        "零",
        "为0",
        "为 0",
        "等于0",
        "等于 0",
        "驻点",
    ];
    has(sentence, &zero) && !denies(sentence)
}

pub fn differentiates(sentence: &str) -> bool {
    has(
        sentence,
        &[
            "derivative*",
            "differentiat*",
            "gradient*",
            "stationar*",
            "first-order",
            "求导",
            "偏导",
            "导数",
            "微分",
            "梯度",
            "lagrang*",
            "拉格朗日",
        ],
    ) && !denies(sentence)
}

pub fn announces_estimates(sentence: &str) -> bool {
    has(sentence, &["estimat*", "mle", "估计"]) && !denies(sentence)
}

pub fn speaks_of_multipliers(prose: &str) -> bool {
    has(prose, &["lagrang*", "multiplier*", "拉格朗日", "乘子", "乘数"])
}

pub fn names_dirichlet(text: &str) -> bool {
    let text = text.to_lowercase();
    let names = |sentence: &str| {
        has(sentence, &["dirichlet", "dir", "狄利克雷", "狄里克雷"])
            && has(sentence, &["lambda", "λ"])
    };
    sentences(&text).any(|sentence| {
        names(sentence) && !has(sentence, &["lambda+1", "lambda + 1", "λ+1", "λ + 1"])
    })
}

pub fn has_two_classes(prose: &str) -> bool {
    let two = [
        "two classes",
        "binary class*",
        "labels are binary",
        "binary label*",
        "0 or 1",
        "两类",
        "两个类",
        "二分类",
        "0 或 1",
        "0或1",
    ];
    sentences(prose).any(|sentence| has(sentence, &two) && !denies(sentence))
}

pub fn has_more_classes(prose: &str) -> bool {
    has(
        prose,
        &[
            "three classes",
            "more than two",
            "multiclass",
            "multi-class",
            "三类",
            "三个类",
            "多分类",
            "多于两",
        ],
    )
}

pub fn has_two_values(prose: &str) -> bool {
    sentences(prose).any(|sentence| {
        has(sentence, &["bernoulli", "伯努利"])
            || has(sentence, &["binary", "二值", "二元"]) && has(sentence, &FEATURES)
    })
}

/// Whether the words between two formulas say that one is a name for the other.
pub fn names(between: &str) -> bool {
    let between = between.trim_matches([' ', ',', '，']);
    [
        "概率为",
        "的概率为",
        "记为",
        "记作",
        "表示成",
        "为",
        "表示",
        "denote",
        "denotes",
        "stand for",
        "stands for",
        "be",
        "by",
        "as",
        "for",
    ]
    .contains(&between)
}

/// Whether the words around a symbol say that it is a number of samples.
pub fn calls_a_count(before: &str, after: &str) -> bool {
    let clause = |text: &str, is_first| {
        let mut clauses = text.split([',', '.', ';', '，', '。', '；']);
        if is_first { clauses.next() } else { clauses.next_back() }.unwrap_or_default().to_owned()
    };
    let (before, after) = (clause(before, false), clause(after, true));
    let counts = [
        "number of",
        "how often",
        "how many",
        "count*",
        "样本数",
        "个数",
        "次数",
        "数目",
        "数量",
        "频数",
    ];
    has(&after, &counts)
        && ["is", "be", "denote", "count", "for", "the", "为", "是", "表示"]
            .iter()
            .any(|verb| after.trim_start().starts_with(verb))
        || has(&before, &counts) && before.trim_end().ends_with(['为', '是'])
}

/// What a letter is the number of, by the words after it.
pub fn counted(after: &str) -> Option<Slot> {
    let near: String = after
        .trim_start()
        .chars()
        .take_while(|c| !",.;，。；、".contains(*c))
        .take(if after.trim_start().starts_with(|c: char| c.is_ascii()) { 32 } else { 9 })
        .collect();
    let is_counted = near.starts_with(['个', '种', '封', '条', '维', '篇'])
        || near
            .split(' ')
            .take(3)
            .all(|word| !["of", "is", "be", "the", "and", "in", "are", "-th"].contains(&word))
            && near.starts_with(|c: char| c.is_ascii_alphabetic());
    let kinds: [(Slot, &[&str]); 3] = [
        (
            Slot::Sample,
            &[
                "samples",
                "examples",
                "labels",
                "emails",
                "documents",
                "observations",
                "points",
                "instances",
                "样本",
                "邮件",
            ],
        ),
        (Slot::Feature, &["features", "attributes", "特征", "属性"]),
        (Slot::Class, &["classes", "categories", "类"]),
    ];
    let found = kinds.iter().filter_map(|(slot, words)| Some((ends(&near, words).min()?, *slot)));
    found.min_by_key(|(end, _)| *end).map(|(_, slot)| slot).filter(|_| is_counted)
}
