//! What each directive takes, and what it stands for.

use std::path::{Path, PathBuf};

use bayeswork_derive::Detail;
use bayeswork_input::folder::resolved;
use bayeswork_input::script::Script;
use bayeswork_input::{Flags, Loaded, load, open};
use bayeswork_messages::tell;
use bayeswork_problem::{
    Diagnostic, Exercise, KEPT_ROWS, Lang, Place, Problem, Result, Sheet, Task,
};
use bayeswork_proof::{Derivation, Outcome};
use bayeswork_render::{Block, Math, Text, Tone, html, say};
use bayeswork_sheet::{Assignment, Item};
use bayeswork_task::Homework;
use clap::Parser;

use crate::links::Link;
use crate::practice;

use bayeswork_derive::internal::{self as derive, Options, Shown};

#[derive(Parser)]
#[command(
    name = "{{#bayeswork",
    no_binary_name = true,
    disable_help_flag = true,
    disable_help_subcommand = true
)]
enum Directive {
    Table(Source),
    Solve {
        #[command(flatten)]
        source: Source,
        #[arg(long, default_value = "normal", value_parser = Detail::NAMES)]
        detail: String,
        #[arg(long)]
        no_table: bool,
        #[arg(long, value_parser = clap::value_parser!(u8).range(1..=3))]
        step: Option<u8>,
    },
    Exercise {
        #[command(flatten)]
        source: Source,
        #[arg(long, default_value = "normal", value_parser = Detail::NAMES)]
        detail: String,
    },
    Value {
        #[command(flatten)]
        source: Source,
        quantity: String,
        #[arg(long = "as")]
        form: Option<Form>,
        #[arg(long, value_parser = clap::value_parser!(u8).range(1..=50))]
        digits: Option<u8>,
    },
    Check {
        #[command(flatten)]
        source: Source,
        working: PathBuf,
        /// Leave out the claims that are correct, and the marks.
        #[arg(long)]
        mistakes: bool,
    },
    Proof {
        file: PathBuf,
        #[arg(long, allow_hyphen_values = true)]
        assume: Vec<String>,
        #[arg(long, value_parser = Lang::CODES)]
        lang: Option<String>,
        /// The derivation is meant to have a false step.
        #[arg(long)]
        mistake: bool,
    },
    Playground(Source),
    Prover {
        /// The derivation that the box starts with.
        file: Option<PathBuf>,
        #[arg(long, value_parser = Lang::CODES)]
        lang: Option<String>,
    },
    Solution,
    End,
}

#[derive(clap::Args)]
struct Source {
    problem: PathBuf,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    Fraction,
    Counted,
    Decimal,
    Percent,
    Count,
    Total,
}

pub enum Expansion {
    Blocks(Vec<Block>),
    Number(Math),
    /// The HTML of a box to type in.
    Practice(String),
    /// The start of the author's own solution, which runs to the next `End`.
    Solution,
    End,
}

/// What holds for a whole book, and what its directives have met so far.
pub struct Context {
    pub root: PathBuf,
    pub lang: Lang,
    pub solutions: bool,
    /// Whether the site will have the bundle.
    pub practice: bool,
    pub warnings: Vec<Diagnostic>,
    /// The problems that are set as exercises, and the files of their model answers.
    pub exercises: Vec<PathBuf>,
    /// The problems whose answers a page shows outside a folded solution, and where.
    pub answered: Vec<(PathBuf, Place)>,
    pub links: Vec<Link>,
}

impl Context {
    /// Expands the text between `{{#bayeswork` and `}}`, on a page in this folder.
    pub fn expand(&mut self, arguments: &str, folder: &Path, place: &Place) -> Result<Expansion> {
        let words = shlex::split(arguments)
            .ok_or_else(|| place.says(tell!(mdbook::quotation_directive_never_closed)))?;
        Ok(match Directive::try_parse_from(words).map_err(|error| usage(&error, place))? {
            Directive::Table(source) => {
                Expansion::Blocks(derive::table(&self.load(source, folder, place)?.0))
            }
            Directive::Solve { source, detail, no_table, step } => {
                let (exercise, mut files) = self.open(source, folder, place)?;
                let blocks = match exercise {
                    Exercise::Problem(problem) => derive::solution(
                        &problem,
                        Detail::named(&detail),
                        !no_table,
                        step.map(usize::from),
                    ),
                    Exercise::Task(_) | Exercise::Sheet(_) if step.is_some() => Vec::new(),
                    Exercise::Sheet(sheet) => {
                        let options = Options { detail: Detail::named(&detail), pictures: true };
                        assignment(sheet, place)?.document(options).blocks
                    }
                    Exercise::Task(task) => {
                        homework(*task, place)?.blocks(Detail::named(&detail), Block::Section)
                    }
                };
                if blocks.is_empty() {
                    return Err(place
                        .says(tell!(mdbook::problem_no_such_step))
                        .help(tell!(mdbook::steps_need_query)));
                }
                self.answered.extend(
                    (detail != "question" || step.is_some())
                        .then(|| (files.remove(0), place.clone())),
                );
                Expansion::Blocks(blocks)
            }
            Directive::Exercise { source, detail } => {
                let (exercise, files) = self.open(source, folder, place)?;
                // A table is no secret, but a model answer is.
                let is_secret = |file: &PathBuf| file.extension().is_some_and(|own| own == "toml");
                self.exercises.extend(
                    files
                        .iter()
                        .enumerate()
                        .filter(|(at, file)| *at == 0 || is_secret(file))
                        .map(|(_, file)| file.clone()),
                );
                let detail = self.solutions.then(|| Detail::named(&detail));
                match exercise {
                    Exercise::Problem(problem) => self.with_box(&problem, detail, place),
                    Exercise::Task(task) => self.task_box(&homework(*task, place)?, detail),
                    Exercise::Sheet(sheet) => self.sheet(&assignment(sheet, place)?, detail, place),
                }
            }
            Directive::Playground(source) => {
                let (problem, _) = self.load(source, folder, place)?;
                let data = &problem.parts[0].data;
                if data.row_count > data.rows.len() as u64 {
                    self.warnings.push(
                        place.says(tell!(mdbook::playground_starts_only_first, limit = KEPT_ROWS)),
                    );
                }
                let rows: Vec<Vec<_>> = data
                    .rows
                    .iter()
                    .map(|row| {
                        (0..row.width())
                            .map(|column| data.cell(row, column).unwrap_or("?").into())
                            .collect()
                    })
                    .collect();
                let table = bayeswork_input::output::csv_text(
                    [&data.header].into_iter().chain(&rows),
                    b',',
                );
                self.only_box(practice::playground(&table, problem.lang), problem.lang)
            }
            Directive::Prover { file, lang } => {
                let lang = lang.as_deref().map_or(self.lang, Lang::of_tag);
                let script =
                    file.map(|file| self.script(&folder.join(file), lang, place)).transpose()?;
                self.only_box(
                    practice::prover(&script.map(|script| script.text).unwrap_or_default(), lang),
                    lang,
                )
            }
            Directive::Value { source, quantity, form, digits } => {
                let (problem, mut files) = self.load(source, folder, place)?;
                self.answered.extend(
                    (!matches!(&*quantity, "N" | "K")).then(|| (files.remove(0), place.clone())),
                );
                Expansion::Number(value(&problem, &place.at(quantity), form, digits)?)
            }
            Directive::Check { source, working, mistakes } => {
                let (exercise, mut files) = self.open(source, folder, place)?;
                let script = self.script(&folder.join(working), exercise.lang(), place)?;
                let mut blocks = match exercise {
                    Exercise::Problem(problem) => {
                        bayeswork_check::check(&problem, &script.text, script.flavour)
                            .document()
                            .blocks
                    }
                    Exercise::Sheet(sheet) => {
                        let sheet = assignment(sheet, place)?;
                        sheet
                            .check(&sheet.split(&script.text, script.flavour, &script.map))
                            .document()
                            .blocks
                    }
                    Exercise::Task(task) => {
                        homework(*task, place)?.check(&script.text, &script.map).document().blocks
                    }
                };
                if mistakes {
                    blocks.retain(|block| match block {
                        Block::Excerpt(excerpt) => excerpt.tone != Tone::Good,
                        _ => matches!(block, Block::Section(..)),
                    });
                }
                self.answered.push((files.remove(0), place.clone()));
                Expansion::Blocks(blocks)
            }
            Directive::Proof { file, assume, lang, mistake } => {
                let lang = lang.as_deref().map_or(self.lang, Lang::of_tag);
                let script = self.script(&folder.join(&file), lang, place)?;
                let derivation = bayeswork_proof::prove(&script.text, &assume);
                accept(&derivation, mistake, &Place::new(file.display()))
                    .map_err(|error| error.within(place))?;
                Expansion::Blocks(derivation.blocks(lang, true))
            }
            Directive::Solution => Expansion::Solution,
            Directive::End => Expansion::End,
        })
    }

    /// Each exercise under its heading, with a box of its own.
    fn sheet(&mut self, sheet: &Assignment, detail: Option<Detail>, place: &Place) -> Expansion {
        let (mut blocks, mut page) =
            (sheet.opening(), html::fragment(&sheet.opening(), HEADING_LEVEL));
        for (_, own) in sheet.exercises() {
            let title =
                Text::join([own.title(sheet.lang), derive::worth(sheet.lang, &own.out_of())], " ");
            let (body, practice) = match match &own.item {
                Item::Numbers(problem) => self.with_box(problem, detail, place),
                Item::Derivation(homework) => self.task_box(homework, detail),
            } {
                Expansion::Blocks(body) => (body, String::new()),
                Expansion::Practice(html) => (Vec::new(), html),
                _ => continue,
            };
            blocks.push(Block::Section(title, body));
            page += &(html::fragment(&blocks[blocks.len() - 1..], HEADING_LEVEL - 1) + &practice);
        }
        if self.practice { Expansion::Practice(page) } else { Expansion::Blocks(blocks) }
    }

    fn with_box(&mut self, problem: &Problem, detail: Option<Detail>, place: &Place) -> Expansion {
        let question = derive::exercise(problem, detail);
        // A teacher's own answer would stand in the page, since nothing could work it out.
        let has_secret =
            problem.parts.iter().flat_map(|part| &part.questions).any(|own| own.id == "expect");
        if !self.practice
            || has_secret && !self.solutions
            || problem.parts.iter().all(|part| part.units().is_empty())
        {
            return Expansion::Blocks(question);
        }
        let Some(file) = bayeswork_input::standalone(problem) else {
            self.warnings.push(place.says(tell!(mdbook::table_more_than_rows, limit = KEPT_ROWS)));
            return Expansion::Blocks(question);
        };
        let first = &problem.parts[0];
        let can_vary = first.data.has_table()
            || first.given().any(|(j, _)| first.data.features[j].is_numeric());
        let (question, can_vary) =
            (html::fragment(&question, HEADING_LEVEL), can_vary && !has_secret);
        Expansion::Practice(practice::exercise(
            "exercise",
            &question,
            &file,
            problem.lang,
            self.solutions,
            can_vary,
        ))
    }

    fn task_box(&mut self, homework: &Homework, detail: Option<Detail>) -> Expansion {
        self.exercises.extend(
            homework.task.solution.iter().map(|own| resolved(Path::new(&own.place.source))),
        );
        let question = homework.blocks(detail.unwrap_or(Detail::Question), Block::Fold);
        if !self.practice {
            return Expansion::Blocks(question);
        }
        let task = &mut homework.task.clone();
        if !self.solutions {
            (task.solution, task.milestones) = (None, Vec::new());
        }
        let question = html::fragment(&question, HEADING_LEVEL);
        Expansion::Practice(practice::exercise(
            "task",
            &question,
            &bayeswork_input::task_text(task),
            task.lang,
            self.solutions,
            false,
        ))
    }

    fn only_box(&self, html: String, lang: Lang) -> Expansion {
        match self.practice {
            true => Expansion::Practice(html),
            false => Expansion::Blocks(vec![Block::Note(say!(lang, mdbook::box_needs_site_built))]),
        }
    }

    fn script(&self, path: &Path, lang: Lang, place: &Place) -> Result<Script> {
        let file = bayeswork_input::source::Source::open_within(path, Some(&self.root));
        file.and_then(|file| Script::read(file, lang)).map_err(|error| error.within(place))
    }

    fn load(
        &mut self,
        source: Source,
        folder: &Path,
        place: &Place,
    ) -> Result<(Problem, Vec<PathBuf>)> {
        self.read(load, source, folder, place)
    }

    fn open(
        &mut self,
        source: Source,
        folder: &Path,
        place: &Place,
    ) -> Result<(Exercise, Vec<PathBuf>)> {
        self.read(open, source, folder, place)
    }

    /// What a file sets, and every file that was read for it, its own first.
    fn read<T>(
        &mut self,
        reader: fn(&Path, &Flags) -> Result<Loaded<T>>,
        mut source: Source,
        folder: &Path,
        place: &Place,
    ) -> Result<(T, Vec<PathBuf>)> {
        let path = folder.join(&source.problem);
        source.flags.default_lang = self.lang;
        source.flags.root = Some(self.root.clone());
        let loaded = reader(&path, &source.flags).map_err(|error| error.within(place))?;
        for warning in loaded.warnings {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        Ok((loaded.problem, loaded.inputs.iter().map(|file| resolved(file)).collect()))
    }
}

fn assignment(sheet: Sheet, place: &Place) -> Result<Assignment> {
    Assignment::new(sheet).map_err(|error| error.within(place))
}

fn homework(task: Task, place: &Place) -> Result<Homework> {
    Homework::new(task).map_err(|error| error.within(place))
}

/// A book shows only proved steps or, in a deliberate mistake, refuted ones too.
fn accept(derivation: &Derivation, is_mistake: bool, file: &Place) -> Result<()> {
    let is_allowed =
        |outcome| outcome == Outcome::Proved || is_mistake && outcome == Outcome::Refuted;
    let help = tell!(mdbook::bayeswork_prove_says_why);
    match derivation.outcomes().into_iter().find(|(_, outcome)| !is_allowed(*outcome)) {
        Some((line, outcome)) => Err(file
            .line(line as u64)
            .says(tell!(mdbook::this_step_is_outcome, outcome = outcome.id()))
            .help(help)),
        None if derivation.displayed_outcome() == Outcome::NotDecided => {
            Err(file.says(tell!(mdbook::no_step_declaration_cannot)).help(help))
        }
        None if is_mistake && derivation.displayed_outcome() == Outcome::Proved => Err(file
            .says(tell!(mdbook::marked_mistake_but_every))
            .help(tell!(mdbook::remove_mistake))),
        None => Ok(()),
    }
}

fn value(
    problem: &Problem,
    name: &bayeswork_problem::At<String>,
    form: Option<Form>,
    digits: Option<u8>,
) -> Result<Math> {
    let significant = digits.map_or(3, usize::from);
    let shown = match form.unwrap_or(if digits.is_some() { Form::Decimal } else { Form::Fraction })
    {
        Form::Fraction => Shown::Fraction,
        Form::Counted => Shown::Counted,
        Form::Decimal => Shown::Decimal(significant),
        Form::Percent => Shown::Percent(significant),
        Form::Count => Shown::Count,
        Form::Total => Shown::Total,
    };
    let mut values = problem
        .parts
        .iter()
        .map(|part| derive::value(part, name, shown))
        .collect::<Result<Vec<_>>>()?;
    values.dedup();
    match values.pop() {
        Some(value) if values.is_empty() => Ok(value),
        _ => Err(name
            .place
            .says(tell!(mdbook::value_differs_between_problem))
            .help(tell!(mdbook::pick_one_part))),
    }
}

fn usage(error: &clap::Error, place: &Place) -> Diagnostic {
    let text = error.render().to_string();
    let flatten = |paragraph: &str| {
        paragraph
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .replace("subcommand", "directive")
    };
    let mut paragraphs = text.split("\n\n").map(flatten);
    let message = paragraphs.next().unwrap_or_default();
    let message = message.strip_prefix("error: ").unwrap_or(tell!(mdbook::directive_empty));
    let tip = paragraphs.find_map(|paragraph| Some(paragraph.strip_prefix("tip: ")?.to_owned()));
    place.says(message).help(tip.unwrap_or(tell!(mdbook::write_bayeswork_kind_problem).into()))
}

/// mdBook's search splits pages at headings down to level 3, and expects those to be the author's.
pub const HEADING_LEVEL: usize = 4;
