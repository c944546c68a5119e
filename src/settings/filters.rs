//! The user's own filters, checked and compiled.

use regex_lite::{Regex, RegexBuilder};

use super::{Exempt, Filter};
use crate::Error;

/// Matching takes time in proportion to the compiled pattern, and a project's file can add patterns.
const MAX_COMPILED_BYTES: usize = 64 << 10;

/// A [`Filter`] that is ready for use.
#[derive(Clone)]
pub(crate) struct ReadyFilter {
    /// The calls that it is for, which are named as exempt ones are.
    pub calls: Exempt,
    pub fold: Vec<Regex>,
    pub keep: Vec<Regex>,
    pub folds_errors: bool,
}

impl ReadyFilter {
    /// Checks the filter that stands at `index` among the settings' own.
    pub fn new(index: usize, filter: &Filter) -> Result<Self, Error> {
        let Filter { commands, tools, fold, keep, fold_errors } = filter;
        if commands.is_empty() && tools.is_empty() {
            return Err(Error::option(format!("filters[{index}]"), "expected commands or tools"));
        }
        if fold.is_empty() && keep.is_empty() {
            return Err(Error::option(format!("filters[{index}]"), "expected patterns under fold or keep"));
        }
        let compile = |key: &str, patterns: &[String]| {
            let mut compiled = Vec::new();
            for (at, pattern) in patterns.iter().enumerate() {
                compiled.push(RegexBuilder::new(pattern).size_limit(MAX_COMPILED_BYTES).build().map_err(
                    |problem| {
                        let name = format!("filters[{index}].{key}[{at}]");
                        Error::option(name, format!("not a usable regular expression: {problem}"))
                    },
                )?);
            }
            Ok::<_, Error>(compiled)
        };
        let calls = Exempt { commands: commands.clone(), tools: tools.clone(), paths: Vec::new() };
        Ok(Self { calls, fold: compile("fold", fold)?, keep: compile("keep", keep)?, folds_errors: *fold_errors })
    }
}
