//! One symbolic formula. Letters side by side multiply.
//!
//! ```text
//! relation = sum [sign sum]
//! sum      = ["-"] term {("+" | "-") term}
//! term     = factor {["×" | "/"] factor}
//! factor   = ("∑" | "∏") range term | ("argmax" | "max") range term | "∂" … term | "log" factor
//!          | "∫_Δ" term "d" letter | atom ["^" script]
//! atom     = number | "(" sum ")" | "\frac" group group | symbol ["(" events ["|" events] ")"]
//! ```
//! A big operator ends at the last factor of its term that has its index.

use bayeswork_core::number::{Decimal, whole};

use super::node::{Big, Fault, Node, Range, Relation, Symbol};
use crate::MAX_NESTING;
use crate::token::{Kind, Token, flatten};

type Parsed<T> = Result<T, Fault>;

pub struct Parser<'a> {
    tokens: &'a [Token],
    at: usize,
    depth: usize,
    /// Which names take arguments, as against being multiplied by a bracket.
    is_function: &'a dyn Fn(&str) -> bool,
}

pub fn relation_of(token: &Token) -> Option<Relation> {
    let at = "=≠<≤>≥".chars().position(|sign| token.is(sign))?;
    Some(
        [
            Relation::Equal,
            Relation::NotEqual,
            Relation::Less,
            Relation::AtMost,
            Relation::Greater,
            Relation::AtLeast,
        ][at],
    )
}

fn single(mut items: Vec<Node>, many: fn(Vec<Node>) -> Node) -> Node {
    if items.len() == 1 { items.remove(0) } else { many(items) }
}

impl<'a> Parser<'a> {
    pub fn whole(tokens: &'a [Token], is_function: &'a dyn Fn(&str) -> bool) -> Parsed<Node> {
        let mut parser = Self { tokens, at: 0, depth: 0, is_function };
        let node = parser.relation()?;
        if parser.at < tokens.len() { Err(parser.unexpected()) } else { Ok(node) }
    }

    fn peek(&self) -> Option<&'a Token> {
        self.tokens.get(self.at)
    }

    fn unexpected(&self) -> Fault {
        let rest = &self.tokens[self.at.min(self.tokens.len())..];
        Fault::Unexpected(match rest.first().map(|token| &token.kind) {
            Some(Kind::Command(name)) => format!("\\{name}"),
            _ => flatten(&rest[..rest.len().min(6)]),
        })
    }

    fn eat_if(&mut self, wanted: impl Fn(&Token) -> bool) -> bool {
        let found = self.peek().is_some_and(wanted);
        self.at += usize::from(found);
        found
    }

    fn eat(&mut self, signs: &str) -> bool {
        self.eat_if(|token| token.is_any(signs))
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.eat_if(|token| token.word() == Some(word))
    }

    fn close(&mut self) -> Parsed<()> {
        if self.eat_if(|token| token.nesting() < 0) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn relation(&mut self) -> Parsed<Node> {
        let left = self.sum()?;
        let Some(relation) = self.peek().and_then(relation_of) else { return Ok(left) };
        self.at += 1;
        Ok(Node::Relation(left.into(), relation, self.sum()?.into()))
    }

    fn sum(&mut self) -> Parsed<Node> {
        let mut terms = Vec::new();
        loop {
            let negative = self.eat("-");
            if !negative && !self.eat("+") && !terms.is_empty() {
                break;
            }
            let term = single(self.term()?, Node::Multiply);
            terms.push(if negative { Node::Negative(term.into()) } else { term });
        }
        // `1 - a_1 - … - a_K`
        let terms = terms
            .into_iter()
            .map(|term| if term == Node::Negative(Node::Dots.into()) { Node::Dots } else { term })
            .collect();
        Ok(single(self.dots(terms, Big::Sum)?, Node::Add))
    }

    fn starts_factor(&self) -> bool {
        self.peek().is_some_and(|token| {
            let ends_integral = token.word() == Some("d")
                && self.tokens[..self.at].iter().any(|token| token.is('∫'));
            !ends_integral
                && (matches!(token.kind, Kind::Number(_) | Kind::Word(_) | Kind::Command(_))
                    || token.nesting() > 0
                    || token.is_any("∑∏∫∂…"))
        })
    }

    fn term(&mut self) -> Parsed<Vec<Node>> {
        self.depth += 1;
        if self.depth > MAX_NESTING / 2 {
            return Err(Fault::TooLarge);
        }
        let mut factors = self.factor()?;
        loop {
            if self.eat("/÷") {
                let mut divisor = self.factor()?;
                // Whether `a / b c` divides by c is anyone's guess.
                if self.starts_factor() {
                    return Err(self.unexpected());
                }
                divisor[0] = Node::Inverse(divisor[0].clone().into());
                factors.extend(divisor);
            } else if self.eat("×") || self.starts_factor() {
                factors.extend(self.factor()?);
            } else {
                break;
            }
        }
        self.depth -= 1;
        if factors.len() > 1 { self.dots(factors, Big::Product) } else { Ok(factors) }
    }

    /// One factor or, after a big operator, also those that turn out to lie beyond it.
    fn factor(&mut self) -> Parsed<Vec<Node>> {
        let rest = |parser: &mut Self| Ok(Box::new(single(parser.term()?, Node::Multiply)));
        let kind =
            if self.eat("∑") { Some(Big::Sum) } else { self.eat("∏").then_some(Big::Product) };
        if let Some(kind) = kind {
            let ranges = self.ranges()?;
            let mut factors = self.term()?;
            let last = factors
                .iter()
                .rposition(|factor| ranges.iter().any(|range| factor.mentions(&range.index)));
            // ∏ 2λ may or may not raise λ too.
            if last.is_none() && factors.len() > 1 && kind == Big::Product {
                return Err(Fault::Ambiguous);
            }
            let beyond = factors.split_off(last.unwrap_or(0) + 1);
            let big =
                ranges.into_iter().rev().fold(single(factors, Node::Multiply), |body, range| {
                    Node::Big(kind, range.into(), body.into())
                });
            return Ok([vec![big], beyond].concat());
        }
        let node = if let Some((kind, range)) = self.extremum()? {
            Node::Big(kind, range.into(), rest(self)?)
        } else if self.eat_word("log") || self.eat_word("ln") {
            let is_big = self.peek().is_some_and(|token| token.is_any("∑∏"));
            let is_bracketed = self.peek().is_some_and(|token| token.nesting() > 0);
            let argument = if is_big { rest(self)? } else { self.nested(Self::power)?.into() };
            if !is_bracketed
                && (self.starts_factor() || self.peek().is_some_and(|token| token.is('/')))
            {
                return Err(Fault::AmbiguousLog);
            }
            // log(x)^2 may square x or its logarithm.
            if is_bracketed
                && matches!(&*argument, Node::Power(_, exponent) if matches!(**exponent, Node::Number(_)))
            {
                return Err(Fault::Ambiguous);
            }
            Node::Log(argument)
        } else if self.eat("∫") {
            self.integral()?
        } else if let Some((body, by)) = self.derivative()? {
            Node::Derivative(body.map_or_else(|| rest(self), |body| Ok(body.into()))?, by.into())
        } else {
            self.power()?
        };
        Ok(vec![node])
    }

    fn nested(&mut self, rule: fn(&mut Self) -> Parsed<Node>) -> Parsed<Node> {
        self.depth += 1;
        let node = if self.depth > MAX_NESTING / 2 { Err(Fault::TooLarge) } else { rule(self) };
        self.depth -= 1;
        node
    }

    /// `\arg\max_{c_k}`, `\underset{c_k}{\arg\max}`, `\arg\underset{c_k}{\max}` or `\max_k`.
    fn extremum(&mut self) -> Parsed<Option<(Big, Range)>> {
        let start = self.at;
        let mut is_arg = self.eat_word("arg");
        let under = if self.eat_if(|token| token.is_command("underset")) {
            Some(self.script(Self::range_list)?)
        } else {
            None
        };
        let braced = self.eat_if(|token| token.kind == Kind::Open);
        is_arg |= self.eat_word("arg");
        let Some(name) =
            ["max", "min", "argmax", "argmin"].into_iter().find(|name| self.eat_word(name))
        else {
            self.at = start;
            return Ok(None);
        };
        if braced && self.peek().is_some_and(|token| token.kind == Kind::Close) {
            self.at += 1;
        } else if braced {
            self.at = start;
            return Ok(None);
        }
        let mut ranges = under.map_or_else(|| self.ranges(), Ok)?;
        let kind = match (is_arg || name.starts_with("arg"), name.ends_with("max")) {
            (true, true) => Big::ArgMax,
            (true, false) => Big::ArgMin,
            (false, true) => Big::Max,
            (false, false) => Big::Min,
        };
        if ranges.len() == 1 { Ok(Some((kind, ranges.remove(0)))) } else { Err(self.unexpected()) }
    }

    fn integral(&mut self) -> Parsed<Node> {
        let simplex = if self.eat("_") { self.script(Self::sum)? } else { Node::Dots };
        let Node::Symbol(Symbol { name, mut below, .. }) = simplex else {
            return Err(self.unexpected());
        };
        let body = single(self.term()?, Node::Multiply);
        let point = if self.eat_word("d") { self.symbol()? } else { return Err(self.unexpected()) };
        match (&*name, below.pop()) {
            ("Δ", Some(size)) => Ok(Node::Integral(size.into(), point.name, body.into())),
            _ => Err(Fault::Unexpected(name)),
        }
    }

    /// `\frac{∂ f}{∂ θ}` or `∂f/∂θ`. With no f, it takes the term after it.
    fn derivative(&mut self) -> Parsed<Option<(Option<Node>, Node)>> {
        let is_fraction = self.peek().is_some_and(|token| token.is_command("frac"))
            && self.tokens[self.at + 1..].iter().take(2).any(|token| token.is('∂'));
        if is_fraction {
            self.at += 1;
        } else if !self.peek().is_some_and(|token| token.is('∂')) {
            return Ok(None);
        }
        let part = |parser: &mut Self| {
            let braced = parser.eat_if(|token| token.kind == Kind::Open);
            if !parser.eat("∂") {
                return Err(parser.unexpected());
            }
            // The lexer drops the braces of a lone sign, as in `\frac{∂}{∂θ}`.
            let is_alone = is_fraction && !braced;
            let inner = (!is_alone && parser.starts_factor())
                .then(|| if braced { parser.sum() } else { parser.nested(Self::power) })
                .transpose()?;
            if braced { parser.close().map(|()| inner) } else { Ok(inner) }
        };
        let body = part(self)?;
        self.eat("/");
        Ok(Some((body, part(self)?.ok_or_else(|| self.unexpected())?)))
    }

    fn ranges(&mut self) -> Parsed<Vec<Range>> {
        let (mut ranges, mut to) = (Vec::new(), None);
        for _ in 0..2 {
            if self.eat("_") {
                ranges = self.script(Self::range_list)?;
            } else if self.eat("^") {
                to = Some(self.script(Self::sum)?);
            }
        }
        ranges.first_mut().ok_or_else(|| self.unexpected())?.to = to;
        Ok(ranges)
    }

    /// `k`, `k=1`, `j,l`, `k≠m`, `c_k∈Y` or `i:y_i=c_k`.
    fn range_list(&mut self) -> Parsed<Vec<Range>> {
        let mut ranges = Vec::new();
        while self.peek().is_some_and(|token| token.word().is_some()) {
            let symbol = self.symbol()?;
            let own = Node::Symbol(symbol.clone());
            let (index, is_class) = match (&*symbol.name, &symbol.below[..]) {
                ("c", [index]) => (index.bare().ok_or_else(|| self.unexpected())?.into(), true),
                (_, []) => (symbol.name, false),
                _ => return Err(Fault::Unexpected(symbol.name)),
            };
            let mut range = Range { index, is_class, from: None, to: None, only: None };
            if self.eat("=") {
                range.from = Some(self.sum()?);
            } else if self.eat("∈") {
                range.is_class |= self.symbol()?.name == "Y";
            } else if let Some(relation) = self.peek().and_then(relation_of) {
                self.at += 1;
                range.only = Some(Node::Relation(own.into(), relation, self.sum()?.into()));
            }
            let restricts = self.peek().is_some_and(|token| token.is(','))
                && self.tokens.get(self.at + 1).and_then(Token::word) == Some(&range.index);
            if self.eat(if restricts { "," } else { ":|" }) {
                range.only = Some(self.relation()?);
            }
            ranges.push(range);
            self.eat(",");
        }
        Ok(ranges)
    }

    /// Runs a rule on a script: what is in braces, or else the next token alone.
    fn script<T>(&mut self, rule: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let start = self.at;
        let mut depth = 0;
        let length = self.tokens[start..].iter().position(|token| {
            depth += token.nesting();
            depth <= 0 && !token.is('-')
        });
        self.at += length.ok_or_else(|| self.unexpected())? + 1;
        let braced = usize::from(self.tokens[start].kind == Kind::Open);
        let tokens = &self.tokens[start + braced..self.at - braced];
        let mut inner =
            Self { tokens, at: 0, depth: self.depth + 1, is_function: self.is_function };
        let found =
            if inner.depth > MAX_NESTING / 2 { Err(Fault::TooLarge) } else { rule(&mut inner) }?;
        if inner.at < tokens.len() { Err(inner.unexpected()) } else { Ok(found) }
    }

    fn power(&mut self) -> Parsed<Node> {
        let base = self.atom()?;
        if !self.eat("^") {
            return Ok(base);
        }
        let exponent = self.script(Self::sum)?;
        Ok(if base.bare() == Some("e") {
            Node::Exp(exponent.into())
        } else {
            Node::Power(base.into(), exponent.into())
        })
    }

    fn atom(&mut self) -> Parsed<Node> {
        let token = self.peek().ok_or_else(|| self.unexpected())?;
        let is_indicator = token.kind == Kind::Number("1".into())
            && self.tokens.get(self.at + 1).is_some_and(|next| next.is_any("[{"));
        if let (Kind::Number(text), false) = (&token.kind, is_indicator) {
            self.at += 1;
            // 1½ may be a sum or a product.
            let next = self.tokens[self.at..].iter().filter(|token| token.nesting() == 0);
            if self.peek().is_some_and(|token| token.is_command("frac"))
                && next.skip(1).take(2).all(|token| matches!(token.kind, Kind::Number(_)))
            {
                return Err(Fault::Ambiguous);
            }
            return Decimal::parse(text)
                .map(|number| Node::Number(number.value()))
                .map_err(|_| Fault::TooLarge);
        } else if self.eat("…") {
            return Ok(Node::Dots);
        } else if self.eat_word("exp") {
            return Ok(Node::Exp(self.nested(Self::atom)?.into()));
        } else if self.eat_if(|token| token.nesting() > 0) {
            let inner = self.sum()?;
            // Brackets keep a product whole, and so out of an operator's reach.
            return self.close().map(|()| {
                if matches!(inner, Node::Multiply(_)) { Node::Add(vec![inner]) } else { inner }
            });
        } else if self.eat_if(|token| token.is_command("frac")) {
            let (above, below) = (self.script(Self::sum)?, self.script(Self::sum)?);
            return Ok(Node::Multiply(vec![above, Node::Inverse(below.into())]));
        }
        self.at += usize::from(is_indicator);
        let head = if is_indicator {
            Symbol { name: "I".into(), ..Symbol::default() }
        } else {
            self.symbol()?
        };
        if !((self.is_function)(&head.name) && self.eat("([{")) {
            return Ok(Node::Symbol(head));
        }
        let arguments = self.events()?;
        let given = if self.eat("|") { self.events()? } else { Vec::new() };
        // What follows a semicolon only names parameters.
        if self.eat(";") {
            self.events()?;
        }
        self.close().map(|()| Node::Call(head, arguments, given))
    }

    fn events(&mut self) -> Parsed<Vec<Node>> {
        let mut events = vec![self.relation()?];
        while self.eat(",∧") {
            events.push(self.relation()?);
        }
        self.dots(events, Big::All)
    }

    fn symbol(&mut self) -> Parsed<Symbol> {
        let accents = [("hat", '\u{302}'), ("tilde", '\u{303}'), ("overline", '\u{304}')];
        let accent =
            accents.into_iter().find(|(name, _)| self.eat_if(|token| token.is_command(name)));
        let mut symbol = match accent {
            Some(_) => self.script(Self::symbol)?,
            None => {
                let name = self.peek().and_then(Token::word).ok_or_else(|| self.unexpected())?;
                self.at += 1;
                Symbol { name: if name == "Pr" { "P" } else { name }.into(), ..Symbol::default() }
            }
        };
        symbol.name.extend(accent.map(|(_, mark)| mark));
        loop {
            let script: Vec<_> = self.tokens[self.at..]
                .iter()
                .skip(1)
                .take(3)
                .filter(|token| token.kind != Kind::Open)
                .collect();
            let is_raised = self.peek().is_some_and(|token| token.is('^'));
            if let Some(Kind::Sign(mark @ ('′' | '\u{302}' | '\u{303}'))) =
                self.peek().map(|token| &token.kind)
            {
                symbol.name.push(*mark);
                self.at += 1;
            } else if is_raised && script.first().is_some_and(|token| token.is_any("×′")) {
                self.at += 1;
                self.script(|parser| Ok(parser.eat("×′")))?;
                symbol.name.push(if script[0].is('×') { '*' } else { '′' });
            } else if is_raised
                && script.first().is_some_and(|token| token.is('('))
                && matches!(&*symbol.name, "x" | "X" | "x′")
            {
                self.at += 1;
                symbol.above = Some(self.script(Self::sum)?.into());
            } else if symbol.below.is_empty() && self.eat("_") {
                symbol.below = self.script(Self::indices)?;
            } else {
                return Ok(symbol);
            }
        }
    }

    /// `jlk`, `j,1,k`, `y_i` or `K-1`.
    fn indices(&mut self) -> Parsed<Vec<Node>> {
        let mut indices = Vec::new();
        while self.peek().is_some() {
            let index = self.nested(Self::atom)?;
            indices.push(if self.eat("-") {
                Node::Add(vec![index, Node::Negative(self.nested(Self::atom)?.into())])
            } else {
                index
            });
            self.eat(",|");
        }
        Ok(indices)
    }

    /// Folds `a_1, a_2, …, a_n` into one item.
    fn dots(&self, mut items: Vec<Node>, kind: Big) -> Parsed<Vec<Node>> {
        while let Some(dots) =
            items.iter().position(|item| *item == Node::Dots).filter(|_| items.len() > 1)
        {
            let index = ["t", "u", "v", "w"]
                .into_iter()
                .find(|letter| !items.iter().any(|item| item.mentions(letter)))
                .ok_or(Fault::Dots)?;
            let last = items.get(dots + 1).ok_or(Fault::Dots)?;
            let run = (dots.saturating_sub(3)..dots).rev().find_map(|first| {
                let (mut general, mut to) = (items[first].clone(), None);
                let fits = |middle: usize| {
                    let mut number = None;
                    items[first].clone().generalise(&items[middle], index, &mut number)
                        && number == Some(Node::Number(whole(middle - first + 1)))
                };
                (general.generalise(last, index, &mut to)
                    && to.is_some()
                    && (first + 1..dots).all(fits))
                .then_some((first, general, to))
            });
            let (first, general, to) = run.ok_or(Fault::Dots)?;
            let range = Range { index: index.into(), is_class: false, from: None, to, only: None };
            items.splice(first..=dots + 1, [Node::Big(kind, range.into(), general.into())]);
        }
        Ok(items)
    }
}
