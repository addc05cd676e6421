//! Markdown's and HTML's own marks, math delimiters, and comments.

use super::{Flavour, Lexer, signs};
use crate::token::{Gap, Kind};

/// Fences that hold working, not a program.
const PLAIN_FENCES: [&str; 10] =
    ["", "text", "txt", "plain", "plaintext", "math", "calc", "latex", "tex", "markdown"];
const PROGRAM_STARTS: [&str; 9] =
    ["import ", "from ", "def ", "print(", ">>> ", "library(", "#include", "return ", "In ["];

pub fn looks_like_a_program(code: &str) -> bool {
    code.lines().map(str::trim_start).any(|line| {
        PROGRAM_STARTS.iter().any(|start| {
            line.starts_with(start) && (*start != "from " || line.contains(" import "))
        })
    })
}

impl<'a> Lexer<'a> {
    fn line(&self) -> &'a str {
        self.rest().split('\n').next().unwrap_or_default()
    }

    /// Reads what only has meaning at the start of a line: fences, rules, headings and bullets.
    pub(super) fn line_start(&mut self) {
        let (line, start) = (self.line(), self.at);
        let bare = line.trim();
        self.closers.clear();
        if bare.is_empty() {
            self.inline_math = false;
            return;
        } else if let Some(fence) = ["```", "~~~"]
            .into_iter()
            .find(|fence| bare.starts_with(fence) && !bare[3..].contains(fence))
        {
            return self.fence(fence, bare.trim_start_matches(['`', '~']).trim());
        } else if self.in_math() {
            return;
        }
        let is_rule = bare.chars().count() > 2
            && bare.chars().all(|c| "-=_*+|: ".contains(c) || ('─'..='╿').contains(&c));
        if is_rule || (looks_like_a_program(bare) && !bare.starts_with("return ")) {
            // A rule within a table must not end it, so its newline goes too.
            self.at += line.len();
            if is_rule
                && self.eat("\n")
                && !self.line().trim().chars().all(|c| !c.is_alphanumeric())
            {
                self.line_start();
            }
            return;
        }
        let indent = self.take_while(|c| c == ' ' || c == '\t').len();
        if self.flavour == Flavour::Latex {
            return;
        }
        // In a fence, `>` starts the next link of a chain.
        while !self.in_fence && !self.rest().starts_with(">=") && self.eat(">") {
            self.take_while(|c| c == ' ');
        }
        let hashes = self.rest().bytes().take_while(|&b| b == b'#').count();
        if (1..=6).contains(&hashes) && self.peek(hashes).is_some_and(|c| c == ' ' || !c.is_ascii())
        {
            self.advance(hashes);
            self.push(Kind::Heading(hashes as u8), start);
        }
        let continues = |c| {
            "*+".contains(c)
                && (indent >= 4 || self.in_fence)
                && (self.peek(2).is_some_and(|c| c.is_ascii_digit() || c == '(')
                    || ["+ ln", "+ log"].iter().any(|term| self.rest().starts_with(term)))
        };
        if self.peek(0).is_some_and(|c| "-*+•·●▪".contains(c) && !continues(c))
            && self.peek(1) == Some(' ')
        {
            self.advance(2);
        }
    }

    fn fence(&mut self, fence: &str, language: &str) {
        self.at += self.line().len();
        let body = self.rest().split(&format!("\n{fence}")).next().unwrap_or_default();
        if std::mem::take(&mut self.in_fence) {
            self.display_math = false;
        } else if PLAIN_FENCES.contains(&&*language.to_lowercase()) && !looks_like_a_program(body) {
            self.in_fence = true;
            self.display_math = matches!(language, "math" | "calc");
        } else {
            self.skip_past(fence);
        }
    }

    /// Reads a mark within a line, if one starts here.
    pub(super) fn markup(&mut self, c: char) -> bool {
        match c {
            '$' if self.eat("$$") => self.display_math = !self.display_math,
            '$' => {
                self.advance(1);
                self.inline_math = !self.inline_math;
            }
            '%' if self.flavour == Flavour::Latex && self.rest().starts_with('%') => {
                self.at += self.line().len()
            }
            '~' if self.rest().starts_with("~~") && self.line()[2..].contains("~~") => {
                self.advance(2);
                self.skip_past("~~");
            }
            '*' | '_' if !self.in_math() => return self.emphasis(c),
            '<' => return self.tag(),
            '&' if !self.symbolic => return self.entity(),
            _ => return false,
        }
        true
    }

    /// A star is emphasis only if it opens before a word or number and a like run closes after one.
    fn emphasis(&mut self, mark: char) -> bool {
        let run = self.rest().chars().take(3).take_while(|&c| c == mark).count();
        if run == 0 {
            return false;
        } else if self.closers.last() == Some(&self.at) {
            self.closers.pop();
            self.at += run;
            return true;
        }
        let after_operand = self.tokens.last().is_some_and(|token| match token.kind {
            Kind::Number(_) | Kind::Sign(')' | ']') | Kind::Close => {
                run == 1 || self.gap == Gap::None
            }
            Kind::Word(ref word) => {
                self.gap == Gap::None && (word.is_ascii() || mark == '_' || run == 1)
            }
            _ => false,
        });
        let inner = &self.rest()[run..];
        let inner = &inner[..inner.floor_char_boundary(2000)];
        let inner = inner.split('\n').next().unwrap_or_default();
        let marks = &self.rest()[..run];
        let closes = |&(at, _): &(usize, &str)| {
            let next = inner[at + run..].chars().next();
            at > 0
                && !inner[..at].ends_with([' ', '\\'])
                && (run > 1
                    || next.is_none_or(|c| {
                        !c.is_ascii_alphanumeric() && !"({.".contains(c)
                            || c == '.'
                                && !inner[at + 2..].starts_with(|c: char| c.is_ascii_digit())
                    }))
        };
        match inner.match_indices(marks).find(closes) {
            Some((at, _)) if !after_operand && !inner.starts_with(' ') => {
                self.at += run;
                self.closers.push(self.at + at);
                true
            }
            _ => false,
        }
    }

    fn tag(&mut self) -> bool {
        let start = self.at;
        if self.rest().starts_with("<!--") {
            self.skip_past("-->");
            return true;
        }
        let near = &self.rest()[..self.rest().floor_char_boundary(200)];
        let Some((tag, _)) = near.strip_prefix('<').and_then(|rest| rest.split_once('>')) else {
            return false;
        };
        let name =
            tag.split([' ', '\n']).next().unwrap_or_default().trim_end_matches('/').to_lowercase();
        let kinds: &[Kind] = match &*name {
            "br" | "/tr" | "/p" | "/li" => &[Kind::Row],
            "sup" => &[Kind::Sign('^'), Kind::Open],
            "sub" => &[Kind::Sign('_'), Kind::Open],
            "/sup" | "/sub" => &[Kind::Close],
            "/td" | "/th" => &[Kind::Cell],
            name => match name.trim_start_matches('/') {
                "b" | "u" | "em" | "strong" | "font" | "span" | "mark" | "center" | "div"
                | "table" | "thead" | "tbody" | "tr" | "td" | "th" | "li" | "ul" | "code"
                | "details" | "summary"
                    if !self.in_math() =>
                {
                    &[]
                }
                _ => return false,
            },
        };
        self.at += tag.len() + 2;
        kinds.iter().for_each(|kind| self.push(kind.clone(), start));
        true
    }

    fn entity(&mut self) -> bool {
        let start = self.at;
        let near = &self.rest()[..self.rest().floor_char_boundary(10)];
        let Some((name, _)) = near.strip_prefix('&').and_then(|rest| rest.split_once(';')) else {
            return false;
        };
        let sign = if name == "#124" { Some('|') } else { signs::named(name) };
        if sign.is_none() && !name.ends_with("sp") {
            return false;
        }
        self.at += name.len() + 2;
        match sign {
            Some(sign) => self.named_character(sign, start),
            None => self.space(Gap::Space),
        }
        true
    }
}
