//! Recasts a goal and its facts with a short name for each prior and conditional.
//!
//! Written out, these are ratios of sums over the joint distribution, which logarithms tear apart.

use std::rc::Rc;

use bayeswork_kernel::{Index, Signs, Sort, Term, Theorem, Variable};

use super::facts::{Values, fillings, indices, pairs, shape};
use super::{Effort, Prover};
use crate::tree::component;

pub struct Recast {
    /// Each says that a prior or a conditional, written out, is its name.
    pub tables: [Theorem; 2],
    /// That a class, or a value, is the first or the second.
    pub covers: Vec<Theorem>,
    /// Under conditional independence: that the joint probability is the product.
    joint: Option<Theorem>,
    /// That the second of two priors or conditionals is 1 less the first.
    pub complements: Vec<Theorem>,
}

/// The values that make a pattern this term.
fn matched(pattern: &Term, term: &Term) -> Option<Values> {
    (shape(pattern) == shape(term)).then_some(())?;
    let all = fillings(Vec::new(), &pattern.variables(), &indices(term));
    all.into_iter().find(|values| pattern.replace(&pairs(values)) == *term)
}

/// The instance of an equation whose left side is this term.
pub fn instance(equation: &Theorem, term: &Term) -> Option<Theorem> {
    equation.instantiate(&matched(equation.sides()?.0, term)?)
}

impl Prover {
    pub fn recasting(
        given: Vec<Theorem>,
        mut covers: Vec<Theorem>,
        tables: [Theorem; 2],
        effort: Effort,
    ) -> Self {
        covers.retain(|cover| {
            cover.fact().term.any_index(&mut |index| matches!(index, Index::Nth(2, _)))
                && !cover.fact().term.any_index(&mut |index| matches!(index, Index::Nth(3, _)))
        });
        let mut seen = std::collections::HashSet::new();
        let given = given.into_iter().filter(|own| seen.insert(own.fact().clone()));
        let (signs, equations): (Vec<_>, Vec<_>) =
            given.partition(|own| own.fact().signs != Signs::ZERO);
        let mut plain = Self::new(signs.clone(), Vec::new(), effort);
        let signs = [plain.table_facts(&signs, &tables), signs].concat();
        let (sums, complements) = plain.totals(&signs, &tables, &covers);
        let mut recast = Recast { tables, covers, joint: None, complements };
        let folded = |plain: &mut Self, recast: &Recast, all: &[Theorem]| -> Vec<_> {
            all.iter()
                .filter_map(|own| own.across(&plain.folded(recast, &own.fact().term)))
                .collect()
        };
        let (signs, mut equations) =
            (folded(&mut plain, &recast, &signs), folded(&mut plain, &recast, &equations));
        let seconds = signs
            .iter()
            .flat_map(|own| recast.complements.iter().map(move |equation| (own, equation)));
        let seconds = seconds.filter_map(|(own, equation)| {
            own.across(&equation.instantiate(&matched(equation.sides()?.1, &own.fact().term)?)?)
        });
        let signs = [seconds.collect(), signs].concat();
        let has_joint = |own: &&Theorem| {
            own.fact().term.any(&|term| matches!(term, Term::Joint(..)))
                && own.fact().term.any(&|term| matches!(term, Term::Product(..)))
        };
        let products: Vec<_> = equations.iter().filter(has_joint).cloned().collect();
        let mut prover = Self::new(
            [&signs[..], &products].concat(),
            Vec::new(),
            Effort { fuel: plain.fuel, ..effort },
        );
        recast.joint = (!products.is_empty()).then(|| prover.factorised(&recast)).flatten();
        equations.extend(folded(&mut plain, &recast, &sums));
        let recast = Rc::new(recast);
        let facts = prover.in_cases(&recast, signs, equations);
        Self {
            recast: Some(recast),
            ..Self::new(facts, Vec::new(), Effort { fuel: prover.fuel, ..effort })
        }
    }

    /// Like `prove`, but for a term as it was lowered.
    pub fn establish(&mut self, term: &Term, wanted: Signs) -> Option<Theorem> {
        let Some(recast) = self.recast.clone() else { return self.prove(term, wanted) };
        let folded = self.folded(&recast, term);
        let cases = self.cases(&recast, folded.sides()?.1, wanted == Signs::ZERO)?;
        self.prove(cases.sides()?.1, wanted)?.across(&cases)?.across(&folded)
    }

    /// The term, with the names in it.
    pub(super) fn folded(&mut self, recast: &Recast, term: &Term) -> Theorem {
        Theorem::rewrite(term, &mut |part| {
            if let Some(named) = recast.tables.iter().find_map(|table| instance(table, part)) {
                return Some(named);
            }
            let is_weighted = |body: &Term| matches!(body, Term::Multiply(items) if matches!(items.first(), Some(Term::Joint(Index::Bound(1), Index::Bound(0)))));
            let normal = match part {
                Term::Joint(..) => return instance(recast.joint.as_ref()?, part),
                Term::Sum(Sort::Input, inner) if matches!(&**inner, Term::Sum(Sort::Class, body) if is_weighted(body)) => {
                    self.normal(part)?.0
                }
                _ => return None,
            };
            // The joint probability within a marginal that has no name is that marginal's own definition.
            let new = normal.sides()?.1;
            let joint = recast
                .joint
                .as_ref()
                .filter(|_| !new.any(&|inner| matches!(inner, Term::Sum(Sort::Input, _))));
            let Some(joint) = joint else { return Some(normal) };
            self.chained(&normal, &Theorem::rewrite(new, &mut |inner| instance(joint, inner)))
        })
    }

    /// From a = b and b = c, that a = c.
    pub(super) fn chained(&mut self, first: &Theorem, second: &Theorem) -> Option<Theorem> {
        let ((a, b), (_, c)) = (first.sides()?, second.sides()?);
        if b == c {
            return Some(first.clone());
        }
        let mut is_first = true;
        let term = a.minus(b);
        // Only the b on the right is replaced, and not one within a.
        let step = Theorem::rewrite(&term, &mut |part| {
            if part == a && std::mem::take(&mut is_first) {
                return Some(Theorem::rewrite(a, &mut |_| None));
            }
            (part == b).then(|| second.clone())
        });
        first.across(&step)
    }

    /// Each entry is at least 0, and positive if its joint probability is.
    fn table_facts(&mut self, given: &[Theorem], tables: &[Theorem; 2]) -> Vec<Theorem> {
        let written: Vec<_> = tables.iter().filter_map(|table| Some(table.sides()?.0)).collect();
        let mut facts: Vec<_> =
            written.iter().filter_map(|own| self.signs(own, Signs::NON_NEGATIVE)).collect();
        let Some(conditional) = written.get(1) else { return facts };
        for fact in given.iter().map(Theorem::fact).filter(|fact| fact.signs == Signs::POSITIVE) {
            let values = conditional.children().next().and_then(|joint| matched(joint, &fact.term));
            facts.extend(values.and_then(|values| {
                self.signs(&conditional.replace(&pairs(&values)), Signs::POSITIVE)
            }));
        }
        facts
    }

    /// That each row of a table sums to 1; or, if it has two entries, that the second is 1 less the first.
    fn totals(
        &mut self,
        given: &[Theorem],
        tables: &[Theorem; 2],
        covers: &[Theorem],
    ) -> (Vec<Theorem>, Vec<Theorem>) {
        let (mut sums, mut complements) = (Vec::new(), Vec::new());
        let Some((prior, _)) = tables[0].sides() else { return (sums, complements) };
        let positive = given.iter().filter(|own| own.fact().signs == Signs::POSITIVE);
        let mut classes: Vec<_> =
            positive.filter_map(|own| Some(matched(prior, &own.fact().term)?.pop()?.1)).collect();
        let is_general = classes.iter().any(|own| matches!(own, Index::Free(_)));
        classes.retain(|own| matches!(own, Index::Free(_)) == is_general);
        classes.sort();
        classes.dedup_by(|a, b| a == b || is_general);
        let conditionals = classes.iter().filter_map(|class| {
            let own = tables[1]
                .fact()
                .term
                .variables()
                .into_iter()
                .find(|own| own.sort == Sort::Class)?;
            tables[1].instantiate(&[(own, class.clone())])
        });
        for table in [tables[0].clone()].into_iter().chain(conditionals) {
            let Some((variable, (written, _))) =
                table.fact().term.variables().pop().zip(table.sides())
            else {
                continue;
            };
            match covers.iter().find(|cover| {
                (cover.fact().term.variables().len() == 1) == (variable.sort == Sort::Class)
            }) {
                Some(cover) => complements.extend(self.complement(&table, &variable, cover)),
                None => sums.extend(
                    self.prove(&written.sum(&variable).minus(&Term::whole(1)), Signs::ZERO),
                ),
            }
        }
        (sums, complements)
    }

    fn complement(
        &mut self,
        table: &Theorem,
        variable: &Variable,
        cover: &Theorem,
    ) -> Option<Theorem> {
        let (written, _) = table.sides()?;
        let own = Index::Free(variable.clone());
        let each = self
            .signs(written, Signs::ANY)?
            .times(&self.covering(cover, &own)?)
            .summed(variable)?;
        let total = self.prove(&written.sum(variable).minus(&Term::whole(1)), Signs::ZERO)?;
        let [first, second] = [1, 2].map(|n| {
            table.instantiate(&[(variable.clone(), Index::Nth(n, variable.sort.clone()))])
        });
        let (first, second) = (first?, second?);
        let named = self.signs(&Term::whole(-1), Signs::NEGATIVE)?.times(&first.plus(&second));
        let goal = second.sides()?.1.minus(&Term::whole(1).minus(first.sides()?.1));
        self.restate(&each.plus(&total).plus(&named), &goal)
    }

    fn factorised(&mut self, recast: &Recast) -> Option<Theorem> {
        let variable = |id, sort| Variable { id, sort };
        let feature = variable(3, Sort::Feature);
        let [input, class, own] =
            [variable(1, Sort::Input), variable(2, Sort::Class), feature.clone()].map(Index::Free);
        let Term::Symbol(name, _) = recast.tables[0].sides()?.1 else { return None };
        let conditional = Term::Symbol(
            name.clone(),
            [own.clone(), component(input.clone(), own), class.clone()].into(),
        );
        let product = Term::Symbol(name.clone(), [class.clone()].into())
            .times(&Term::Product(Sort::Feature, conditional.close(&feature).into()));
        self.prove(&Term::Joint(input, class).minus(&product), Signs::ZERO)
    }
}
