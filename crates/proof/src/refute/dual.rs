//! A value together with its derivative.

use bayeswork_core::Rational;

use super::value::Value;

#[derive(Default)]
pub struct Dual {
    pub value: Value,
    /// `None` for 0, which it is everywhere but under a derivative.
    slope: Option<Box<Value>>,
}

fn unless_zero(slope: Value) -> Option<Box<Value>> {
    (!slope.is_zero()).then(|| slope.into())
}

impl Dual {
    pub fn new(value: impl Into<Value>, slope: Value) -> Self {
        Self { value: value.into(), slope: unless_zero(slope) }
    }

    pub fn constant(number: impl Into<Rational>) -> Self {
        Self { value: number.into().into(), slope: None }
    }

    pub fn is_constant(&self) -> bool {
        self.slope.is_none()
    }

    pub fn is_zero(&self) -> bool {
        self.value.is_zero() && self.is_constant()
    }

    pub fn slope(&self) -> Value {
        self.slope.as_deref().cloned().unwrap_or_default()
    }

    pub fn bits(&self) -> u64 {
        self.value.bits() + self.slope.as_deref().map_or(0, Value::bits)
    }

    pub fn add(&mut self, other: Self) {
        if let Some(mut slope) = other.slope {
            slope.add(self.slope());
            self.slope = unless_zero(*slope);
        }
        self.value.add(other.value);
    }

    pub fn multiply(&mut self, factor: &Self) {
        if !self.is_constant() || !factor.is_constant() {
            let mut slope = self.slope().times(&factor.value);
            slope.add(factor.slope().times(&self.value));
            self.slope = unless_zero(slope);
        }
        self.value.multiply(&factor.value);
    }

    /// The chain rule: a function of this has that value, and that derivative here.
    pub fn chained(self, value: impl Into<Value>, derivative: impl FnOnce() -> Rational) -> Self {
        let slope = self.slope.map(|slope| slope.times(&derivative().into()));
        Self::new(value, slope.unwrap_or_default())
    }
}
