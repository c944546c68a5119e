//! Compression, originals, and the functions of a text alone.

use super::Component;
use super::convert::{Convert, checked, enums, records};
use super::imports::HostStore;
use super::settings::weir_of;
use super::wit::compression::{self as wit, Ends, Error, WeirBorrow};
use crate::alias::{Alias, GetOptions};
use crate::compress::{self, Action, CompressOptions, CompressResult, Gate, Kind, SkipReason};
use crate::text;

impl wit::Guest for Component {
    fn compress(
        weir: WeirBorrow,
        text: String,
        options: Option<wit::CompressOptions>,
    ) -> Result<wit::CompressResult, Error> {
        Ok(weir_of(weir)
            .compress(text, &options.convert().unwrap_or_default())
            .run(&mut HostStore::default())?
            .convert())
    }

    fn get(weir: WeirBorrow, alias: Alias, options: Option<wit::GetOptions>) -> Result<Option<String>, Error> {
        Ok(weir_of(weir).get(alias, &options.convert().unwrap_or_default()).run(&mut HostStore::default())?)
    }

    fn put(weir: WeirBorrow, text: String) -> Result<Alias, Error> {
        Ok(weir_of(weir).put(text).run(&mut HostStore::default())?)
    }

    fn expand(compressed: String) -> Result<String, Error> {
        Ok(compress::expand(checked(&compressed)?)?)
    }

    fn excerpt(weir: WeirBorrow, ends: Ends) -> String {
        weir_of(weir).excerpt(&ends.convert())
    }

    fn withheld() -> wit::CompressResult {
        CompressResult::withheld().convert()
    }
}

impl super::wit::text::Guest for Component {
    fn bounded_text(text: String, limit: u32) -> String {
        text::bounded_text(&text, limit.convert()).into_owned()
    }

    fn estimate_tokens(text: String) -> u32 {
        text::estimate_tokens(&text).convert()
    }
}

impl Convert<CompressOptions> for wit::CompressOptions {
    fn convert(self) -> CompressOptions {
        CompressOptions {
            tool_name: self.tool_name,
            command: self.command,
            path: self.path,
            exit_code: self.exit_code,
            content_type: self.content_type,
            content_class: self.content_class,
            intent: self.intent,
            max_tokens: self.max_tokens.convert(),
            max_chars: self.max_chars.convert(),
            min_tokens: self.min_tokens.convert(),
            lossless: self.lossless,
            ..CompressOptions::default()
        }
    }
}

records! { wit::GetOptions => GetOptions { lines, grep, page_bytes, offset } }

records! {
    wit::CompressResult, CompressResult {
        compressed, action, skip_reason, detected, strategy, gate, lossless, alias, original_tokens, compressed_tokens,
        reduction, redactions,
    }
    wit::Gate, Gate { klass, signal }
}

enums! {
    wit::Action, Action { Compressed, Skipped }
    wit::SkipReason, SkipReason {
        TooShort, TooLarge, TooLargeProse, CodeStructured, NoCompressor, GuardrailExpansion, EmptyOutput, ProseBudget,
        Error,
    }
    wit::Kind, Kind {
        Json, Test, Build, Log, Search, Table, Terminal, Mixed, Code, Diff, Config, Markdown, Base64, Prose, Unknown,
    }
}
