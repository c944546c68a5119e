//! Every setting. docs/settings.md describes each one, and a test holds it to that.

use super::given::Given;
use super::{Exempt, Filter, JournalMode, ReadyFilter, Settings, Tenant};
use crate::Error;
use crate::home::DAY_MS;
use crate::limits::COMMAND_CHARS;
use crate::redact::{RedactOptions, Redactor, UserRule};

/// The largest whole number that is exact in JavaScript.
const MAX_COUNT: u64 = (1 << 53) - 1;

/// The core counts a text's length in 32 bits.
const MAX_LENGTH: u64 = i32::MAX as u64;

/// Claude Code's own variable, which can lower what it shows of a command's output but not raise it.
const AGENTS_CUT: &str = "BASH_MAX_OUTPUT_LENGTH";

pub(super) struct Key {
    pub name: &'static str,
    /// The environment variables that override it, of which the first that is set counts.
    pub variables: &'static [&'static str],
    /// A project's file arrives with a cloned repository, so it has no key that could unmask a value or hide a file.
    pub is_for_projects: bool,
    /// Whether a project's file can set it all the same, once the user has trusted that file.
    pub is_for_trusted: bool,
    /// Takes a value, or gives `None` after saying what is wrong with it. A list is added to what is there.
    pub set: Setter,
}

type Setter = fn(&mut Settings, &Given) -> Option<()>;

const fn user(name: &'static str, variables: &'static [&'static str], set: Setter) -> Key {
    Key { name, variables, is_for_projects: false, is_for_trusted: false, set }
}

const fn project(name: &'static str, set: Setter) -> Key {
    Key { name, variables: &[], is_for_projects: true, is_for_trusted: true, set }
}

const fn trusted(name: &'static str, set: Setter) -> Key {
    Key { name, variables: &[], is_for_projects: false, is_for_trusted: true, set }
}

pub(super) const KEYS: &[Key] = &[
    project("version", |_, given| given.count(1).map(drop)),
    user("redaction", &["TOOLWEIR_REDACTION"], |to, given| given.flag().map(|on| to.config.redaction = on)),
    user("compression", &["TOOLWEIR_COMPRESSION"], |to, given| given.flag().map(|on| to.config.compression = on)),
    user("repeats", &["TOOLWEIR_REPEATS"], |to, given| given.flag().map(|on| to.config.repeats = on)),
    user("journal", &["TOOLWEIR_JOURNAL"], |to, given| journal_mode(given).map(|mode| to.journal = mode)),
    user("context", &["TOOLWEIR_CONTEXT"], |to, given| given.flag().map(|on| to.context = on)),
    user("secrets", &[], |to, given| given.each(&mut |item| secret(item).map(|value| to.config.secrets.push(value)))),
    project("rules", |to, given| given.each(&mut |item| rule(item).map(|rule| to.config.rules.push(rule)))),
    trusted("allow", |to, given| given.each(&mut |item| allowed(item).map(|entry| to.config.allow.push(entry)))),
    trusted("allowPaths", |to, given| given.add_texts(&mut to.config.allow_paths)),
    project("exempt", |to, given| add_exemptions(&mut to.config.exempt, given)),
    project("filters", |to, given| given.each(&mut |item| filter(item).map(|filter| to.config.filters.push(filter)))),
    user("namespace", &["TOOLWEIR_NAMESPACE"], |to, given| given.text().map(|name| to.config.namespace = name)),
    user("storeMaxBytes", &["TOOLWEIR_STORE_MAX_BYTES"], |to, given| {
        given.count(MAX_COUNT).map(|bytes| to.store.max_bytes = bytes)
    }),
    user("storeDays", &["TOOLWEIR_STORE_DAYS"], |to, given| {
        given.count(MAX_COUNT).map(|days| to.store.ttl_ms = days as f64 * DAY_MS)
    }),
    user("modelUrl", &["TOOLWEIR_MODEL_URL", "WHITTLE_MODEL_URL"], |to, given| {
        url(given).map(|url| to.model_url = Some(url))
    }),
    user("maxChars", &["TOOLWEIR_MAX_CHARS", "WHITTLE_MAX_CHARS"], |to, given| {
        ceiling(given).map(|chars| to.config.limits.max_chars = Some(chars))
    }),
    user("proseMaxChars", &["TOOLWEIR_PROSE_MAX_CHARS", "WHITTLE_PROSE_MAX_CHARS"], |to, given| {
        ceiling(given).map(|chars| to.config.limits.prose_max_chars = chars)
    }),
    user("commandChars", &["TOOLWEIR_COMMAND_CHARS", AGENTS_CUT], |to, given| {
        command_chars(given).map(|chars| to.config.limits.command_chars = chars)
    }),
    user("token", &["TOOLWEIR_TOKEN"], |to, given| given.text().map(|token| to.token = Some(token))),
    user("tenants", &["TOOLWEIR_TENANTS"], |to, given| tenants(given).map(|tenants| to.tenants = tenants)),
];

/// In a variable, `name:token` for each, with commas between. They stand or fall together.
fn tenants(given: &Given) -> Option<Vec<Tenant>> {
    let tenant =
        |namespace: &str, token: &str| Tenant { namespace: namespace.trim().into(), token: token.trim().into() };
    if let Some(list) = given.variable_text() {
        let pairs = list.split(',').filter(|pair| !pair.trim().is_empty()).map(|pair| pair.split_once(':'));
        let all: Option<Vec<_>> = pairs.map(|pair| pair.map(|(namespace, token)| tenant(namespace, token))).collect();
        return all.or_else(|| given.refuse("expected NAMESPACE:TOKEN for each tenant, with commas between"));
    }
    let mut all = Vec::new();
    given.each(&mut |item| {
        let mut texts = [None, None];
        item.members(&["namespace", "token"], &mut |at, member| member.text().map(|text| texts[at] = Some(text)))?;
        let [Some(namespace), Some(token)] = texts else { return item.refuse("expected a namespace and a token") };
        all.push(tenant(&namespace, &token));
        Some(())
    })?;
    Some(all)
}

fn journal_mode(given: &Given) -> Option<JournalMode> {
    let modes = [JournalMode::Off, JournalMode::Metadata, JournalMode::Full];
    given.one_of(&["off", "metadata", "full"]).map(|at| modes[at])
}

/// To whittle, whose variables these are, 0 means that there is no ceiling.
fn ceiling(given: &Given) -> Option<usize> {
    let chars = if given.variable_text() == Some("0") { MAX_LENGTH } else { given.count(MAX_LENGTH)? };
    Some(chars as usize)
}

fn command_chars(given: &Given) -> Option<usize> {
    let chars = if given.name == AGENTS_CUT {
        given.count(MAX_COUNT)?.min(COMMAND_CHARS as u64)
    } else {
        given.count(MAX_LENGTH)?
    };
    Some(chars as usize)
}

/// Only the mistakes that people make in typing an address: the host's client does the real parsing.
fn url(given: &Given) -> Option<String> {
    let url = given.text()?;
    let (scheme, rest) = url.trim().split_once("://").unwrap_or_default();
    let server = rest.split(['/', '?', '#']).next()?.rsplit('@').next()?;
    let (host, port) = server.rsplit_once(':').filter(|_| !server.ends_with(']')).unwrap_or((server, ""));
    let is_host = if host.starts_with('[') { host.ends_with(']') } else { !host.contains([' ', ':', '<', '>', '|']) };
    let is_http = scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https");
    if is_http && is_host && !host.is_empty() && (port.is_empty() || port.parse::<u16>().is_ok()) {
        return Some(url);
    }
    given.refuse("expected an http(s) URL")
}

fn secret(given: &Given) -> Option<String> {
    usable(given, RedactOptions { secrets: vec![given.text()?], ..RedactOptions::default() })?.secrets.pop()
}

fn allowed(given: &Given) -> Option<String> {
    usable(given, RedactOptions { allow: vec![given.text()?], ..RedactOptions::default() })?.allow.pop()
}

/// A rule stands or falls whole: without its triggers, it could mask far more than was meant.
fn rule(given: &Given) -> Option<UserRule> {
    let (mut id, mut pattern, mut triggers) = (None, None, Vec::new());
    given.members(&["id", "pattern", "triggers"], &mut |at, member| match at {
        0 => member.text().map(|text| id = Some(text)),
        1 => member.text().map(|text| pattern = Some(text)),
        _ => member.add_texts(&mut triggers),
    })?;
    let (Some(id), Some(pattern)) = (id, pattern) else { return given.refuse("expected an id and a pattern") };
    usable(given, RedactOptions { rules: vec![UserRule { id, pattern, triggers }], ..RedactOptions::default() })?
        .rules
        .pop()
}

/// Tries one secret, rule or exception alone, since the redactor refuses all of its options for a fault in any.
fn usable(given: &Given, options: RedactOptions) -> Option<RedactOptions> {
    checked(given, Redactor::new(&options).map(drop)).map(|()| options)
}

/// A filter stands or falls whole: without its `keep`, it could fold far more than was meant.
fn filter(given: &Given) -> Option<Filter> {
    let mut filter = Filter::default();
    let Filter { commands, tools, fold, keep, fold_errors } = &mut filter;
    let lists = [commands, tools, fold, keep];
    given.members(&["commands", "tools", "fold", "keep", "foldErrors"], &mut |at, member| match at {
        ..4 => member.add_texts(lists[at]),
        _ => member.flag().map(|on| *fold_errors = on),
    })?;
    checked(given, ReadyFilter::new(0, &filter).map(drop)).map(|()| filter)
}

/// Reports what the core has found wrong with an item that was tried alone.
fn checked(given: &Given, outcome: Result<(), Error>) -> Option<()> {
    match outcome {
        Ok(()) => Some(()),
        Err(Error::InvalidOption { name, problem }) => match name.split_once("].") {
            Some((_, field)) => given.refuse_member(field, &problem),
            None => given.refuse(&problem),
        },
        Err(other) => given.refuse(&other.to_string()),
    }
}

fn add_exemptions(Exempt { tools, commands, paths }: &mut Exempt, given: &Given) -> Option<()> {
    let lists = [tools, commands, paths];
    given.members(&["tools", "commands", "paths"], &mut |at, member| member.add_texts(lists[at]))
}

#[cfg(test)]
#[test]
fn the_manual_names_every_key_with_its_variables() {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/settings.md")).unwrap();
    for Key { name, variables, .. } in KEYS {
        let mut rows = manual.lines().filter(|line| line.starts_with('|') && line.contains(&format!("`{name}`")));
        assert!(rows.any(|row| variables.iter().all(|variable| row.contains(variable))), "{name}");
    }
}
