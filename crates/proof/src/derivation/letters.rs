//! Declares the letters that a page uses without a `Let`, and notes each such guess for the report.

use std::cell::RefCell;
use std::collections::HashMap;

use bayeswork_kernel::{Index, Signs, Sort};
use bayeswork_notation::derivation::{Formula, Node, Relation, Symbol};

use super::{Checker, Item};
use crate::assumption::{Assumption, Source};
use crate::conditions::{Condition, conditions};
use crate::guess::shapes;
use crate::read::{Scope, Slot, literal, usual_slot};
use crate::show;
use crate::tree::{GUESSED, Real, Statement, UNREAD};

pub enum Inferred {
    Size(String, Slot),
    /// The label of c_2; that of c_1 is 1.
    TwoClasses(i8),
    TwoValues,
    /// Names such as C_k stand for classes.
    Classes(String),
    /// This letter stands for x.
    Features(String),
    Classifier(String),
    Unknown(Box<Real>),
    Multiplier(Box<Real>),
    Definition(String, Box<Real>),
    Assumed(Box<Statement>),
}

/// One of the chapter's own formulas.
pub fn standard(formula: &str) -> Option<Statement> {
    thread_local! {
        static READ: RefCell<HashMap<String, Option<Statement>>> = RefCell::default();
    }
    let read = || Scope::default().declare(&Formula::new(formula), false).ok()?.pop();
    READ.with_borrow_mut(|all| all.entry(formula.into()).or_insert_with(read).clone())
}

pub fn is_guessed(real: &Real) -> bool {
    matches!(real, Real::Entry(entry) if entry.family.contains(GUESSED))
}

impl Checker<'_> {
    pub(super) fn adopt_conventions(&mut self) {
        let conventions = std::rc::Rc::new(self.survey.conventions.clone());
        self.section.scope.conventions = conventions.clone();
        let letter =
            |(name, subscripts): &(String, usize)| format!("{name}{}", "_j".repeat(*subscripts));
        let sizes = conventions.sizes.iter().map(|(own, slot)| Inferred::Size(letter(own), *slot));
        let classes = conventions.classes.iter().map(|(name, script)| {
            Inferred::Classes(format!("{name}_{}", script.as_deref().unwrap_or("k")))
        });
        self.items.extend(sizes.chain(classes).map(|own| Item::Inferred(0, own)));
        self.items.extend(
            conventions.feature.clone().map(|letter| Item::Inferred(0, Inferred::Features(letter))),
        );
        if let Some(positive) = standard(r"\lambda > 0").filter(|_| self.survey.has_dirichlet_prior)
        {
            self.infer_assumption(positive, 0, Source::Defined);
        }
        let two = conventions.second_label.map(|label| ("K = 2", Inferred::TwoClasses(label)));
        for (formula, inferred) in
            two.into_iter().chain(conventions.is_binary.then_some(("S_j = 2", Inferred::TwoValues)))
        {
            self.section
                .assumptions
                .extend(standard(formula).map(|own| Assumption::new(own, 0, Source::Convention)));
            self.items.push(Item::Inferred(0, inferred));
        }
    }

    /// Gives a meaning to each letter of these sides that has none, but for the one that is being defined.
    pub(super) fn infer_letters(&mut self, sides: &[Formula], defined: Option<&Node>, line: usize) {
        let defined = defined
            .map(|head| if let Node::Log(inner) = head { inner } else { head })
            .and_then(Node::head);
        let nodes: Vec<_> =
            sides.iter().filter_map(|side| self.section.scope.parse(side).ok()).collect();
        self.infer_classifiers(&nodes, line);
        let multipliers = self.renew_multipliers(&nodes);
        // A symbol that is still missing after its guess is left unread.
        let mut tried = Vec::new();
        for side in sides {
            while let Some(node) = self.section.scope.parse(side).ok()
                && let Some(symbol) = self.section.scope.missing(&node).filter(|own| {
                    defined.is_none_or(|head| {
                        head.name != own.name || head.below.len() != own.below.len()
                    })
                })
                && !self.section.scope.is_named(&symbol)
                && !tried.contains(&symbol)
                && self.infer(&symbol, &node, defined.is_some(), line).is_some()
            {
                tried.push(symbol);
            }
        }
        for (letter, constraint) in multipliers {
            self.infer_multiplier(&letter, &constraint, line);
        }
    }

    fn infer_classifiers(&mut self, nodes: &[Node], line: usize) {
        for head in nodes.iter().flat_map(Node::parts).filter_map(Node::head) {
            if self.survey.classifiers.contains(&head.name)
                && !self.section.scope.is_named(head)
                && head.below.is_empty()
                && !self.names.unread.contains(&(head.name.clone(), 0))
            {
                self.section.scope.classifier(&head.name);
                self.items.push(Item::Inferred(line, Inferred::Classifier(head.name.clone())));
            }
        }
    }

    /// Makes λ what this chain uses it as, and returns the letters that multiply a constraint for the first time.
    fn renew_multipliers(&mut self, nodes: &[Node]) -> Vec<(Symbol, Node)> {
        let (scope, lambda) =
            (&mut self.section.scope, Symbol { name: "λ".into(), ..Symbol::default() });
        let is_smoothing = nodes.iter().any(shapes::smooths);
        let is_declared = self.section.assumptions.iter().any(|own| {
            own.source == Source::Declared && own.statement.any(&|real| *real == Real::lambda())
        });
        if is_smoothing && scope.is_guessed(&lambda) {
            scope.forget("λ");
            self.multipliers.remove("λ");
        }
        let is_free = |letter: &Symbol| {
            (scope.is_guessed(letter) || !scope.is_named(letter))
                && (*letter != lambda || !is_smoothing && !is_declared)
        };
        let found = nodes
            .iter()
            .flat_map(Node::parts)
            .flat_map(shapes::multipliers)
            .filter(|(letter, _)| is_free(letter));
        let found = found.filter(|(letter, constraint)| {
            self.multipliers.get(&letter.name) != Some(&constrained_name(constraint))
        });
        let found: Vec<_> =
            found.map(|(letter, constraint)| (letter.clone(), constraint.clone())).collect();
        let is_stationary = nodes.iter().any(|node| node.mentions("λ"))
            && (!self.slopes.is_empty()
                || self.heard.zero
                || self.heard.derivative && nodes.iter().any(|node| node.is(0))
                || nodes.iter().any(|node| matches!(node, Node::Derivative(..))));
        if is_stationary
            && self.survey.speaks_of_multipliers
            && is_free(&lambda)
            && !scope.is_named(&lambda)
        {
            scope.guess("λ", Vec::new(), Vec::new());
        }
        found
    }

    /// A multiplier is any real, and there is one for each instance of its constraint.
    fn infer_multiplier(&mut self, letter: &Symbol, constraint: &Node, line: usize) -> Option<()> {
        let scope = &mut self.section.scope;
        let mut free = scope.meaning(constraint).ok()?.free;
        let slots = letter
            .below
            .iter()
            .map(|script| Some(free.iter().find(|(own, _)| Some(&**own) == script.bare())?.1))
            .collect::<Option<_>>()?;
        free.retain(|(own, _)| !letter.below.contains(&Node::letter(own)));
        scope.guess(&letter.name, slots, free);
        scope.free_entries();
        self.multipliers.insert(letter.name.clone(), constrained_name(constraint));
        let real = scope.meaning(&Node::Symbol(letter.clone())).ok()?.real;
        self.items.retain(|item| !matches!(item, Item::Inferred(at, Inferred::Unknown(own)) if *at == line && own.entry().is_some_and(|own| show::name(&own.family) == letter.name)));
        self.items.push(Item::Inferred(line, Inferred::Multiplier(real.into())));
        let total = Node::Add(shapes::constrained(constraint)?.into_iter().cloned().collect());
        let statement = scope.statement(None, &total, Relation::Equal, &Node::whole(1)).ok()?;
        self.infer_assumption(statement, line, Source::Stated);
        Some(())
    }

    /// Declares one symbol: by the page's own equation for it, by the habit that it shows, or as an unknown.
    fn infer(
        &mut self,
        symbol: &Symbol,
        side: &Node,
        is_in_definition: bool,
        line: usize,
    ) -> Option<()> {
        let slots = self.survey.slots(symbol).cloned().unwrap_or_default();
        let unwritten = self.unwritten(&slots).unwrap_or_default();
        let scope = &mut self.section.scope;
        let meaning = self
            .survey
            .meaning(symbol)
            .map(|(name, value)| (Node::Symbol(name.clone()), value.clone()));
        let mut meanings = meaning.into_iter().chain(habitual(
            scope,
            symbol,
            self.survey.slots(symbol).map(|own| &own[..]),
            self.survey.counts.contains(&symbol.name),
        ));
        if let Some((head, body, meaning)) =
            meanings.find_map(|(head, body)| scope.meaning(&body).ok().map(|own| (head, body, own)))
        {
            scope.define(&head, body, Some(line)).ok()?.then_some(())?;
            self.items.push(Item::Inferred(
                line,
                Inferred::Definition(show::node(&head), meaning.real.into()),
            ));
            return Some(());
        } else if !self.survey.is_number(symbol)
            || self.names.unread.contains(&(symbol.name.clone(), symbol.below.len()))
        {
            return None;
        }
        let is_prior = symbol.below == [Node::letter("y")];
        let own = literal(symbol)
            .filter(|own| {
                is_prior
                    || self.survey.slots(symbol).is_none()
                    || own.name.ends_with("_0") && scope.conventions.second_label != Some(0)
            })
            .unwrap_or(symbol.clone());
        let usual = || {
            own.below.iter().map(|script| usual_slot(script.bare().unwrap_or_default())).collect()
        };
        let slots: Vec<_> = self.survey.slots(&own).cloned().unwrap_or_else(usual);
        scope.guess(&own.name, slots.clone(), unwritten.clone());
        // A parameter of a function of one class, or one feature, is that one's own.
        let function = if let Node::Derivative(body, _) = side {
            Some(&**body)
        } else {
            is_in_definition.then_some(side)
        };
        if let Some(mut meaning) = function
            .filter(|_| scope.conventions.variables.contains(&own.name) && unwritten.is_empty())
            .and_then(|body| scope.meaning(body).ok())
        {
            meaning.free.retain(|(letter, slot)| {
                !own.below.contains(&Node::letter(letter))
                    && !slots.contains(slot)
                    && *slot != Slot::Input
                    && (*slot != Slot::Feature || !slots.contains(&Slot::Value))
            });
            scope.guess(&own.name, slots, meaning.free);
        }
        let real = scope.meaning(&Node::Symbol(symbol.clone())).ok()?.real;
        self.items.push(Item::Inferred(line, Inferred::Unknown(real.into())));
        Some(())
    }

    /// Assumes something that no line declared, unless it is assumed already.
    pub(super) fn infer_assumption(&mut self, statement: Statement, line: usize, source: Source) {
        let assumption = Assumption::new(statement, line, source);
        if !self.section.assumptions.iter().any(|own| own.is_like(&assumption)) {
            self.items
                .push(Item::Inferred(line, Inferred::Assumed(assumption.statement.clone().into())));
            self.section.assumptions.push(assumption);
        }
    }

    /// What must hold of the undeclared letters for a statement to be defined. A plain bound on one stays assumed.
    pub(super) fn presume(&mut self, statement: &Statement, line: usize) -> Vec<Assumption> {
        // To speak of the third feature is to have one.
        let terms = statement
            .reals()
            .into_iter()
            .filter_map(|real| crate::lower::Lowering::default().real(real));
        let mut features = 1;
        terms.for_each(|term| {
            term.any_index(&mut |index| {
                features =
                    features.max(if let Index::Nth(n, Sort::Feature) = index { *n } else { 1 });
                false
            });
        });
        let enough =
            (2..=3).contains(&features).then(|| standard(&format!(r"n \ge {features}"))).flatten();
        let mut own = Vec::from_iter(enough.map(|own| Assumption::new(own, line, Source::Defined)));
        // A student may leave it unsaid that a count is not 0.
        let is_unsaid = |own: &Condition| {
            own.excuses.is_empty()
                && own.real.any(&|real| matches!(real, Real::Count(..) | Real::Indicator(_)))
        };
        let is_task = self.marking.is_some();
        for mut condition in conditions(statement).into_iter().filter(|own| {
            !own.presumed
                && own.signs != Signs::ZERO
                && (own.real.any(&is_guessed) || is_task && is_unsaid(own))
        }) {
            let letter = condition.real.complemented().unwrap_or(&condition.real);
            let is_plain = condition.signs != Signs::NON_ZERO
                && !letter
                    .any(&|own| matches!(own, Real::Entry(own) if own.family.contains(UNREAD)))
                && is_guessed(if let Real::Sum(_, body) = letter { body } else { letter });
            condition.signs = if is_plain { Signs::POSITIVE } else { condition.signs };
            match condition.statement() {
                Some(bound) if is_plain => self.infer_assumption(bound, line, Source::Defined),
                needed => {
                    own.extend(needed.map(|needed| Assumption::new(needed, line, Source::Defined)))
                }
            }
        }
        own
    }

    /// The same for what a name has just been defined as.
    pub(super) fn presume_of(&mut self, name: Option<&Node>, line: usize) {
        if let Some(statement) = name.and_then(|name| {
            self.section.scope.statement(None, name, Relation::Equal, &Node::whole(0)).ok()
        }) {
            self.presume(&statement, line);
        }
    }
}

/// What a constraint is on, whichever way round and with whatever index it is written.
fn constrained_name(constraint: &Node) -> String {
    let entries = shapes::constrained(constraint).unwrap_or_default();
    let entry = entries.first().map(|own| if let Node::Big(.., body) = own { body } else { *own });
    entry
        .and_then(|own| Some(format!("{}{}", own.head()?.name, own.children().len())))
        .unwrap_or_default()
}

/// The usual meaning of φ_y, φ_{j|y=1}, n_k and their like: the name, and what it stands for.
fn habitual(
    scope: &Scope,
    symbol: &Symbol,
    slots: Option<&[Slot]>,
    is_said: bool,
) -> Option<(Node, Node)> {
    let conventions = &scope.conventions;
    let is_count = (is_said || ["N", "n", "m", "M", "C"].contains(&&*symbol.name))
        && !conventions.variables.contains(&symbol.name);
    let (letters, body): (Vec<_>, _) = match (&symbol.below[..], slots) {
        ([label], _)
            if conventions.second_label.is_some()
                && symbol.name == "φ"
                && label.bare() == Some("y") =>
        {
            (vec!["y"], "P(Y=c_1)")
        }
        ([_, _], _)
            if symbol.is_conditional
                && conventions.is_binary
                && !crate::read::is_objective(&symbol.name) =>
        {
            (vec!["j", "k"], "P(X_j=1|Y=c_k)")
        }
        ([_], Some([Slot::Class])) | ([Node::Number(_)], None) if is_count => (vec!["k"], "|D_k|"),
        ([_, _] | [_, _, _], Some(slots))
            if is_count
                && [Slot::Value, Slot::Class, Slot::Feature][..slots.len()]
                    .iter()
                    .all(|slot| slots.contains(slot)) =>
        {
            (
                slots
                    .iter()
                    .map(|slot| {
                        if *slot == Slot::Feature {
                            "j"
                        } else if *slot == Slot::Value {
                            "l"
                        } else {
                            "k"
                        }
                    })
                    .collect(),
                "N_{jlk}",
            )
        }
        _ => return None,
    };
    // The page may use k for a size.
    let class = if conventions.size("k", 0).is_some() { "q" } else { "k" };
    let letters = letters.into_iter().map(|letter| if letter == "k" { class } else { letter });
    let body = Scope::default().parse(&Formula::new(&body.replace('k', class))).ok()?;
    Some((
        Node::Symbol(Symbol {
            name: symbol.name.clone(),
            below: letters.map(Node::letter).collect(),
            ..Symbol::default()
        }),
        body,
    ))
}
