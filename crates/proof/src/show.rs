//! Formulas as plain text, with every bracket written, so that a reader sees how they were read.

use bayeswork_kernel::{Index, Signs, Sort, Variable};
use bayeswork_notation::derivation::{Node, Symbol};

use crate::tree::{
    COMPONENT, Claim, EVENT, Entry, Event, NUMBER, Range, Real, Statement, UNREAD, feature_of,
};

fn joined<T>(items: &[T], show: impl Fn(&T) -> String, separator: &str) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(separator)
}

/// A piece of what was written, for naming it in a complaint.
pub fn node(node: &Node) -> String {
    let (of, list) = (self::node, |nodes: &[Node]| joined(nodes, self::node, ", "));
    let symbol = |own: &Symbol| {
        let below = if own.below.is_empty() {
            String::new()
        } else {
            format!("_{}", joined(&own.below, of, ""))
        };
        format!(
            "{}{below}{}",
            own.name,
            own.above.as_ref().map_or_else(String::new, |above| format!("^({})", of(above)))
        )
    };
    let after = |mark: &str, nodes: &[Node]| {
        if nodes.is_empty() { String::new() } else { format!("{mark}{}", list(nodes)) }
    };
    match node {
        Node::Number(number) => number.to_string(),
        Node::Symbol(own) => symbol(own),
        Node::Call(head, arguments, given) => format!(
            "{}({}{}{})",
            symbol(head),
            list(arguments),
            after("|", given),
            after("; ", &head.parameters)
        ),
        Node::Relation(left, relation, right) => format!(
            "{}{}{}",
            of(left),
            ['=', '≠', '<', '≤', '>', '≥', '∝'][*relation as usize],
            of(right)
        ),
        Node::Add(terms) => format!("({})", joined(terms, of, " + ").replace("+ −", "− ")),
        Node::Multiply(factors) => format!("({})", joined(factors, of, " × ")),
        Node::And(events) => format!("({})", list(events)),
        Node::Negative(inner) => format!("−{}", of(inner)),
        Node::Not(inner) => format!("¬{}", of(inner)),
        Node::Inverse(inner) => format!("1/{}", of(inner)),
        Node::Power(base, exponent) => format!("{}^{}", of(base), of(exponent)),
        Node::Log(inner) => format!("log {}", of(inner)),
        Node::Exp(inner) => format!("exp({})", of(inner)),
        Node::Derivative(body, by) => format!("∂{}/∂{}", of(body), of(by)),
        Node::Big(kind, range, _) => {
            let operator = ["Σ", "∏", "∀", "max", "min", "argmax", "argmin"][*kind as usize];
            format!(
                "{operator}[{}]({})",
                range.index,
                joined(&node.children(), |own| of(own), "; ")
            )
        }
        Node::Integral(_, point, body) => format!("∫{} d{point}", of(body)),
        Node::Dots => "…".into(),
    }
}

/// A family, for naming it in a complaint.
pub fn family(family: &str) -> String {
    if family == NUMBER { "x".into() } else { name(family).into() }
}

pub fn letter(variable: &Variable) -> String {
    let letter = char::from_u32((variable.id & 0xfff) as u32).unwrap_or('?');
    format!("{letter}{}", "′".repeat((variable.id >> 12 & 0xf) as usize))
}

/// A declared name, without what tells it from others like it.
pub fn name(family: &str) -> &str {
    family.split('#').next().unwrap_or(family)
}

pub fn size(sort: &Sort) -> String {
    match sort {
        Sort::Sample => "N".into(),
        Sort::Class => "K".into(),
        Sort::Feature => "n".into(),
        Sort::Value(feature) => format!("S_{}", subscript(feature)),
        Sort::Input => "|X|".into(),
    }
}

pub fn subscript(index: &Index) -> String {
    match index {
        Index::Nth(n, _) => n.to_string(),
        Index::Last(sort) => size(sort),
        Index::Free(variable) => letter(variable),
        _ => format!("({})", element(index)),
    }
}

pub fn element(index: &Index) -> String {
    match (index, index.sort()) {
        (Index::Apply(own, arguments, _), _) if **own == *COMPONENT => {
            format!("{}^({})", element(&arguments[0]), subscript(&arguments[1]))
        }
        (Index::Apply(own, arguments, _), _) if !own.contains('#') => {
            format!("{own}_{}", subscript(&arguments[0]))
        }
        (Index::Apply(own, arguments, _), _) => {
            format!("{}({})", name(own), joined(arguments, element, ", "))
        }
        (Index::Free(variable), _) if "Yyc".contains(&letter(variable)) => letter(variable),
        (_, Some(Sort::Class)) => format!("c_{}", subscript(index)),
        (_, Some(Sort::Value(feature))) => format!("a_{}{}", subscript(feature), subscript(index)),
        _ => subscript(index),
    }
}

pub fn event(event: &Event) -> String {
    let general = |event: &Event| match event {
        Event::Equal(Index::Apply(own, ..), _) => own.strip_suffix(EVENT).map(str::to_owned),
        _ => None,
    };
    match event {
        _ if let Some(letter) = general(event) => letter,
        Event::Not(inner) if let Some(letter) = general(inner) => format!("¬{letter}"),
        Event::Equal(a, b) => format!("{}={}", element(a), element(b)),
        Event::Not(inner) if matches!(**inner, Event::Equal(..)) => {
            self::event(inner).replace('=', "≠")
        }
        Event::Not(inner) => format!("¬({})", self::event(inner)),
        Event::And(events) => joined(events, self::event, ", "),
        Event::All(over, inner) => format!("∀{} {}", range(over), self::event(inner)),
    }
}

fn range(range: &Range) -> String {
    let end = range.stray_bound.as_deref().map_or_else(|| size(&range.variable.sort), real);
    let end = if range.variable.sort == Sort::Input { String::new() } else { format!("≤{end}") };
    format!(
        "[{}{end}{}]",
        letter(&range.variable),
        range.guard.as_ref().map_or_else(String::new, |guard| format!(", {}", event(guard)))
    )
}

pub fn entry(entry: &Entry) -> String {
    if let (NUMBER, [index]) = (&*entry.family, &entry.indices[..]) {
        return element(index);
    } else if let Some((term, _)) = entry.family.split_once(UNREAD) {
        return term.into();
    }
    format!(
        "{}{}{}{}",
        name(&entry.family).replace('·', ""),
        if entry.family.ends_with('′') { "′" } else { "" },
        if entry.indices.is_empty() { "" } else { "_" },
        joined(&entry.indices, subscript, "")
    )
}

pub fn real(real: &Real) -> String {
    let of = self::real;
    match real {
        Real::Number(number) => number.to_string(),
        Real::Size(sort) => size(sort),
        Real::Entry(own) => entry(own),
        Real::Count(class, value) => format!(
            "N_{}{}",
            value
                .iter()
                .flat_map(|value| feature_of(value).into_iter().chain([value]))
                .map(subscript)
                .collect::<String>(),
            subscript(class)
        ),
        Real::Indicator(own) => format!("I({})", event(own)),
        Real::Probability(_, own, given) => format!(
            "P({}{})",
            event(own),
            given.as_ref().map_or_else(String::new, |given| format!("|{}", event(given)))
        ),
        Real::Expectation(_, body) => format!("E[{}]", of(body)),
        Real::Add(items) => format!("({})", joined(items, of, " + ").replace("+ −", "− ")),
        Real::Multiply(items) if items.len() == 2 && items[0] == Real::whole(-1) => {
            format!("−{}", of(&items[1]))
        }
        Real::Multiply(items) => format!("({})", joined(items, of, " × ").replace("× 1/", "/ ")),
        Real::Inverse(inner) => format!("1/{}", of(inner)),
        Real::Power(base, exponent) => format!("{}^{}", of(base), of(exponent)),
        Real::Log(inner) => format!("log({})", of(inner)),
        Real::Exp(inner) => format!("exp({})", of(inner)),
        Real::Sum(over, body) => format!("Σ{}({})", range(over), of(body)),
        Real::Product(over, body) => format!("∏{}({})", range(over), of(body)),
        Real::Max(over, body) => format!("max{}({})", range(over), of(body)),
        Real::Derivative(body, by, _) => format!("∂({})/∂{}", of(body), entry(by)),
        Real::Opaque(own, _) if own.contains('(') => own.to_string(),
        Real::Opaque(own, arguments) if arguments.is_empty() => name(own).into(),
        Real::Opaque(own, arguments) => format!("{own}({})", joined(arguments, of, ", ")),
        Real::Integral(sort, family, body) => {
            format!("∫_Δ{} ({}) d{}", size(sort), of(body), name(family))
        }
    }
}

pub fn relation(signs: Signs) -> &'static str {
    match signs {
        Signs::ZERO => "=",
        Signs::NON_ZERO => "≠",
        Signs::POSITIVE => ">",
        Signs::NON_NEGATIVE => "≥",
        Signs::NEGATIVE => "<",
        _ => "≤",
    }
}

/// With its quantifiers.
pub fn statement(statement: &Statement) -> String {
    let best = |variable, function| format!("argmax[{}]({})", letter(variable), real(function));
    let claim = match &statement.claim {
        Claim::Compare(left, signs, right) => {
            format!("{} {} {}", real(left), relation(*signs), real(right))
        }
        Claim::Proportional(letter, sides) => {
            format!("{} ∝[{letter}] {}", real(&sides[0]), real(&sides[1]))
        }
        Claim::SameMaxima(variable, f, g) => {
            format!("{} = {}", best(variable, f), best(variable, g))
        }
        Claim::Maximises(index, variable, function) => {
            format!("{} ∈ {}", element(index), best(variable, function))
        }
    };
    let guards: String =
        statement.guards.iter().map(|guard| format!("{} ⇒ ", event(guard))).collect();
    let quantifiers = if statement.variables.is_empty() {
        String::new()
    } else {
        format!("∀{}: ", joined(&statement.variables, letter, ", "))
    };
    format!("{quantifiers}{guards}{claim}")
}
