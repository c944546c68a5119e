//! What a client sends of one command's output: the size that a result is fitted to, and that savings count against.

use super::ClientLimits;
use crate::compress::pipeline::reduction;
use crate::compress::{CompressOptions, CompressResult};
use crate::text::{estimate_tokens, first_chars};

/// A client's limits for a command that has ended in a known way.
#[derive(Debug, Clone, Copy)]
pub struct Allowance {
    max_chars: usize,
    /// All that is sent of a longer output, if the client does not simply cut it.
    preview_chars: Option<usize>,
}

impl ClientLimits {
    pub(crate) fn allowance(&self, passed: bool) -> Allowance {
        match passed {
            true => Allowance { max_chars: self.command_chars, preview_chars: self.preview_chars },
            false => Allowance::of(self.failed_command_chars),
        }
    }
}

impl Allowance {
    /// So many UTF-16 units, and no preview.
    pub(crate) fn of(max_chars: usize) -> Self {
        Self { max_chars, preview_chars: None }
    }

    /// The size of the preview, if that is what the client would send of `output`. It goes by the size of its file.
    fn preview_of(self, output: &str) -> Option<usize> {
        self.preview_chars.filter(|_| output.len() > self.max_chars)
    }

    /// Sets the budget for `output`.
    pub fn fit(self, options: &mut CompressOptions, output: &str) {
        (options.max_chars, options.preview_chars) = (Some(self.max_chars), self.preview_of(output));
    }

    /// How many UTF-16 units the client would send of `output`, at most.
    pub(crate) fn sent_chars(self, output: &str) -> usize {
        self.preview_of(output).unwrap_or(self.max_chars)
    }

    /// The tokens that the client would send of `output`.
    pub fn sent_tokens(self, output: &str) -> usize {
        estimate_tokens(first_chars(output, self.sent_chars(output)))
    }

    /// Makes a result's figures those of the client: the tokens that it would have sent, and those that it will send.
    pub fn recount(self, result: &mut CompressResult, sent_tokens: usize) {
        result.original_tokens = sent_tokens;
        if result.compressed.len() > self.max_chars {
            result.compressed_tokens = self.sent_tokens(&result.compressed);
        }
        result.reduction = reduction(result.original_tokens, result.compressed_tokens);
    }
}
