use std::io::ErrorKind;
use std::rc::Rc;
use std::{fs, thread};

use toolweir::home::{FileStore, StoreLimits};
use toolweir::{CompressOptions, GetOptions, Put, Weir};

use crate::system::{DAY_MS, System, paths_in, scratch};

fn usual(system: &Rc<System>, folder: &str) -> FileStore {
    FileStore::new(system.clone(), folder, StoreLimits::default())
}

fn capped(system: &Rc<System>, folder: &str, max_bytes: u64) -> FileStore {
    FileStore::new(system.clone(), folder, StoreLimits { max_bytes, ..StoreLimits::default() })
}

#[test]
fn gives_back_what_was_put_and_keeps_the_first_content() {
    let (system, folder, _guard) = scratch();
    let store = usual(&system, &folder);
    for (alias, text) in (1..).zip(["plain", "", "\u{feff}a BOM\r\n", "nul\0 é 🦀"]) {
        assert_eq!(store.write(alias, text).unwrap(), Put::Stored);
        assert_eq!(store.write(alias, text).unwrap(), Put::Exists);
        assert_eq!(store.write(alias, "other").unwrap(), Put::Conflict);
        assert_eq!(store.read(alias).unwrap().unwrap(), text);
    }
    assert_eq!([store.remove(1).unwrap(), store.remove(1).unwrap()], [true, false]);
    store.clear().unwrap();
    assert_eq!(store.read(2).unwrap(), None);
    assert_eq!(store.write(2, "again").unwrap(), Put::Stored);
}

#[test]
fn serves_a_weir_and_is_healed_after_damage() {
    let (system, folder, _guard) = scratch();
    let (weir, mut store) = (Weir::default(), usual(&system, &folder));
    let log: String = (0..500).map(|n| format!("2026-01-05 10:00:00 INFO GET /orders/{n} 200\n")).collect();
    let alias = weir.compress(&log, &CompressOptions::default()).run(&mut store).unwrap().alias.unwrap();
    fs::write(format!("{folder}/v1/{alias}"), [0xff; 100]).unwrap();
    assert_eq!(weir.get(alias, &GetOptions::default()).run(&mut store).unwrap(), None);
    assert_eq!(weir.put(&log).run(&mut store).unwrap(), alias);
    assert_eq!(weir.get(alias, &GetOptions::default()).run(&mut store).unwrap().unwrap(), log);
}

#[test]
fn evicts_the_least_recently_used_and_nothing_for_a_text_that_cannot_fit() {
    let (system, folder, _guard) = scratch();
    let (store, text) = (capped(&system, &folder, 1000), "é".repeat(120));
    for alias in [1, 2, 3, 4, 1, 2, 5, 6] {
        store.write(alias, &text).unwrap();
    }
    assert_eq!(store.write(7, &"x".repeat(1001)).unwrap_err().kind(), ErrorKind::FileTooLarge);
    let kept: Vec<u64> = (1..=7).filter(|&alias| store.read(alias).unwrap().is_some()).collect();
    assert_eq!(kept, [1, 2, 5, 6]);
}

#[test]
fn an_entry_expires_after_its_last_use_and_leaves_the_disk() {
    let (system, folder, _guard) = scratch();
    let store = usual(&system, &folder);
    for alias in 1..=3 {
        store.write(alias, "text").unwrap();
    }
    system.clock_ahead_ms.set(6.0 * DAY_MS);
    store.read(1).unwrap();
    system.clock_ahead_ms.set(8.0 * DAY_MS);
    assert_eq!([1, 2].map(|alias| store.read(alias).unwrap().is_some()), [true, false]);
    store.write(4, "text").unwrap();
    assert!(!fs::exists(format!("{folder}/v1/3")).unwrap());
    assert!(store.read(4).unwrap().is_some());
}

#[test]
fn a_clock_in_the_past_expires_nothing_that_it_reads_or_writes() {
    let (system, folder, _guard) = scratch();
    let (present, behind) = (usual(&system, &folder), Rc::new(System::default()));
    behind.clock_ahead_ms.set(-400.0 * DAY_MS);
    let past = usual(&behind, &folder);
    present.write(1, "text").unwrap();
    present.write(2, "text").unwrap();
    for alias in [3, 2, 4] {
        past.write(alias, "text").unwrap();
    }
    assert!(past.read(1).unwrap().is_some());
    present.write(5, "text").unwrap();
    assert!((1..=5).all(|alias| present.read(alias).unwrap().is_some()));
}

#[test]
fn a_clock_that_was_once_in_the_future_does_not_put_off_sweeps() {
    let (system, folder, _guard) = scratch();
    let store = usual(&system, &folder);
    system.clock_ahead_ms.set(4000.0 * DAY_MS);
    store.write(1, "text").unwrap();
    system.clock_ahead_ms.set(0.0);
    store.write(2, "text").unwrap();
    system.clock_ahead_ms.set(8.0 * DAY_MS);
    store.write(3, "text").unwrap();
    assert!(!fs::exists(format!("{folder}/v1/2")).unwrap());
}

#[test]
fn a_put_into_a_full_store_takes_as_many_calls_at_any_size() {
    let calls_per_put = |entries: u64| {
        let (system, folder, _guard) = scratch();
        let store = capped(&system, &folder, entries * 16);
        let put = |alias| assert_eq!(store.write(alias, &"x".repeat(16)).unwrap(), Put::Stored);
        (1..=entries).for_each(put);
        system.calls.set(0);
        (entries + 1..=2 * entries).for_each(put);
        f64::from(system.calls.get()) / entries as f64
    };
    let (small, large) = (calls_per_put(200), calls_per_put(3000));
    assert!(large < small * 1.2, "{small} and {large}");
}

/// Aliases that are spread as hashes are.
fn spread(number: u64) -> u64 {
    (number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 16) + 1
}

fn entries_in(folder: &str) -> usize {
    paths_in(folder).iter().filter(|path| path.rsplit('/').next().unwrap().parse::<u64>().is_ok()).count()
}

#[test]
fn no_put_sweeps_all_of_a_large_store_which_stays_near_its_cap_and_keeps_the_recent() {
    let (system, folder, _guard) = scratch();
    let (entries, text) = (6000, "x".repeat(16));
    let store = capped(&system, &folder, entries * 16);
    let calls_of_put = |number| {
        system.calls.set(0);
        store.write(spread(number), &text).unwrap();
        system.calls.get()
    };
    assert!((1..=2 * entries).map(calls_of_put).max().unwrap() < 1700);
    assert!((5400..=6000).contains(&entries_in(&folder)), "{}", entries_in(&folder));
    assert!((7500..=2 * entries).all(|number| store.read(spread(number)).unwrap().is_some()));

    // Entries that go behind the ledger's back are counted out by the next round.
    (7500..10_000).for_each(|number| assert!(store.remove(spread(number)).unwrap()));
    (20_000..22_500).for_each(|number| assert!(calls_of_put(number) < 1700));
    assert!((5200..=6000).contains(&entries_in(&folder)), "{}", entries_in(&folder));

    store.write(7, &"x".repeat(entries as usize * 8)).unwrap();
    assert!((2300..=3001).contains(&entries_in(&folder)), "{}", entries_in(&folder));

    system.clock_ahead_ms.set(8.0 * DAY_MS);
    (30_000..30_010).for_each(|number| assert!(calls_of_put(number) < 2600));
    assert_eq!(entries_in(&folder), 10);
}

#[test]
fn of_many_that_put_the_same_texts_exactly_one_stores_each() {
    let (_, folder, _guard) = scratch();
    let stored: usize = thread::scope(|scope| {
        let put_all = || {
            let store = usual(&Rc::default(), &folder);
            (1..=200).filter(|&alias| store.write(alias, &format!("text {alias}")).unwrap() == Put::Stored).count()
        };
        [(); 8].map(|()| scope.spawn(put_all)).map(|thread| thread.join().unwrap()).iter().sum()
    });
    assert_eq!(stored, 200);
    assert!(!paths_in(&folder).iter().any(|path| path.ends_with(".tmp")));
}

#[test]
fn a_refusal_is_waited_out_on_windows_alone() {
    let (system, folder, _guard) = scratch();
    let store = usual(&system, &folder);
    system.skips_sleep.set(true);
    system.refusals.set(1);
    assert_eq!(store.write(1, "text").unwrap_err().kind(), ErrorKind::PermissionDenied);
    assert_eq!(system.slept_ms.get(), 0.0);

    system.is_windows.set(true);
    system.refusals.set(5);
    assert_eq!(store.write(1, "text").unwrap(), Put::Stored);
    system.refusals.set(u32::MAX);
    assert_eq!(store.remove(1).unwrap_err().kind(), ErrorKind::PermissionDenied);
}
