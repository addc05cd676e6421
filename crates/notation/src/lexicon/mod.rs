//! The words that reading relies on, as data. It knows nothing of where they stand.
//!
//! Each line of a list is `cue: word, two words, stem*`. A word matches only whole, in any letter
//! case, and a stem matches any word that it starts. Chinese, Japanese and Korean have no such
//! borders, so there the longest entry wins: 不过 is no 不.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;

const LISTS: [&str; 3] =
    [include_str!("en.txt"), include_str!("zh.txt"), include_str!("others.txt")];

macro_rules! cues {
    ($($(#[$doc:meta])* $cue:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Cue { $($(#[$doc])* $cue,)* }
        const CUES: &[(Cue, &str)] = &[$((Cue::$cue, stringify!($cue)),)*];
    };
}

cues! {
    // Within a formula.
    Equals, About, Times, Divides, Less, More, Recurring, Extremum,
    /// What may stand between a name and its value.
    Says,
    /// A subscript of P that names a method, not a condition.
    Tag,
    /// Between two answers.
    Or,
    /// Between the items of a list.
    And,
    // What a number is.
    Ratio, Risk, Score, Posterior, Prior, Density, Conditional, Likelihood, Evidence, Count,
 /// A risk if it is worked out, and else an entry of the loss matrix.
 Loss, Log,
    Mean, Variance, Deviation,
    /// Near these, a number is a step on the way to a moment.
    Squares,
    /// Words that leave a label a label, and a moment's too.
    Filler, Estimated,
    // Which working it is.
    Part, Smoothing, Unsmoothed, Without, Supposes, Retracts,
    // Conclusions.
    /// Heads an answer.
    Answer,
    /// After an answer, it may take that back.
    Recants,
    /// The same, where it is a clause of its own.
    Falters,
    /// Starts a reason or a concession.
    Qualifies,
    Announces, Follows, Turn, Doubts, Greater, Lesser, Likeliest, Tie, Nearly, Equal, Undecided,
    /// Before a class that is not the answer.
    PassesOver,
    /// Before a class that is, though it ends like one of those.
    Favours,
    /// Before a class that is put forward.
    Introduces,
    /// After a class: it is the answer; it is being compared; its clause ends.
    Wins, Rates, Goes,
    ClassWord,
    /// How a yes-or-no answer is put into words.
    Acts,
    /// What may say no to such an act, though it denies nothing elsewhere; what surely says yes to one in Chinese.
    Averts, Affirms,
    Denial, Yes, No,
    /// Only hides a shorter entry.
    Other,
}

/// A set of cues, with a bit for each.
type Cues = u128;

struct Entry {
    text: &'static str,
    is_stem: bool,
    cues: Cues,
}

/// The first two letters of a text, in lower case.
fn initials(text: &str) -> [Option<char>; 2] {
    let mut letters = text.chars().map(lower);
    [letters.next(), letters.next()]
}

/// By their initials.
static ENTRIES: LazyLock<HashMap<[Option<char>; 2], Vec<Entry>>> = LazyLock::new(|| {
    let mut cues: HashMap<&str, Cues> = HashMap::default();
    let lines = LISTS.iter().flat_map(|list| list.lines()).filter(|line| !line.starts_with('#'));
    for (name, words) in lines.filter_map(|line| line.split_once(": ")) {
        let known = CUES.iter().find(|(_, known)| known.eq_ignore_ascii_case(name));
        let (cue, _) = known.expect("a test reads every list");
        words.split(", ").for_each(|word| *cues.entry(word).or_default() |= cue.bit());
    }
    let mut entries: HashMap<_, Vec<_>> = HashMap::default();
    for (word, cues) in cues {
        let text = word.strip_suffix('*').unwrap_or(word);
        let entry = Entry { text, is_stem: text != word, cues };
        entries.entry(initials(text)).or_default().push(entry);
    }
    entries
});

/// Whether it is a letter of a script that puts spaces between its words.
pub fn is_spaced(c: char) -> bool {
    c.is_alphabetic() && c < '\u{2e80}' && !matches!(c, 'Α'..='ω')
}

fn lower(c: char) -> char {
    if c.is_ascii() { c.to_ascii_lowercase() } else { c.to_lowercase().next().unwrap_or(c) }
}

impl Entry {
    /// How much of the start of a text it covers.
    fn length_in(&self, text: &str) -> Option<usize> {
        let mut rest = text.chars();
        self.text.chars().all(|wanted| rest.next().map(lower) == Some(wanted)).then_some(())?;
        let after = rest.as_str();
        let runs_on = after.len() - after.trim_start_matches(is_spaced).len();
        match self.is_stem {
            true => Some(text.len() - after.len() + runs_on),
            false if runs_on > 0 && self.text.ends_with(is_spaced) => None,
            false => Some(text.len() - after.len()),
        }
    }
}

/// The entries that a text starts with, and their lengths.
fn openings(text: &str) -> impl Iterator<Item = (usize, Cues)> {
    let [first, second] = initials(text);
    let longer = second.and_then(|_| ENTRIES.get(&[first, second]));
    let entries = ENTRIES.get(&[first, None]).into_iter().chain(longer);
    entries.flatten().filter_map(|entry| Some((entry.length_in(text)?, entry.cues)))
}

/// Where a word may start.
fn starts(text: &str) -> impl Iterator<Item = usize> {
    let is_start =
        |&(at, c): &(usize, char)| c != ' ' && !(is_spaced(c) && text[..at].ends_with(is_spaced));
    text.char_indices().filter(is_start).map(|(at, _)| at)
}

impl Cue {
    fn bit(self) -> Cues {
        1 << self as u8
    }

    /// Whether this is one of its words, and no more.
    pub fn is(self, word: &str) -> bool {
        self.strip_start(word) == Some("")
    }

    pub fn is_in(self, text: &str) -> bool {
        Words::of(text).has(self)
    }

    /// What follows one of its words at the start of a text.
    pub fn strip_start(self, text: &str) -> Option<&str> {
        let lengths = openings(text).filter(|(_, cues)| cues & self.bit() != 0);
        lengths.map(|(length, _)| length).max().map(|length| text[length..].trim_start())
    }

    /// What comes before one of its words at the end of a text.
    pub fn strip_end(self, text: &str) -> Option<&str> {
        let near = text.floor_char_boundary(text.len().saturating_sub(40));
        let mut starts = starts(&text[near..]).map(|at| near + at);
        starts.find(|&at| self.is(&text[at..])).map(|at| text[..at].trim_end())
    }
}

/// The entries that a text holds, from left to right.
pub struct Words(Vec<(Range<usize>, Cues)>);

impl Words {
    pub fn of(text: &str) -> Self {
        let mut found: Vec<(Range<usize>, Cues)> = Vec::new();
        for at in starts(text) {
            if found.last().is_none_or(|(last, _)| last.end <= at) {
                let longest = openings(&text[at..])
                    .reduce(|a, b| if a.0 == b.0 { (a.0, a.1 | b.1) } else { a.max(b) });
                found.extend(longest.map(|(length, cues)| (at..at + length, cues)));
            }
        }
        Self(found)
    }

    /// Where the words of any of these cues stand.
    pub fn ranges(&self, cues: &[Cue]) -> impl DoubleEndedIterator<Item = Range<usize>> + use<'_> {
        let wanted = cues.iter().fold(0, |bits, cue| bits | cue.bit());
        self.0.iter().filter(move |(_, cues)| cues & wanted != 0).map(|(range, _)| range.clone())
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.last(cue).is_some()
    }

    /// Takes a cue from the words that are something else here.
    pub fn withdraw(&mut self, cue: Cue, is_other: impl Fn(&Range<usize>) -> bool) {
        self.0
            .iter_mut()
            .filter(|(range, _)| is_other(range))
            .for_each(|(_, cues)| *cues &= !cue.bit());
    }

    /// Where its last word ends.
    pub fn last(&self, cue: Cue) -> Option<usize> {
        self.ranges(&[cue]).next_back().map(|range| range.end)
    }
}

#[test]
fn words_match_whole_and_the_longest_wins() {
    assert!(
        CUES.len() <= Cues::BITS as usize
            && ENTRIES.values().flatten().all(|entry| entry.text == entry.text.to_lowercase())
    );
    assert!(
        Cue::Unsmoothed.is_in("the RAW counts")
            && !Cue::Unsmoothed.is_in("I will draw and explain it")
    );
    assert!(Cue::Announces.is_in("Prediction:") && !Cue::Announces.is_in("unpredictable"));
    assert!(Cue::Denial.is_in("他不去") && !Cue::Denial.is_in("不过他去"));
    assert!(!Cue::Likelihood.is_in("极大似然估计") && !Cue::Yes.is_in("когда"));
    assert_eq!(Cue::PassesOver.strip_end("larger than"), Some("larger"));
    assert_eq!(Cue::PassesOver.strip_end("Nathan"), None);
}
