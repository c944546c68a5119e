use super::*;

fn packed(text: &str) -> String {
    let form = pack(text).expect("a table");
    assert_eq!(pack(&form), None);
    assert_eq!(crate::compress::search::pack(&form), None);
    form
}

#[test]
fn bars_and_rules_go() {
    let psql = " id |  name  | note \n----+--------+------\n  1 | Zoë B  | x\n 22 | 日本語 | y\n(2 rows)\n";
    assert_eq!(packed(psql), "id\tname\tnote\n1\tZoë B\tx\n22\t日本語\ty\n(2 rows)\n");
    let mysql = "+----+------+\n| id | name |\n+----+------+\n|  1 | a    |\n|  2 | b    |\n+----+------+\n";
    assert_eq!(packed(&mysql.repeat(2)), "id name\n1 a\n2 b\n".repeat(2));
    assert_eq!(packed("┌────┬─────┐\n│ id │  n  │\n├────┼─────┤\n│ 1  │ a|b │\n└────┴─────┘"), "id n\n1 a|b");
}

#[test]
fn an_empty_cell_stays_visible() {
    let table = |cell| format!(" a |   b   | c \n---+-------+---\n   | {cell}   | 3\n 1 |       | \n");
    assert_eq!(packed(&table("x y")), "a|b|c\n|x y|3\n1||\n");
    assert_eq!(packed(&table("x|y")), "a\tb\tc\n\"\"\tx|y\t3\n1\t\"\"\t\"\"\n");
}

#[test]
fn indentation_stays() {
    let psql = "   name   | size \n----------+------\n root     |   12\n   branch | NULL\n";
    assert_eq!(packed(psql), "name\tsize\nroot\t12\n  branch\tNULL\n");
    let tree = "NAME        SIZE   TYPE\nsda          20G   disk\n└─sda1       20G   part\n  └─root      8G   lvm\n";
    assert_eq!(packed(tree), "NAME\tSIZE\tTYPE\nsda\t20G\tdisk\n└─sda1\t20G\tpart\n  └─root\t8G\tlvm\n");
}

#[test]
fn a_masked_cell_is_still_a_cell() {
    let text = " id | key | n \n----+-----+---\n  1 | [REDACTED:key] | 2\n  3 | abc | 4\n";
    assert_eq!(packed(text), "id key n\n1 [REDACTED:key] 2\n3 abc 4\n");
}

#[test]
fn columns_are_found_by_alignment() {
    let docker = "\
CONTAINER ID   COMMAND       CREATED      PORTS      NAMES
4c01db0b339c   \"run  it…\"    2 days ago   80/tcp     web
[… lines 3-9: 7 rows]
d7886598dbe2   \"sh\"          5 days ago              worker
";
    let form = "CONTAINER ID\tCOMMAND\tCREATED\tPORTS\tNAMES\n4c01db0b339c\t\"run  it…\"\t2 days ago\t80/tcp\tweb\n\
        [… lines 3-9: 7 rows]\nd7886598dbe2\t\"sh\"\t5 days ago\t\"\"\tworker\n";
    assert_eq!(packed(docker), form);
    let df = "Filesystem      Size  Used Avail Use% Mounted on\n/dev/vda         98G   41G   53G  44% /\ntmpfs            64M     0   64M   0% /dev\n";
    assert_eq!(
        packed(df),
        "Filesystem Size Used Avail Use% Mounted on\n/dev/vda 98G 41G 53G 44% /\ntmpfs 64M 0 64M 0% /dev\n"
    );
    let pip = "Package    Version Location\n---------- ------- --------\nattrs      26.1.0\nshop       1.0     /src\n";
    assert_eq!(packed(pip), "Package\tVersion\tLocation\nattrs\t26.1.0\t\"\"\nshop\t1.0\t/src\n");
}

#[test]
fn any_way_of_padding_other_scripts_is_understood() {
    for name in ["日本語  ", "日本語     ", "Zoë    "] {
        let text = format!("NAME    READY   AGE\n{name}1/1     2d\nworker  0/1     5h\nweb     1/1     7m\n");
        assert_eq!(packed(&text), format!("NAME READY AGE\n{} 1/1 2d\nworker 0/1 5h\nweb 1/1 7m\n", name.trim()));
    }
}

#[test]
fn a_command_keeps_its_blanks_and_its_place_in_the_tree() {
    let ps = "    PID    VSZ TTY      CMD\n      1   2500 ?        init\n     20 11800000 pts/0  sh -c 'a  b'\n     21    900 pts/0      sleep\n";
    assert_eq!(packed(ps), "PID VSZ TTY CMD\n1 2500 ? init\n20 11800000 pts/0 sh -c 'a  b'\n21 900 pts/0   sleep\n");
}

#[test]
fn an_empty_cell_among_processes_does_not_shift_its_neighbours() {
    let ps = "PID     NAME      PORT    COMMAND\n1000    web       8000    node a.js -v\n1001    job               node b.js -v\n";
    assert_eq!(packed(ps), "PID\tNAME\tPORT\tCOMMAND\n1000\tweb\t8000\tnode a.js -v\n1001\tjob\t\"\"\tnode b.js -v\n");
}

#[test]
fn a_table_that_would_read_back_as_another_is_left_alone() {
    for text in [
        // Indentation in the middle, a row of placeholders, a literal `""`, and two columns that one row joins.
        "ID      NAME          STATE\n1       init          up\n2         shell       up\n3           top       up\n",
        "NAME         STATE\n--           --\nweb          up\njob          down\n",
        "NAME      VALUE      STATE\na         \"\"         up\nb                    up\nc         1          up\n",
        "DISK        USED FREE\na           12345 678\nb             1234 56\nc                  90\n",
    ] {
        assert_eq!(pack(text), None, "{text}");
    }
}

#[test]
fn a_listing_states_what_most_entries_share() {
    let files: String =
        (1..=6).map(|size| format!("-rw-r--r--  1 dev dev    {size} Oct  1 18:22 {size}.js\n")).collect();
    let text = format!(
        "total 8\ndrwxr-xr-x 12 dev dev 4096 Oct  1 18:22 lib\n{files}\
         -rw-r--r--  1 dev dev   10 Mar  3  2025 old\n-rw-r--r--  1 dev dev   11 Oct  1 18:22 a  b\n"
    );
    let form = "[where a line has none: mode and owner -rw-r--r-- 1 dev dev; date Oct 1 18:22; the number is the size]\n\
        total 8\ndrwxr-xr-x 12 dev dev 4096 lib\n1 1.js\n2 2.js\n3 3.js\n4 4.js\n5 5.js\n6 6.js\n10 Mar 3 2025 old\n11 Oct 1 18:22 a  b\n";
    assert_eq!(packed(&text), form);
}

#[test]
fn other_aligned_text_is_left_alone() {
    let texts = [
        "id,name,note\n1,a,    b\n2,c,    d\n",
        "ID\tNAME    X\tAGE\n1\ta       b\t2\n",
        "| id   | name   |\n|------|--------|\n| 1    | a      |\n| 2    | b      |\n",
        "id     | name\n------ | ------\n1      | a\n2      | b\n",
        "CC       = gcc      -O2\nLD       = ld       -s\nAR       = ar       rc\n",
        "MOV      AX,      BX\nADD      CX,      DX\n",
        "# <fs>      <dir>    <type>\n/dev/sda    /        ext4\nproc        /proc    proc\n",
        "Name      string    `json`\nAge       int       `json`\n",
        "ID        INTEGER     NOT NULL,\nNAME      TEXT        NOT NULL,\n",
        "      QUERY PLAN      \n----------------------\n Sort\n   ->  Seq Scan on a\n",
        " name |   source    \n------+-------------\n f    | if a:      +\n      |     return 1\n",
    ];
    for text in texts {
        assert_eq!(pack(text), None, "{text}");
    }
}

#[cfg(not(target_arch = "wasm32"))]
mod properties {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn every_cell_stays_in_its_column(
            rows in prop::collection::vec(prop::array::uniform3("([aé0]{1,3}( [b1]{1,2})?)?"), 1..6),
            bar in "( |\\|)",
        ) {
            let rows: Vec<_> = [["ONE", "TWO", "THREE"].map(String::from)].into_iter().chain(rows.into_iter().filter(|row| !row.concat().is_empty())).collect();
            let mut lines: Vec<_> = rows.iter().map(|[a, b, c]| format!("{a:9}{bar} {b:9} {bar} {c}")).collect();
            if bar == "|" {
                lines.insert(1, "---------+-----------+------".into());
            }
            prop_assume!(rows.len() > 1);
            let form = packed(&lines.join("\n"));
            let separator = form.chars().nth("ONE".len()).unwrap();
            let cells: Vec<Vec<_>> = form.lines().map(|line| line.splitn(3, separator).map(|cell| cell.trim_matches('"')).collect()).collect();
            prop_assert_eq!(cells, rows);
        }

        #[test]
        fn any_text_keeps_its_letters_in_order(text in "((AB|PID|CMD|é|日|  |   |\\||│|\\+|---|-- --){0,9}\n){0,6}") {
            if let Some(form) = pack(&text) {
                let letters = |text: &str| text.replace(|character: char| !character.is_alphabetic(), "");
                prop_assert_eq!(letters(&form), letters(&text));
            }
        }
    }
}
