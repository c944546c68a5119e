use std::rc::Rc;
use std::{fs, thread};

use toolweir::home::{FileJournal, Files, JournalLimits, Writing};

use crate::system::{DAY_MS, System, scratch};

fn usual(system: &Rc<System>, folder: &str) -> FileJournal {
    FileJournal::new(system.clone(), folder, JournalLimits::default())
}

fn line(number: u64, padding: usize) -> String {
    format!("{{\"v\":1,\"n\":{number},\"text\":\"{}\"}}\n", "x".repeat(padding))
}

/// The `n` of every record, page after page.
fn numbers(journal: &FileJournal) -> Vec<u64> {
    let (mut records, mut after) = (Vec::new(), 0);
    loop {
        let page = journal.read(after).unwrap();
        records.extend(page.records);
        after = page.next;
        if !page.more {
            break;
        }
    }
    assert!(records.is_sorted_by(|one, next| one.0 < next.0));
    records.iter().map(|(_, json)| json.parse::<serde_json::Value>().unwrap()["n"].as_u64().unwrap()).collect()
}

#[test]
fn writers_at_the_same_time_lose_nothing_across_files_and_pages() {
    let (system, folder, _guard) = scratch();
    thread::scope(|scope| {
        for writer in 0..8 {
            let folder = &folder;
            scope.spawn(move || {
                let journal = usual(&Rc::default(), folder);
                (0..40).for_each(|n| journal.append(&line(writer * 40 + n, 20_000)).unwrap());
            });
        }
    });
    let mut found = numbers(&usual(&system, &folder));
    found.sort();
    assert_eq!(found, (0..320).collect::<Vec<_>>());
    assert!(fs::exists(format!("{folder}/000001.ndjson")).unwrap());
}

#[test]
fn damage_of_any_kind_and_length_is_skipped() {
    let (system, folder, _guard) = scratch();
    let journal = usual(&system, &folder);
    let damage: [&[u8]; 5] =
        [b"{\"v\":1,\"n", b"null\n{\"v\":99}\n[1]\n{}\n", b"{\"v\":1} 2\n", b"\xff\0", &[b'x'; 3 << 20]];
    journal.append(&line(0, 0)).unwrap();
    for (number, bytes) in (1..).zip(damage) {
        system.write(&format!("{folder}/000000.ndjson"), bytes, Writing::Append).unwrap();
        journal.append(&line(number, 0)).unwrap();
    }
    assert_eq!(numbers(&journal), [0, 1, 2, 3, 4, 5]);
}

#[test]
fn it_is_bounded_tells_of_a_gap_and_uses_no_seq_twice() {
    let (system, folder, _guard) = scratch();
    let journal = FileJournal::new(system, &folder, JournalLimits { max_bytes: 100_000, ..JournalLimits::default() });
    journal.append(&line(0, 80)).unwrap();
    let first = journal.read(0).unwrap();
    assert!(!first.gap && !journal.read(first.next).unwrap().gap);
    (1..5000).for_each(|n| journal.append(&line(n, 80)).unwrap());
    assert!(journal.read(first.next).unwrap().gap);
    let kept = numbers(&journal);
    assert!((800..=1000).contains(&kept.len()), "{}", kept.len());
    assert_eq!(kept, (kept[0]..5000).collect::<Vec<_>>());

    let oldest_left = journal.read(0).unwrap().next;
    journal.clear().unwrap();
    journal.append(&line(0, 0)).unwrap();
    assert_eq!(numbers(&journal), [0]);
    assert!(journal.read(0).unwrap().next > oldest_left);
}

#[test]
fn old_records_go_with_their_sessions_and_a_clock_in_the_past_takes_none() {
    let (system, folder, _guard) = scratch();
    let journal = usual(&system, &folder);
    let sessions = journal.sessions();
    journal.append(&line(0, 0)).unwrap();
    sessions.give_back(sessions.take("old").unwrap().unwrap(), Some("state")).unwrap();
    system.clock_ahead_ms.set(-400.0 * DAY_MS);
    journal.append(&line(1, 0)).unwrap();
    assert_eq!(numbers(&journal), [0, 1]);
    system.clock_ahead_ms.set(31.0 * DAY_MS);
    assert!(numbers(&journal).is_empty());
    assert_eq!(sessions.take("old").unwrap().unwrap().saved, "");
}
