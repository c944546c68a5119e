//! Output that is mostly wrapping: prefixes, headers, markup, generated hunks, and tools' own reports.

use toolweir::compress::{CompressOptions, expand};

use crate::support::*;

fn stamp(second: usize) -> String {
    format!("{}.{:07}Z", time(second).replace(' ', "T"), second * 7919)
}

fn go_run() -> String {
    let passes = lines(40, |n| format!("=== RUN   Test{0}\n--- PASS: Test{0} (0.00s)", word(n)));
    passes
        + "=== RUN   TestToll\n    toll_test.go:9: got 3\n--- FAIL: TestToll (0.00s)\nFAIL\texample.test/depot\t0.2s\n"
}

fn prefixed(text: &str, prefix: impl Fn(usize) -> String) -> String {
    text.lines().enumerate().map(|(n, line)| format!("{}{line}\n", prefix(n))).collect()
}

#[test]
fn a_run_is_recognised_behind_any_prefix_that_its_lines_share() {
    let prefixes: [&dyn Fn(usize) -> String; 5] = [
        &|n| format!("test (ubuntu)\tRun tests\t{}{} ", if n == 0 { "\u{feff}" } else { "" }, stamp(n)),
        &|n| stamp(n) + " ",
        &|_| "api-1  | ".into(),
        &|_| "[backend] ".into(),
        &|_| "@shop/api:test: ".into(),
    ];
    for prefix in prefixes {
        let output =
            shrinks_keeping(&prefixed(&go_run(), prefix), &["40 tests passed", "\n    toll_test.go:9: got 3\n"]);
        assert_eq!(output.matches("[… prefix from here: ").count(), 1, "{output}");
    }
}

#[test]
fn each_line_that_stays_stands_under_its_own_job_and_step() {
    let step = |name: &str, from: usize, text: &str| prefixed(text, |_| format!("{name}\t{} ", stamp(from)));
    let chatter = lines(300, |n| format!("{}, {}", word(n), word(n * 7)));
    let text = step("lint\tCheck", 0, &format!("^[[36;1mlint .^[[0m\n{chatter}"))
        + &step("test\tRun", 5, &go_run())
        + &step("test\tRun", 900, "##[error]Process completed with exit code 1.\n");
    shrinks_keeping(&text, &["[… prefix from here: lint\tCheck\t2026-03-02T10:00:00]\nlint .\n"]);
    let result =
        compress_with(&text, &CompressOptions { exit_code: Some(1), max_chars: Some(900), ..Default::default() });
    let (_, after) = result.compressed.split_once("prefix from here: test\tRun\t2026-03-02T10:00:05]").unwrap();
    assert_keeps(after, &["got 3", "test\tRun\t2026-03-02T10:15:00]\n##[error]"]);
    assert_covers(&text, &result);
}

#[test]
fn a_services_times_a_level_and_names_that_take_turns_stay_on_their_lines() {
    let said = |n: usize| format!("{}, {}", word(n), word(n + 3));
    for text in [
        lines(40, |n| format!("{} {}", stamp(n), said(n))),
        lines(40, |n| format!("[ERROR] {}", said(n))),
        lines(40, |n| format!("{}-1  | {}", ["web", "api"][n % 2], said(n))),
    ] {
        assert!(!compress(&text).strategy.contains("margin"), "{text}");
    }
    let text = prefixed(&go_run(), |n| stamp(n) + " ");
    for options in [
        command("sed -n 1,90p ci.log"),
        command("cat ci.txt"),
        CompressOptions { lossless: true, ..Default::default() },
    ] {
        assert_eq!(compress_with(&text, &options).compressed, text);
    }
}

#[test]
fn a_closed_group_opens_for_an_error_in_it_or_after_it() {
    let group = |name: &str, more: &str| {
        format!(
            "##[group]{name}\n{}{more}##[endgroup]\n",
            lines(9, |n| format!("{name}: {}, {}", word(n), word(n + 1)))
        )
    };
    let text = [
        group("Checkout", ""),
        group("Compile", "error: no toll\n"),
        group("Cache", ""),
        group("Format", ""),
        "##[error]Process completed with exit code 1.\n".into(),
    ]
    .concat();
    let output = shrinks_keeping(
        &prefixed(&text, |n| stamp(n) + " "),
        &["##[group]Compile", "error: no toll", "Format: bububu", "1 closed group"],
    );
    assert!(!output.contains("Checkout") && !output.contains("Cache"), "{output}");
}

fn orders() -> serde_json::Value {
    (0..40)
        .map(|n| serde_json::json!({ "id": n, "name": word(n), "note": "a,  \"b\" ]", "owner": { "team": "depot" } }))
        .collect()
}

#[test]
fn json_is_packed_after_the_headers_of_a_response() {
    let headers = "HTTP/1.1 302 Found\r\nlocation: /orders\r\n\r\nHTTP/2 200\r\ncontent-type: application/json\r\nserver: toll\r\n\r\n";
    for body in [format!("{:#}", orders()), orders().to_string()] {
        let result = compress_with(&format!("{headers}{body}"), &command("curl -siL localhost/orders"));
        let (head, packed) = result.compressed.rsplit_once("\n\n").unwrap();
        assert!(result.lossless && packed.len() * 2 < body.len(), "{}", result.compressed);
        assert_eq!((head, expand(packed).unwrap()), (headers.replace('\r', "").trim_end(), orders().to_string()));
    }
    let script = format!("{headers}{}", lines(30, |n| format!("const {} = {n};", word(n))));
    assert_eq!(compress_with(&script, &command("curl -i localhost/a.js")).compressed, script);
}

#[test]
fn json_that_is_cut_anywhere_is_packed_and_can_be_read_back() {
    let minified = serde_json::json!({ "orders": orders() }).to_string();
    for text in [format!("{:#}", serde_json::json!({ "orders": orders() })), minified.clone()] {
        for end in 2000..2130 {
            let result = compress_with(&text[..end], &command("curl -s localhost/orders | head -c 2000"));
            assert!(result.lossless && result.compressed.len() * 3 < end * 2, "{end}: {}", result.compressed);
            let (table, noted) = result.compressed.split_once("\n[cut short: the last ").unwrap();
            let (added, rest) = noted.split_once(" above is added, and the text goes on] ").unwrap();
            let read = expand(table).unwrap().strip_suffix(added).unwrap().to_owned() + rest;
            let bare = |text: &str| text.split_whitespace().collect::<String>();
            assert_eq!(bare(&read), bare(&text[..end]));
            assert!(minified.starts_with(&read[..read.len() - rest.len()]));
            assert_eq!(compress(&result.compressed).compressed, result.compressed);
        }
    }
}

#[test]
fn json_that_goes_on_below_is_not_called_cut() {
    let text = format!("{:#}", serde_json::json!({ "orders": orders() }));
    for text in [format!("{text}done\n"), text.replace("\"id\": 30,", "\"id\": 30,\n") + "\ndone\n"] {
        assert!(!compress(&text).compressed.contains("cut short"));
    }
}

fn page(body: &str) -> String {
    let preloads = lines(30, |n| format!("<link rel=\"preload\" href=\"/static/{}.js\" as=\"script\">", word(n)));
    format!(
        "<!DOCTYPE html>\n<html><head><title>Tolls &amp; gates</title>\n{preloads}<script>if (a<b) say('</p>')</script><style>p{{}}</style></head>\n<body>{body}</body></html>"
    )
}

#[test]
fn a_downloaded_page_becomes_its_text_and_links() {
    let text = page(
        "<!-- <p>old</p> --><H2>Hours</H2><p>It opens\n at <b>six</b> &#8211; 3 < 4, see <a title='a > b' href=\"/map?a=1&amp;b=2\">the map</a>.</p>\
         <ul><li>one<li>two</ul><pre>a  = 1\n  b</pre><table><tr><td>toll<td>3</table><form action=/go><input name=q></form>",
    );
    let result = compress_with(&format!("HTTP/2 200\r\n\r\n{text}\n200\n"), &command("curl -si https://example.test/"));
    let shown = "[… lines 3-38: HTML, shown below without its markup and scripts]\n# Tolls & gates\n## Hours\n\
        It opens at six – 3 < 4, see [the map](/map?a=1&b=2).\n- one\n- two\na  = 1\n  b\n| toll | 3\n\
        <form action=\"/go\">\n<input name=\"q\">\n200\n[original: ";
    assert_keeps(&result.compressed, &["HTTP/2 200", shown]);
    for kept in ["cat index.html", "./render", "curl -s localhost | head -40", "curl -s localhost; cat a.html"] {
        assert_eq!(compress_with(&text, &command(kept)).compressed, text, "{kept}");
    }
}

#[test]
fn a_page_over_its_budget_loses_its_navigation_first_and_no_markup_breaks_the_reader() {
    let links = lines(200, |n| format!("<li><a href=\"/{0}\">{0}</a>", word(n)));
    let text = page(&format!("<nav>{links}</nav><div>{links}</div><main><p>The é gate opens at six.</p></main>"));
    let options = CompressOptions { max_chars: Some(2000), ..command("wget -qO- example.test") };
    assert_keeps(
        &compress_with(&text, &options).compressed,
        &["and navigation]\n# Tolls & gates\nThe é gate opens at six.\n"],
    );
    let odd = page("é<é <a href='é>é</a <h7>&#xD800;&é; <pre>\n\n<svg/>é</PRE><a href=é><div>é</a></<!--");
    for end in (1600..odd.len()).filter(|&end| odd.is_char_boundary(end)) {
        assert!(compress_with(&odd[..end], &options).compressed.len() < 400);
    }
}

#[test]
fn a_credential_that_markup_kept_apart_is_masked() {
    let (start, end) = ("ghp_aB3dE5gH7aB3dE5gH7", "aB3dE5gH7".repeat(2));
    let result = compress_with(
        &page(&format!("<p>{}<b>_{}</b>{end}</p>", &start[..3], &start[4..])),
        &command("curl localhost"),
    );
    assert!(result.compressed.contains("[REDACTED") && !result.compressed.contains(&end), "{}", result.compressed);
}

fn change(path: &str, first: &str) -> String {
    let body = lines(20, |n| format!("--- {0} 1.0.{n}\n+++ {0} 1.1.{n}", word(n)));
    format!("diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n@@ -1,20 +1,21 @@\n+{first}\n{body}")
}

#[test]
fn a_diff_keeps_the_name_and_the_counts_of_a_generated_file_and_all_of_any_other() {
    let own = change("src/lock.rs", "// Not generated");
    let text = [
        change("web/yarn.lock", ""),
        own.clone(),
        change("api/types.go", "// Code generated by stringer; DO NOT EDIT."),
    ]
    .concat();
    for (line, before) in
        [("git diff", ""), ("git show HEAD", "commit 5f3a\n\n"), ("git status; git diff", "On branch main\n")]
    {
        let text = format!("{before}{text}");
        let result = compress_with(&text, &command(line));
        assert_keeps(&result.compressed, &[&own, "+++ b/web/yarn.lock\n[… lines "]);
        assert_eq!(result.compressed.matches(": generated, +21 -20]").count(), 2, "{line}");
        assert_covers(&text, &result);
    }
    for line in
        ["git diff web/yarn.lock '*.go'", "cat fix.patch", "git show HEAD:fix.patch", "git diff | sed -n 1,200p"]
    {
        assert_eq!(compress_with(&text, &command(line)).compressed, text, "{line}");
    }
}

#[test]
fn xcodes_steps_go_but_for_one_that_complains() {
    let step = |verb: &str, file: &str| {
        format!(
            "{verb} normal arm64 /src/{file} (in target 'Depot' from project 'Depot')\n    cd /src\n    export SDK\\=ios\n    /usr/bin/tool -c /src/{file}\n"
        )
    };
    let failure = "Undefined symbols for architecture arm64:\n  \"_toll\", referenced from:\n";
    let verdict = "** BUILD FAILED **\n\nThe following build commands failed:\n\tLd normal arm64 /src/Depot (in target 'Depot' from project 'Depot')\n(1 failure)\n";
    let text =
        [lines(30, |n| step("SwiftCompile", &word(n))), step("Ld", "Depot"), failure.into(), verdict.into()].concat();
    let output = shrinks_keeping(&text, &["30 progress lines]\nLd normal arm64", failure, verdict]);
    assert!(!output.contains("/usr/bin/tool"), "{output}");
}

#[test]
fn a_docker_step_that_went_well_keeps_its_warnings_and_its_end() {
    let cached = lines(5, |n| format!("#1{n} [{n}/9] COPY {} /app\n#1{n} CACHED\n", word(n)));
    let said = |step: usize, odd: &str| {
        lines(20, |n| {
            format!(
                "#{step} 1.{n} {}",
                if n == 9 { odd.into() } else { format!("{}, {}", word(n + step * 20), word(n)) }
            )
        })
    };
    let failed = format!(
        "#22 [8/9] RUN make\n{}#22 ERROR: process \"make\" did not complete successfully: exit code: 2\n",
        said(22, "no toll")
    );
    let text = format!(
        "{cached}#20 [6/9] RUN ./setup\n{}#20 DONE 2.0s\n\n#21 [7/9] RUN node -v\n#21 0.1 v22.1.0\n#21 DONE 0.1s\n\n{failed}",
        said(20, "warning: old gate")
    );
    let output = shrinks_keeping(
        &text,
        &["5 cached steps", "RUN ./setup", "warning: old gate", "#20 1.19 ", "v22.1.0", &failed],
    );
    assert!(!output.contains("#20 1.3 "), "{output}");
}

#[test]
fn a_plan_keeps_every_value_and_lists_the_unknown_ones_together() {
    let resource = |n: usize| {
        let unknown =
            ["arn", "id", "owner_id"].map(|name| format!("      + {name:<20} = (known after apply)\n")).concat();
        format!(
            "  # aws_vpc.{0} will be created\n  + resource \"aws_vpc\" \"{0}\" {{\n{unknown}      + name                 = \"a  b\"\n      + script               = <<-EOT\n            A   = 1\n        EOT\n    }}\n",
            word(n)
        )
    };
    let text = format!(
        "Terraform will perform the following actions:\n\n{}Plan: 4 to add, 0 to change, 0 to destroy.\n",
        lines(4, resource)
    );
    let result = compress(&text);
    let form = "      + arn, id, owner_id = (known after apply)\n      + name = \"a  b\"\n";
    assert!(result.lossless && result.compressed.matches(form).count() == 4, "{}", result.compressed);
    assert_keeps(&result.compressed, &["            A   = 1\n", "4 to add"]);
}

#[test]
fn a_pods_description_loses_its_padding_and_what_every_pod_has() {
    let pod = |name: &str, state: &str| {
        format!(
            "Name:         {name}\nNamespace:    shop\nLabels:       app=api\nAnnotations:  <none>\nContainers:\n  api:\n    Container ID:  containerd://{}\n    \
             State:         {state}\nVolumes:\n  kube-api-access-x7k2p:\n    Type:                    Projected (a volume that contains injected data from multiple sources)\n    \
             ConfigMapName:           kube-root-ca.crt\n    DownwardAPI:             true\n  data:\n    ClaimName:  orders\nEvents:\n  Warning  BackOff  2m  kubelet  Back-off restarting failed container\n\n",
            "5e0c19a7".repeat(8)
        )
    };
    let output = shrinks_keeping(
        &(pod("api-0", "Running") + &pod("api-1", "Waiting")),
        &["Name: api-1", "    State: Waiting", "ClaimName: orders", "Back-off restarting"],
    );
    assert!(!output.contains("containerd") && !output.contains("kube-root-ca"), "{output}");
    let map = format!(
        "Name:         settings\nLabels:       <none>\nAnnotations:  <none>\n\nData\n====\n{}",
        lines(30, |n| format!("{}:    {n}", word(n)))
    );
    assert_keeps(&compress(&map).compressed, &[map.split_once("Data").unwrap().1]);
}

#[test]
fn gradles_tree_keeps_every_level_and_states_an_equal_configuration_once() {
    let tree = lines(6, |n| {
        format!(
            "+--- org.depot:{0}:1.{n}\n|    \\--- org.depot:{0}-core:1.0 -> 1.{n}\n|         \\--- org.toll:gate:2.0 (*)",
            word(n)
        )
    }) + "\\--- org.toll:gate:2.0\n";
    let empty = lines(4, |n| format!("{0}Only - Dependencies for {0}.\nNo dependencies\n", word(n)));
    let text = format!(
        "compileClasspath - For compiling.\n{tree}\n{empty}runtimeClasspath - For running.\n{tree}\nBUILD SUCCESSFUL in 1s\n"
    );
    let levels = " org.depot:cububu:1.1\n  org.depot:cububu-core:1.0 -> 1.1\n   org.toll:gate:2.0 (*)\n";
    shrinks_keeping(&text, &[levels, "4 empty configurations", "For running.\n", "same as lines 2-"]);
}

#[test]
fn a_log_folds_whatever_joins_its_fields_and_however_long_their_lead() {
    let uuid = |n: usize| format!("req-{n:08}-{}-4e3b-b327-b9cd4210f3ba", ["abcd", "12ef", "feca", "0a1b"][n % 4]);
    for text in [
        lines(200, |n| format!("20260302-10:15:{:02}:{n:03}|Steps|3000|onChanged {n}", n % 60)),
        lines(200, |n| {
            format!(
                "- {0} 2026.03.02 R{n}-{1}-C:J12-U11 2026-03-02-15.42.50.{n:06} R{n}-{1}-C:J12-U11 RAS KERNEL FATAL data interrupt",
                1_117_838_570 + n,
                word(n)
            )
        }),
        lines(200, |n| {
            format!(
                "{} ERROR [{}] the gate is shut",
                time(n),
                uuid(n).replace(
                    "abcd",
                    &format!("{:a<4}", ["b", "c", "d", "e", "f"].map(|c| c.repeat(1 + n / 20 % 4))[n / 4 % 5])
                )
            )
        }),
    ] {
        let result = compress_with(&text, &command("cat app.log"));
        assert!(result.compressed.lines().count() < 30, "{}", result.compressed);
    }
}
