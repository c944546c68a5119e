//! A weir, and what it is made from.

use super::Component;
use super::convert::{Convert, records};
use super::imports::HostStore;
use super::wit::settings::{self as wit, Error};
use crate::redact::UserRule;
use crate::{Config, Exempt, Limits, Weir};

impl wit::Guest for Component {
    type Weir = WeirResource;
}

#[derive(Default)]
pub(super) struct WeirResource(Weir, HostStore);

impl wit::GuestWeir for WeirResource {
    fn new() -> Self {
        Self::default()
    }

    fn configured(config: wit::Config) -> Result<wit::Weir, Error> {
        Ok(wit::Weir::new(Self(Weir::new(config.convert())?, HostStore::default())))
    }

    fn set_mask_key(&self, key: String) {
        self.1.key.replace(Some((key, true)));
    }
}

/// The weir that a handle stands for.
pub(super) fn weir_of(handle: wit::WeirBorrow) -> Weir {
    handle.get::<WeirResource>().0.clone()
}

/// The same, and the host for its jobs.
pub(super) fn hosted(handle: wit::WeirBorrow) -> (Weir, HostStore) {
    let WeirResource(weir, host) = handle.get();
    (weir.clone(), host.clone())
}

records! {
    wit::Rule => UserRule { id, pattern, triggers }
    wit::Exempt => Exempt { tools, commands, paths }
}

impl Convert<Config> for wit::Config {
    fn convert(self) -> Config {
        let default = Config::default();
        Config {
            namespace: self.namespace.unwrap_or_default(),
            fetch_hint: self.fetch_hint,
            secrets: self.secrets,
            rules: self.rules.convert(),
            allow: self.allow,
            allow_paths: Vec::new(),
            redaction: self.redaction.unwrap_or(default.redaction),
            compression: self.compression.unwrap_or(default.compression),
            exempt: self.exempt.convert().unwrap_or_default(),
            limits: self.limits.convert().unwrap_or_default(),
            ..default
        }
    }
}

impl Convert<Limits> for wit::Limits {
    fn convert(self) -> Limits {
        let default = Limits::default();
        Limits {
            max_input_bytes: self.max_input_bytes.convert().unwrap_or(default.max_input_bytes),
            max_chars: self.max_chars.convert(),
            command_chars: self.command_chars.convert().unwrap_or(default.command_chars),
            prose_max_chars: default.prose_max_chars,
        }
    }
}
