//! Logs are folded by template, and data that only looks like one is not.

use crate::support::*;

/// 200 lines, of which the 101st is `odd`.
fn around(odd: &str, line: impl Fn(usize) -> String) -> String {
    lines(200, |n| if n == 100 { odd.to_owned() } else { line(n) })
}

#[test]
fn one_odd_record_stays_among_its_like() {
    let cases: &[(&str, &str, &str)] = &[
        ("TIME INFO cache refreshed in Nms", "INFO", "WARN"),
        ("TIME INFO cache refreshed in Nms", "INFO", "DEBUG"),
        ("TIME INFO replica N is up", "up", "down"),
        ("TIME INFO replica N state=follower", "follower", "leader"),
        ("TIME INFO job N done errors=0", "errors=0", "errors=3"),
        ("TIME INFO job N done, attempts: 1", "attempts: 1", "attempts: 4"),
        ("TIME INFO query N took 12ms", "12ms", "4.2s"),
        ("TIME INFO user ana opened order N", "ana", "root"),
        ("[TIME] worker.INFO: sent mail N", "INFO", "ERROR"),
        ("ts=N.5 level=info msg=\"flushed block\" id=N", "flushed", "dropped"),
        ("time=\"TIME\" level=info msg=served status=200 id=N", "200", "500"),
        ("10.0.0.N - ana [02/Mar/2026:10:00:00 +0000] \"GET /o/N HTTP/1.1\" 200 N", "\" 200", "\" 404"),
        ("10.0.0.N - - [02/Mar/2026:10:00:00 +0000] \"GET /o/N HTTP/1.1\" 200 N", "GET", "DELETE"),
        ("INFO:     127.0.0.1:N - \"GET /o/N HTTP/1.1\" 200 OK", "200 OK", "503 Service Unavailable"),
        ("GET /o/N 200 N.5 ms - 11", " 200 ", " 502 "),
        ("[GIN] TIME | 200 |  N.5µs | ::1 | GET \"/o/N\"", "| 200", "| 500"),
        ("I0302 10:00:00.N       1 sync.go:88] synced pod shop/web-N", "I03", "E03"),
        ("Mar  2 10:00:00 web sshd[N]: Accepted publickey for dev from 10.0.0.N", "Accepted", "Rejected"),
        ("7:M 02 Mar 2026 10:00:00.N * Background saving started by pid N", " * ", " # "),
        ("[pod/web-1/app] TIME INF synced N rows", "INF", "ERR"),
        ("[   N.123456] usb 1-1: new device number N", "new", "reset"),
        ("TIME|INFO|Shop.Orders|placed order N", "INFO", "WARN"),
        ("260302 100000 N INFO dfs.DataNode: received block N", "received", "deleted"),
        ("10.0.0.N - ana [02/Mar/2026:10:00:00 +0000] \"GET /o/N HTTP/1.1\" 200 N", "ana", "root"),
        ("TIME INFO 订单N处理成功", "成功", "失败"),
        ("TIME INFO login N from 10.0.0.N", "10.0.0", "203.0.113"),
        ("TIME INFO applied N_create_table", "create_table", "remove_column"),
        ("app=api level=info msg=served id=N", "served", "shed"),
        ("method=GET path=/o/N status=200", "200", "500"),
        ("web:dev: TIME INFO built page N", "built", "skipped"),
        (" GET /o/N 200 in Nms", " 200 ", " 404 "),
        ("--> GET /o/N 200 Nms", " 200 ", " 404 "),
        ("174100N: client N connected", "connected", "left"),
        ("Mon, 02 Mar 2026 10:00:00 GMT app served N", "served", "shed"),
        ("[N.5s][info][gc] GC(N) Pause Young", "Young", "Full"),
        ("64 bytes from 10.0.0.1: icmp_seq=N time=0.4 ms", "0.4", "900"),
        ("info: Shop.Orders[0]\n      Placed order N", "Placed", "Cancelled"),
        ("Processing batch N of 200", "Processing", "Skipping"),
    ];
    for (format, usual, unusual) in cases {
        let line = |n: usize| {
            format
                .replace("TIME", &time(n))
                .replace("INF", "?")
                .replace("DataN", "Data")
                .replace("GIN", "!")
                .replace('N', &(n + 1000).to_string())
                .replace('?', "INF")
                .replace('!', "GIN")
        };
        let odd = line(100).replacen(usual, unusual, 1);
        assert_ne!(odd, line(100));
        let output = shrinks_keeping(&around(&odd, line), &[&odd, &line(0), &line(199)]);
        assert!(output.lines().count() < 16, "{output}");
    }
}

#[test]
fn an_amount_outside_the_usual_range_stays() {
    let line = |n: usize, load: &str| format!("{} INFO load={load} on node {}", time(n), n + 500);
    for odd in ["99", "1", "-30"] {
        let odd = line(100, odd);
        shrinks_keeping(&around(&odd, |n| line(n, &(25 + n * 7 % 20).to_string())), &[&odd]);
    }
}

#[test]
fn a_setting_that_changed_for_a_while_stays() {
    let text = lines(200, |n| {
        format!("{} INFO served order {n} pool={}", time(n), if (60..160).contains(&n) { 12 } else { 16 })
    });
    shrinks_keeping(&text, &["order 60 pool=12"]);
}

#[test]
fn one_odd_name_stays_among_many_regulars() {
    let text =
        lines(900, |n| format!("{} INFO login by {}", time(n), if n == 700 { "root".into() } else { word(n % 150) }));
    assert!(shrinks_keeping(&text, &["by root"]).lines().count() < 10);
}

#[test]
fn rows_under_titles_and_matches_are_no_log_and_no_test_run() {
    type Row = fn(usize) -> String;
    let cases: &[(&str, Row)] = &[
        ("at\tlevel\tmessage\n", |n| format!("{}\tINFO\tserved order {n}", time(n))),
        ("at|level|message\n", |n| format!("{}|INFO|served order {n}", time(n))),
        ("NAME       TOOK   STATUS\n", |n| format!("case{n:<6} 12ms   PASS")),
        ("", |n| format!("{n}:{} INFO served order {n}", time(n))),
        ("", |n| format!("a.log:{n}:{} INFO served order {n}", time(n))),
        ("", |n| format!("out/results.txt:{n}:case {n} PASS")),
        ("", |n| format!("GET /api/{}/list orders.index", word(n))),
    ];
    for (titles, row) in cases {
        let result = compress(&format!("{titles}{}", lines(200, row)));
        assert!(result.lossless, "{}", result.compressed);
    }
}

#[test]
fn what_a_search_or_a_query_found_all_stays() {
    let text = lines(200, |n| format!("{} released version 1.{n}", time(n)));
    assert!(!compress(&text).lossless);
    for asked in ["grep released app.log", "git log --format='%ai %s'", "sqlite3 app.db 'select * from news'"] {
        assert!(compress_with(&text, &command(asked)).lossless, "{asked}");
    }
}

#[test]
fn a_file_that_quotes_a_log_or_lists_paths_is_unchanged() {
    let log = |lead: &str| lines(60, |n| format!("{lead}{} INFO served order {n}", time(n)));
    for text in [
        format!("LOG = \"\"\"\n{}\"\"\"\n", log("")),
        format!("COPY events (line) FROM stdin;\n{}\\.\n", log("")),
        format!("# Layout\n\n{}", lines(60, |n| format!("├── {}.js", word(n)))),
        format!("1,60d0\n{}", log("< ")),
        format!("# built\n{}", lines(60, |n| format!("/build/out/{}.js", word(n)))),
    ] {
        assert_eq!(compress(&text).compressed, text);
    }
}

#[test]
fn a_stack_trace_stays_whole_even_when_each_line_has_a_time() {
    let trace = lines(30, |n| {
        format!("{} web app[7]:     at {0} (/srv/{0}.js:{n}:1)", word(n)).replacen(&word(n), &time(9), 1)
    });
    let log = lines(50, |n| format!("{} web app[7]: served order {n}", time(n)));
    shrinks_keeping(&format!("{log}{} web app[7]: TypeError: no cart\n{trace}{log}", time(9)), &["TypeError", &trace]);
}

#[test]
fn a_flood_of_one_error_is_counted_and_another_error_in_it_stays() {
    let odd = format!("{} ERROR could not reach db.example.com after 3 tries", time(100));
    let text = around(&odd, |n| format!("{} ERROR could not reach cache.example.com after {n} tries", time(n)));
    shrinks_keeping(&text, &[&odd, "after 0 tries", "after 199 tries", "97 more such errors", "199 like this in all"]);
}

#[test]
fn errors_with_another_code_are_shown() {
    let text = lines(90, |n| format!("{} ERROR write stopped, errno={}", time(n), [5, 28, 5][n / 30]));
    shrinks_keeping(&text, &["errno=28"]);
}

#[test]
fn text_under_a_routine_record_stays() {
    let text =
        lines(100, |n| format!("{} INFO finished round {n}{}", time(n), if n == 50 { "\ntotal = 4711" } else { "" }));
    shrinks_keeping(&text, &["finished round 50\ntotal = 4711"]);
}

#[test]
fn equal_lines_become_their_count() {
    let text = format!("start\n{}end\n", "waiting on the lock\n".repeat(100));
    shrinks_keeping(&text, &["waiting on the lock\n[… lines 3-101: 99 repeats of the line above]\nend"]);
}

#[test]
fn data_that_only_looks_repetitive_loses_nothing() {
    let rows: &[fn(usize) -> String] = &[
        |n| n.to_string(),
        |n| format!("{} {}", word(n), word(n + 1)),
        |n| format!("Order {n} total is {}.20", n * 7),
        |n| format!("INFO_{n}=/opt/tool{n}/bin"),
        |n| format!("{}\t./assets/img{n}", n * 4),
        |n| format!("-rw-r--r-- 1 dev dev {n} {} report{n}.txt", time(n)),
        |n| format!("{n:>7} ?        00:00:0{} kworker/{n}", n % 10),
        |n| format!("dev {n} 0.0 0.1 1200 80 ? S 10:00 00:00:01 nginx: worker process"),
        |n| format!(" {n:>3} | {} | shipped | {n}.50", time(n)),
        |n| format!("{} | shipped | {n}.50", time(n)),
        |n| format!("{}\tshipped\t{n}.50", time(n)),
        |n| format!("{n}|{}|shipped", time(n)),
        |n| format!("{},shipped,{n}.50", time(n)),
        |n| format!("{} {:>10} photos/img_{n}.jpg", time(n), n * 31),
        |n| format!("{} {n}.5", time(n)),
        |n| format!("logs/app.log:{n}:{} INFO served order {n}", time(n)),
        |n| format!("web-{n}   1/1     Running   0          {n}d"),
        |n| format!("{n:07x} Bump version to 1.{n}"),
        |n| format!("[{n}, {}, 'pending']", n * 2),
        |n| format!("Order {n} was shipped on {}", time(n)),
    ];
    for row in rows {
        let result = compress(&lines(200, row));
        assert!(result.lossless, "{}", result.compressed);
    }
}
