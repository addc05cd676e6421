//! Whether the words around a class's name put it forward as the answer.

use super::cues::{ANNOUNCES, FOLLOWS, FORMULA, GREATER, LESSER, PASSES_OVER, last_of};
use super::hints::Mention;
use super::vocabulary::{Event, Vocabulary, key};

impl Vocabulary<'_> {
    /// The class that a mention puts forward, and whether it surely does.
    pub(super) fn mentioned(
        &self,
        prefix: &str,
        text: &str,
        mention: &Mention,
        is_label: bool,
    ) -> Option<(usize, bool)> {
        let class = mention
            .events
            .iter()
            .find_map(|event| if let Event::Class(class) = *event { Some(class) } else { None })?;
        let name = &text[mention.range.clone()];
        let whole = format!("{prefix}{}", &text[..mention.range.start]);
        let (before, after) = (whole.trim_end(), text[mention.range.end..].trim_start());
        let after = ["class", "category", "label", "这一类", "类别", "类", "了", "吧"]
            .iter()
            .fold(after, |after, word| after.strip_prefix(word).unwrap_or(after).trim_start());
        // The argument of a name such as g(-1) is no conclusion.
        if whole
            .strip_suffix('(')
            .is_some_and(|head| head.ends_with(|c: char| c.is_ascii_alphabetic()))
        {
            return None;
        }
        let is_named = name.contains('=');
        let starts = |words: &[&str]| words.iter().any(|word| after.starts_with(word));
        let ends_clause = after.is_empty()
            || after.starts_with(|c: char| !c.is_alphanumeric() && !":=§/×+|_^<>≈∝".contains(c))
            || after
                .strip_prefix('的')
                .is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
            || starts(&[
                "because",
                "since",
                "as ",
                "with ",
                "for ",
                "by ",
                "here",
                "again",
                "and ",
                "but ",
                "rather",
                "instead",
                "not ",
                "even",
                "this time",
                "too",
                "today",
                "lol",
                "而",
            ]);
        let wins = starts(&[
            "wins",
            "win",
            "it is",
            "is the answer",
            "is the winner",
            "is the prediction",
            "is our",
            "is chosen",
            "is predicted",
            "is selected",
            "胜",
            "赢",
            "获胜",
            "险胜",
            "comes out on top",
        ]);
        let clause_after = after.split([',', ';']).next().unwrap_or_default();
        // Under a loss matrix the least wins.
        let best = if self.part.loss.is_some()
            && last_of(&(whole.clone() + after), &["risk", "loss", "cost", "风险", "损失"])
                .is_some()
        {
            LESSER
        } else {
            GREATER
        };
        let is_best = last_of(clause_after, best).is_some()
            && (starts(&[
                "is ", "has ", "score", "gets ", "beats", "one ", "的", "更", "得分", "概率", "最",
                "较", "比", "对应", "时",
            ]));
        let lead = ["class", "the", "a", "类别", "类"].iter().fold(before, |lead, word| {
            lead.strip_suffix(word)
                .filter(|rest| {
                    !rest.ends_with(|c: char| c.is_ascii_alphabetic()) || !word.is_ascii()
                })
                .unwrap_or(lead)
                .trim_end()
        });
        let ends_with = |words: &[&str]| {
            words.iter().any(|word| {
                lead.strip_suffix(word).is_some_and(|rest| {
                    !word.starts_with(|c: char| c.is_ascii_alphabetic())
                        || !rest.ends_with(|c: char| c.is_ascii_alphabetic())
                })
            })
        };
        let passed_over = ends_with(PASSES_OVER)
            && !ends_with(&[
                "go with",
                "favour of",
                "favor of",
                "class of",
                "label of",
                "prediction of",
                "opt for",
                "decide for",
            ]);
        if passed_over {
            return (last_of(lead, best).is_some() && ends_with(&["for", "of"]) && ends_clause)
                .then_some((class, false));
        } else if wins || is_best {
            return Some((class, wins));
        }
        // A value of another column, or a count: `windy = no`, `λ = 1`, `adds 1`.
        let after_sign = lead.strip_suffix('=').map(str::trim_end);
        let is_other_name = after_sign.is_some_and(|rest| {
            !rest.ends_with([FORMULA, ')', '}', '×'])
                && !rest.ends_with("argmax")
                && last_of(rest, ANNOUNCES).is_none_or(|end| rest.len() - end > 6)
                && !key(rest.rsplit(' ').next().unwrap_or_default())
                    .starts_with(['y', 'c', 'v', 'h', 'ŷ'])
                && !self.is_class_column(rest)
        });
        if !ends_clause || is_other_name {
            return None;
        }
        let (announce, follow) = (last_of(&whole, ANNOUNCES), last_of(&whole, FOLLOWS));
        let distance = |cue: Option<usize>| {
            cue.map(|end| &whole[end..])
                .filter(|between| after_sign.is_some() || !between.contains(FORMULA))
                .map(|between| between.chars().count())
        };
        let is_plain = !is_named && (name.parse::<i64>().is_ok() || name.chars().count() == 1);
        let introduced = lead != before
            || after_sign.is_some()
            || ends_with(&[
                "is", "as", "be", "stays", "remains", "still", "it's", "its", ":", "⇒", "→", "为",
                "是", "于", "成", "作", "到", "选", "取",
            ]);
        let near = |cue, reach| {
            distance(cue).is_some_and(|characters| {
                characters <= 4 || characters <= reach && (!is_plain || introduced)
            })
        };
        let alone = text[..mention.range.start].trim().is_empty()
            && after.chars().all(|c| !c.is_alphanumeric());
        let is_number = is_plain && name.parse::<i64>().is_ok();
        let firm = near(announce, 45)
            || near(
                follow,
                if is_number && lead == before && after_sign.is_none() { 4 } else { 45 },
            )
            || is_named
                && !is_label
                && (alone
                    || before.ends_with([',', FORMULA])
                        && before.contains(FORMULA)
                        && !after.contains(FORMULA));
        let follows_best = last_of(lead.rsplit(';').next().unwrap_or_default(), best).is_some()
            && (introduced || is_named);
        (firm
            || follows_best
            || !is_label
                && (alone && !is_number
                    || is_named
                    || introduced && after.chars().all(|c| !c.is_alphanumeric())))
        .then_some((class, firm && !(is_label && announce.is_none())))
    }

    fn is_class_column(&self, words: &str) -> bool {
        let word = key(words.rsplit([' ', ',']).next().unwrap_or_default());
        word.len() >= 3 && key(&self.part.data.class.name).contains(word.trim_end_matches('s'))
    }
}
