//! Numbers that go with a list of names in turn: "the priors of yes and no are 9/14 and 5/14".

use bayeswork_notation::lexicon::Cue;
use bayeswork_notation::working::Piece;

use super::mentions::Mention;
use super::vocabulary::Vocabulary;

/// The most numbers on either side of one that are looked at.
const MAX_LISTED: usize = 20;

/// Whether this is a bare number, and a comma or an "and" beside it.
fn goes_on(pair: &&[Piece]) -> bool {
    match pair {
        [Piece::Words(words, _), Piece::Chain(chain)]
        | [Piece::Chain(chain), Piece::Words(words, _)] => {
            let words = words.trim_matches([',', '、', ' ']);
            !chain.has_probability() && (words.is_empty() || Cue::And.is(words))
        }
        _ => false,
    }
}

/// The places of the first and the last chain of the list that holds this one.
pub(super) fn list_at(pieces: &[Piece], index: usize) -> Option<(usize, usize)> {
    let before = pieces[..index].rchunks_exact(2).take(MAX_LISTED).take_while(goes_on).count();
    let after = pieces[index + 1..].chunks_exact(2).take(MAX_LISTED).take_while(goes_on).count();
    (before + after > 0).then_some((index - 2 * before, index + 2 * after))
}

impl Vocabulary<'_> {
    /// The words without the names of the other turns, if they list so many classes, or so many values in one class.
    pub(super) fn in_turn(&self, words: &str, turn: usize, length: usize) -> Option<String> {
        let (classes, mut values): (Vec<_>, Vec<_>) =
            self.mentions(words).into_iter().partition(|name| name.class().is_some());
        values.retain(|name| name.events[0].value().is_some());
        let mut names = if classes.len() == 1 { values } else { classes };
        let is_new = |(at, name): (usize, &Mention)| {
            names[..at].iter().all(|other| other.events != name.events)
        };
        (names.len() == length && names.iter().enumerate().all(is_new)).then_some(())?;
        names.remove(turn);
        let mut label = words.to_owned();
        names.into_iter().rev().for_each(|other| label.replace_range(other.range, " "));
        Some(label)
    }
}
