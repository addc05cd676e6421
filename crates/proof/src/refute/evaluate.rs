//! The value of a statement in one model. Refutations trust this, and it shares no algebra with the
//! kernel: derivatives are dual numbers, and integrals come from factorials.

use std::cell::Cell;
use std::rc::Rc;

use bayeswork_core::Rational;
use bayeswork_core::number::whole;
use bayeswork_kernel::{Index, Signs, Sort, Variable};

use super::dual::Dual;
use super::model::{Model, Subscripts, factorial};
use super::value::Value;
use crate::tree::{
    CLASS_OF, COMPONENT, Dependent, Entry, Event, INPUT_OF, Outcome, PROBABILITY, Range, Real,
};

const MAX_BITS: u64 = 20_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop<'a> {
    /// This part has no value: it is divided by and 0, or logged and not positive.
    Undefined(&'a Real),
    /// An element is named that this sort lacks.
    OutOfRange(&'a Sort),
    /// This model says nothing: its value is irrational, or the work ran out.
    Unknown,
}

/// The family and the subscripts of what is being differentiated by, and the entries that depend on it.
type By<'a> = (&'a str, Rc<[usize]>, &'a [Dependent]);

pub struct Evaluator<'a> {
    pub model: &'a Model,
    /// Each variable's id, and the element that it stands for.
    pub bound: Vec<(u64, usize)>,
    pub fuel: &'a Cell<usize>,
    by: Option<By<'a>>,
    /// The points on simplices.
    points: Vec<(Rc<str>, Vec<Rational>)>,
}

impl<'a> Evaluator<'a> {
    pub fn new(model: &'a Model, fuel: &'a Cell<usize>) -> Self {
        Self { model, bound: Vec::new(), fuel, by: None, points: Vec::new() }
    }

    pub fn size<'s>(&self, sort: &'s Sort) -> Result<usize, Stop<'s>> {
        Ok(match sort {
            Sort::Sample => self.model.samples.len(),
            Sort::Class => self.model.classes,
            Sort::Feature => self.model.sizes.len(),
            Sort::Value(feature) => self.model.sizes[self.index(feature)?],
            Sort::Input => self.model.inputs(),
        })
    }

    /// Nearly every index is a variable, so that case is kept small enough to inline.
    #[inline]
    pub fn index<'i>(&self, index: &'i Index) -> Result<usize, Stop<'i>> {
        let Index::Free(variable) = index else { return self.worked_out(index) };
        let found = self.bound.iter().rfind(|(id, _)| *id == variable.id);
        found.map(|(_, at)| *at).ok_or(Stop::Unknown)
    }

    fn worked_out<'i>(&self, index: &'i Index) -> Result<usize, Stop<'i>> {
        match index {
            Index::Nth(n, sort) => Some(*n as usize - 1)
                .filter(|&at| self.size(sort).is_ok_and(|size| at < size))
                .ok_or(Stop::OutOfRange(sort)),
            Index::Last(sort) => Ok(self.size(sort)? - 1),
            Index::Apply(name, arguments, sort) => self.apply(name, arguments, sort),
            Index::Free(_) | Index::Bound(_) => Err(Stop::Unknown),
        }
    }

    fn apply<'i>(
        &self,
        name: &Rc<str>,
        arguments: &'i [Index],
        sort: &'i Sort,
    ) -> Result<usize, Stop<'i>> {
        let Some(first) = arguments.first() else {
            return Ok(self.model.roll(name, self.size(sort)?));
        };
        let first = self.index(first)?;
        Ok(match &**name {
            CLASS_OF => self.model.samples[first].1,
            INPUT_OF => self.model.samples[first].0,
            COMPONENT => self.model.value(first, self.index(&arguments[1])?),
            _ => self.model.decision(name, first),
        })
    }

    fn indices<'e>(&self, entry: &'e Entry) -> Result<Subscripts, Stop<'e>> {
        entry.indices.iter().map(|index| self.index(index)).collect()
    }

    pub fn with<T>(
        &mut self,
        variable: &Variable,
        at: usize,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.bound.push((variable.id, at));
        let result = work(self);
        self.bound.pop();
        result
    }

    /// Does the work for each element of a range.
    fn each(
        &mut self,
        range: &'a Range,
        mut work: impl FnMut(&mut Self) -> Result<(), Stop<'a>>,
    ) -> Result<(), Stop<'a>> {
        let size = self.size(&range.variable.sort)?;
        let end = match &range.stray_bound {
            Some(bound) => self
                .dual(bound)?
                .value
                .rational()
                .and_then(|end| end.integer::<usize>())
                .ok_or(Stop::Unknown)?,
            None => size,
        };
        (end <= size).then_some(()).ok_or(Stop::OutOfRange(&range.variable.sort))?;
        (0..end).try_for_each(|at| {
            self.with(&range.variable, at, |own| match &range.guard {
                Some(guard) if !own.holds(guard)? => Ok(()),
                _ => work(own),
            })
        })
    }

    pub fn holds(&mut self, event: &'a Event) -> Result<bool, Stop<'a>> {
        Ok(match event {
            Event::Equal(a, b) => self.index(a)? == self.index(b)?,
            Event::Not(inner) => !self.holds(inner)?,
            Event::And(events) => {
                events.iter().try_fold(true, |all, event| Ok(self.holds(event)? && all))?
            }
            Event::All(range, inner) => {
                let mut all = true;
                self.each(range, |own| own.holds(inner).map(|holds| all &= holds))?;
                all
            }
        })
    }

    /// Does the work for each outcome that has any weight.
    fn outcomes(
        &mut self,
        outcome: &Outcome,
        mut work: impl FnMut(&mut Self, u64) -> Result<(), Stop<'a>>,
    ) -> Result<(), Stop<'a>> {
        let model = self.model;
        self.fuel.set(self.fuel.get().saturating_sub(model.inputs() * model.classes / 4));
        model.joint().iter().enumerate().try_for_each(|(input, row)| {
            self.with(&outcome.input, input, |own| {
                let mut cells = row.iter().enumerate().filter(|(_, weight)| **weight > 0);
                cells.try_for_each(|(class, &weight)| {
                    own.with(&outcome.class, class, |own| work(own, weight))
                })
            })
        })
    }

    pub fn value(&mut self, real: &'a Real) -> Result<Value, Stop<'a>> {
        Ok(self.dual(real)?.value)
    }

    /// Multiplies by the factors that have a logarithm, or by the others. Returns whether it left any out.
    fn factors(
        &mut self,
        real: &'a Real,
        logged: bool,
        product: &mut Dual,
    ) -> Result<bool, Stop<'a>> {
        match real {
            Real::Multiply(items) => items.iter().try_fold(false, |left_out, item| {
                Ok(self.factors(item, logged, product)? || left_out)
            }),
            _ if real.has_log() != logged => Ok(true),
            _ => self.dual(real).map(|factor| product.multiply(&factor)).map(|()| false),
        }
    }

    fn dual(&mut self, real: &'a Real) -> Result<Dual, Stop<'a>> {
        self.fuel.set(self.fuel.get().checked_sub(1).ok_or(Stop::Unknown)?);
        let number = |dual: &Dual| dual.value.rational().ok_or(Stop::Unknown);
        let dual = match real {
            // What is not worked out from other values cannot grow past the limit.
            Real::Number(number) => return Ok(Dual::constant(number.clone())),
            Real::Size(sort) => return self.size(sort).map(Dual::constant),
            Real::Entry(entry) => {
                let at = self.indices(entry)?;
                let value = match self.points.iter().rfind(|(family, _)| *family == entry.family) {
                    Some((_, point)) => point[at[0]].clone(),
                    None => self.model.entry(entry, at),
                };
                Dual::new(value, self.slope(real)?)
            }
            Real::Count(class, value) => {
                self.fuel.set(self.fuel.get().saturating_sub(self.model.samples.len() / 5));
                let value = value.as_ref().map(|value| {
                    Ok((
                        self.index(crate::tree::feature_of(value).ok_or(Stop::Unknown)?)?,
                        self.index(value)?,
                    ))
                });
                return Ok(Dual::constant(
                    self.model.count(self.index(class)?, value.transpose()?),
                ));
            }
            Real::Indicator(event) => return Ok(Dual::constant(u8::from(self.holds(event)?))),
            Real::Probability(outcome, event, given) => {
                let (mut within, mut among) = (0, 0);
                self.outcomes(outcome, |own, weight| {
                    if given.as_ref().map_or(Ok(true), |given| own.holds(given))? {
                        (within, among) =
                            (within + weight * u64::from(own.holds(event)?), among + weight);
                    }
                    Ok(())
                })?;
                (among > 0).then_some(()).ok_or(Stop::Undefined(real))?;
                Dual::new(Rational::from(within) / Rational::from(among), self.slope(real)?)
            }
            Real::Expectation(outcome, body) => {
                let (mut sum, total) = (Dual::default(), Rational::from(self.model.total()));
                self.slope(real)?;
                self.outcomes(outcome, |own, weight| {
                    let mut term = own.dual(body)?;
                    term.multiply(&Dual::constant(Rational::from(weight) / &total));
                    sum.add(term);
                    Ok(())
                })?;
                sum
            }
            Real::Add(items) => {
                let mut sum = Dual::default();
                items.iter().try_for_each(|item| self.dual(item).map(|term| sum.add(term)))?;
                sum
            }
            Real::Multiply(_) => {
                let mut product = Dual::constant(Rational::ONE);
                let has_log = self.factors(real, false, &mut product)?;
                // A zero factor excuses every logarithm in its term.
                if has_log && !product.is_zero() {
                    self.factors(real, true, &mut product)?;
                }
                product
            }
            Real::Inverse(inner) => {
                let dual = self.dual(inner)?;
                let inverse = Some(number(&dual)?)
                    .filter(|value| !value.is_zero())
                    .ok_or(Stop::Undefined(inner))?
                    .recip();
                dual.chained(inverse.clone(), || -inverse.pow(2))
            }
            Real::Log(inner) => {
                let dual = self.dual(inner)?;
                let value = Some(number(&dual)?)
                    .filter(Rational::is_positive)
                    .ok_or(Stop::Undefined(inner))?;
                dual.chained(Value::log(&value), || value.recip())
            }
            Real::Exp(inner) => {
                let dual = self.dual(inner)?;
                let value = dual.value.exp().ok_or(Stop::Unknown)?;
                dual.chained(value.clone(), || value)
            }
            Real::Power(base, exponent) => {
                let (dual, power) = (self.dual(base)?, self.dual(exponent)?);
                let times = Some(number(&power)?)
                    .filter(|_| power.is_constant())
                    .and_then(|times| times.integer::<i32>());
                let (value, times) =
                    (number(&dual)?, times.filter(|times| times.abs() < 200).ok_or(Stop::Unknown)?);
                (times >= 0 || value.is_positive()).then_some(()).ok_or(Stop::Undefined(base))?;
                dual.chained(value.pow(times), || match times {
                    0 => Rational::ZERO,
                    _ => value.pow(times - 1) * Rational::from(times),
                })
            }
            Real::Sum(range, body) => {
                let mut sum = Dual::default();
                self.each(range, |own| own.dual(body).map(|term| sum.add(term)))?;
                sum
            }
            Real::Product(range, body) => {
                let mut product = Dual::constant(Rational::ONE);
                self.each(range, |own| own.dual(body).map(|own| product.multiply(&own)))?;
                product
            }
            Real::Max(range, body) => {
                let mut values = Vec::new();
                self.each(range, |own| {
                    let dual = own.dual(body)?;
                    dual.is_constant().then(|| values.push(dual.value)).ok_or(Stop::Unknown)
                })?;
                Dual::new(
                    values[*maximisers(&values)?.first().ok_or(Stop::Unknown)?].clone(),
                    Value::default(),
                )
            }
            Real::Derivative(body, by, dependents) if self.by.is_none() => {
                let at = self.indices(by)?;
                self.by = Some((&by.family, at[..].into(), dependents));
                let is_dependent = dependents
                    .iter()
                    .map(|dependent| self.within(dependent, &at, |_| Ok(())))
                    .collect::<Result<Vec<_>, _>>();
                let slope = self.dual(body);
                self.by = None;
                // There is no derivative by an entry that the others fix.
                is_dependent?
                    .iter()
                    .all(Option::is_none)
                    .then_some(())
                    .ok_or(Stop::Undefined(real))?;
                Dual::new(slope?.slope(), Value::default())
            }
            Real::Integral(sort, family, body) if self.by.is_none() => Dual::constant(
                self.integral(self.size(sort)?, family, body)?.ok_or(Stop::Undefined(real))?,
            ),
            Real::Opaque(name, arguments) => {
                let duals =
                    arguments.iter().map(|own| self.dual(own)).collect::<Result<Vec<_>, _>>()?;
                let values = duals
                    .iter()
                    .map(|dual| dual.value.rational().filter(|_| dual.is_constant()))
                    .collect::<Option<Vec<_>>>();
                Dual::constant(
                    values
                        .and_then(|values| self.model.opaque(name, &values))
                        .ok_or(Stop::Unknown)?,
                )
            }
            Real::Derivative(..) | Real::Integral(..) => return Err(Stop::Unknown),
        };
        if dual.bits() > MAX_BITS { Err(Stop::Unknown) } else { Ok(dual) }
    }

    /// Does the work with a dependent entry's indices bound, if it is the entry at these.
    fn within<T>(
        &mut self,
        dependent: &'a Dependent,
        at: &[usize],
        work: impl FnOnce(&mut Self) -> Result<T, Stop<'a>>,
    ) -> Result<Option<T>, Stop<'a>> {
        let depth = self.bound.len();
        let pairs = dependent.entry.indices.iter().zip(at);
        self.bound.extend(pairs.filter_map(|(index, &at)| {
            if let Index::Free(variable) = index { Some((variable.id, at)) } else { None }
        }));
        let result = self
            .indices(&dependent.entry)
            .and_then(|own| (*own == *at).then(|| work(self)).transpose());
        self.bound.truncate(depth);
        result
    }

    /// The derivative of an unknown or a probability.
    fn slope(&mut self, real: &'a Real) -> Result<Value, Stop<'a>> {
        let Some((family, by, dependents)) = self.by.clone() else { return Ok(Value::default()) };
        let entry = match real.entry() {
            Some(entry) if *entry.family == *family => entry,
            None if *family == *PROBABILITY => return Err(Stop::Unknown),
            _ => return Ok(Value::default()),
        };
        let at = self.indices(&entry).map_err(|_| Stop::Unknown)?;
        for dependent in dependents.iter().filter(|own| own.entry.indices.len() == at.len()) {
            self.by = Some((family, by.clone(), &[]));
            let slope = self.within(dependent, &at, |own| own.dual(&dependent.value));
            self.by = Some((family, by.clone(), dependents));
            if let Some(dual) = slope? {
                return Ok(dual.slope());
            }
        }
        Ok(Rational::from(u8::from(*at == *by)).into())
    }

    /// ∫ c ∏ θ^e = c ∏ e! / (Σe + K − 1)!, with each e found by doubling its θ. `None` if it diverges.
    fn integral(
        &mut self,
        size: usize,
        family: &Rc<str>,
        body: &'a Real,
    ) -> Result<Option<Rational>, Stop<'a>> {
        let mut at = |point: Vec<Rational>| {
            self.points.push((family.clone(), point));
            let value = self.value(body);
            self.points.pop();
            value?.rational().ok_or(Stop::Unknown)
        };
        let constant = Some(at(vec![whole(1); size])?)
            .filter(|value| !value.is_zero())
            .ok_or(Stop::Unknown)?;
        let mut exponents = Vec::new();
        for doubled in 0..size {
            let ratio =
                at((0..size).map(|m| whole(1 + u8::from(m == doubled))).collect())? / &constant;
            exponents.push(
                (-9..99).find(|&exponent| whole(2).pow(exponent) == ratio).ok_or(Stop::Unknown)?,
            );
        }
        let probe: Vec<_> = (0..size).map(|m| whole(2 * m + 3) / whole(17)).collect();
        let expected: Rational =
            probe.iter().zip(&exponents).map(|(theta, &exponent)| theta.pow(exponent)).product();
        (at(probe)? == expected * &constant).then_some(()).ok_or(Stop::Unknown)?;
        let volume = exponents.iter().map(|&exponent| factorial(exponent)).product::<Rational>()
            / factorial(exponents.iter().sum::<i32>() + size as i32 - 1);
        if size == 1 && exponents[0] < 0 {
            Err(Stop::Unknown)
        } else {
            Ok(exponents.iter().all(|&exponent| exponent >= 0).then(|| constant * volume))
        }
    }
}

pub fn maximisers<'a>(values: &[Value]) -> Result<Vec<usize>, Stop<'a>> {
    let mut best: Vec<usize> = Vec::new();
    for (at, value) in values.iter().enumerate() {
        match best
            .first()
            .map_or(Some(Signs::POSITIVE), |&first| value.clone().minus(&values[first]).sign())
            .ok_or(Stop::Unknown)?
        {
            Signs::POSITIVE => best = vec![at],
            Signs::ZERO => best.push(at),
            _ => {}
        }
    }
    Ok(best)
}
