//! One formula of written working. Prose may follow it anywhere, so each rule takes what it can and
//! leaves the rest.
//!
//! ```text
//! sum      = ["-"] product {("+" | "-") product}
//! product  = fraction {["×" | "x" | "/" | "÷"] fraction}
//! fraction = power ["/" power]          where both sides look like counts
//! power    = atom ["^" script] ["%"]
//! atom     = number | "(" sum ")" | "{" sum "}" | "\frac" atom atom | probability
//!          | function atom | ("∑" | "∏") scripts product | name
//! ```

use bayeswork_core::number::{Decimal, whole};

use super::{Expr, Form};
use crate::MAX_NESTING;
use crate::token::{Gap, Kind, Token, span_of};

pub struct Parser<'a> {
    pub tokens: &'a [Token],
    pub at: usize,
    depth: usize,
    /// Reading restarts after each failure; this keeps the whole of it linear in the line.
    fuel: usize,
    /// Whether a limit was passed.
    pub overwhelmed: bool,
}

impl<'a> Parser<'a> {
    pub fn new(tokens: &'a [Token]) -> Self {
        Self { tokens, at: 0, depth: 0, fuel: 10_000 + 30 * tokens.len(), overwhelmed: false }
    }

    pub fn peek(&self, ahead: usize) -> Option<&'a Token> {
        self.tokens.get(self.at + ahead)
    }

    pub fn sees(&self, signs: &str) -> bool {
        self.peek(0).is_some_and(|token| token.is_any(signs))
    }

    pub fn eat(&mut self, signs: &str) -> bool {
        let found = self.sees(signs);
        self.at += usize::from(found);
        found
    }

    pub fn eat_word(&mut self, words: &[&str]) -> bool {
        let found = self.peek(0).and_then(Token::word).is_some_and(|word| words.contains(&word));
        self.at += usize::from(found);
        found
    }

    /// Runs a rule, and goes back if it fails.
    pub fn attempt<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let found = rule(self);
        if found.is_none() {
            self.at = start;
        }
        found
    }

    pub fn spanning(&self, start: usize, form: Form) -> Expr {
        Expr { form, span: span_of(&self.tokens[start..self.at]) }
    }

    pub(super) fn spend(&mut self, fuel: usize) -> Option<()> {
        self.fuel = self.fuel.saturating_sub(fuel);
        self.overwhelmed |= self.fuel == 0 || self.depth > MAX_NESTING;
        (!self.overwhelmed).then_some(())
    }

    pub fn sum(&mut self) -> Option<Expr> {
        let start = self.at;
        let term = |parser: &mut Self| {
            let start = parser.at;
            let negative = parser.eat("-");
            if !negative {
                parser.eat("+");
            }
            let term = parser.product()?;
            Some(if negative { parser.spanning(start, Form::Negative(term.into())) } else { term })
        };
        let mut terms = vec![self.attempt(term)?];
        // A dash before a word is punctuation.
        while self.sees("+")
            || self.sees("-")
                && (self.starts_operand(1)
                    || matches!(self.peek(1).and_then(Token::word), Some("ln" | "log" | "lg"))
                    || self.peek(1).is_some_and(|t| t.math)
                    || terms[0].is(1))
        {
            let Some(next) = self.attempt(term) else { break };
            terms.push(next);
        }
        Some(match terms.len() {
            1 => terms.remove(0),
            _ => self.spanning(start, unbracketed_fraction(&terms).unwrap_or(Form::Sum(terms))),
        })
    }

    /// Whether a number, a bracket or a probability starts so many tokens ahead.
    pub fn starts_operand(&self, ahead: usize) -> bool {
        self.peek(ahead).is_some_and(|token| {
            matches!(token.kind, Kind::Number(_) | Kind::Open)
                || token.is_any("([√")
                || token.is_command("frac")
                || token.is_command("sqrt")
        }) || self.probability_at(self.at + ahead).is_some()
    }

    fn product(&mut self) -> Option<Expr> {
        let start = self.at;
        let mut factors = vec![self.fraction()?];
        let mut divisions = 0;
        loop {
            if let Some(below) = self.attempt(Self::divisor) {
                let above = multiplied(std::mem::take(&mut factors));
                factors.push(self.spanning(start, Form::Fraction(above.into(), below.into())));
                divisions += 1;
                self.overwhelmed |= divisions + self.depth > MAX_NESTING;
            } else if let Some(factor) = self
                .attempt(|p| p.times().then(|| p.fraction())?)
                .or_else(|| self.attempt(|p| p.juxtaposed(&factors)))
            {
                factors.push(factor);
            } else {
                break;
            }
        }
        // `× 100` only turns a share into a percentage.
        if factors.len() > 1 {
            factors.pop_if(|last| {
                last.is(100)
                    || last.number().is_some_and(|n| n.significant() == 3 && n.equals(&whole(1)))
                        && self.tokens[self.at - 1].is('%')
            });
        }
        Some(multiplied(factors))
    }

    fn times(&mut self) -> bool {
        self.eat("×")
            || self.eat_word(&["times", "乘以", "乘"])
            || self.starts_operand(1) && self.eat_word(&["x", "X"])
    }

    /// What follows a division sign. `a / P(b)P(c)` divides by both.
    fn divisor(&mut self) -> Option<Expr> {
        (self.eat("/÷") || self.eat_word(&["除以"])).then_some(())?;
        let mut factors = vec![self.fraction()?];
        while let Some(factor) = self.attempt(|parser| parser.juxtaposed(&factors)) {
            factors.push(factor);
        }
        Some(multiplied(factors))
    }

    /// A factor with no sign before it, unless it starts a new statement or only glosses the last.
    fn juxtaposed(&mut self, before: &[Expr]) -> Option<Expr> {
        let (token, last) = (self.peek(0)?, before.last()?);
        let previous = &self.tokens[self.at - 1];
        let is_symbol = token.word().is_some_and(|word| {
            word.chars().all(|c| matches!(c, 'Α'..='ω'))
                || token.math && word.len() == 1 && word != "x"
                || ["exp", "e", "sqrt", "pi", "ln", "log", "lg"].contains(&word)
        });
        let is_big = token.is_any("∑∏");
        if token.gap == Gap::Wide && (token.math || last.has_number())
            || token.math != previous.math
            || !(self.starts_operand(0) || is_symbol || is_big)
        {
            return None;
        }
        let factor = self.fraction()?;
        let then_relation = self.sees("=≈∝");
        let is_share = |expr: &Expr| expr.has_number() && !expr.is_integer();
        let bracketed = previous.is_any(")]") || previous.kind == Kind::Close;
        let joins = match &factor.form {
            Form::Function(..) | Form::Power(..)
                if is_symbol && !factor.has_probability() && factor.has_number() =>
            {
                factor.has_exponential()
                    || matches!(factor.form, Form::Function("sqrt", _))
                    || matches!(factor.form, Form::Function(..)) && last.is_integer()
                    || token.gap == Gap::None
            }
            Form::Function(..) if is_symbol && last.is_integer() => true,
            _ if factor.has_probability() || is_symbol && token.gap != Gap::None => {
                // In `= 3/9  P(b) = 1/5`, a relation after the next probability shows a new claim.
                !last.has_number()
                    || last.has_probability()
                    || !then_relation && self.probability_at(self.at).is_none() && !self.sees("×")
            }
            _ if matches!(token.kind, Kind::Number(_)) => {
                is_share(&factor)
                    && token.gap != Gap::None
                    && (is_share(last)
                        && (then_relation || self.starts_operand(0) || before.len() > 1)
                        || matches!(&last.form, Form::Name(name) if name == "α"))
                    || token.gap == Gap::None && matches!(last.form, Form::Name(_))
            }
            _ if token.is_any("([") && token.gap != Gap::None && !token.math => {
                !last.has_probability()
                    && (bracketed && !factor.is_integer()
                        || then_relation
                        || self.sees("(×")
                        || !last.has_number())
            }
            _ => !(factor.is_integer() && token.gap != Gap::None && !then_relation),
        };
        joins.then_some(factor)
    }

    fn fraction(&mut self) -> Option<Expr> {
        let start = self.at;
        let above = self.power()?;
        let below = self.attempt(|parser| {
            let spaced = parser.peek(0)?.gap != Gap::None;
            (parser.eat("/")
                || parser.eat_word(&["out"]) && parser.eat_word(&["of"]) && above.is_integer())
            .then_some(())?;
            let below = parser.power()?;
            // In `1 / 4/45` the spaced stroke is the looser one.
            let tighter = spaced && parser.sees("/") && parser.peek(0)?.gap == Gap::None;
            let is_total = below.any(&|form| matches!(form, Form::Number(n) if n.magnitude() >= 0));
            let is_count = |expr: &Expr| !expr.has_probability() && expr.has_number();
            (is_count(&above) && is_count(&below) && is_total && !tighter).then_some(below)
        });
        Some(match below {
            Some(below) => self.spanning(start, Form::Fraction(above.into(), below.into())),
            None => above,
        })
    }

    fn power(&mut self) -> Option<Expr> {
        self.depth += 1;
        let power = self.spend(1).and_then(|()| self.attempt(Self::raised));
        self.depth -= 1;
        power
    }

    fn raised(&mut self) -> Option<Expr> {
        let start = self.at;
        let mut base = self.atom()?;
        let exponent = self.attempt(|parser| {
            parser.eat("^").then_some(())?;
            let (start, negative) = (parser.at, parser.eat("-"));
            let exponent = parser.power()?;
            Some(if negative {
                parser.spanning(start, Form::Negative(exponent.into()))
            } else {
                exponent
            })
        });
        if let Some(exponent) = exponent {
            base = self.spanning(start, Form::Power(base.into(), exponent.into()));
        }
        if let Some(number) = base.number().cloned() {
            // `0.333…` goes on, and `41 %` is a percentage.
            self.at += usize::from(self.sees("…") && !base.is_integer());
            // In `9/15 % a note`, the sign starts a comment.
            let is_note = start > 1
                && matches!(self.tokens[start - 2].kind, Kind::Number(_))
                && self.tokens[start - 1].is('/')
                && self.peek(0).is_some_and(|sign| sign.gap != Gap::None);
            if !is_note && self.eat("%") || self.eat_word(&["percent"]) {
                base = self.spanning(start, Form::Number(number.shifted(-2)));
            }
        }
        // The label of an underbrace.
        if matches!(self.peek(1), Some(Token { kind: Kind::Open, math: true, .. })) && self.eat("_")
        {
            self.skip_script();
        }
        Some(base)
    }

    fn atom(&mut self) -> Option<Expr> {
        let (start, token) = (self.at, self.peek(0)?);
        if let Some((form, end)) = self.probability_at(start) {
            self.spend(end - start)?;
            self.at = end;
            return Some(self.spanning(start, form));
        }
        self.at += 1;
        let form = match &token.kind {
            Kind::Number(text) => {
                let number = Decimal::parse(&text.replace(',', "."));
                self.overwhelmed |= number.is_err();
                Form::Number(number.ok()?)
            }
            Kind::Open | Kind::Sign('(' | '[' | '{') => {
                let inner = self.sum()?;
                self.peek(0).filter(|close| close.nesting() < 0)?;
                self.at += 1;
                inner.form
            }
            Kind::Command(name) if name == "frac" => {
                let mut argument = || self.attempt(Self::nested).or_else(|| self.phrase());
                Form::Fraction(argument()?.into(), argument()?.into())
            }
            Kind::Command(name) if name == "sqrt" => Form::Function("sqrt", self.nested()?.into()),
            Kind::Sign('√') => Form::Function("sqrt", self.nested()?.into()),
            Kind::Sign('∑' | '∏') => {
                while self.eat("_^") {
                    self.skip_script();
                }
                self.depth += 1;
                self.attempt(Self::product);
                self.depth -= 1;
                Form::Opaque
            }
            Kind::Sign('…') => Form::Opaque,
            Kind::Word(word) => self.function(word).unwrap_or_else(|| self.name(start)),
            _ => return None,
        };
        Some(self.spanning(start, form))
    }

    fn nested(&mut self) -> Option<Expr> {
        self.depth += 1;
        let atom = self.spend(1).and_then(|()| self.atom());
        self.depth -= 1;
        atom
    }

    /// Words in braces, as in `\frac{number of yes}{all days}`.
    fn phrase(&mut self) -> Option<Expr> {
        let start = self.at;
        self.at = self.closing(start)? + 1;
        self.spend(self.at - start)?;
        Some(self.spanning(start, Form::Opaque))
    }

    fn function(&mut self, word: &str) -> Option<Form> {
        let mut name = ["exp", "ln", "lg", "log", "sqrt"].into_iter().find(|name| *name == word)?;
        self.attempt(|parser| {
            let glued =
                matches!(parser.peek(0)?, Token { kind: Kind::Number(_), gap: Gap::None, .. })
                    && parser.peek(1)?.is('(');
            if name == "log" && (glued || parser.eat("_")) {
                let base = parser.nested()?;
                name = if base.is(2) {
                    "log2"
                } else if base.is(10) {
                    "lg"
                } else {
                    "ln"
                };
            }
            let argument = if parser.sees("([") { parser.nested()? } else { parser.fraction()? };
            Some(Form::Function(name, argument.into()))
        })
    }
}

/// The factors as one flat product, with each `6.8×10^-5` as one number.
fn multiplied(factors: Vec<Expr>) -> Expr {
    let span = factors[0].span.start..factors[factors.len() - 1].span.end;
    let mut flat: Vec<Expr> = Vec::new();
    for factor in factors {
        match (ten_to_the(&factor), flat.last_mut(), factor.form) {
            (Some(power), Some(Expr { form: Form::Number(number), span }), _) => {
                (*number, span.end) = (number.shifted(power), factor.span.end);
            }
            (.., Form::Product(inner)) => flat.extend(inner),
            (.., form) => flat.push(Expr { form, span: factor.span }),
        }
    }
    if flat.len() == 1 { flat.remove(0) } else { Expr { form: Form::Product(flat), span } }
}

fn ten_to_the(expr: &Expr) -> Option<i64> {
    let Form::Power(base, exponent) = &expr.form else { return None };
    let (sign, size) = match &exponent.form {
        Form::Negative(size) => (-1, size),
        _ => (1, exponent),
    };
    let size: i64 = size.number().filter(|size| size.magnitude() < 4)?.to_string().parse().ok()?;
    base.is(10).then_some(sign * size)
}

/// `9+1/15+2`, typed in haste for (9+1)/(15+2). Read strictly, it could be no probability.
fn unbracketed_fraction(terms: &[Expr]) -> Option<Form> {
    let [count, Expr { form: Form::Fraction(added, total), .. }, more] = terms else { return None };
    let sum = |a: &Expr, b: &Expr| {
        Box::new(Expr {
            form: Form::Sum(vec![a.clone(), b.clone()]),
            span: a.span.start..b.span.end,
        })
    };
    [count, added, total, more]
        .iter()
        .all(|term| term.is_integer())
        .then(|| Form::Fraction(sum(count, added), sum(total, more)))
}
