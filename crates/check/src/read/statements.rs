//! Goes through the lines, and gives each chain the label that its surroundings supply.

use bayeswork_notation::Span;
use bayeswork_notation::working::{Cell, Chain, Line};

use super::conclusion::{Conclusion, Says};
use super::hints::Hints;
use super::meaning::Meaning;
use super::measures::Subject;
use super::vocabulary::Vocabulary;

pub enum Statement<'a> {
    Formula(Formula<'a>),
    Conclusion(Conclusion),
}

pub struct Formula<'a> {
    pub chain: &'a Chain,
    /// The chain, with any words that name it.
    pub span: Span,
    /// What its surroundings say it is, for a chain with no `P(…)` of its own.
    pub label: Vec<Meaning>,
    /// Whether that label is sure enough to call a number wrong by.
    pub firm: bool,
    /// Whether the label is a `P(…)` in a table's margin, and so can be a wrong name.
    pub symbolic: bool,
    /// The class under discussion.
    pub class: Option<usize>,
    /// The writer's name for the result, such as `s1`.
    pub name: Option<String>,
    /// Whether its words may set it apart as a what-if.
    pub aside: bool,
    /// Whether it stands within a long sentence.
    pub in_prose: bool,
    /// Whether it fills a table's cell, where a number surely means something.
    pub in_table: bool,
}

#[rustfmt::skip]
const WHAT_IF: &[&str] = &["would", "if ", "instead of", "rather than", " not ", "n't", "wrong", "如果", "若", "假如", "否则", "而不是", "而非", "原本", "本来", "原来", "错误"];
#[rustfmt::skip]
const UNSMOOTHED: &[&str] = &[
    "without", "unsmoothed", "no smoothing", "before smoothing", "raw", "mle", "maximum likelihood", "maximum-likelihood", "plain",
    "不平滑", "未平滑", "平滑前", "不做", "不作", "不加", "不用", "未修正", "修正前", "极大似然", "最大似然", "直接",
];
const SMOOTHED: &[&str] = &["smooth", "laplace", "平滑", "拉普拉斯"];

pub(super) struct Reader<'a, 'v> {
    pub vocabulary: &'v Vocabulary<'v>,
    pub statements: Vec<Statement<'a>>,
    /// What the last heading or lead-in line was about.
    pub context: Hints,
    pub context_is_aside: bool,
    /// The class and the numeric feature that were named last.
    pub subject: Subject,
    /// The cells that head the columns of a table.
    pub header: &'a [Cell],
    /// The last line of words, which may head columns that are only aligned.
    pub columns: Vec<String>,
    /// For each column, the last label in it, which blank cells repeat.
    pub margin: Vec<Option<&'a Cell>>,
}

pub fn statements<'a>(lines: &'a [Line], vocabulary: &Vocabulary) -> Vec<Statement<'a>> {
    let mut reader = Reader {
        vocabulary,
        statements: Vec::new(),
        context: Hints::default(),
        context_is_aside: false,
        subject: Subject::default(),
        header: &[],
        columns: Vec::new(),
        margin: Vec::new(),
    };
    let (mut before, last) = (String::new(), lines.iter().rposition(|line| !line.cells.is_empty()));
    for (index, line) in lines.iter().enumerate() {
        match &line.cells[..] {
            [] => reader.header = &[],
            [cell] => reader.prose(line, cell),
            cells if vocabulary.is_data(cells) => continue,
            _ => reader.row(line),
        }
        let mut conclusions = vocabulary.conclusions(line, &mut before, lines.get(index + 1));
        if Some(index) == last
            && conclusions.iter().all(|conclusion| conclusion.says == Says::Unknown)
            && let Some(closing) = vocabulary.last_word(line)
        {
            conclusions = vec![closing];
        }
        reader.statements.extend(conclusions.into_iter().map(Statement::Conclusion));
    }
    reader.statements
}

pub(super) fn has_number(cell: &Cell) -> bool {
    cell.chains().any(|chain| chain.broken || chain.links.iter().any(|link| link.expr.has_number()))
}

/// Whether it shows a share, unlike the 0 and 1 that could be data or counts.
pub(super) fn has_share(cell: &Cell) -> bool {
    cell.chains()
        .flat_map(|chain| &chain.links)
        .any(|link| link.expr.has_number() && !link.expr.is_integer())
}

impl Vocabulary<'_> {
    /// Whether a chain is only a label that looks like a share, such as `50%`.
    pub(super) fn is_name(&self, chain: &Chain) -> bool {
        matches!(&chain.links[..], [only] if !only.expr.is_integer())
            && chain.text.len() < 40
            && !self.exactly(chain.text.trim_start_matches(['=', ' '])).is_empty()
    }
}

impl<'a> Reader<'a, '_> {
    pub(super) fn is_aside(&self, text: &str, what_if: bool) -> bool {
        let text = text[..text.floor_char_boundary(600)].to_lowercase();
        let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
        let smoothed = self.vocabulary.part.method.is_smoothed();
        what_if && has(WHAT_IF)
            || if smoothed {
                has(UNSMOOTHED)
            } else {
                has(SMOOTHED) && !has(&UNSMOOTHED[..4]) && !text.contains('不')
            }
    }

    pub(super) fn formula(&self, chain: &'a Chain, aside: bool) -> Formula<'a> {
        Formula {
            chain,
            span: chain.span.clone(),
            label: Vec::new(),
            firm: false,
            symbolic: false,
            class: self.context.class,
            name: None,
            aside,
            in_prose: false,
            in_table: false,
        }
    }
}
