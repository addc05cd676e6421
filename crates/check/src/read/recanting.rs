//! Changes of mind. What is chosen in the answer's place may have any name, but the words with which
//! people stop and correct themselves are few. So those are looked for, and a person reads the rest.

use std::ops::Range;

use bayeswork_notation::lexicon::Cue;

use super::conclusion::{Says, Sentence};
use super::mentions::Mention;

impl Sentence {
    /// Where the last word starts that may take back what stands before it.
    pub(super) fn recants(&self, says: Option<Says>, mentions: &[Mention]) -> Option<usize> {
        // "No, they do not sail" gives the class no; "no, 2/9" is a label, and "(high, no, mild)" a list.
        let is_name = |word: &Range<usize>| {
            let named = mentions.iter().find(|own| self.start + own.range.start == word.start);
            named.is_some_and(|own| match own.class() {
                Some(class) => says == Some(Says::Class(class)) || self.labels_a_number(word),
                None => mentions.iter().filter(|other| other.class().is_none()).count() > 1,
            })
        };
        let interjections = self.words.ranges(&[Cue::Falters]);
        let interjections = interjections.filter(|own| self.stands_alone(own) && !is_name(own));
        let words = self.words.ranges(&[Cue::Recants]).chain(interjections);
        words.map(|word| word.start).filter(|&at| at >= self.start).max()
    }

    /// Whether a word is a clause of its own, or shares one only with more of its kind: "hmm no, …".
    fn stands_alone(&self, word: &Range<usize>) -> bool {
        let is_stop = |c: char| ",;.!?—…。、".contains(c);
        let before = self.whole[self.start.min(word.start)..word.start].trim_end();
        let after = self.whole[word.end..].trim_start();
        let opens = before.is_empty()
            || before.ends_with(|c| is_stop(c) || "(-→".contains(c))
            || Cue::Falters.strip_end(before).is_some();
        let closes = after.is_empty()
            || after.starts_with(is_stop)
            || Cue::Falters.strip_start(after).is_some();
        opens && closes
    }

    /// Where it first gives what it says.
    pub(super) fn answers_at(&self, says: Says, mentions: &[Mention]) -> usize {
        let named = mentions.iter().find(|own| own.class().map(Says::Class) == Some(says));
        named.map_or(self.cue().unwrap_or(self.whole.len()), |own| self.start + own.range.start)
    }
}
