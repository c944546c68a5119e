use std::process::Command;
use std::rc::Rc;
use std::{fs, thread};

use toolweir::home::{Attempt, FileSessions, Files};

use crate::system::{DAY_MS, System, paths_in, scratch};

fn usual(system: &Rc<System>, folder: &str) -> FileSessions {
    FileSessions::new(system.clone(), folder, 30.0 * DAY_MS)
}

/// Saves `state`, and gives what was there.
fn swap(sessions: &FileSessions, key: &str, state: &str) -> String {
    let turn = sessions.take(key).unwrap().unwrap();
    let saved = turn.saved.clone();
    sessions.give_back(turn, Some(state)).unwrap();
    saved
}

#[test]
fn each_key_has_its_own_state_of_any_size_inside_the_folder() {
    let (system, folder, guard) = scratch();
    let (sessions, long, large) = (usual(&system, &folder), "é".repeat(300), "x".repeat(400_000));
    let keys = ["a", "A", "", "../a", "a/b", "🦀", &long];
    keys.iter().for_each(|key| assert_eq!(swap(&sessions, key, &large), ""));
    keys.iter().for_each(|key| assert!(swap(&sessions, key, key) == large));
    keys.iter().for_each(|key| assert_eq!(swap(&sessions, key, ""), *key));
    assert_eq!(fs::read_dir(guard.path()).unwrap().count(), 1);
    sessions.clear().unwrap();
    assert_eq!(paths_in(&folder), [folder]);
}

#[test]
fn a_long_key_is_named_by_its_two_ends_as_in_version_1() {
    let (system, folder, _guard) = scratch();
    swap(&usual(&system, &folder), &"Long_".repeat(30), "state");
    let ends = "_4c_ong_5f_".repeat(7);
    assert!(fs::exists(format!("{folder}/s{ends}_4c5f_{ends}/tracker.json")).unwrap());
}

#[test]
fn turns_at_the_same_time_lose_no_update() {
    let (system, folder, _guard) = scratch();
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                let sessions = usual(&Rc::default(), &folder);
                for _ in 0..25 {
                    let turn = sessions.take("key").unwrap().unwrap();
                    let next = turn.saved.parse().unwrap_or(0) + 1;
                    sessions.give_back(turn, Some(&next.to_string())).unwrap();
                }
            });
        }
    });
    assert_eq!(swap(&usual(&system, &folder), "key", ""), "200");
}

#[test]
fn it_is_soon_taken_from_a_process_that_has_ended() {
    let (system, folder, _guard) = scratch();
    let sessions = usual(&system, &folder);
    swap(&sessions, "key", "state");
    let mut ended = Command::new("true").spawn().unwrap();
    ended.wait().unwrap();
    let held = format!("{folder}/skey/{}-{}-0", system.now() as u64, ended.id());
    fs::rename(format!("{folder}/skey/tracker.json"), held).unwrap();
    system.skips_sleep.set(true);
    assert_eq!(swap(&sessions, "key", ""), "state");
    assert!(system.slept_ms.get() < 400.0);
}

#[test]
fn a_stopped_process_loses_its_turn_and_then_saves_nothing() {
    let (system, folder, _guard) = scratch();
    let sessions = usual(&system, &folder);
    system.skips_sleep.set(true);
    let stopped = sessions.take("key").unwrap().unwrap();
    assert!(matches!(sessions.try_take("key", 0.0).unwrap(), Attempt::Wait(_)));
    swap(&sessions, "key", "newer");
    sessions.give_back(stopped, Some("stale")).unwrap();
    assert_eq!(swap(&sessions, "key", ""), "newer");
}

#[test]
fn a_folder_that_has_lost_its_file_costs_one_call_its_state() {
    let (system, folder, _guard) = scratch();
    let sessions = usual(&system, &folder);
    system.skips_sleep.set(true);
    swap(&sessions, "key", "state");
    fs::rename(format!("{folder}/skey/tracker.json"), format!("{folder}/skey/.DS_Store")).unwrap();
    assert!(sessions.take("key").unwrap().is_none());
    assert_eq!(swap(&sessions, "key", ""), "");
}

#[test]
fn quiet_sessions_go_when_a_later_one_begins() {
    let (system, folder, _guard) = scratch();
    let sessions = usual(&system, &folder);
    for (key, days) in [("quiet", 31.0), ("recent", 29.0)] {
        swap(&sessions, key, "state");
        let time = fs::metadata(&folder).unwrap().modified().unwrap();
        let earlier = time - std::time::Duration::from_secs_f64(days * DAY_MS / 1000.0);
        fs::File::open(format!("{folder}/s{key}")).unwrap().set_modified(earlier).unwrap();
    }
    system.set_modified(&format!("{folder}/.swept"), system.now() - 2.0 * DAY_MS).unwrap();
    swap(&sessions, "later", "state");
    assert_eq!(["quiet", "recent", "later"].map(|key| swap(&sessions, key, "")), ["", "state", "state"]);
}

#[test]
fn on_windows_a_rename_that_is_refused_is_tried_again() {
    let (system, folder, _guard) = scratch();
    let sessions = usual(&system, &folder);
    system.is_windows.set(true);
    system.skips_sleep.set(true);
    for state in ["one", "two"] {
        system.refusals.set(4);
        let turn = sessions.take("key").unwrap().unwrap();
        system.refusals.set(4);
        sessions.give_back(turn, Some(state)).unwrap();
        assert_eq!(fs::read_to_string(format!("{folder}/skey/tracker.json")).unwrap(), state);
    }
}
