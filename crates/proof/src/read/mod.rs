//! From a formula as written to a statement: what `Let` declares, and what each symbol stands for.
//! This and `lower` are trusted to state the right claim.

mod claims;
mod conventions;
mod declare;
mod define;
mod derivatives;
mod events;
mod index;
mod names;
mod probability;
mod ranges;
mod real;
mod unknown;

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use bayeswork_kernel::{Index, Sort, Variable};
use bayeswork_notation::derivation::{Fault, Formula, Node, Symbol, Usage};

use crate::show;
use crate::tree::{Dependent, Event, Outcome, Real};

pub use conventions::{Conventions, Scripts};
pub use define::only_compares;
pub use index::usual_slot;
pub use names::literal;

/// Nodes in one step, once its definitions are written out.
const MAX_NODES: usize = 20_000;

/// Why a step has no meaning.
#[derive(Clone, Debug, PartialEq)]
pub enum Unreadable {
    Syntax(Fault),
    Unknown(String),
    /// Things of different kinds are compared, or an index is used for two kinds of thing.
    IllFormed(String),
    Unsupported(Feature),
    /// A range ends at a letter that is no size.
    Bound(String),
    /// A symbol that nothing in the reading accounts for.
    Unused(String),
    /// A declaration that holds only sometimes, or for some indices.
    Qualified,
    /// An equation that no word of its own sentence grants.
    LooseEquation,
    /// Parameters other than those that the section began with.
    Parameters,
    /// A probability of something that is not random here.
    NotRandom(String),
    /// General events stand beside X or Y, or are named by letters that may be classes.
    MixedEvents,
    /// A derivative of a probability by an unknown on which it depends.
    TiedDerivative,
    Unclosed,
    OnlyWords,
    /// A goal or a milestone is not one relation between two sides.
    NoRelation,
    /// The file passes its limit here.
    FileTooLong,
}

/// Notation that is understood, but has no meaning in the kernel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature {
    Relation,
    Proportion,
    PartialArgMax,
    ParameterArgMax,
    Order,
    Start,
    Variable,
    Function,
    Set,
    Lowering,
}

pub type Read<T> = Result<T, Unreadable>;

/// Names by their number of subscripts.
type Names = HashMap<(String, usize), Name>;

#[derive(Clone)]
enum Name {
    /// Unknown reals, with the kind of each subscript, and the letters of any that go unwritten.
    Family(Rc<str>, Vec<Slot>, Vec<(String, Slot)>),
    Definition(Rc<Definition>),
    Classifier(Rc<str>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slot {
    Sample,
    Class,
    Feature,
    Value,
    Input,
}

#[derive(Clone)]
struct Definition {
    subscripts: Vec<(String, Slot)>,
    arguments: Vec<Node>,
    /// The letters that its body uses as indices.
    indices: Vec<(String, Slot)>,
    body: Node,
    /// What was known before it, so that it cannot be recursive.
    names: Rc<Names>,
    /// The line of one that no `Let` made.
    line: Option<usize>,
}

/// What has been declared so far.
#[derive(Clone, Default)]
pub struct Scope {
    pub conventions: Rc<Conventions>,
    names: Rc<Names>,
    /// Families that were later said to be probabilities.
    named: HashMap<Rc<str>, Rc<Definition>>,
    /// Names that no line may define again.
    fixed: Vec<(String, usize)>,
    /// Indices declared with a range, and the end of each.
    ranges: HashMap<String, Node>,
    /// Each with whether a derivative is meant to leave that entry out.
    dependents: Vec<(Dependent, bool)>,
    /// K, where an assumption fixes it.
    classes: Option<u32>,
    /// The letters after the semicolon of P(x; θ). There is one P, so they cannot change.
    parameters: Rc<RefCell<Vec<String>>>,
    /// The assumed values of probabilities.
    tied: Vec<Real>,
    /// Whether a free letter is one fixed element, and not each in turn.
    is_pointwise: bool,
    /// Whether a term with no meaning is read as an unknown.
    is_lenient: bool,
    declared: Rc<Cell<usize>>,
    first_id: usize,
}

#[derive(Clone)]
enum Binding {
    /// A bound letter takes its sort from its first use, or else from its bound.
    Pending(Option<Sort>),
    Index(Index),
    Real(Box<Real>),
    /// A parameter that stands for a family or a classifier.
    Alias(String, Rc<Names>),
}

struct Reader<'a> {
    scope: &'a Scope,
    names: Rc<Names>,
    bindings: Vec<(String, Binding)>,
    free: Vec<(String, Variable)>,
    /// What X and Y mean here, the innermost last.
    outcomes: Vec<Outcome>,
    nodes: usize,
    /// The places of the symbols that have been given a meaning.
    seen: HashSet<usize>,
    /// The last symbol that had none.
    missing: Option<Symbol>,
    /// The lines of the definitions that were unfolded, if no `Let` made them.
    unfolded: Vec<usize>,
    /// Each probability that has been read, and whether it named its parameters.
    probabilities: Vec<(String, bool)>,
    guards: Vec<Event>,
    /// Whether the parameters are at their second value, for the other half of a ∝.
    is_primed: bool,
    /// Whether this stands under a derivative by a prior or a conditional.
    is_in_model: bool,
    /// Whether an unknown varies here: under a derivative or an integral, or beside a ∝.
    is_varying: bool,
}

/// What one side of a step means.
pub struct Meaning {
    pub real: Real,
    pub free: Vec<(String, Slot)>,
}

impl Slot {
    pub fn of(sort: &Sort) -> Self {
        match sort {
            Sort::Sample => Self::Sample,
            Sort::Class => Self::Class,
            Sort::Feature => Self::Feature,
            Sort::Value(_) => Self::Value,
            Sort::Input => Self::Input,
        }
    }
}

impl Scope {
    /// The same, for a section whose own parameters end with it.
    pub fn within(&self) -> Self {
        Self { parameters: Rc::new((*self.parameters).clone()), ..self.clone() }
    }

    pub fn pointwise(&self) -> Self {
        Self { is_pointwise: true, ..self.clone() }
    }

    pub fn usage(&self, name: &str) -> Usage {
        let own = || {
            self.names
                .iter()
                .filter(|((own, _), _)| own.split('_').next() == Some(name))
                .map(|(_, meaning)| meaning)
        };
        let is_function = |meaning: &Name| match meaning {
            Name::Definition(definition) => !definition.arguments.is_empty(),
            other => matches!(other, Name::Classifier(_)),
        };
        if name.starts_with('P') || own().any(is_function) {
            Usage::Function
        } else if own()
            .any(|meaning| matches!(meaning, Name::Definition(own) if own.line.is_some()))
            && is_objective(name)
        {
            Usage::Unknown
        } else if own().next().is_some() {
            Usage::Number
        } else if ["p", "I", "E", "L", "Γ"].contains(&name) {
            Usage::Function
        } else if ["λ", "N", "K", "n", "S", "x", "y"].contains(&name)
            || self.conventions.size(name, 0).is_some()
        {
            Usage::Number
        } else {
            Usage::Unknown
        }
    }

    pub fn parse(&self, formula: &Formula) -> Read<Node> {
        formula.parse(&|name| self.usage(name)).map_err(Unreadable::Syntax)
    }

    pub fn meaning(&self, node: &Node) -> Read<Meaning> {
        let mut reader = self.reader();
        let real = reader.real(node)?;
        reader.account_for(node)?;
        let free = reader.free.into_iter().map(|(letter, own)| (letter, Slot::of(&own.sort)));
        Ok(Meaning { real, free: free.collect() })
    }

    /// The first symbol in it that has no meaning.
    pub fn missing(&self, node: &Node) -> Option<Symbol> {
        let mut reader = self.reader();
        let body = reader.over_parameter(node).map(|(_, body)| body);
        let read = match body {
            Some(body) => reader.real(body).map(drop),
            None => {
                reader.claim(node, bayeswork_notation::derivation::Relation::Equal, node).map(drop)
            }
        };
        reader.missing.filter(|_| matches!(read, Err(Unreadable::Unknown(_))))
    }

    fn reader(&self) -> Reader<'_> {
        Reader {
            scope: self,
            names: Rc::clone(&self.names),
            bindings: Vec::new(),
            free: Vec::new(),
            outcomes: Vec::new(),
            nodes: 0,
            seen: HashSet::new(),
            missing: None,
            unfolded: Vec::new(),
            probabilities: Vec::new(),
            guards: Vec::new(),
            is_primed: false,
            is_in_model: false,
            is_varying: false,
        }
    }
}

impl Reader<'_> {
    /// Notes that a symbol has a meaning. Its scripts and arguments need their own.
    fn see(&mut self, node: &Node) {
        self.seen.extend(node.head().and_then(|head| head.place.offset));
    }

    /// The same for all of it, where its scripts and arguments are part of one name.
    fn see_all(&mut self, node: &Node) {
        symbols(node).into_iter().for_each(|part| self.see(part));
    }

    /// Refuses what has a symbol that the reading passed over.
    fn account_for(&self, node: &Node) -> Read<()> {
        let is_unseen = |part: &&Node| {
            part.head()
                .and_then(|head| head.place.offset)
                .is_some_and(|at| !self.seen.contains(&at))
        };
        symbols(node)
            .into_iter()
            .find(is_unseen)
            .map_or(Ok(()), |part| Err(Unreadable::Unused(show::node(part))))
    }

    fn spend(&mut self) -> Read<()> {
        self.nodes += 1;
        if self.nodes > MAX_NODES { Err(Unreadable::Syntax(Fault::TooLarge)) } else { Ok(()) }
    }
}

fn all(mut events: Vec<Event>) -> Option<Event> {
    if events.len() > 1 { Some(Event::And(events)) } else { events.pop() }
}

/// Its parts, with those after a semicolon.
fn symbols(node: &Node) -> Vec<&Node> {
    let parts = node.parts();
    let parameters = parts.iter().filter_map(|part| part.head()).flat_map(|head| &head.parameters);
    parameters.flat_map(symbols).collect::<Vec<_>>().into_iter().chain(parts).collect()
}

fn ill_formed<T>(node: &Node) -> Read<T> {
    Err(Unreadable::IllFormed(show::node(node)))
}

/// Whether it is a usual name for a likelihood or a Lagrangian, which may be written with or without its arguments.
pub fn is_objective(name: &str) -> bool {
    ["L", "ℓ", "𝓛", "l", "F", "J", "G", "Λ", "f", "LL", "NLL"].contains(&name)
}
