use super::*;

/// The real commands of a line, with `·` between words.
fn outline(line: &str) -> String {
    let stages = |pipeline: &Pipeline| -> Vec<String> {
        pipeline.commands.iter().map(|command| command.unwrapped().join("·")).collect()
    };
    Script::parse(line).pipelines.iter().map(|pipeline| stages(pipeline).join(" | ")).collect::<Vec<_>>().join(" ; ")
}

#[test]
fn finds_the_commands_of_a_line() {
    for (line, expected) in [
        ("time pytest", "pytest"),
        ("TF_LOG=1 terraform plan", "terraform·plan"),
        ("A='x y' sudo -u app env -u B timeout -s KILL 60 nice -n 5 make", "make"),
        ("env | sort; command -v jq; env A=1", "env | sort ; command·-v·jq ; env·A=1"),
        ("find . | xargs -n 1 -I {} cat {}", "find·. | cat·{}"),
        ("a && b || c; d & e |& f", "a ; b ; c ; d ; e | f"),
        ("a |\n  b &&\n  c \\\n  -x\r\nd", "a | b ; c·-x ; d"),
        (r#"grep 'a|b; c' "d \"e\" \f" g\ h $'i\'j'"#, r#"grep·a|b; c·d "e" \f·g h·i'j"#),
        ("make 2>&1 >out.txt <in &>>all", "make"),
        ("cat > a.py <<'EOF' && ls\nit's; pytest\nEOF\npwd", "cat ; ls ; pwd"),
        ("ls # it's; pytest\necho a#b", "ls ; echo·a#b"),
        (
            "echo \"$(cat \"a b\"; ls)\" `pwd; ls` && diff <(a | b) c",
            "echo·$(cat \"a b\"; ls)·`pwd; ls` ; diff·<(a | b)·c",
        ),
        ("(cd api && make) 2>&1 | tail", "cd·api ; make | tail"),
        ("if a; then { b; }; fi; for f in *; do cat $f; done", "a ; b ; fi ; for·f·in·* ; cat·$f ; done"),
        ("a | bash -euo pipefail -c 'b; sh -lc \"c x\"' | d", "a | b ; c·x | d"),
        ("bash scripts/test.sh -c x", "scripts/test.sh·-c·x"),
        (r"Get-Content C:\logs\.old\app.log -Tail 5", r"Get-Content·C:\logs\.old\app.log·-Tail·5"),
        ("echo 'never closed; ls", "echo·never closed; ls"),
        ("", ""),
    ] {
        assert_eq!(outline(line), expected, "{line}");
    }
}

#[test]
fn tells_where_output_goes() {
    let writes = |line: &str| Script::parse(line).commands().any(Command::writes_to_file);
    assert!(["cat a>b", "cat a >> b", "cat a 1>b", "cat a &>b"].into_iter().all(writes));
    assert!(!["cat a 2>b", "cat a >&2", "cat '>' b", "cat a >/dev/stderr", "cat <a"].into_iter().any(writes));
}

#[test]
fn a_huge_line_is_cut_and_a_huge_here_document_is_not() {
    assert!(Script::parse(&"a b; ".repeat(100_000)).is_cut);
    assert!(!Script::parse(&format!("cat <<E\n{}E\nls", "a b; \n".repeat(100_000))).is_cut);
    for opening in ["$(", "<(", "(", "sh -c ", "`", "\"$("] {
        assert!(Script::parse(&opening.repeat(100_000)).commands().count() <= 4096);
    }
}

proptest::proptest! {
    #[test]
    fn any_line_is_read(line in r#"([ \n\r;&|()<>{}'"`$#\\=é2-]|sh -c |<<E|\nE\n|env ){0,40}"#) {
        proptest::prop_assert!(Script::parse(&line).pipelines.iter().all(|pipeline| !pipeline.commands.is_empty()));
    }

    #[test]
    fn a_quoted_word_comes_back(word: String) {
        let quoted = format!("'{}' rest", word.replace('\'', r#"'"'"'"#));
        proptest::prop_assert_eq!(first_word(&quoted), (word, " rest"));
    }
}

#[test]
fn a_command_counts_under_its_program() {
    let lines =
        ["cd api && python3 -m pytest -x | tail", "git -C api --no-pager diff a", "./deploy.sh staging", "make"];
    assert_eq!(lines.map(|line| Script::parse(line).program()), ["pytest", "git diff", "deploy.sh", "make"]);
}
