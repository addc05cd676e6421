//! Which models meet which assumptions. Every step of a page, and every script of a class, asks that
//! of the same models.

use std::cell::{Cell, RefCell};
use std::hash::Hash;
use std::rc::Rc;

use foldhash::HashMap;

use super::model::{Fit, Model};
use super::sizes::Sizes;
use crate::tree::Statement;

/// The most sets of assumptions that a thread remembers.
const MAX_KEPT: usize = 96;

/// What is known of one set of assumptions.
#[derive(Default)]
pub struct Memory {
    /// Whether the model with these sizes and this seed meets them.
    pub meets: Answers<(Sizes, u64), bool>,
    /// The fitted model, if its unknowns can be solved so that it meets them.
    pub solved: Answers<(Sizes, Fit), Option<Model>>,
}

impl Memory {
    pub fn of(assumptions: &[Statement]) -> Rc<Self> {
        thread_local!(static KEPT: RefCell<Vec<(Vec<Statement>, Rc<Memory>)>> = RefCell::default());
        KEPT.with_borrow_mut(|kept| {
            let known =
                kept.iter().rposition(|(own, _)| own == assumptions).map(|at| kept.remove(at));
            let entry = known.unwrap_or_else(|| (assumptions.to_vec(), Rc::default()));
            kept.drain(..kept.len().saturating_sub(MAX_KEPT));
            kept.push(entry);
            kept[kept.len() - 1].1.clone()
        })
    }
}

/// Each answer, and the work of finding it.
pub struct Answers<Q, A>(RefCell<HashMap<Q, (A, usize)>>);

impl<Q, A> Default for Answers<Q, A> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<Q: Clone + Eq + Hash, A: Clone> Answers<Q, A> {
    /// An answer from memory costs the same fuel, so no verdict depends on what was checked before it.
    pub fn to(&self, question: &Q, fuel: &Cell<usize>, find: impl FnOnce() -> A) -> A {
        let before = fuel.get();
        if let Some((answer, cost)) = self.0.borrow().get(question).filter(|own| own.1 < before) {
            fuel.set(before - cost);
            return answer.clone();
        }
        let answer = find();
        if fuel.get() > 0 {
            self.0.borrow_mut().insert(question.clone(), (answer.clone(), before - fuel.get()));
        }
        answer
    }
}
