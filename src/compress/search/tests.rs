use super::*;

fn packed(text: &str) -> String {
    let form = pack(text).expect("a search result");
    assert_eq!(pack(&form), None);
    assert_eq!(crate::compress::table::pack(&form), None);
    form
}

#[test]
fn matches_and_context_go_under_their_file() {
    let text = "\
src/v-1-2.js-9-at lib/b.js:12:3
src/v-1-2.js:10:  const at = '10:15:30';
src/v-1-2.js-11-
--
src/v-1-2.js:40:--
--
grep: src/private: Permission denied
C:\\my app\\a.cs:7:x
C:\\my app\\a.cs:8:y
HEAD:src/a:b.rs:1:use a::b;
Makefile:3:all: a
";
    let form = "\
src/v-1-2.js
9-at lib/b.js:12:3
10:  const at = '10:15:30';
11-
--
40:--
--
grep: src/private: Permission denied

C:\\my app\\a.cs
7:x
8:y

HEAD:src/a:b.rs
1:use a::b;

Makefile
3:all: a
";
    assert_eq!(packed(text), form);
}

#[test]
fn numbered_file_names_are_not_context() {
    let text = "logs/run:1:a\nlogs/run:2:b\nlogs/run-7-a.txt:5:c\nlogs/run-8-a.txt:5:d\nlogs/run-8-a.txt:6:e";
    assert_eq!(packed(text), "logs/run\n1:a\n2:b\n\nlogs/run-7-a.txt\n5:c\n\nlogs/run-8-a.txt\n5:d\n6:e");
}

#[test]
fn lines_without_numbers_keep_their_separator() {
    let text = "logs/my-app.log-before: x\nlogs/my-app.log:2026-01-05 10:15:30 up\n--\nbin/git:a\nbin/git-x:b\n";
    assert_eq!(
        packed(text),
        "logs/my-app.log\n-before: x\n:2026-01-05 10:15:30 up\n--\nbin/git\n:a\n\nbin/git-x\n:b\n"
    );
}

#[test]
fn a_long_shared_directory_is_stated_once() {
    let text: String = (1..=6).map(|file| format!("/home/dev/projects/shop/src/{file}-up.sql:{file}:x\n")).collect();
    assert!(packed(&text).starts_with("[paths under /home/dev/projects/shop/src/]\n./1-up.sql\n1:x\n\n./2-up.sql\n"));
}

#[test]
fn other_text_is_left_alone() {
    let lines = [
        "src/main.c:12:3: error: expected ';'",
        "src/app.py:12: note: see here",
        "2026-01-05T10:15:30Z up",
        "Jan  5 10:15:30 host cron[1]: up",
        "10.0.0.1 - - [10/Oct/2026:13:55:36 +0000] GET",
        "    at run (/app/src/main.js:12:3)",
        "com.example.Server: listening",
        "daemon:x:1:1:daemon:/usr/sbin:/bin/false",
        "https://example.com/a/b",
        "COPY src/a.js /app/a.js",
        "import a from './lib/a.js';",
        "tests/test_a.py::test_b PASSED",
        "word",
    ];
    for line in lines {
        assert_eq!(pack(&format!("{line}\n").repeat(30)), None, "{line}");
    }
}

#[test]
fn neighbours_state_their_directory_once() {
    let text = "Found 8 files\nsrc/shop/app/a.js\nsrc/shop/app/b/\nsrc/shop/app/c.js\nsrc/shop/app/my lib\n\
        src/shop/app/my lib/x.js\nsrc/shop/app/my lib/y z.js\nREADME\nC:\\t\\c.js\n";
    let form = "Found 8 files\nsrc/shop/app/: a.js b/ c.js \"my lib\"\nsrc/shop/app/my lib/: x.js \"y z.js\"\nREADME\nC:\\t\\c.js\n";
    assert_eq!(packed(text), form);
}

#[test]
fn the_order_of_paths_is_kept() {
    let text = "source/a\nsource/b\nsource/c\nsource/x/d\nsource/e\nsource/f\nsource/g\n";
    assert_eq!(packed(text), "source/: a b c\nsource/x/d\nsource/: e f g\n");
}

#[test]
fn a_form_that_reads_back_as_something_else_is_refused() {
    type Proof = fn(&str, &str) -> bool;
    let log = "commit aaaaaaa\nAuthor: Dev <d@example.com>\nDate:   Thu Oct 1 18:22:30 2026 +0200\n\n    Fix\n";
    let row = |date: &str| {
        format!("commit | Author | Date (2026 +0200 unless stated)\naaaaaaa | Dev <d@example.com> | {date} | Fix\n")
    };
    let cases: [(Proof, &str, &str, &str); 7] = [
        (paths::proves, "a/x\nb/y\na/z\n", "a/x\nb/y\na/z\n", "a/: x z\nb/y\n"),
        (paths::proves, "a/x\na/y z\n", "a/: x \"y z\"\n", "a/: x y z\n"),
        (grep::proves_numbered, "a.c:1:x\nb.c-2-y\n", "a.c\n1:x\nb.c\n2-y\n", "a.c\n1:x\n2-y\n"),
        (git_status::proves, " M a/x\n M a/y\nM  a/z\n", " M a/: x y\nM  a/z\n", " M a/: x y z\n"),
        (git_log::proves, log, &row("Thu Oct 1 18:22:30"), &row("Thu Oct 1 18:22:30 2025")),
        (tree::proves, "├── a\n│   └── b\n", "  a\n    b\n", "  a\n  b\n"),
        (tree::proves, "-├── a\n", "-├── a\n", "   a\n"),
    ];
    for (proves, text, right, wrong) in cases {
        assert!(proves(text, right) && !proves(text, wrong), "{text}");
    }
}

#[test]
fn a_log_has_a_line_for_each_commit() {
    let commit = |hash, extra, address, zone, body| {
        format!(
            "commit {hash}\n{extra}Author: Dev <{address}@example.com>\nDate:   Thu Oct 1 18:22:30 2026 {zone}\n\n    Fix\n{body}\n"
        )
    };
    let stat = "    \n    Why:\n    \n      because\n\n a.js      |  2 +-\n 1 file changed, 1 insertion(+)\n";
    let text = commit("aaaaaaa (HEAD -> main)", "Merge: bbbbbbb ccccccc\n", "dev", "+0200", "")
        + &commit("bbbbbbb", "", "dev", "+0200", stat)
        + &commit("ccccccc", "", "dev", "+0200", "")
        + &commit("ddddddd", "", "other", "-0500", "")
        + "commit eeeeeee\n";
    let form = "\
commit | Author (address stated once) | Date (2026 +0200 unless stated) | message
aaaaaaa (HEAD -> main) Merge: bbbbbbb ccccccc | Dev <dev@example.com> | Thu Oct 1 18:22:30 | Fix
bbbbbbb | Dev | Thu Oct 1 18:22:30 | Fix
 Why:

   because
a.js | 2 +-
1 file changed, 1 insertion(+)
ccccccc | Dev | Thu Oct 1 18:22:30 | Fix
ddddddd | Dev <other@example.com> | Thu Oct 1 18:22:30 2026 -0500 | Fix
commit eeeeeee
";
    assert_eq!(packed(&text), form);
    assert_eq!(pack(&(text + "diff --git a/a.js b/a.js\n")), None);
}

#[test]
fn a_status_groups_files_by_state() {
    let text = "On branch main\nChanges:\n\tmodified:   src/a.js\n\tmodified:   src/b.js\n\trenamed:    c -> d\n\nUntracked:\n\tx/y\n\tx/z/\n";
    assert_eq!(
        packed(text),
        "On branch main\nChanges:\n\tmodified: src/: a.js b.js\n\trenamed: c -> d\n\nUntracked:\n\tx/: y z/\n"
    );
    assert_eq!(
        packed("## main\n M src/a.js\n M src/b.js\nM  src/c.js\n"),
        "## main\n M src/: a.js b.js\nM  src/c.js\n"
    );
}

#[cfg(not(target_arch = "wasm32"))]
mod properties {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn each_line_keeps_its_file_number_and_text(
            hunks in prop::collection::vec(
                (r"(C:\\)?src/(é|a|-1-|b:c|2){1,3}\.js", 1..200u32, prop::collection::vec("(x|:7:|-8-|--|\t){0,4}", 3..6)),
                3..8,
            )
        ) {
            let (mut text, mut expected) = (Vec::new(), Vec::new());
            for (path, first, lines) in &hunks {
                for (index, line) in lines.iter().enumerate() {
                    let (mark, number) = (if index == 2 { ':' } else { '-' }, first + index as u32);
                    text.push(format!("{path}{mark}{number}{mark}{line}"));
                    expected.push((path.as_str(), format!("{number}{mark}{line}")));
                }
                text.push("--".into());
            }
            let form = packed(&text.join("\n"));
            let (mut heading, mut found) = ("", Vec::new());
            for line in form.lines().filter(|&line| line != "--") {
                if line.starts_with(|first: char| first.is_ascii_digit()) {
                    found.push((heading, line.to_owned()));
                } else {
                    heading = line;
                }
            }
            prop_assert_eq!(found, expected);
        }

        #[test]
        fn any_text_keeps_its_words(text in r"(( M |C:\\)?(directory/|é/|/|\\){0,3}(a\.js|b|c d\.e|-){0,2}(:1:|-2-|:)?x?\n){0,12}") {
            let words = |text: &str| -> Vec<String> { text.split(|c: char| !c.is_alphanumeric()).map(String::from).collect() };
            if let Some(form) = pack(&text) {
                let kept = words(&form);
                prop_assert!(words(&text).iter().all(|word| word.is_empty() || kept.contains(word)), "{form}");
                prop_assert_eq!(pack(&form), None);
            }
        }
    }
}

#[test]
fn a_drawn_tree_is_indented() {
    assert_eq!(packed(".\n├── src\n│\u{a0}\u{a0} └── -- a.js\n└── b.js\n"), ".\n  src\n    -- a.js\n  b.js\n");
    assert_eq!(packed("app\n├─┬ a@1\n│ └── b@2\n└── c@3\n"), "app\n  a@1\n   b@2\n  c@3\n");
}
