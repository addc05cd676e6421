//! Lists of names that are followed by lists of their values.

use super::{Chain, Form, Link, Piece, Relation};

/// Gives each name its number in `P(a), P(b) = 1/2, 1/3` and in "P(a) and P(b) are both 1/2".
pub(super) fn pair_lists(pieces: &mut Vec<Piece>) {
    const JOINERS: [&str; 6] = [",", "、", "and", "和", "与", "及"];
    let joins = |piece: Option<&Piece>| match piece {
        Some(Piece::Words(words, _)) => JOINERS.contains(&words.trim_start_matches(", ")),
        _ => false,
    };
    let links = |piece: Option<&Piece>| match piece {
        Some(Piece::Chain(chain)) if !chain.broken => chain.links.clone(),
        _ => Vec::new(),
    };
    let is_name = |link: &Link| matches!(link.expr.form, Form::Probability(_));
    let is_value = |link: &Link| link.expr.has_number() && !link.expr.has_probability();
    let mut start = 0;
    while start < pieces.len() {
        let (mut at, mut names) = (start, Vec::new());
        while let [name] = &links(pieces.get(at))[..]
            && is_name(name)
            && joins(pieces.get(at + 1))
        {
            names.push(name.clone());
            at += 2;
        }
        let mut last = if names.is_empty() { Vec::new() } else { links(pieces.get(at)) };
        if !last.first().is_some_and(is_name) {
            start = at + 1;
            continue;
        }
        names.push(last.remove(0));
        let mut all = false;
        if let (true, Some(Piece::Words(verb, _))) = (last.is_empty(), pieces.get(at + 1))
            && (verb.starts_with("are") && verb.len() < 20
                || verb.starts_with(['分', '都', '均']) && verb.len() < 16)
        {
            all = ["both", "all", "each", "都", "均"].iter().any(|word| verb.contains(word));
            at += 2;
            last = links(pieces.get(at));
        }
        let mut values = vec![last; if all { names.len() } else { 1 }];
        while values.len() < names.len() && joins(pieces.get(at + 1)) {
            at += 2;
            values.push(links(pieces.get(at)));
        }
        if values.len() == names.len()
            && values.iter().all(|links| links.first().is_some_and(is_value))
        {
            let chains = names.into_iter().zip(values).map(|(name, mut links)| {
                links[0].relation = Some(Relation::Equal);
                let span = name.expr.span.start..links[links.len() - 1].expr.span.end;
                links.insert(0, name);
                Piece::Chain(Chain { text: String::new(), links, span, broken: false })
            });
            pieces.splice(start..=at, chains);
            at = start;
        }
        start = at + 1;
    }
}
