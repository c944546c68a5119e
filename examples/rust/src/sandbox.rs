//! Runs the component within a memory limit and a deadline.

use std::path::Path;
use std::thread;
use std::time::{Duration, SystemTime};

use wasmtime::component::{Component, HasSelf, Linker, ResourceAny};
use wasmtime::{Config, Engine, Result, Store, StoreLimits, StoreLimitsBuilder};

use crate::exports::toolweir::core::compression::{CompressOptions, CompressResult, GetOptions};
use crate::toolweir::core::{clock, random, store};
use crate::{Toolweir, ToolweirPre};

/// How often the epoch advances, and so how exact a deadline is.
const TICK: Duration = Duration::from_millis(10);

/// What an instance may use.
#[derive(Clone, Copy)]
pub struct Budget {
    /// Its whole memory. Work takes a few times the input.
    pub memory_bytes: usize,
    /// For each call.
    pub deadline: Duration,
}

/// The compiled component, and one instance of it at a time with a weir of default settings. `S` is the store.
pub struct Sandbox<S: 'static> {
    template: Template<S>,
    instance: Instance<S>,
}

/// What instances are made from.
struct Template<S: 'static> {
    linked: ToolweirPre<State<S>>,
    originals: S,
    budget: Budget,
}

struct Instance<S: 'static> {
    store: Store<State<S>>,
    exports: Toolweir,
    weir: ResourceAny,
}

struct State<S> {
    originals: S,
    limits: StoreLimits,
}

impl<S: store::Host + Clone> Sandbox<S> {
    /// Compiles the component, which takes far longer than anything after it.
    pub fn new(component: &Path, originals: S, budget: Budget) -> Result<Self> {
        let engine = Engine::new(Config::new().epoch_interruption(true))?;
        let mut linker = Linker::<State<S>>::new(&engine);
        store::add_to_linker::<_, HasSelf<_>>(&mut linker, |state| &mut state.originals)?;
        clock::add_to_linker::<_, HasSelf<_>>(&mut linker, |state| state)?;
        random::add_to_linker::<_, HasSelf<_>>(&mut linker, |state| state)?;
        let linked = ToolweirPre::new(linker.instantiate_pre(&Component::from_file(&engine, component)?)?)?;

        let ticking = engine.weak();
        thread::spawn(move || {
            while let Some(engine) = ticking.upgrade() {
                engine.increment_epoch();
                thread::sleep(TICK);
            }
        });
        let template = Template { linked, originals, budget };
        Ok(Self { instance: template.instantiate()?, template })
    }

    /// Replaces the instance. One that has trapped cannot be used again.
    fn restart(&mut self) -> Result<()> {
        self.instance = self.template.instantiate()?;
        Ok(())
    }

    /// What a model should read for `text`. After a trap that is a notice, since the text was never checked.
    pub fn compress(&mut self, text: &str, options: Option<&CompressOptions>) -> Result<CompressResult> {
        match self
            .call(|exports, store, weir| exports.toolweir_core_compression().call_compress(store, weir, text, options))
        {
            Ok(answer) => Ok(answer?),
            Err(_trap) => self.call(|exports, store, _| exports.toolweir_core_compression().call_withheld(store)),
        }
    }

    /// An original, or part of it.
    pub fn get(&mut self, alias: u64, options: Option<&GetOptions>) -> Result<Option<String>> {
        Ok(self
            .call(|exports, store, weir| exports.toolweir_core_compression().call_get(store, weir, alias, options))??)
    }

    fn call<T>(&mut self, work: impl FnOnce(&Toolweir, &mut Store<State<S>>, ResourceAny) -> Result<T>) -> Result<T> {
        let Instance { store, exports, weir } = &mut self.instance;
        store.set_epoch_deadline(self.template.ticks());
        work(exports, store, *weir).or_else(|trap| self.restart().and(Err(trap)))
    }
}

impl<S: Clone> Template<S> {
    fn instantiate(&self) -> Result<Instance<S>> {
        let limits = StoreLimitsBuilder::new().memory_size(self.budget.memory_bytes).build();
        let mut store = Store::new(self.linked.engine(), State { originals: self.originals.clone(), limits });
        store.limiter(|state| &mut state.limits);
        store.set_epoch_deadline(self.ticks());
        let exports = self.linked.instantiate(&mut store)?;
        let weir = exports.toolweir_core_settings().weir().call_constructor(&mut store)?;
        Ok(Instance { store, exports, weir })
    }

    /// One more than the deadline, since the next tick may come at once.
    fn ticks(&self) -> u64 {
        self.budget.deadline.div_duration_f64(TICK).ceil() as u64 + 1
    }
}

impl<S> clock::Host for State<S> {
    fn now_ms(&mut self) -> u64 {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
    }
}

impl<S> random::Host for State<S> {
    fn next_u64(&mut self) -> Result<u64> {
        getrandom::u64().map_err(wasmtime::Error::msg)
    }
}
